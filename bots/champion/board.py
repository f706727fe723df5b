"""The winning chance between two deals, from the scores alone."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from bots.champion.model import TARGET, trained
from bots.champion.multiplayer.model import trained_multiplayer
from bots.champion.positions import needs_at
from referee.cribbage import Rules, check_start


def winning_chance(scores: Sequence[int], dealer: int, seat: int, target: int = 121) -> float:
    """The chance that a seat's side wins, if all play well and `dealer` is about to deal.

    There is a score for each seat. It is 1 or 0 once a side has reached the target.
    """
    chances = _chances(tuple(scores), dealer, target)
    if not 0 <= seat < len(scores):
        raise ValueError(f"there is no seat {seat} among {len(scores)} players")
    return chances[seat % len(chances)]


@lru_cache(maxsize=1 << 15)
def _chances(scores: tuple[int, ...], dealer: int, target: int) -> tuple[float, ...]:
    """By side."""
    rules = Rules(len(scores), target)
    if max(scores) >= target:
        return tuple(float(side == scores.index(max(scores))) for side in range(rules.sides))
    check_start(rules, scores, dealer)
    if rules.players == 2:
        pone_needs, dealer_needs = needs_at(rules, scores, 1 - dealer)
        pone = float(trained().wins[TARGET - pone_needs, TARGET - dealer_needs])
        return (1 - pone, pone) if dealer == 0 else (pone, 1 - pone)
    model, seats = trained_multiplayer(rules.players), np.arange(rules.sides)
    needs = np.array([needs_at(rules, scores, seat) for seat in range(rules.sides)])
    shows = np.tile(np.arange(len(model.shows)), (rules.sides, 1))
    by_show = model.from_play.chance((seats - dealer - 1) % rules.players, needs, shows, 0 * shows)
    chances = model.stated(by_show @ model.shows)
    return tuple((chances / chances.sum()).tolist())
