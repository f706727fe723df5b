"""Run experiments on fresh copies of a bot. Each could refute the cause that it tests."""

import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from operator import contains
from typing import NamedTuple

import trio
from msgspec.structs import replace

from arena.check.asking import ask
from bots.kit import parse_request
from referee.formats.protocol import as_text, hello
from referee.formats.tracebacks import ErrorReport
from referee.match.settings import BotSpec, MatchSettings
from referee.processes.launch import build
from referee.processes.preparing import start_once
from referee.processes.process import BotProcess
from referee.processes.programs import CannotStart

_C_COMPILER = re.compile(r"(cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(-\d+)?")
_SANITIZERS = "-g", "-O0", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"
_REPLAY_SECONDS = 20


class FailedLine(NamedTuple):
    at: int  # the place of the line that failed
    error: ErrorReport | None


def alone(line: str) -> str:
    """Return a request as it would be in a batch of one."""
    return re.sub(r" more=\d+", " more=0", line)


@dataclass(frozen=True)
class Experimenter:
    nursery: trio.Nursery
    bot: BotSpec
    settings: MatchSettings

    @property
    def greeting(self) -> str:
        return hello(self.settings.rules, self.settings.move_ms)

    def start(self) -> BotProcess:
        return BotProcess(self.nursery, self.bot, self.settings)

    async def first_failure(self, batches: Sequence[Sequence[str]]) -> FailedLine | None:
        """Return where a fresh copy fails on these batches of lines, if it does.

        Raises `TimeoutError` if they take too long, and `CannotStart`.
        """
        target = self.settings.rules.target
        deadline = trio.current_time() + _REPLAY_SECONDS
        with closing(await start_once(self.nursery, self.bot, self.settings)) as process:
            for place, lines in enumerate(batches):
                if trio.current_time() > deadline + self.settings.start_time:
                    raise TimeoutError
                process.forget_stderr()
                answers = await ask(process, lines, self.settings.move_time)
                requests = (line for line in lines if not line.startswith("result "))
                legal = (parse_request(line, target).view.legal_moves() for line in requests)
                if not all(map(contains, legal, answers)):
                    return FailedLine(place, process.error())
        return None

    async def one_by_one(self, lines: Sequence[str]) -> FailedLine | None:
        return await self.first_failure([[alone(line)] for line in lines])

    async def seconds_with_input_ended(self, lines: Sequence[str]) -> float | None:
        """Return how long a copy takes over `hello` and these requests if its input then ends."""
        began = trio.current_time()
        with closing(self.start()) as copy:
            copy.tell(as_text([self.greeting, *lines]))
            await copy.flush(self.settings.start_time)
            copy.end_input()
            replies = await copy.exchange("", 1 + len(lines), self.settings.start_time)
        return None if replies.fault else trio.current_time() - began

    async def answers_with_input_open(
        self, lines: Sequence[str], seconds: float, padding: int = 0
    ) -> bool:
        """Return whether a copy answers `hello` and these requests, and waits for more."""
        with closing(self.start()) as copy:
            text = as_text([self.greeting, *lines]) + "\n" * padding
            replies = await copy.exchange(text, 1 + len(lines), seconds)
            return not replies.fault and not await copy.exits_within(0.3)

    async def sanitized_error(self, lines: Sequence[str]) -> ErrorReport | None:
        """Return what a C or C++ bot says on these lines, once it is built with the sanitizers."""
        bot = self.bot
        if bot.kind != "folder" or not bot.build or not _C_COMPILER.fullmatch(bot.build[0]):
            return None
        env = bot.env | {"ASAN_OPTIONS": "detect_leaks=0:handle_abort=1:handle_sigill=1"}
        with (
            tempfile.TemporaryDirectory(prefix="arena-") as scratch,
            suppress(CannotStart, OSError),
        ):
            folder = os.path.join(os.path.realpath(scratch), "bot")
            shutil.copytree(bot.dir, folder, symlinks=True, ignore=shutil.ignore_patterns(".*"))
            flags = [*bot.build, *_SANITIZERS]
            limits = replace(bot.limits, memory=None)
            sanitized = replace(bot, dir=folder, build=flags, env=env, limits=limits)
            await build(sanitized, self.settings)
            slower = replace(self.settings, move_time=10 * self.settings.move_time)
            failure = await Experimenter(self.nursery, sanitized, slower).one_by_one(lines)
            return failure.error if failure else None
        return None
