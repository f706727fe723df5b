"""Keep a game folder: the current game in `sitting.json`, the rest in `game.jsonl`."""

import secrets
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from arena.config.config import default_move_time, sandbox_of
from arena.errors import BadInput
from arena.store.durable import write_atomically
from arena.store.folder import RUNS, FolderInUse, RunFolder
from arena.store.logfile import LogFile, dropped_log_path
from arena.store.moving import found_again
from arena.store.records import BotRecord
from arena.store.stored import Stored
from arena.store.vault import Vault
from arena.store.withheld import recall, with_yaml, withhold
from referee.cribbage.cards import Card
from referee.cribbage.deck import match_key
from referee.cribbage.rules import Rules
from referee.formats.log import (
    TAKEN_BACK_VERSION,
    GameRecord,
    RulesRecord,
    encode_lines,
    new_header,
)
from referee.match.annotations import ReplyNumbers
from referee.match.replay import Replay
from referee.match.settings import BotSpec, MatchSettings, Sandbox

LOG_NAME = "game.jsonl"
OWN_NAME = "you"
OWN_SEAT = 0
_Count = Annotated[int, Meta(ge=0, le=10**9)]


class CurrentGame(Struct):
    """The game that is being played, or that has just ended."""

    number: Annotated[int, Meta(ge=1, le=10**9)] = 1
    moves: list[tuple[str, str]] = []  # every seat's, in order: the cards, and any comment
    numbers: list[ReplyNumbers] = []  # that came with the bots' moves
    seen: _Count = 1  # how many of its steps the person has been shown
    held: tuple[Card, ...] = ()  # a costly move of theirs that the coach has asked about
    claims: dict[_Count, _Count] = {}  # by step, the points that they counted
    taken_back: _Count = 0
    first_choices: dict[str, str] = {}  # by request, the moves that they have taken back
    hinted: list[str] = []  # the requests for which they saw a hint before choosing


class SittingRecord(Stored, kw_only=True, tag="cribbage-sitting"):
    FILE = "sitting.json"

    version: int = 3
    bots: Annotated[list[BotRecord], Meta(min_length=1, max_length=3)]  # clockwise from the person
    rules: RulesRecord
    seed: str
    web: bool
    coach: bool = True
    counts: bool = False
    sandbox: bool | None = None  # for every bot, for none, or by default for foreign ones
    name: str = field(default_factory=lambda: secrets.token_hex(8))  # tells it from any other
    game: CurrentGame = field(default_factory=CurrentGame)

    def __post_init__(self) -> None:
        if len(self.bots) + 1 != self.rules.players:
            raise ValueError("`bots` must fill every seat but one")

    def is_for(self, bots: Sequence[BotSpec], rules: Rules, seed: str | None) -> bool:
        stored = [bot.spec().name_for_cards for bot in self.bots]
        same_bots = stored == [bot.name_for_cards for bot in bots]
        return same_bots and self.rules.rules() == rules and seed in (None, self.seed)


def is_sitting(path: Path) -> bool:
    return SittingRecord.is_in(path)


def _games_in(log: Path) -> list[GameRecord]:
    return list(LogFile(log).games()) if log.exists() else []


