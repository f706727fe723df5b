"""A league's folder, held by one arena at a time."""

import os
import secrets
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec import structs

from arena.config import Entry, Kind, LeagueConfig, capped
from arena.errors import BadInput
from arena.league.record import (
    Entrant,
    LeagueRecord,
    Limits,
    new_record,
    read_record,
    write_record,
)
from arena.store import BotRecord, RunFolder
from referee.match import BotSpec, MatchSettings, Sandbox


class LeagueFolder:
    def __init__(self, path: Path, config: LeagueConfig) -> None:
        """Opens it, or founds it. It is locked until it is closed."""
        self.path, self.config = path, config
        self.logs, self.site, self.scratch = path / "logs", path / "site", path / "scratch"
        self._file = path / "league.json"
        if path.exists() and not path.is_dir():
            raise BadInput(f"{path} is a file, and --out needs a folder")
        path.mkdir(parents=True, exist_ok=True)
        self._lock = RunFolder(path)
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
        record = new_record(seed, self.config.settings.rules)
        write_record(self._file, record)
        return record

    def use(self, config: LeagueConfig) -> None:
        """Take up a config, in which anything may have changed but the rules and the seed."""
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
        self._lock.close()

    def copy_of(self, entrant: Entrant, version: str = "") -> Path:
        return self.path.resolve() / "entries" / entrant.folder / version

    def record_of(self, bot: BotSpec) -> BotRecord:
        """A bot with its folder given from the league's, so that the league can be moved."""
        return BotRecord.of(self._placed(bot, partial(os.path.relpath, start=self.path.resolve())))

    def moved(self, bot: BotSpec, old: Path, new: Path) -> BotSpec:
        """A bot whose copy has been moved."""
        return self._placed(bot, lambda folder: str(new / os.path.relpath(folder, old.resolve())))

    def limits_of(self, entry: Entry) -> Limits:
        settings = self.config.settings
        return Limits(
            move_time=settings.move_time,
            start_time=settings.start_time,
            tables=settings.tables,
            sandbox=bool(settings.sandbox),
            memory=[each.memory or self.config.memory for each in entry.members or [entry]],
        )

    def limits(self) -> list[tuple[Entrant, Limits]]:
        """Each entrant that the config has now, with its limits."""
        entries = {(entry.name.casefold(), entry.place): entry for entry in self.config.entries}
        entered = ((each, entries.get((each.key, each.place))) for each in self.record.entrants)
        return [(entrant, self.limits_of(entry)) for entrant, entry in entered if entry]

    def bot_of(self, entrant: Entrant, wanted: str | None = None) -> BotSpec:
        """An entrant's playing version, or another that has passed, under today's limits."""
        version = entrant.version(wanted or entrant.playing)
        assert version and version.bot
        bot = self._placed(version.bot.spec(), partial(os.path.join, self.path.resolve()))
        return structs.replace(capped(bot, self.config.memory), version=version.id)

    @staticmethod
    def _placed(whole: BotSpec, place: Callable[[str], str]) -> BotSpec:
        return whole.with_each(
            lambda bot: bot if bot.kind == "house" else structs.replace(bot, dir=place(bot.dir))
        )

    @property
    def private(self) -> list[Path]:
        """The paths that hold the seed."""
        return [self.path.resolve(), self.config.path.resolve()]

    def paths_to_redact(self) -> set[str]:
        """The folders of this machine that a page might otherwise name."""
        folders = self.path, self.config.path.parent, Path.home(), Path(sys.prefix)
        places = (Path(e.place).parent for e in self.config.entries if os.path.isabs(e.place))
        return {str(path.resolve()) for path in (*folders, *places)}

    def settings(self) -> MatchSettings:
        """The config's settings, with all that a sandboxed entry must not see."""
        if not self.config.settings.sandbox:
            return self.config.settings
        # Folders of entries are named whole, so that a bot's start costs the same among any number.
        entries = [each for entry in self.config.entries for each in entry.members or [entry]]
        own = [e for e in entries if e.kind not in (Kind.HOUSE, Kind.COMMAND) and e.place[0] == "/"]
        stores = {os.path.dirname(entry.place) for entry in own if entry.matched_in}
        sandbox = Sandbox(
            hidden=[*map(str, self.private), *(e.place for e in own if not e.matched_in)],
            stores=sorted({str(self.path.resolve()), *stores}),
        )
        return structs.replace(self.config.settings, sandbox=sandbox)


def remove(folder: Path) -> None:
    """Delete a folder, even if a build has left parts of it that cannot be written."""
    for parent, names, _ in os.walk(folder):
        for inner in (Path(parent, name) for name in names):
            if not inner.is_symlink():
                inner.chmod(0o755)
    shutil.rmtree(folder, ignore_errors=True)
