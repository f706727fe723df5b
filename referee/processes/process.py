"""Exchange lines with one bot process, under a clock and with every buffer capped."""

import os
from collections.abc import Callable
from contextlib import nullcontext

import trio
from msgspec.structs import replace

from referee.fast import new_line_reader
from referee.formats.faults import Crash, Fault, Malformed, Refused, Timeout
from referee.formats.log import encode
from referee.formats.problems import Problem
from referee.formats.replies import Ready, Replies, is_pause, parse_ready
from referee.formats.text import excerpt, printable
from referee.formats.tracebacks import ErrorReport, find_crash
from referee.match.answers import in_request_order
from referee.match.credentials import without_credentials
from referee.match.models import MODEL_VARIABLE, ModelSetup
from referee.match.settings import BotSpec, MatchSettings
from referee.processes.clock import SHORT_WAIT, TICK, Clock
from referee.processes.diagnosis import explain
from referee.processes.launch import launch
from referee.processes.limits import LimitMonitor, problem_of_limit
from referee.processes.programs import CannotStart
from referee.processes.restraint import keeps_working
from referee.processes.sandbox import notes_on_hidden_files
from referee.processes.system import describe_exit
from referee.processes.wire import WireLog

_STDERR_KEPT = 1500  # bytes, for a log
_STDERR_SEARCHED = 1 << 16  # bytes, for a traceback
_UNREAD = 8 << 20  # bytes of our lines that a bot may leave waiting
_SHORT_WAIT_MS = round(1000 * SHORT_WAIT)
_EXIT_SECONDS = 1.0  # from the end of its output to its exit, if it has last words
_AFTER_PAUSE = 1.0  # seconds for each reply that follows a pause, since none need come


def _with_model_setup(bot: BotSpec, settings: MatchSettings) -> BotSpec:
    if not bot.model:
        return bot
    journal = settings.calls and os.path.join(settings.calls, bot.model.journal_name(bot.name))
    setup = encode(ModelSetup(bot.model, journal)).decode()
    return replace(bot, dir="/", env=bot.env | {MODEL_VARIABLE: setup})


