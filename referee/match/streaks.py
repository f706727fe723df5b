"""A bot that forfeits too many games in a row forfeits the rest of its match."""

from collections import Counter

from referee.formats.log import FaultRecord, GameRecord
from referee.match.table import Table

_CONCEDED = "not played: the bot has forfeited the rest of the match"


class FaultStreaks:
    """Each bot's faults in a row, in schedule order, whatever the jobs or tables."""

    def __init__(self, max_faults: int) -> None:
        self.out: tuple[str, str] | None = None  # the bot, and the kind of its last fault
        self._detail = _CONCEDED
        self._max_faults = max_faults
        self._faults: Counter[str] = Counter()

    def add(self, record: GameRecord) -> None:
        if record.fault is None:
            self._faults.clear()
        elif self.out is None:
            bot = record.seats[record.fault.seat]
            self._faults[bot] += 1
            if record.fault.out or self._faults[bot] >= self._max_faults:
                self.out = bot, record.fault.kind

    def put_out(self, bot: str, why: str) -> None:
        """Make a bot that cannot start forfeit the match."""
        self.out = (bot, "crash")
        self._detail = f"not played: {why}"

    def forgive(self) -> None:
        self.out = None
        self._faults.clear()

    def concede(self, table: Table) -> GameRecord:
        """Forfeit an unplayed game for the bot that is out."""
        assert self.out
        bot, kind = self.out
        seat = table.fixture.seats.index(bot)
        table.forfeit(seat)
        record = table.record()
        record.fault = FaultRecord(seat, kind, self._detail, "", out=True)
        return record
