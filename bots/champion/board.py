"""The winning chance between two deals, from the scores alone."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from bots.champion.model import TARGET, Array, trained
from bots.champion.multiplayer.model import trained_multiplayer
from bots.champion.multiplayer.stakes import stated
from referee.cribbage.game import check_start
from referee.cribbage.rules import Rules


def winning_chance(scores: Sequence[int], dealer: int, seat: int, target: int = 121) -> float:
    """Return the chance that a seat's side wins, if all play well and `dealer` is about to deal.

    There is a score for each seat. It is 1 or 0 once a side has reached the target.
    """
    chances = _chances(tuple(scores), dealer, target)
    if not 0 <= seat < len(scores):
        raise ValueError(f"there is no seat {seat} among {len(scores)} players")
    return chances[seat % len(chances)]


@lru_cache(maxsize=1 << 15)
def _chances(scores: tuple[int, ...], dealer: int, target: int) -> list[float]:
    rules = Rules(len(scores), target)
    if max(scores) < target:
        check_start(rules, scores, dealer)
    by_side: list[float] = winning_chances(rules, np.array([scores]), dealer)[0].tolist()
    return by_side


def winning_chances(rules: Rules, scores: Array, dealer: int) -> Array:
    """Return each side's winning chance for each row of scores, indexed [row, side]."""
    sides = np.arange(rules.sides)
    needs = rules.target - scores[:, : rules.sides].astype(np.intp)
    over = needs.min(1, keepdims=True) <= 0
    won = sides == needs.argmin(1)[:, None]
    # Beyond 121 to go, the lead is kept and the distance is not.
    excess = (needs.max(1, keepdims=True) - TARGET).clip(0)
    needs = np.maximum(needs - excess, needs.clip(1, 30))
    chances = _of_two(needs, dealer) if rules.players == 2 else _of_more(rules, needs, dealer)
    return np.where(over, won, chances)


def _of_two(needs: Array, dealer: int) -> Array:
    pone = trained().wins[TARGET - needs[:, 1 - dealer], TARGET - needs[:, dealer]].astype(float)
    return np.column_stack([pone, 1 - pone] if dealer else [1 - pone, pone])


def _of_more(rules: Rules, needs: Array, dealer: int) -> Array:
    model = trained_multiplayer(rules.players)
    by_side = [
        model.before_deal((side - dealer - 1) % rules.players, np.roll(needs, -side, 1))
        for side in range(rules.sides)
    ]
    slope, offset = model.honesty
    estimates = np.column_stack(by_side).ravel().tolist()
    chances = np.reshape([stated(each, slope, offset) for each in estimates], (-1, rules.sides))
    shares: Array = chances / chances.sum(1, keepdims=True)
    return shares
