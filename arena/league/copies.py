"""Find entries that make the same moves, as evidence for the organiser alone."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from arena.check.moves import UNANSWERED
from referee.formats.text import name_list

_ALIKE = 0.99  # of the positions that both have answered
_LEAST_POSITIONS = 50


class Copies(Struct):
    bots: list[str]
    same: int  # of the positions, for the two that agree least among those that are linked
    positions: int
    house: str | None = None  # the house bot that they play as, if there is one

    @property
    def words(self) -> str:
        count = f"in {self.same} of {self.positions} positions"
        if not self.house:
            return f"these entries make the same moves {count}: {name_list(self.bots)}"
        original = "the starters, and greedy," if self.house == "greedy" else self.house
        return f"these entries make the same moves as {original} {count}: {name_list(self.bots)}"


def _alike(moves: list[str]) -> Iterator[tuple[int, int, int, int]]:
    """Yield each pair that agree, with the counts of their agreements and of their positions."""
    import numpy as np

    width = max(map(len, moves))
    text = "".join(each.ljust(width, UNANSWERED) for each in moves).encode()
    table = np.frombuffer(text, np.uint8).reshape(len(moves), width)
    answered = table != ord(UNANSWERED)
    for one in range(len(moves)):
        both = answered[one + 1 :] & answered[one]
        same = ((table[one + 1 :] == table[one]) & both).sum(1)
        positions = both.sum(1)
        for other in np.flatnonzero((positions >= _LEAST_POSITIONS) & (same >= _ALIKE * positions)):
            yield one, one + 1 + int(other), int(same[other]), int(positions[other])


def find_copies(entries: Mapping[str, str], house: Mapping[str, str]) -> list[Copies]:
    """Group the entries by their moves, which are given by name, as are the house bots'."""
    names = [*house, *entries]
    groups = dict[int, Copies]()
    placed: dict[int, int] = {}  # the first of each entry's group
    for one, other, same, positions in _alike([*house.values(), *entries.values()]):
        if other < len(house) or other in placed:
            continue
        first = placed[other] = placed.get(one, one)
        is_house = first < len(house)
        new = Copies([] if is_house else [names[first]], same, positions)
        group = groups.setdefault(first, new)
        group.house = names[first] if is_house else None
        group.bots.append(names[other])
        if same * group.positions < group.same * positions:
            group.same = same
            group.positions = positions
    return list(groups.values())
