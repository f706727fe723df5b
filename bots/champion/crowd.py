"""Three players and partnerships: expected points, weighed by a rough model of the race."""

from collections.abc import Sequence
from functools import cache
from math import exp, sqrt

import numpy as np

from bots.champion.model import Model
from bots.champion.throws import PEGS, forecast_inputs, forecast_shares
from bots.house.expert import crib_worth, holding_none, next_to_play, scoring_replies
from bots.house.greedy import splits
from bots.kit import Card, mean_show, pegging_points, rank, show_points
from referee.cribbage import View

_HAND, _CRIB, _PEGS_A_CARD = 6.5, 4.4, 0.75  # a seat's usual points
_VARIANCE = 2.2  # of a side's score, for each point that it makes


def _chance(view: View, coming: Sequence[float], pegged: Sequence[tuple[int, int]]) -> float:
    """Our chance after these (seat, points) are pegged, with `coming` still due to each seat."""
    sides = 3 if view.players == 3 else 2
    us = view.seat % sides
    needs = [float(view.rules.target - score) for score in view.scores[:sides]]
    for seat, points in pegged:
        needs[seat % sides] -= points
        if needs[seat % sides] <= 0:
            return float(seat % sides == us)
    for seat, due in enumerate(coming):
        needs[seat % sides] -= due
    spread = sqrt(2 * _VARIANCE * (max(min(needs), 0) + 10)) / 1.7
    odds = [exp((min(needs) - need) / spread) for need in needs]
    return odds[us] / sum(odds)


@cache
def _pegging_worth(model: Model, ranks: tuple[int, ...]) -> float:
    """How much four ranks outpeg their opponent in a two-player deal, over both roles."""
    needs = np.full((2, 2), 100)
    inputs = forecast_inputs(model, np.arange(2), needs, np.array([[ranks], [ranks]]) - 1)
    ours, theirs = (forecast_shares(model.forecast(inputs), needs)[1] @ np.arange(PEGS)).mean(0)
    return float(ours - theirs)


def weigh_crowd_throws(model: Model, view: View) -> dict[tuple[Card, ...], float]:
    chances = {}
    for kept, thrown in zip(*splits(view.hand), strict=True):
        coming = [_HAND] * view.players
        coming[view.seat] = mean_show(kept, thrown) + _pegging_worth(model, (*map(rank, kept),))
        coming[view.dealer] += crib_worth(thrown)
        chances[thrown] = _chance(view, [due + 4 * _PEGS_A_CARD for due in coming], ())
    return chances


def reply_chances(view: View) -> tuple[int, dict[Card, list[tuple[int, float]]]]:
    """The next seat with cards, and after each legal card the chance of each best reply."""
    replier, held = next_to_play(view.seat, view.players, tuple(seat for seat, _ in view.played))
    unseen, chances = "".join(view.unseen)[::2], {}
    none_of = holding_none(len(unseen), held)
    for card in view.legal:
        outcomes, harmless = [], len(unseen)
        for points, each in scoring_replies("".join([*view.pile, card])[::2]):
            before, harmless = harmless, harmless - unseen.count(each)
            outcomes.append((points, none_of[before] - none_of[harmless]))
        chances[card] = [*outcomes, (0, none_of[harmless])]
    return replier, chances


def weigh_crowd_plays(view: View) -> dict[tuple[Card, ...], float]:
    seat, hand, pile = view.seat, view.hand, view.pile
    assert view.starter
    usual = [_HAND + _PEGS_A_CARD * (len(hand) - 1)] * view.players
    usual[seat] += show_points(view.kept, view.starter) - _HAND
    usual[view.dealer] += _CRIB
    replier, replies = reply_chances(view)
    chances: dict[tuple[Card, ...], float] = {}
    for card, outcomes in replies.items():
        coming = usual.copy()
        coming[seat] += 0.03 * (rank(card) - 7)  # the low cards left in hand win gos and 31s
        ours = seat, pegging_points(pile, card)
        chances[card,] = sum(
            chance * _chance(view, coming, (ours, (replier, points))) for points, chance in outcomes
        )
    return chances
