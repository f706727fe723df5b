"""Weigh many views together, each by the method that suits it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, compress
from typing import TypeAlias

import numpy as np
from msgspec.structs import replace

from bots.champion.model import Model, trained
from bots.champion.multiplayer.views import weigh_multiplayer
from bots.champion.net import Array
from bots.champion.plays import weigh_plays
from bots.champion.positions import own_and_other_score, position_of
from bots.champion.search.habits import trained_habits
from bots.champion.search.tree import can_search, weigh_by_search
from bots.champion.throws import Throws, weigh_throws
from referee.cribbage import KEPT, SKUNK_MARGIN, Move, Phase, Rules, View, place, rank

Chances: TypeAlias = dict[Move, float]
_DECIDED = 0.03  # a chance this near to 0 or 1
_FOR_POINTS = 0.02  # the weight that points then get
_USUAL = {players: Rules(players) for players in (2, 3, 4)}
_TOGETHER = 48  # hands; more would not stay in the cache


def throw_figures(model: Model, views: Sequence[View], suitless: Array | None = None) -> Throws:
    """Weigh two-player throws that share a role, in the order of `combinations(hand, 2)`."""
    scores = np.array([own_and_other_score(view) for view in views])
    cards = np.array([[place(card) for card in view.hand] for view in views])
    return weigh_throws(model, int(views[0].own_crib), scores, cards, suitless)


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
    return (weigh_by_search(trained_habits(), view) for view in views)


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
    """Return the same cards, as if in the first deal of a game."""
    return replace(view, rules=_USUAL[view.players], scores=(0,) * view.players)


def _skunk_is_all_that_is_left(view: View, chances: Chances) -> bool:
    decided = not _DECIDED < max(chances.values()) < 1 - _DECIDED
    return decided and view.rules.target - min(view.scores) > SKUNK_MARGIN


def judge(views: Sequence[View]) -> list[Chances]:
    """Return each view's moves with their winning chances, best first.

    In a game that is all but decided every move looks alike, and a skunk may still be at stake.
    There the moves are also weighed as in a level game, which tips their order by about 0.04%
    a point. That is no part of a chance.
    """
    if any(view.phase is Phase.OVER or view.turn != view.seat for view in views):
        raise ValueError("only the view of a seat that is on turn can be judged")
    model = trained()
    found = _weigh(model, views)
    merits = [chances.copy() for chances in found]
    decided = [
        pair for pair in zip(views, merits, strict=True) if _skunk_is_all_that_is_left(*pair)
    ]
    level_games = _weigh(model, [at_level_scores(view) for view, _ in decided], search=False)
    for (view, merit), level in zip(decided, level_games, strict=True):
        base = (max if max(merit.values()) > 0.5 else min)(level.values())
        # Against one card the search is exact, so points may break only true ties.
        weight = 1e-11 if _against_one_card(view) else _FOR_POINTS
        for move, chance in merit.items():
            if chance < 1:
                merit[move] += weight * (level[move] - base)
    return list(map(_in_order_of_merit, found, merits))


def _in_order_of_merit(chances: Chances, merits: Chances) -> Chances:
    """Order the moves. None is given a higher chance than one that is put before it."""
    moves = sorted(merits, key=merits.__getitem__, reverse=True)
    return dict(zip(moves, accumulate(map(chances.__getitem__, moves), min), strict=True))


def best_moves(views: Sequence[View]) -> list[Move]:
    """Return each view's best move. `judge` is not asked where all the cards have one rank."""
    is_open = [view.phase is Phase.THROW or view.legal[0][0] != view.legal[-1][0] for view in views]
    judged = iter(judge(list(compress(views, is_open))))
    return [
        next(iter(next(judged))) if asked else view.legal[:1]
        for view, asked in zip(views, is_open, strict=True)
    ]
