"""Lay out mirrored rounds, which have the same cards with the bots rotated."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

from referee.cribbage.rules import Rules

BotSeat: TypeAlias = tuple[str, int]  # a bot's name and a seat; each has a process of its own

# For each game of a round, the pack of cards that it uses and its bots by seat.
_SEATINGS: dict[int, list[tuple[int, tuple[int, ...]]]] = {
    2: [(0, (0, 1)), (0, (1, 0))],
    3: [
        *((0, seats) for seats in ((0, 1, 2), (1, 2, 0), (2, 0, 1))),
        *((1, seats) for seats in ((0, 2, 1), (2, 1, 0), (1, 0, 2))),
    ],
    4: [(0, (0, 1, 0, 1)), (0, (1, 0, 1, 0))],
}


def round_size(players: int) -> int:
    return len(_SEATINGS[players])


def whole_rounds(games: int, players: int) -> int:
    """Return a number of games, rounded up to whole rounds."""
    return -(-games // round_size(players)) * round_size(players)


class Fixture(NamedTuple):
    """A game's place in its match."""

    number: int  # from 1
    round: int  # from 1
    pack: int
    seats: list[str]


@dataclass(frozen=True)
class MatchSpec:
    """All that decides a match's games, apart from the moves."""

    rules: Rules
    bots: Sequence[str]
    key: bytes

    @property
    def bot_seats(self) -> list[BotSeat]:
        return [(bot, seat) for seat in range(self.rules.players) for bot in self.bots]

    def games_of(self, rounds: range) -> range:
        size = round_size(self.rules.players)
        return range((rounds.start - 1) * size + 1, (rounds.stop - 1) * size + 1)

    def fixture(self, number: int) -> Fixture:
        rounds_before, index = divmod(number - 1, len(self._seatings))
        return Fixture(number, rounds_before + 1, *self._seatings[index])

    @cached_property
    def _seatings(self) -> list[tuple[int, list[str]]]:
        seatings = _SEATINGS[self.rules.players]
        return [(pack, [self.bots[bot] for bot in seats]) for pack, seats in seatings]
