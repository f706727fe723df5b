"""Read the settings that a tuning searches, with their ranges."""

import math
import re

from msgspec import Struct

from referee.formats.text import excerpt

_FIGURES = 4  # to which a real number is kept, within its range


class Setting(Struct, frozen=True):
    """A variable to tune. `run.json` stores it as it is, so a new field is a new format."""

    name: str
    low: float
    high: float
    whole: bool

    def __post_init__(self) -> None:
        if not (self.low < self.high and math.isfinite(self.high - self.low)):
            raise ValueError(f"the range of {excerpt(self.name)} must run from low to high")

    @property
    def _span(self) -> tuple[float, float]:
        """Return the range's ends, widened so that each whole number has an equal share."""
        return self.low - self.whole / 2, self.high + self.whole / 2

    def rounded(self, value: float) -> int | float:
        places = _FIGURES - 1 - math.floor(math.log10(self.high - self.low))
        value = min(max(round(value, 0 if self.whole else places), self.low), self.high)
        return int(value) if self.whole else value + 0.0

    def value_at(self, place: float) -> int | float:
        """Return the value at a place in its range, which runs from 0 to 1."""
        low, high = self._span
        return self.rounded(low + place * (high - low))

    def place_of(self, value: float) -> float:
        low, high = self._span
        return (value - low) / (high - low)


def read_setting(text: str) -> Setting:
    """Parse NAME=LOW..HIGH. Bounds that are written as whole numbers give whole numbers."""
    number = r"\s*([+-]?(?:\d+(?:\.\d+|\.(?=\.\.|$))?|\.\d+)(?:[eE][+-]?\d+)?)\s*"
    if not (found := re.fullmatch(rf"([A-Za-z_]\w*)={number}\.\.{number}", text, re.ASCII)):
        raise ValueError(
            f"`{excerpt(text, 60)}` must be NAME=LOW..HIGH, such as CRIB=0.0..2.0 for real numbers"
            " or DEPTH=1..6 for whole ones"
        )
    name, low, high = found.groups()
    if float(low) > float(high):
        raise ValueError(
            f"`{excerpt(text, 60)}` is the wrong way round: write {name}={high}..{low}"
        )
    return Setting(name, float(low), float(high), not re.search("[.eE]", low + high))
