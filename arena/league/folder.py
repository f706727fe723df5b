"""A league's folder, held by one arena at a time."""

import os
import secrets
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec import structs

from arena.config import Kind, LeagueConfig, capped
from arena.errors import BadInput
from arena.league.record import (
    LEAGUE_FORMAT,
    LEAGUE_VERSION,
    Entry,
    LeagueRecord,
    read_record,
    write_record,
)
from arena.store import RunFolder
from referee.match import Entrant, MatchSettings, Sandbox


class LeagueFolder:
    def __init__(self, path: Path, config: LeagueConfig) -> None:
        """Opens it, or founds it. It is locked until it is closed."""
        self.path, self.config = path, config
        self.logs, self.site, self.scratch = path / "logs", path / "site", path / "scratch"
        self._file = path / "league.json"
        if path.exists() and not path.is_dir():
            raise BadInput(f"{path} is a file, and --out needs a folder")
        path.mkdir(parents=True, exist_ok=True)
        self.held = RunFolder(path)
        try:
            self.record = read_record(self._file) if self._file.exists() else self._found()
            self.use(config)
        except BaseException:
            self.close()
            raise
        remove(self.scratch)
        for folder in (self.logs, self.scratch):
            folder.mkdir(exist_ok=True)

    def _found(self) -> LeagueRecord:
        for name in ("run.json", "entries", "logs", "site", "scratch", "cache"):
            if os.path.lexists(self.path / name):
                raise BadInput(
                    f"{self.path} is not a league's folder, and already holds `{name}`."
                    " Choose a new folder for --out"
                )
        seed = secrets.token_hex(16) if self.config.seed is None else self.config.seed
        record = LeagueRecord(LEAGUE_FORMAT, LEAGUE_VERSION, seed, self.config.settings.rules)
        write_record(self._file, record)
        return record

    def use(self, config: LeagueConfig) -> None:
        """All else in a config may change, but games under other rules are not comparable."""
        for key, same in (
            ("rules", config.settings.rules == self.record.rules),
            ("seed", config.seed in (None, self.record.seed)),
        ):
            if not same:
                raise BadInput(
                    f"{config.path}: `{key}` is not what the league in {self.path} was founded"
                    " with. Put it back, or start a new league with another --out"
                )
        self.config = config

    def save(self) -> None:
        write_record(self._file, self.record)

    def close(self) -> None:
        self.held.close()

    def copy_of(self, entry: Entry, version: str = "") -> Path:
        return self.path.resolve() / "entries" / entry.folder / version

    def stored(self, entrant: Entrant) -> Entrant:
        """With its folder given from the league's, so that the league can be moved."""
        return self._placed(entrant, partial(os.path.relpath, start=self.path.resolve()))

    def entrant(self, entry: Entry) -> Entrant:
        """Its playing version, under the limits that the config has now."""
        version = entry.version(entry.playing)
        assert version and version.entrant
        entrant = self._placed(version.entrant, partial(os.path.join, self.path.resolve()))
        return capped(entrant, self.config.memory)

    @staticmethod
    def _placed(entrant: Entrant, place: Callable[[str], str]) -> Entrant:
        return entrant.with_each(
            lambda bot: bot if bot.kind == "house" else structs.replace(bot, dir=place(bot.dir))
        )

    @property
    def private(self) -> list[Path]:
        """What holds the seed."""
        return [self.path.resolve(), self.config.path.resolve()]

    def settings(self) -> MatchSettings:
        """The config's, with all that a sandboxed entry must not see."""
        if not self.config.settings.sandbox:
            return self.config.settings
        sources = (s.place for s in self.config.sources if s.kind not in (Kind.HOUSE, Kind.COMMAND))
        copies = (self.copy_of(entry) for entry in self.record.entries)
        hidden = [*map(str, (*self.private, *copies)), *filter(os.path.isabs, sources)]
        return structs.replace(self.config.settings, sandbox=Sandbox(hidden))


def remove(folder: Path) -> None:
    """A build may have left folders that cannot be written."""
    for parent, names, _ in os.walk(folder):
        for inner in (Path(parent, name) for name in names):
            if not inner.is_symlink():
                inner.chmod(0o755)
    shutil.rmtree(folder, ignore_errors=True)
