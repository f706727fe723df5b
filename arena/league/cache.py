"""What has been worked out from a league's logs. It may be deleted at any time."""

import os
import pickle
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from arena.league.dossier import Dossier
from arena.league.folder import LeagueFolder
from arena.stats import Tally
from arena.store import EmptyLog, LogFile, write_whole


def _installation() -> str:
    """This differs once the arena is changed, and on any other machine. So a stale cache is never
    read, nor one that came with somebody else's league."""
    files = sorted(
        file
        for package in ("arena", "bots", "referee")
        for file in (Path(__file__).parents[2] / package).rglob("*.*")
        if file.suffix in (".py", ".npz")
    )
    found = [(each.st_ino, each.st_ctime_ns) for each in map(os.stat, files)]
    return blake2b(repr(found).encode(), digest_size=16).hexdigest()


class Cache:
    def __init__(self, league: LeagueFolder) -> None:
        self._logs, self._file = league.logs, league.path / "cache" / _installation()
        self._tallies: dict[str, tuple[tuple[int, int], Tally]] = {}
        self.dossiers: dict[tuple[str, str], Dossier] = {}  # by name and version
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            self._tallies, self.dossiers = pickle.loads(self._file.read_bytes())

    def tallies(self) -> dict[str, Tally]:
        """Of every log, by its name. Only logs that have changed are read."""
        found = {}
        for path in sorted([*self._logs.glob("*.jsonl"), *self._logs.glob("*.jsonl.gz")]):
            if self._tallies.get(path.name, [None])[0] != _dates(path):
                try:
                    log = LogFile(path)
                except EmptyLog:
                    continue
                tally = Tally(path, log.header)
                for record in log.games():
                    tally.add(record)
                self.keep(tally)
            tally = found[path.name.removesuffix(".gz")] = self._tallies[path.name][1]
            tally.path = path
        return found

    def keep(self, tally: Tally) -> None:
        tally.flush()
        self._tallies[tally.path.name] = _dates(tally.path), tally

    def save(self) -> None:
        self._file.parent.mkdir(exist_ok=True)
        write_whole(self._file, pickle.dumps((self._tallies, self.dossiers)))
        for stale in set(self._file.parent.iterdir()) - {self._file}:
            stale.unlink()


def _dates(path: Path) -> tuple[int, int]:
    found = path.stat()
    return found.st_size, found.st_mtime_ns
