"""A league's folder, held by one arena at a time."""

import os
import secrets
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import trio
from msgspec import structs

from arena.config import Entry, Kind, LeagueConfig
from arena.errors import BadInput
from arena.league.record import (
    Entrant,
    LeagueRecord,
    Limits,
    Terms,
    encode_record,
    new_record,
    read_record,
)
from arena.store import BotRecord, RunFolder, write_whole
from referee.match import BotSpec, MatchSettings, Sandbox

_OWN_NAMES = "run.json", "entries", "logs", "site", "scratch", "cache", "uploads", "unbuilt"


def is_league(path: Path) -> bool:
    return os.path.isfile(path / "league.json")


class LeagueFolder:
    def __init__(self, path: Path, config: LeagueConfig) -> None:
        """Opens it, or founds it. It is locked until it is closed."""
        self.path, self.config, self._root = path, config, path.resolve()
        self.logs, self.site, self.scratch = path / "logs", path / "site", path / "scratch"
        self.entries: dict[str, Entry] = {}  # by the key of the name that each holds
        self.unnamed: list[Entry] = []  # those whose name another holds
        self._file, self._saving = path / "league.json", trio.Lock()
        if path.exists() and not path.is_dir():
            raise BadInput(f"{path} is a file, and --out needs a folder")
        path.mkdir(parents=True, exist_ok=True)
        self._lock: RunFolder | None = RunFolder(path)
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
        for name in _OWN_NAMES:
            if os.path.lexists(self.path / name):
                raise BadInput(
                    f"{self.path} is not a league's folder, and already holds `{name}`."
                    " Choose a new folder for --out"
                )
        seed = secrets.token_hex(16) if self.config.seed is None else self.config.seed
        record = new_record(seed, self.config.settings.rules)
        write_whole(self._file, encode_record(record), 0o600)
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
        self.record.terms = Terms(
            title=config.title,
            games=config.games,
            move_ms=config.settings.move_ms,
            deadline=config.deadline,
            final_games=config.final or config.games,
        )
        self._give_out_names()

    def _give_out_names(self) -> None:
        """A name belongs to the config's own line, or else to the entry that had it first."""
        places = {entrant.key: entrant.place for entrant in self.record.entrants}

        def claim(entry: Entry) -> tuple[bool, bool]:
            return bool(entry.matched_in), places.get(entry.name.casefold()) != entry.place

        self.entries, self.unnamed = {}, []
        for entry in sorted(self.config.entries, key=claim):
            if self.entries.setdefault(entry.name.casefold(), entry) is not entry:
                self.unnamed.append(entry)

    async def save(self) -> None:
        """Write the record as it is now. The wait for the disk holds up no other task."""
        with trio.CancelScope(shield=True):
            async with self._saving:
                data = encode_record(self.record)
                await trio.to_thread.run_sync(write_whole, self._file, data, 0o600)

    def close(self) -> None:
        if self._lock:
            self._lock.close()
        self._lock = None

    def copy_of(self, entrant: Entrant, version: str) -> Path:
        """Where a version is built, and played from."""
        return self._root / "entries" / entrant.folder / version

    def unbuilt_copy_of(self, entrant: Entrant, version: str) -> Path:
        """Where a version lies as it was received, until it has passed."""
        return self._root / "unbuilt" / entrant.folder / version

    def record_of(self, bot: BotSpec, draft: Path, copy: Path) -> BotRecord:
        """A bot in a `draft` as it will be in its `copy`, with paths from the league's folder."""

        def place(folder: str) -> str:
            return os.path.relpath(copy / os.path.relpath(folder, draft.resolve()), self._root)

        return BotRecord.of(_placed(bot, place))

    def limits_of(self, entrant: Entrant) -> Limits:
        settings, entry = self.config.settings, self.entries.get(entrant.key)
        memory = [each.memory for each in entry.members or [entry]] if entry else [None]
        return Limits(
            move_time=settings.move_time,
            start_time=settings.start_time,
            tables=settings.tables,
            sandbox=bool(settings.sandbox),
            memory=[each or self.config.memory for each in memory],
        )

    def spec_of(self, record: BotRecord, limits: Limits, version: str | None = None) -> BotSpec:
        """A stored bot, ready to start under these limits."""
        bot = _placed(record.spec(), partial(os.path.join, self._root))
        partner = bot.partner and structs.replace(bot.partner, memory=limits.memory[-1])
        return structs.replace(bot, memory=limits.memory[0], partner=partner, version=version)

    def bot_of(self, entrant: Entrant) -> BotSpec | None:
        """An entrant's playing version, if that has passed under today's limits."""
        version, limits = entrant.version(entrant.playing), self.limits_of(entrant)
        if entrant.retired or not (version and version.bot and version.passed_under == limits):
            return None
        return self.spec_of(version.bot, limits, version.id)

    @property
    def private(self) -> list[Path]:
        """The paths that hold the seed."""
        return [self._root, self.config.path.resolve()]

    def paths_to_redact(self) -> set[str]:
        """The folders of this machine that a page might otherwise name."""
        folders = self.path, self.config.path.parent, Path.home(), Path(sys.prefix)
        places = {Path(e.place).parent for e in self.config.entries if os.path.isabs(e.place)}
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
            stores=sorted({str(self._root), *stores}),
        )
        return structs.replace(self.config.settings, sandbox=sandbox)


def _placed(whole: BotSpec, place: Callable[[str], str]) -> BotSpec:
    return whole.with_each(
        lambda bot: bot if bot.kind == "house" else structs.replace(bot, dir=place(bot.dir))
    )


def remove(folder: Path) -> None:
    """Delete a folder, even if a build has left parts of it that cannot be written."""
    for parent, names, _ in os.walk(folder):
        for inner in (Path(parent, name) for name in names):
            if not inner.is_symlink():
                inner.chmod(0o755)
    shutil.rmtree(folder, ignore_errors=True)
