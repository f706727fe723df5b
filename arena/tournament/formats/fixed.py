"""The formats whose matches are all known at the start: round robin, gauntlet and sweep."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TypeAlias

from arena.stats import Tally
from arena.tournament.formats.format import Pairing

Meeting: TypeAlias = tuple[str, ...]  # the names of a match's bots


def round_robin(bots: Sequence[str], sides: int) -> Iterator[Meeting]:
    """Every bot meets every other."""
    return combinations(bots, sides)


def sweep(bots: Sequence[str], sides: int, candidates: Sequence[str]) -> Iterator[Meeting]:
    """Each candidate meets the other bots. It comes first, so that all have the same seats."""
    others = list(combinations([bot for bot in bots if bot not in candidates], sides - 1))
    return ((candidate, *rivals) for candidate in candidates for rivals in others)


def gauntlet(meetings: Iterable[Meeting], tested: Collection[str]) -> Iterator[Meeting]:
    """Only the meetings that include a bot under test."""
    return (meeting for meeting in meetings if any(bot in tested for bot in meeting))


@dataclass(frozen=True)
class FixedFormat:
    """A format that asks for the same matches until they are played."""

    pairings: Sequence[Pairing]

    def next_matches(self, results: Mapping[str, Tally]) -> Sequence[Pairing]:
        return self.pairings