class SittingFolder:
    """The folder of a person's games, which is locked until it is closed."""

    def __init__(self, folder: RunFolder, record: SittingRecord) -> None:
        self._folder = folder
        self._bots: list[BotSpec] = []  # with all that the record withholds
        self.path = folder.path
        self.record = record
        self.log = folder.path / LOG_NAME
        self.rules = record.rules.rules()

    @classmethod
    def reopen(cls, path: Path) -> "SittingFolder":
        record = SittingRecord.read(path)
        return cls(RunFolder(path), record)

    @classmethod
    def open(
        cls, out: Path | None, bots: Sequence[BotSpec], rules: Rules, seed: str | None, web: bool
    ) -> "SittingFolder":
        """Open the sitting in `out`, or a new one. With none, a browser's last sitting goes on."""
        if out and is_sitting(out):
            if not (found := SittingRecord.read(out)).is_for(bots, rules, seed):
                names = ", ".join(bot.name for bot in found.bots)
                raise BadInput(
                    f"{out} holds a game to {found.rules.target} with {names}, on its own seed."
                    " Choose another --out, or go on with it by `arena resume`"
                )
            folder = cls.reopen(out)
        elif not out and web and (latest := cls._latest(bots, rules, seed)):
            folder = latest
        else:
            seed = secrets.token_hex(16) if seed is None else seed
            record = SittingRecord(
                bots=list(map(BotRecord.of, bots)), rules=RulesRecord.of(rules), seed=seed, web=web
            )
            folder = cls(RunFolder.create(out), record)
        folder.record.web = web
        folder._seat(bots)
        return folder

    def _seat(self, bots: Sequence[BotSpec]) -> None:
        """Play with these bots from now on, under the names that the log has."""
        self._bots = [
            replace(bot, name=stored.name, seed_name=stored.seed_name)
            for bot, stored in zip(bots, self.record.bots, strict=True)
        ]
        self.record.bots = [BotRecord.of(withhold(bot, Vault())) for bot in self._bots]

    @classmethod
    def _latest(
        cls, bots: Sequence[BotSpec], rules: Rules, seed: str | None
    ) -> "SittingFolder | None":
        files = RUNS.glob(f"*/{SittingRecord.FILE}")
        for file in sorted(files, key=lambda file: -file.stat().st_mtime):
            try:
                record = SittingRecord.read(file.parent)
            except BadInput as error:
                raise BadInput(
                    f"{error}. That may be the game that you were playing. To start another, move"
                    f" {file.parent} away, or pass --out"
                ) from None
            if record.web and record.is_for(bots, rules, seed):
                with suppress(FolderInUse):
                    return cls.reopen(file.parent)
        return None

    @property
    def sides(self) -> list[str]:
        """Return the sides' names in the log, where a partnership has both its names."""
        return self._sides_of(bot.name for bot in self.record.bots)

    @property
    def key(self) -> bytes:
        """Return the key from which its cards are drawn."""
        sides = self._sides_of(bot.spec().name_for_cards for bot in self.record.bots)
        return match_key(self.record.seed, sides)

    def _sides_of(self, bots: Iterable[str]) -> list[str]:
        names = [OWN_NAME, *bots]
        sides = self.rules.sides
        return ["+".join(names[side::sides]) for side in range(sides)]

    def bots(self) -> list[BotSpec]:
        """Return the bots as they are to be started. Raises `BadInput`."""
        if not self._bots:
            stored = [recall(bot.spec(), Vault()) for bot in self.record.bots]
            self._seat(list(map(with_yaml, found_again(stored, self.path))))
        return self._bots

    def settings(self) -> MatchSettings:
        """Return the settings of its games. A bot in the sandbox cannot see the seed."""
        hidden = [str(path.resolve()) for path in (self.path, RUNS)]
        sandbox = sandbox_of(self.record.sandbox, Sandbox(hidden, for_all=False))
        return MatchSettings(
            self.rules, default_move_time(bot.spec() for bot in self.record.bots), sandbox=sandbox
        )

    def finished_game(self) -> GameRecord | None:
        """Return the record of the game in hand, if it has been decided."""
        return next(
            (each for each in _games_in(self.log) if each.game == self.record.game.number), None
        )

    def is_over_and_shown(self) -> bool:
        """Return whether the game in hand is over, and the person has been shown its end."""
        record = self.finished_game()
        return bool(record and self.record.game.seen >= len(Replay(self.rules, record).events()))

    def save(self) -> None:
        self.record.write(self.path)

    def add_to_log(self, record: GameRecord) -> None:
        self._add(self.log, record)

    def add_dropped(self, record: GameRecord) -> None:
        """Keep a game that was left for a new one. Only a rating reads it."""
        path = dropped_log_path(self.log)
        path.parent.mkdir(exist_ok=True)
        self._add(path, record)

    def _add(self, log: Path, record: GameRecord) -> None:
        records = [*(each for each in _games_in(log) if each.game != record.game), record]
        header = new_header(self.sides, self.rules, self.settings().move_ms)
        if any(each.taken_back for each in records):
            header.version = TAKEN_BACK_VERSION
        write_atomically(log, encode_lines([header, *records]))

    def abandon(self) -> None:
        """Leave no trace of a sitting in which the person has done nothing."""
        (self.path / SittingRecord.FILE).unlink(missing_ok=True)
        self._folder.abandon()

    def close(self) -> None:
        self._folder.close()
