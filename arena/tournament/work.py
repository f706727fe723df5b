"""The work that is sent to a worker, as plain data."""

from msgspec import Struct

from arena.stats.tally import Tally
from arena.store.answers import AnswerFiles
from arena.worker_process import BLOCK_SERVICE
from arena.workers import Workers
from referee.match.settings import BotSpec, MatchSettings
from referee.processes.preparing import cannot_play


class Block(Struct, frozen=True):
    """Some rounds of one match. Its games depend only on it and on the bots."""

    bots: list[BotSpec]
    settings: MatchSettings
    key: bytes
    first: int
    rounds: int
    is_probe: bool = False  # if so, it is one wave at most, and is given back if that is too slow
    answers: AnswerFiles | None = None  # for the games of a stateless bot
    versions: dict[str, str] = {}  # by bot
    wire: str | None = None  # how the transcripts' paths begin
    cards: str | None = None  # as in its log's header

    @property
    def match(self) -> tuple[object, ...]:
        """Return a value that is equal for blocks which the same bot processes can play."""
        return self.key, self.bots, self.settings

    @property
    def numbers(self) -> range:
        """Return the numbers of its rounds."""
        return range(self.first, self.first + self.rounds)


class Preparation(Struct, frozen=True):
    """Bots to build and greet. If one with a `version` fails, only its own matches stop."""

    bots: list[BotSpec]
    settings: MatchSettings


class BlockResult(Struct, frozen=True):
    """A worker's answer to a block or a preparation."""

    rounds: int = 0  # of the block; any after these are given back
    games: bytes = b""  # log lines, in order; fewer than those rounds if a bot forfeits the match
    tally: Tally | None = None  # of those games, unless a bot had a fault in any
    start_seconds: float = 0
    play_seconds: float = 0
    tables: int = 1
    round_bytes: int = 0  # in the log, as they were or as they are foreseen
    may_gain_from_batches: bool = True
    mixed_versions: dict[str, str] = {}  # of each bot whose saved answers are another version's
    pause: str | None = None  # which bot has paused, and why
    problem: str | None = None  # why the run cannot go on
    cannot_begin: tuple[str, str] | None = None  # the bot that kept it from being played, and why
    unfit: dict[str, str] = {}  # from a preparation: why each of these bots cannot play

    @property
    def fatal(self) -> str | None:
        """Return what stops the whole run, if anything does."""
        return self.problem or cannot_play(self.unfit) or None


def block_workers(idle_seconds: float | None = None) -> Workers:
    """Return a pool for blocks and preparations. Bots are stopped after `idle_seconds` unused."""
    return Workers(BLOCK_SERVICE, str(idle_seconds)) if idle_seconds else Workers(BLOCK_SERVICE)
