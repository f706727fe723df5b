"""This module opens a league's folder, which one arena at a time may hold."""

import os
import secrets
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec import structs

from arena.config import Kind, LeagueConfig
from arena.errors import BadInput
from arena.league.core import FORMAT, FORMAT_VERSION, Entrant, LeagueRecord, Limits
from arena.league.migration import migrate
from arena.store import BotRecord, RunFolder, as_stored, read_stored, write_atomically
from referee.formats import RulesRecord
from referee.match import BotSpec, MatchSettings, Sandbox
from referee.processes import remove_folder

_OWN_NAMES = "run.json", "entries", "logs", "site", "scratch", "cache", "uploads", "unbuilt"


def is_league(path: Path) -> bool:
    return os.path.isfile(path / "league.json")


def read_record(league: Path) -> LeagueRecord:
    return read_stored(league / "league.json", LeagueRecord, FORMAT, FORMAT_VERSION, migrate)


class LeagueFolder:
    """A `LeagueFolder` holds the files of a league, and the config that it is being run with."""

    def __init__(self, path: Path, config: LeagueConfig) -> None:
        """Open the folder, or create it. It is locked until it is closed."""
        self.path = path
        self.config = config
        self.root = path.resolve()
        self.logs = path / "logs"
        self.site = path / "site"
        self.scratch = path / "scratch"
        if path.exists() and not path.is_dir():
            raise BadInput(f"{path} is a file, and --out needs a folder")
        path.mkdir(parents=True, exist_ok=True)
        self._lock: RunFolder | None = RunFolder(path)
        try:
            self.record = read_record(path) if is_league(path) else self._create()
            self.refuse_other_rules(config)
        except BaseException:
            self.close()
            raise
        remove_folder(self.scratch)
        for folder in (self.logs, self.scratch):
            folder.mkdir(exist_ok=True)

    def _create(self) -> LeagueRecord:
        for name in _OWN_NAMES:
            if os.path.lexists(self.path / name):
                raise BadInput(
                    f"{self.path} is not a league's folder, and already holds `{name}`."
                    " Choose a new folder for --out"
                )
        seed = secrets.token_hex(16) if self.config.seed is None else self.config.seed
        record = LeagueRecord(seed=seed, rules=RulesRecord.of(self.config.settings.rules))
        self.save(as_stored(record))
        return record

    def refuse_other_rules(self, config: LeagueConfig) -> None:
        """Refuse a config with other rules or another seed. Anything else may change."""
        for key, same in (
            ("rules", config.settings.rules == self.record.rules.rules()),
            ("seed", config.seed in (None, self.record.seed)),
        ):
            if not same:
                raise BadInput(
                    f"{config.path}: `{key}` is not what the league in {self.path} was founded"
                    " with. Put it back, or start a new league with another --out"
                )

    def save(self, record: bytes) -> None:
        write_atomically(self.path / "league.json", record, 0o600)

    def close(self) -> None:
        if self._lock:
            self._lock.close()
        self._lock = None

    def copy_of(self, entrant: Entrant, version: str) -> Path:
        """Return the folder in which a version is built, and from which it plays."""
        return self.root / "entries" / entrant.folder / version

    def record_of(self, bot: BotSpec, draft: Path, copy: Path) -> BotRecord:
        """Describe a bot in a `draft` as it will be in its `copy`, within the league's folder."""

        def place(folder: str) -> str:
            return os.path.relpath(copy / os.path.relpath(folder, draft), self.root)

        return BotRecord.of(_placed(bot, place))

    def spec_of(self, record: BotRecord, limits: Limits, version: str | None = None) -> BotSpec:
        """Make a stored bot ready to start under these limits."""
        bot = _placed(record.spec(), partial(os.path.join, self.root))
        partner = bot.partner and structs.replace(bot.partner, limits=limits.resources[-1])
        return structs.replace(bot, limits=limits.resources[0], partner=partner, version=version)

    @property
    def private(self) -> list[Path]:
        """Return the paths that hold the seed or the class list."""
        return [self.root, self.config.path.resolve(), *self.config.entrants.files]

    def paths_to_redact(self) -> set[str]:
        """Return the folders of this machine that a page might otherwise name."""
        folders = self.path, self.config.path.parent, Path.home(), Path(sys.prefix)
        places = {Path(e.place).parent for e in self.config.entries if os.path.isabs(e.place)}
        return {str(path.resolve()) for path in (*folders, *places)}

    def settings(self, limits: Limits) -> MatchSettings:
        """Return the settings of a match under these limits."""
        return structs.replace(
            self.config.settings,
            move_time=limits.move_time,
            start_time=limits.start_time,
            tables=limits.tables,
            sandbox=self.sandbox() if limits.sandbox else None,
            in_league=True,
        )

    def sandbox(self) -> Sandbox:
        # Folders of entries are named whole, so that a bot's start costs the same among any number.
        entries = [each for entry in self.config.entries for each in entry.members or [entry]]
        own = [e for e in entries if e.kind not in (Kind.HOUSE, Kind.COMMAND) and e.place[0] == "/"]
        stores = {os.path.dirname(entry.place) for entry in own if entry.matched_in}
        return Sandbox(
            hidden=[*map(str, self.private), *(e.place for e in own if not e.matched_in)],
            stores=sorted({str(self.root), *stores}),
        )


def _placed(whole: BotSpec, place: Callable[[str], str]) -> BotSpec:
    return whole.with_each(
        lambda bot: bot if bot.kind == "house" else structs.replace(bot, dir=place(bot.dir))
    )
