"""Weigh many requests together, each by the method that suits it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import TypeAlias

import numpy as np

from bots.champion import _crowd
from bots.champion._model import Model
from bots.champion._plays import weigh_plays
from bots.champion._throws import Throws, weigh_throws
from bots.champion._views import own_and_other_score, view_of
from bots.kit import Card, Discard, Play, Request, parse_request, rank
from referee._cards import ORDER, in_order
from referee._rules import SKUNK_MARGIN

Chances: TypeAlias = dict[tuple[Card, ...], float]
_DECIDED = 0.03  # a chance this near to 0 or 1
_FOR_POINTS = 0.02  # the weight that points then get
_TOGETHER = 24  # throws; more would not stay in the cache


def throw_figures(model: Model, requests: Sequence[Discard]) -> Throws:
    """For two-player requests that share a role, in the order of `combinations(hand, 2)`."""
    scores = np.array([own_and_other_score(request) for request in requests])
    cards = np.array([sorted(ORDER[card] for card in request.hand) for request in requests])
    chance, crib_mean = weigh_throws(model, int(requests[0].own_crib), scores, cards)
    return Throws(chance.clip(0, 1), crib_mean)


def _throws(model: Model, requests: list[Discard]) -> Iterator[tuple[Request, Chances]]:
    for start in range(0, len(requests), _TOGETHER):
        some = requests[start : start + _TOGETHER]
        rows = throw_figures(model, some).chance.tolist()
        for request, row in zip(some, rows, strict=True):
            yield request, dict(zip(combinations(in_order(request.hand), 2), row, strict=True))


def _weigh(model: Model, requests: Sequence[Request]) -> list[Chances]:
    found: dict[Request, Chances] = {}
    plays: list[Play] = []
    throws: dict[bool, list[Discard]] = defaultdict(list)
    for request in requests:
        if isinstance(request, Discard):
            if request.players == 2:
                throws[request.own_crib].append(request)
            else:
                found[request] = _crowd.weigh_throws(model, request)
        elif request.players == 2:
            plays.append(request)
        else:
            found[request] = _crowd.weigh_plays(request)
    for same_role in throws.values():
        found.update(_throws(model, same_role))
    if plays:
        views = np.array([view_of(model, request) for request in plays], np.int16)
        for play, row in zip(plays, weigh_plays(model, views).tolist(), strict=True):
            found[play] = {(card,): row[rank(card) - 1] for card in play.legal}
    return [found[request] for request in requests]


def at_level_scores(request: Request) -> Request:
    return parse_request(re.sub(r" scores=\S*", " scores=0,0", request.line))


def _skunk_is_all_that_is_left(request: Request, chances: Chances) -> bool:
    decided = not _DECIDED < max(chances.values()) < 1 - _DECIDED
    scores = request.scores
    return decided and len(scores) == 2 and request.target - min(scores) > SKUNK_MARGIN


def weigh(model: Model, requests: Sequence[Request]) -> list[Chances]:
    """In a game that is all but decided every move looks alike, and a skunk may still be at stake.

    There the moves are also weighed as in a level game, which tips them by about 0.04% a point.
    """
    found = _weigh(model, requests)
    decided = [
        (at_level_scores(request), chances)
        for request, chances in zip(requests, found, strict=True)
        if _skunk_is_all_that_is_left(request, chances)
    ]
    if decided:
        level_games = _weigh(model, [request for request, _ in decided])
        for (_, chances), level in zip(decided, level_games, strict=True):
            base = (max if max(chances.values()) > 0.5 else min)(level.values())
            for move, chance in chances.items():
                if chance < 1:
                    chances[move] += _FOR_POINTS * (level[move] - base)
    return found
