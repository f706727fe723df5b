"""Mirrored rounds: the same cards and first dealer's seat, with the bots rotated."""

from collections.abc import Iterable, Iterator, Sequence

from referee._deck import Deck
from referee._log import Fault
from referee._rules import Game, Rules
from referee._table import Table

# For each pack of cards in a round, each game's bots by seat.
_SEATINGS: dict[int, list[list[tuple[int, ...]]]] = {
    2: [[(0, 1), (1, 0)]],
    3: [[(0, 1, 2), (1, 2, 0), (2, 0, 1)], [(0, 2, 1), (2, 1, 0), (1, 0, 2)]],
    4: [[(0, 1, 0, 1), (1, 0, 1, 0)]],
}


def round_size(players: int) -> int:
    return sum(map(len, _SEATINGS[players]))


def tables(rules: Rules, bots: Sequence[str], key: bytes, rounds: Iterable[int]) -> Iterator[Table]:
    """The games of some rounds in schedule order, each waiting for its first throw."""
    packs = [[[bots[bot] for bot in seats] for seats in pack] for pack in _SEATINGS[rules.players]]
    for round_number in rounds:
        number = (round_number - 1) * round_size(rules.players)
        for pack, seatings in enumerate(packs):
            deck = Deck(rules, key, round_number, pack)
            for seats in seatings:
                number += 1
                game = Game(rules, deck.first_dealer, deck.shuffle).start()
                yield Table(game, number, round_number, seats, deck.randoms)


class Streaks:
    """Finds the game after which a bot forfeits the rest of a match.

    Games are fed in schedule order, so the answer does not depend on jobs or tables.
    """

    def __init__(self, max_faults: int) -> None:
        self.out: tuple[str, str] | None = None  # the bot, and the kind of its last fault
        self._max_faults = max_faults
        self._faults: dict[str, int] = {}

    def add(self, seats: Sequence[str], fault: Fault | None) -> None:
        if fault is None:
            self._faults.clear()
        elif self.out is None:
            bot = seats[fault.seat]
            self._faults[bot] = self._faults.get(bot, 0) + 1
            if fault.out or self._faults[bot] >= self._max_faults:
                self.out = bot, fault.kind

    def concede(self, table: Table) -> None:
        """Forfeit an unplayed game for the bot that is out."""
        assert self.out
        bot, kind = self.out
        detail = "not played: the bot has forfeited the rest of the match"
        table.forfeit(Fault(table.seats.index(bot), kind, detail, "", out=True))