class BotProcess:
    """A running bot, which must be closed. Its background tasks run in `nursery`."""

    def __init__(
        self,
        nursery: trio.Nursery,
        bot: BotSpec,
        settings: MatchSettings,
        wire: str | None = None,
    ) -> None:
        self.bot = bot
        self.ready = Ready()
        self._sandbox = settings.sandbox_for(bot)
        self._child = launch(_with_model_setup(bot, settings), self._sandbox)
        limits = bot.limits.in_force(bool(self._sandbox))
        self._watch = LimitMonitor(self._child, limits, bool(self._sandbox))
        self._turn = self._watch.turns or nullcontext()
        self._clock = Clock(self._child.pid)
        self._wire = WireLog(wire) if wire else None
        self._unsent: bytes | memoryview = b""
        self._reader = new_line_reader()
        self._stderr = b""
        self._last_wait = 0.0
        self._closed = False
        self._over_limit: Fault | None = None  # for which it has been killed
        self._tasks = trio.CancelScope()
        nursery.start_soon(self._run_tasks, bool(limits.memory))

    def stderr(self, most: int = 12) -> str:
        """Return the end of the bot's standard error, and what the sandbox has kept from it."""
        lines = self._stderr_text()[-_STDERR_KEPT * most // 12 :].expandtabs().splitlines()
        notes = notes_on_hidden_files(self.bot) if self._sandbox else []
        return "\n".join(map(printable, [*lines, *notes][-most:]))

    def forget_stderr(self) -> None:
        """Discard its standard error so far, so that it is not blamed for a later fault."""
        self._stderr_bytes()
        self._stderr = b""

    def error(self) -> ErrorReport | None:
        """Return the error that it died of, if it has and it said where."""
        return find_crash(self._stderr_text(), self.bot.dir, self.status())

    def explain(self) -> Problem | None:
        """Return why it exited, as far as its standard error shows."""
        said = self._stderr_text()
        return explain(self.bot, self.bot.run, said, self.error(), bool(self._sandbox))

    def _stderr_text(self) -> str:
        said = self._stderr_bytes().decode(errors="replace")
        return without_credentials(said.replace("\r\n", "\n"), self.bot)

    def _stderr_bytes(self) -> bytes:
        if not self._closed:
            self._drain_stderr()
        return self._stderr

    def status(self) -> int | None:
        return self._child.status()

    def tell(self, text: str) -> None:
        """Queue some whole lines. They go out at the next `exchange` or `flush`."""
        data = text.encode()
        self._unsent = bytes(self._unsent) + data if self._unsent else data
        if self._wire:
            self._wire.write(">", text.splitlines())

    async def greet(self, hello: str, seconds: float) -> None:
        """Send `hello` and read the reply, or raise `Refused` or a `Fault`."""
        replies = await self.exchange(f"{hello}\n", 1, seconds)
        if replies.fault:
            raise replies.fault
        if self.check_limits():
            raise self._exit_fault()
        self.ready = parse_ready(replies.lines[0])

    async def exchange(
        self,
        text: str,
        wanted: int,
        seconds: float,
        on_replies: Callable[[Replies], None] | None = None,
    ) -> Replies:
        """Send lines and read `wanted` replies, each within `seconds` of the one before.

        `on_replies` is shown the replies so far, each time that more have come.
        """
        replies = Replies()
        self.tell(text)
        try:
            with self._turn:
                await self._collect(replies, wanted, seconds, on_replies)
        except Fault as fault:
            replies.fault = fault
        if self.ready.stateless and wanted > 1 and not on_replies:
            return in_request_order(text, replies)
        return replies

    async def _collect(
        self,
        replies: Replies,
        wanted: int,
        seconds: float,
        on_replies: Callable[[Replies], None] | None,
    ) -> None:
        if self._reader.unread:
            self._reader.read(b"", replies, 1)
            if replies.lines:
                raise Fault(Malformed.EXTRA_LINE, "it sent a line too many", replies.lines.pop())
        if len(self._unsent) > _UNREAD:
            raise Fault(Timeout.NOT_READING, "it does not read its input")
        clock = self._clock
        clock.start(seconds)
        while len(replies.lines) < wanted:
            self._send()
            data = None
            exited = False
            # A quick bot answers sooner than trio could be asked to wait for it. Other tasks
            # still get a turn each tick.
            if clock.now - self._last_wait < clock.tick:
                data = self._child.read_output(0 if self._unsent else _SHORT_WAIT_MS)
            if data is None:
                with trio.move_on_after(clock.next_wait) as waited:
                    await self._wait_for_pipes()
                exited = waited.cancelled_caught and self.status() is not None
                self._last_wait = 0.0 if waited.cancelled_caught else clock.now
            clock.advance()
            if data is None:  # also after a wait that timed out: the reply may have come since
                data = self._child.read_output()
            before = len(replies.lines)
            if data:
                if self._wire:
                    self._wire.write_output(data)
                self._reader.read(data, replies, wanted)
            elif data == b"" or exited:
                await self.exits_within(
                    _EXIT_SECONDS if self._stderr_bytes() else _EXIT_SECONDS / 4
                )
                raise self._exit_fault()
            if len(replies.lines) > before:
                replies.seconds += clock.spent
                replies.close_call |= clock.spent > seconds / 4
                if on_replies:
                    on_replies(replies)
                if len(replies.lines) < wanted:
                    clock.start(_AFTER_PAUSE if is_pause(replies.lines[-1]) else seconds)
            elif clock.has_run_out():
                raise self._timed_out(seconds)

    def _timed_out(self, seconds: float) -> Fault:
        late = f"no reply in {seconds:g} s"
        if partial_line := self._reader.unread.decode(errors="replace"):
            return Fault(Timeout.NO_NEWLINE, f"{late}; its last line has no newline", partial_line)
        return Fault(Timeout.SILENT, late)

    def _send(self) -> None:
        if self._unsent:
            sent = self._child.write(self._unsent)
            self._unsent = memoryview(self._unsent)[sent:] if sent < len(self._unsent) else b""

    async def _wait_for_pipes(self) -> None:
        """Wait until there is something to read, or room for what is left to write."""
        if not self._unsent:
            await self._child.wait_for_output()
            return

        async def writable() -> None:
            await self._child.wait_for_room()
            either.cancel_scope.cancel()

        async with trio.open_nursery() as either:
            either.start_soon(writable)
            await self._child.wait_for_output()
            either.cancel_scope.cancel()

    def _exit_fault(self) -> Fault:
        status = self.status()
        partial_line = self._reader.unread.decode(errors="replace") or None
        stderr_tail = self._stderr_bytes()[-_STDERR_KEPT:].decode(errors="replace")
        if fault := self._over_limit or (status and self._watch.kernel_refusal_in(stderr_tail)):
            return Fault(fault.reason, fault.detail, partial_line)
        if status is None:
            return Fault(Crash.CLOSED_OUTPUT, "it closed its standard output", partial_line)
        error = self.error()
        after = f", after this error: {excerpt(str(error), 300)}" if error else ""
        return Fault(Crash.EXITED, f"it {describe_exit(status)}{after}", partial_line)

    async def _run_tasks(self, has_limits: bool) -> None:
        with self._tasks:
            async with trio.open_nursery() as nursery:
                if has_limits:
                    nursery.start_soon(self._watch_limits)
                while not self._closed:
                    await self._child.wait_for_errors()
                    if self._closed or self._drain_stderr() == b"":
                        return

    def _drain_stderr(self) -> bytes | None:
        data = self._child.read_errors()
        if data:
            self._stderr = (self._stderr + data)[-_STDERR_SEARCHED:]
            if self._wire:
                text = without_credentials(data.decode(errors="replace"), self.bot)
                self._wire.write("!", text.splitlines())
        return data

    async def _watch_limits(self) -> None:
        while True:
            await trio.sleep(TICK)
            self.check_limits()

    def check_limits(self) -> Fault | None:
        """Kill the bot if it has passed a limit, and return that fault."""
        if not (self._over_limit or self._closed) and (fault := self._watch.check()):
            self._over_limit = fault
            self._child.kill()
        return self._over_limit

    async def works_out_of_turn(self) -> bool:
        """Leave the bot idle, and return whether it goes on working."""
        with self._turn:
            return await keeps_working(self._child.pid)

    async def exits_within(self, seconds: float) -> bool:
        with self._turn, trio.move_on_after(seconds):
            while self.status() is None:
                await trio.sleep(0.002)
        return self.status() is not None

    async def flush(self, seconds: float) -> None:
        """Send what is queued, if the bot will take it in time."""
        self._send()
        if not self._unsent:
            return
        with self._turn, trio.move_on_after(seconds):
            while self._unsent:
                await self._child.wait_for_room()
                self._send()

    def end_input(self) -> None:
        self._unsent = b""
        self._child.end_input()

    async def quit(self, seconds: float) -> None:
        """Send `quit`, and give the bot a moment to exit by itself."""
        self.tell("quit\n")
        with trio.move_on_after(seconds):
            await self.flush(seconds)
            self.end_input()
            await self.exits_within(seconds)

    def close(self) -> None:
        """Kill it, and all that it started. This never waits on the bot, nor for trio."""
        if self._closed:
            return
        self._closed = True
        self._tasks.cancel()
        if not self._over_limit:
            self._child.kill()
        self._drain_stderr()
        self._child.close_pipes()
        if self._wire:
            self._wire.close()

    def cannot_start(self, problem: Fault | Refused) -> CannotStart:
        """Close the process, and return the error that describes its failed greeting."""
        self.close()
        if isinstance(problem, Refused):
            return CannotStart(f"it refuses these rules: {excerpt(str(problem))}")
        problem.stderr = self.stderr()
        lines = [f"it did not answer `hello` with `ready`: {problem.detail}"]
        if problem.reply:
            lines.append(f"  reply:  {excerpt(problem.reply)}")
        elif problem.reason is Timeout.SILENT:
            lines.append("  Does it flush its output? If it is slow to load, raise `start_time`.")
        lines += [f"  stderr: {line}" for line in problem.stderr.splitlines()]
        finding = self.explain() if problem.reason is Crash.EXITED else problem_of_limit(problem)
        return CannotStart("\n".join(lines), finding, problem)
