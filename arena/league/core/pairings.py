"""Decide who meets whom.

In a large league, each meets a balanced sample of the others.

The entrants stand round several rings, each in an order that is drawn from the seed, and neighbours
meet. Any one ring joins them all. A newcomer changes only the meetings beside it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import combinations
from math import comb
from typing import TypeAlias

from referee.formats.log import encode

Meeting: TypeAlias = tuple[str, ...]  # names, in order
_RING = 1 << 64  # positions on a ring


def is_sampled(entrants: int, rivals: int | None) -> bool:
    return rivals is not None and entrants > rivals + 1


def meetings(names: Sequence[str], sides: int, rivals: int | None, seed: str) -> list[Meeting]:
    """List the meetings of these entrants. With no `rivals`, all play all."""
    if not rivals or not is_sampled(len(names), rivals):
        return list(combinations(sorted(names), sides))
    found: set[Meeting] = set()
    for ring in range(_rings(sides, rivals)):
        order = sorted(names, key=lambda name: _position(seed, ring, name))
        order += order[: sides - 1]
        found.update(tuple(sorted(order[at : at + sides])) for at in range(len(names)))
    if sides == 2:
        _top_up(found, names, rivals, seed)
    return sorted(found)


def number_of_meetings(entrants: int, sides: int, rivals: int | None) -> int:
    """Return the number of meetings, which for a sample is approximate."""
    if not rivals or not is_sampled(entrants, rivals):
        return comb(entrants, sides)
    return entrants * rivals // 2 if sides == 2 else entrants * _rings(sides, rivals)


def _rings(sides: int, rivals: int) -> int:
    return max(rivals // (2 * (sides - 1)), 1)


@lru_cache(maxsize=1 << 16)
def _position(seed: str, ring: int, name: str) -> int:
    return int.from_bytes(blake2b(encode(["ring", seed, ring, name]), digest_size=8).digest())


def _top_up(found: set[Meeting], names: Sequence[str], rivals: int, seed: str) -> None:
    """Give more rivals to those who are neighbours in several rings, so that none is short."""
    met = Counter(name for meeting in found for name in meeting)
    positions = {name: _position(seed, -1, name) for name in names}

    def nearest_first(some: list[str]) -> Iterator[Meeting]:
        some.sort(key=positions.__getitem__)
        near = [
            ((positions[other] - positions[name]) % _RING, name, other)
            for at, name in enumerate(some)
            for other in (some[at + 1 :] + some[:at])[: 2 * rivals]
        ]
        return (tuple(sorted(pair)) for _, *pair in sorted(near))

    for pair in nearest_first([name for name in names if met[name] < rivals]):
        if pair not in found and all(met[name] < rivals for name in pair):
            found.add(pair)
            met.update(pair)
    for name in sorted(name for name in names if met[name] < rivals):  # the few that are left over
        others = [each for each in names if each != name and (*sorted((name, each)),) not in found]
        others.sort(key=lambda each: (met[each], (positions[each] - positions[name]) % _RING))
        for other in others[: max(rivals - met[name], 0)]:
            found.add(tuple(sorted((name, other))))
            met.update((name, other))
