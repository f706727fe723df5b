"""Open a league's folder, which one arena at a time may hold."""

import os
import secrets
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec import structs

from arena.config.entry import Kind
from arena.config.league import LeagueConfig
from arena.errors import ArenaError, BadInput
from arena.league.core.entrants import Entrant, Limits
from arena.league.core.record import LeagueRecord
from arena.store.folder import RunFolder
from arena.store.records import BotRecord
from arena.store.vault import Vault
from arena.store.withheld import is_safe, with_each_text
from arena.tournament.models import CALLS
from referee.formats.log import RulesRecord
from referee.match.settings import BotSpec, MatchSettings, Sandbox
from referee.processes.system import remove_folder

_OWN_NAMES = "run.json", "entries", "logs", "site", "scratch", "cache", "uploads", "unbuilt"


def is_league(path: Path) -> bool:
    return os.path.isfile(path / "league.json")


class LeagueFolder:
    """The files of a league, and the config that it is being run with."""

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
            self.record = LeagueRecord.read(path) if is_league(path) else self._create()
            self.refuse_other_rules(config)
            self._vault = Vault(self.record.seed)
            self._placeholders: dict[str, str] = {}  # by what the config says
            self.take_up(config)
            self._withhold_from_older_versions()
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
        record.write(self.path)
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

    def take_up(self, config: LeagueConfig) -> None:
        """Run with this config from now on, and store nothing of it that might be a secret."""
        self.config = config
        entries = filter(None, [*config.entries, config.yardstick])
        for each in entries:
            for entry in each.members or [each]:
                is_ours = entry.kind in (Kind.HOUSE, Kind.MODEL)
                words = [] if is_ours else [*entry.run[1:], *entry.build[1:]]
                for text in (*words, *entry.env.values()):
                    if text not in self._placeholders and not is_safe(text, entry.place):
                        self._placeholders[text] = self._vault.deposit(text)

    def _withheld(self, bot: BotSpec) -> BotSpec:
        def hide(text: str) -> str:
            return self._placeholders.get(text, text)

        return bot.with_each(partial(with_each_text, change=hide))

    def _withhold_from_older_versions(self) -> None:
        for entrant in self.record.entrants:
            for version in entrant.versions:
                if version.bot and self._placeholders:
                    version.bot = BotRecord.of(self._withheld(version.bot.spec()))

    def _recalled(self, bot: BotSpec) -> BotSpec:
        def look_up(text: str) -> str:
            if (value := self._vault.look_up(text)) is None:
                raise ArenaError(
                    f"a version of {bot.name} needs a value that the config no longer has. Put it"
                    f" back, or copy {self._vault.folder} from the machine that ran the league"
                )
            return value

        return bot.with_each(partial(with_each_text, change=look_up))

    def save(self, record: bytes) -> None:
        LeagueRecord.write_encoded(self.path, record)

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
            place = os.path.relpath(copy / os.path.relpath(folder, draft), self.root)
            return Path(place).as_posix()

        return BotRecord.of(self._withheld(_placed(bot, place)))

    def spec_of(self, record: BotRecord, limits: Limits, version: str | None = None) -> BotSpec:
        """Make a stored bot ready to start under these limits."""
        bot = self._recalled(_placed(record.spec(), partial(os.path.join, self.root)))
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
            calls=str(self.root / CALLS),
        )

    def sandbox(self) -> Sandbox:
        # Folders of entries are named whole, so that a bot's start costs the same among any number.
        entries = [each for entry in self.config.entries for each in entry.members or [entry]]
        own = [
            e
            for e in entries
            if e.kind not in (Kind.HOUSE, Kind.MODEL, Kind.COMMAND) and os.path.isabs(e.place)
        ]
        stores = {os.path.dirname(entry.place) for entry in own if entry.matched_in}
        return Sandbox(
            hidden=[*map(str, self.private), *(e.place for e in own if not e.matched_in)],
            stores=sorted({str(self.root), *stores}),
        )


def _placed(whole: BotSpec, place: Callable[[str], str]) -> BotSpec:
    return whole.with_each(
        lambda bot: structs.replace(bot, dir=place(bot.dir)) if bot.has_files else bot
    )
