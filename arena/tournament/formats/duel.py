"""This module defines the duel: one match, which goes on until a sequential test has its verdict.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from arena.stats import SequentialTest, Tally
from arena.tournament.formats.format import Pairing
from referee.formats import DuelTerms


class DuelFormat:
    def __init__(self, pairing: Pairing, margin: float, no_worse: bool = False) -> None:
        """Set up a duel in which the first bot of the `pairing` is tested."""
        self.test = SequentialTest(margin, pairing.names[0], no_worse)
        self._pairing = replace(pairing, stop_rule=self.test, duel=DuelTerms(margin, no_worse))

    def next_matches(self, results: Mapping[str, Tally]) -> Sequence[Pairing]:
        return [self._pairing]
