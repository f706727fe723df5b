"""The formats whose matches are all known at the start."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import TypeAlias

from arena.stats.sequential import SequentialTest
from arena.stats.tally import Tally
from arena.tournament.formats.format import Pairing
from referee.formats.log import DuelTerms

Meeting: TypeAlias = tuple[str, ...]  # the names of a match's bots


def round_robin(bots: Sequence[str], sides: int) -> Iterator[Meeting]:
    """Return the meetings in which every bot meets every other."""
    return combinations(bots, sides)


def sweep(bots: Sequence[str], sides: int, candidates: Sequence[str]) -> Iterator[Meeting]:
    """Return each candidate's meetings with the other bots.

    It comes first, so all have the same seats.
    """
    others = list(combinations([bot for bot in bots if bot not in candidates], sides - 1))
    return ((candidate, *rivals) for candidate in candidates for rivals in others)


def gauntlet(meetings: Iterable[Meeting], tested: Collection[str]) -> Iterator[Meeting]:
    """Keep only the meetings that include a bot under test."""
    return (meeting for meeting in meetings if any(bot in tested for bot in meeting))


@dataclass(frozen=True)
class FixedFormat:
    """Asks for the same matches until they are played."""

    pairings: Sequence[Pairing]

    def next_matches(self, results: Mapping[str, Tally]) -> Sequence[Pairing]:
        return self.pairings


class DuelFormat:
    def __init__(self, pairing: Pairing, margin: float, no_worse: bool = False) -> None:
        """Set up a duel in which the first bot of the `pairing` is tested."""
        self.test = SequentialTest(margin, pairing.names[0], no_worse)
        self._pairing = replace(pairing, stop_rule=self.test, duel=DuelTerms(margin, no_worse))

    def next_matches(self, results: Mapping[str, Tally]) -> Sequence[Pairing]:
        return [self._pairing]
