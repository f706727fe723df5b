"""Weigh many views together, each by the method that suits it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import TypeAlias

import numpy as np
from msgspec.structs import replace

from bots.champion.model import Model, trained
from bots.champion.multiplayer.views import weigh_multiplayer
from bots.champion.plays import weigh_plays
from bots.champion.positions import own_and_other_score, position_of
from bots.champion.search.weighing import can_search, trained_search, weigh_by_search
from bots.champion.throws import THROWS, Throws, weigh_throws
from referee.cribbage import KEPT, SKUNK_MARGIN, Move, Phase, Rules, View, place, rank

Chances: TypeAlias = dict[Move, float]
_DECIDED = 0.03  # a chance this near to 0 or 1
_FOR_POINTS = 0.02  # the weight that points then get
_USUAL = {players: Rules(players) for players in (2, 3, 4)}
_THROWS = THROWS.tolist()
_TOGETHER = 48  # hands; more would not stay in the cache
_SHORTLIST = 4  # throws that are weighed when only the best is wanted
_ENDGAME = 18  # with this many points to go, or fewer, the best may be any of them


def throw_figures(model: Model, views: Sequence[View], most: int = 15) -> Throws:
    """For two-player throws that share a role, in the order of `combinations(hand, 2)`."""
    scores = np.array([own_and_other_score(view) for view in views])
    cards = np.array([[place(card) for card in view.hand] for view in views])
    throws = weigh_throws(model, int(views[0].own_crib), scores, cards, most)
    return throws._replace(chance=throws.chance.clip(0, 1))


def _throws(model: Model, views: Sequence[View]) -> Iterator[Chances]:
    for start in range(0, len(views), _TOGETHER):
        some = views[start : start + _TOGETHER]
        for view, row in zip(some, throw_figures(model, some).chance.tolist(), strict=True):
            yield dict(zip(view.legal_moves(), row, strict=True))


def _plays(model: Model, views: Sequence[View]) -> Iterator[Chances]:
    positions = np.array([position_of(model, view) for view in views], np.int16)
    for view, row in zip(views, weigh_plays(model, positions).tolist(), strict=True):
        yield {(card,): row[rank(card) - 1] for card in view.legal}


def _against_one_card(view: View) -> bool:
    return view.players == 2 and sum(seat != view.seat for seat, _ in view.played) >= KEPT - 1


def _searched(model: Model, views: Sequence[View]) -> Iterator[Chances]:
    return (weigh_by_search(trained_search(), model, view) for view in views)


def _multiplayer(model: Model, views: Sequence[View]) -> Iterator[Chances]:
    return weigh_multiplayer(views)


def _weigh(model: Model, views: Sequence[View], search: bool = True) -> list[Chances]:
    alike: dict[tuple[Callable[..., Iterator[Chances]], object], list[int]] = defaultdict(list)
    for index, view in enumerate(views):
        throwing = view.phase is Phase.THROW
        players = view.rules.players
        method = _throws if throwing else _searched if search and can_search(view) else _plays
        method = _multiplayer if players > 2 else method
        alike[method, (players, throwing, throwing and view.own_crib)].append(index)
    found: dict[int, Chances] = {}
    for (weigh, _), indexes in alike.items():
        found.update(zip(indexes, weigh(model, [views[index] for index in indexes]), strict=True))
    return [found[index] for index in range(len(views))]


def at_level_scores(view: View) -> View:
    return replace(view, rules=_USUAL[view.players], scores=(0,) * view.players)


def _skunk_is_all_that_is_left(view: View, chances: Chances) -> bool:
    decided = not _DECIDED < max(chances.values()) < 1 - _DECIDED
    return decided and view.rules.target - min(view.scores) > SKUNK_MARGIN


def judge(views: Sequence[View]) -> list[Chances]:
    """Each view's moves with their winning chances, best first.

    In a game that is all but decided every move looks alike, and a skunk may still be at stake.
    There the moves are also weighed as in a level game, which tips them by about 0.04% a point.
    """
    if any(view.phase is Phase.OVER or view.turn != view.seat for view in views):
        raise ValueError("only the view of a seat that is on turn can be judged")
    model = trained()
    found = _weigh(model, views)
    decided = [pair for pair in zip(views, found, strict=True) if _skunk_is_all_that_is_left(*pair)]
    level_games = _weigh(model, [at_level_scores(view) for view, _ in decided], search=False)
    for (view, chances), level in zip(decided, level_games, strict=True):
        base = (max if max(chances.values()) > 0.5 else min)(level.values())
        # Against one card the search is exact, so points may break only true ties.
        weight = 1e-11 if _against_one_card(view) else _FOR_POINTS
        for move, chance in chances.items():
            if chance < 1:
                chances[move] += weight * (level[move] - base)
    return [dict(sorted(chances.items(), key=itemgetter(1), reverse=True)) for chances in found]


def best_moves(views: Sequence[View]) -> list[Move]:
    """Each view's first move by `judge`, without weighing moves that can hardly be the best."""
    found: dict[int, Move] = {}
    early: dict[bool, list[int]] = defaultdict(list)
    for index, view in enumerate(views):
        if view.phase is Phase.PLAY:
            if view.legal[0][0] == view.legal[-1][0]:  # they have one rank
                found[index] = view.legal[:1]
        elif view.players == 2 and view.rules.target - max(view.scores) > _ENDGAME:
            early[view.own_crib].append(index)
    for indexes in early.values():
        some = [views[index] for index in indexes]
        chance = throw_figures(trained(), some, _SHORTLIST).chance
        for index, view, best, top in zip(
            indexes, some, chance.argmax(1).tolist(), chance.max(1).tolist(), strict=True
        ):
            if _DECIDED < top < 1 - _DECIDED:
                found[index] = tuple(view.hand[at] for at in _THROWS[best])
    rest = [index for index in range(len(views)) if index not in found]
    for index, chances in zip(rest, judge([views[index] for index in rest]), strict=True):
        found[index] = next(iter(chances))
    return [found[index] for index in range(len(views))]
