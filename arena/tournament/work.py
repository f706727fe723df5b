"""The unit of work, as plain data, and a handle on a process that does it."""

import contextlib
import pickle
import subprocess
import sys
from typing import cast

from msgspec import Struct

from arena.stats import Tally
from referee.match import BotSpec, MatchSettings
from referee.processes import cannot_play, widen_pipe


class Block(Struct, frozen=True):
    """Some rounds of one match. The games depend on nothing else, save the bots themselves."""

    bots: list[BotSpec]
    settings: MatchSettings
    key: bytes
    first: int
    rounds: int
    wire: str | None = None  # how the transcripts' paths begin
    cards: str | None = None  # as in its log's header

    @property
    def match(self) -> tuple[object, ...]:
        """A value that is equal for blocks which the same bot processes can play."""
        return self.key, self.bots, self.settings

    @property
    def numbers(self) -> range:
        """The numbers of its rounds."""
        return range(self.first, self.first + self.rounds)


class Preparation(Struct, frozen=True):
    """Bots to build and greet. If one with a `version` fails, only its own matches stop."""

    bots: list[BotSpec]
    settings: MatchSettings


class Order(Struct, frozen=True):
    block: Block | None = None
    preparation: Preparation | None = None


class BlockResult(Struct, frozen=True):
    games: bytes = b""  # log lines, in order; fewer than asked if a bot forfeits the match
    tally: Tally | None = None  # of those games, unless a bot had a fault in any
    start_seconds: float = 0
    play_seconds: float = 0
    tables: int = 1
    problem: str | None = None  # why the run cannot go on
    cannot_begin: tuple[str, str] | None = None  # the bot that kept it from being played, and why
    unfit: dict[str, str] = {}  # from a preparation: why each of these bots cannot play

    @property
    def fatal(self) -> str | None:
        """What stops the whole run, if anything does."""
        return self.problem or cannot_play(self.unfit) or None


class WorkerLost(Exception):
    """The block must be played again."""


def frame(order: Order) -> bytes:
    body = pickle.dumps(order)
    return len(body).to_bytes(8) + body


class Worker:
    """A worker process. It keeps a match's bots running from one block to the next."""

    def __init__(self, idle_seconds: float = float("inf")) -> None:
        """After `idle_seconds` without work it lets its bots go."""
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "arena.tournament.worker", str(idle_seconds)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the arena to handle
        )
        assert self._process.stdin and self._process.stdout
        self._orders, self._answers = self._process.stdin, self._process.stdout
        widen_pipe(self._answers.fileno())

    def do(self, order: Order) -> BlockResult:
        """Blocks until it is done, or until another thread calls `dismiss`."""
        try:
            self._orders.write(frame(order))
            self._orders.flush()
            return cast(BlockResult, pickle.load(self._answers))
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            raise WorkerLost("its process died") from None

    def dismiss(self) -> None:
        """End its input, at which it stops its bots and leaves."""
        with contextlib.suppress(OSError):
            self._orders.close()

    def reap(self, seconds: float) -> None:
        self.dismiss()
        try:
            self._process.wait(seconds)
        except subprocess.TimeoutExpired:
            self._process.kill()  # its guardian ends its bots
            self._process.wait()
        self._answers.close()
