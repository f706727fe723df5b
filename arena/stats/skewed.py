"""This module gives a 95% interval to a mean cost that is mostly small, and now and then large."""

from collections.abc import Collection
from math import hypot, sqrt

from arena.stats.intervals import Z
from arena.stats.perdeal import Interval, student

_MOST_SKEW = 1.0  # of a mean; its estimate is wild in a few rounds


def standard_error(residuals: Collection[float]) -> float:
    rounds = len(residuals)
    return sqrt(sum(each**2 for each in residuals) * rounds / max(rounds - 1, 1))


def skewed_interval(mean: float, residuals: Collection[float], unseen: float) -> Interval:
    """Return the interval from two or more rounds' residuals.

    It leans towards the long tail, by the Cornish-Fisher term for a studentised mean. Its upper end
    also allows for one more cost, which would add `unseen` to the mean, and has not yet come up.
    """
    error = standard_error(residuals)
    skew = sum(each**3 for each in residuals) / error**3 if error else 0.0
    lean = max(min(skew, _MOST_SKEW), -_MOST_SKEW) * (2 * Z**2 + 1) / 6
    t = student(len(residuals) - 1)
    low = mean - (t - min(lean, 0) - max(lean, 0) / 2) * error
    high = mean + unseen + (t + max(lean, 0)) * hypot(error, unseen)
    return low, high
