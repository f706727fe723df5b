"""A small neural net that scores each option of a position."""

import math
from array import array
from collections.abc import Sequence

from bots.champion.model import Array, floats, padded

_EDGE = 0.002  # how near to 0 or 1 an estimate begins to be bent


class Features:
    """A row of a net's inputs. Most are zero, and only the others are kept."""

    def __init__(self) -> None:
        self.columns = [0] * 256
        self.values = [0.0] * 256

    def clear(self) -> None:
        """Begin a row."""
        self.size = self.width = 0

    def put(self, value: float) -> None:
        size = self.size
        self.columns[size] = self.width
        self.values[size] = value
        self.size = size + (value != 0)
        self.width += 1

    def put_each(self, values: list[float], width: int, factor: float) -> None:
        """Put the first so many values, each times a factor."""
        for column in range(width):
            self.put(factor * values[column])

    def put_one_hot(self, place: int, width: int) -> None:
        """Put so many zeros, with a one at `place` if that is among them."""
        self.put_ones(place, min(place + 1, width), width)

    def put_ones(self, first: int, end: int, width: int) -> None:
        """Put so many zeros, with ones from `first` up to `end`."""
        for place in range(first, end):
            self.columns[self.size] = self.width + place
            self.values[self.size] = 1
            self.size += 1
        self.width += width

    def put_at_most(self, number: int, limits: Sequence[int], width: int) -> None:
        """Put whether a number is at most each of the first so many limits, which ascend."""
        first = width
        while first and number <= limits[first - 1]:
            first -= 1
        self.put_ones(first, width, width)

    def put_copies(self, ranks: list[int], size: int) -> None:
        """Put how many of the first so many ranks are aces, and so on. There may be gaps."""
        for slot in range(size):
            self.columns[self.size] = self.width + ranks[slot]
            self.values[self.size] = 1
            self.size += ranks[slot] < 13
        self.width += 13

    def whole(self) -> "array[float]":
        """Return the row with its zeros."""
        row = array("f", bytes(4 * self.width))
        for each in range(self.size):
            row[self.columns[each]] += self.values[each]
        return row


class Net:
    """Two hidden layers. A position's share of the first is worked out once for all its options.

    Training sets `inputs` to a list. That then holds the last position's row, and its options'.
    """

    def __init__(self, layers: Sequence[Array]) -> None:
        of_position, of_option, bias1, middle, bias2, last, bias3 = layers
        self._last_width = 16 if len(bias3) <= 16 else 32
        self._of_position = floats(of_position)
        self._of_option = floats(of_option)
        self._middle = floats(middle)
        self._last = floats(padded(last, self._last_width))
        self._bias1 = bias1.tolist()
        self._bias2 = bias2.tolist()
        self._bias3 = padded(bias3, 32).tolist()
        self._shared = [0.0] * 128
        self._hidden = [0.0] * 128
        self._active = Features()
        self.outputs = [0.0] * 32
        self.inputs: list[array[float]] | None = None

    def see(self, position: Features) -> None:
        if self.inputs is not None:
            self.inputs = [position.whole()]
        _add_rows(position, self._of_position, 128, self._bias1, self._shared)

    def score(self, option: Features) -> None:
        """Fill in `outputs` for an option of the position that was last seen."""
        if self.inputs is not None:
            self.inputs.append(option.whole())
        _add_rows(option, self._of_option, 128, self._shared, self._hidden)
        self._activate(128)
        _add_rows(self._active, self._middle, 48, self._bias2, self._hidden)
        self._activate(48)
        _add_rows(self._active, self._last, self._last_width, self._bias3, self.outputs)

    def _activate(self, width: int) -> None:
        active = self._active
        size = 0
        for unit in range(width):
            active.columns[size] = unit
            active.values[size] = self._hidden[unit]
            size += self._hidden[unit] > 0
        active.size = size


def _add_rows(
    row: Features, weights: "memoryview[float]", width: int, start: list[float], ends: list[float]
) -> None:
    """Write `start` plus the row times the weights. Sixteen sums at a time stay in registers."""
    sums = [0.0] * 16
    for first in range(0, width, 16):
        for lane in range(16):
            sums[lane] = start[first + lane]
        for each in range(row.size):
            column = row.columns[each]
            value = row.values[each]
            for lane in range(16):
                sums[lane] += value * weights[column, first + lane]
        for lane in range(16):
            ends[first + lane] = sums[lane]


def clip(number: float, low: float, high: float) -> float:
    return min(max(number, low), high)


def nearest(number: float) -> int:
    """Return the nearest whole number, or 0 for one that is negative."""
    return int(max(number, 0.0) + 0.5)


def any_of(cards: int, share: float) -> float:
    """Return the chance that any of so many cards is of a kind, given the chance that one is."""
    none = 1.0
    for _ in range(cards):
        none *= 1 - min(share, 1.0)
    return 1 - none


def sigmoid(logit: float) -> float:
    return 1 / (1 + math.exp(min(-logit, 700.0)))


def softly_bent(chance: float) -> float:
    """Bend an estimate at the ends to lie between 0 and 1. Estimates keep their order."""
    return _EDGE * (_softplus(chance / _EDGE) - _softplus((chance - 1) / _EDGE))


def _softplus(number: float) -> float:
    return max(number, 0.0) + (math.log1p(math.exp(-abs(number))) if abs(number) < 40 else 0.0)
