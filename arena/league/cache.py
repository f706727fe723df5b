"""Cache what has been worked out from a league's logs. The cache may be deleted."""

from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from itertools import product
from pathlib import Path

import msgspec
from msgspec import Struct

from arena.check.moves import moves_of_house_bot
from arena.league.core.matches import YARDSTICK
from arena.league.reports import MatchReport
from arena.stats.tally import Tally, TallyRecord
from arena.store.durable import write_atomically
from arena.store.logfile import EmptyLog, LogFile
from bots.house import HOUSE, house_version
from referee.cribbage.rules import Rules

_VERSION = 6  # raise it whenever what is kept here, or how it is worked out, changes


class _Totals(Struct):
    """A log's tally, with the size and the time that the log had when it was read."""

    dates: tuple[int, int]
    tally: TallyRecord


class _CacheRecord(Struct):
    version: tuple[int, str]
    totals: dict[str, _Totals] = {}  # by the name of the log's file
    reports: dict[str, MatchReport] = {}  # by match-up
    pages: dict[str, str] = {}  # by match-up, a digest of what its page was made from
    house_moves: dict[str, str] = {}  # by the bot's version


class Cache:
    def __init__(self, league: Path) -> None:
        self._logs = league / "logs"
        self._file = league / "cache" / "figures.msgpack"
        self._version = _VERSION, metadata.version("cribbage-arena")
        kept = _CacheRecord(self._version)
        with suppress(OSError, msgspec.DecodeError):
            found = msgspec.msgpack.decode(self._file.read_bytes(), type=_CacheRecord)
            kept = found if found.version == self._version else kept
        self._totals = kept.totals
        self.reports = kept.reports
        self.pages = kept.pages
        self._house_moves = kept.house_moves

    def each_tally(self) -> Iterator[tuple[str, Tally]]:
        """Yield every log's name and tally. Only logs that have changed are read."""
        for folder, ending in product(("", "final-*/", f"{YARDSTICK}/"), (".gz", "")):
            pattern = f"{folder}*.jsonl{ending}"
            for path in sorted(self._logs.glob(pattern)):
                with suppress(EmptyLog, FileNotFoundError):
                    name = path.relative_to(self._logs).as_posix()
                    yield name.removesuffix(".gz"), self._tally(path)

    def tallies(self) -> dict[str, Tally]:
        return dict(self.each_tally())

    def _tally(self, path: Path) -> Tally:
        stat = path.stat()  # before it is read, since it may grow meanwhile
        dates = (stat.st_size, stat.st_mtime_ns)
        kept = self._totals.get(path.name)
        if kept and kept.dates == dates:
            return Tally.from_record(path, kept.tally)
        log = LogFile(path)
        tally = Tally(path, log.header)
        for record in log.games():
            tally.add(record)
        self._totals[path.name] = _Totals(dates, tally.record())
        return tally

    def house_moves(self, rules: Rules) -> dict[str, str]:
        """Return each house bot's answers to the positions that every entry is asked."""
        for name in HOUSE:
            if house_version(name) not in self._house_moves:
                self._house_moves[house_version(name)] = moves_of_house_bot(name, rules)
        return {name: self._house_moves[house_version(name)] for name in HOUSE}

    def save(self) -> None:
        self._file.parent.mkdir(exist_ok=True)
        record = _CacheRecord(
            self._version, self._totals, self.reports, self.pages, self._house_moves
        )
        write_atomically(self._file, msgspec.msgpack.encode(record))
        for stale in set(self._file.parent.iterdir()) - {self._file}:
            stale.unlink()
