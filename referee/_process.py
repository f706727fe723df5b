"""One bot process: lines in, lines out, under a clock, with every buffer capped."""

import os
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

import trio

from referee._entrant import CannotStart, Entrant
from referee._launch import launch
from referee._protocol import MAX_COMMENT, MAX_LINE, Malformed, Ready, Refused, parse_ready
from referee._system import describe_exit, widen_pipe
from referee._text import excerpt, printable
from referee._wire import Wire

_STDERR_KEPT = 1500  # bytes
_UNREAD = 8 << 20  # bytes of our lines that a bot may leave waiting
_PLAIN = re.compile(rb"(?:[a-z][ -~]{1,200}+\n)*+")  # lines that need no look one by one
_TICK = 0.1  # seconds between looks at the clock, the exit status and the memory


class Failure(Exception):
    """A fault after which the process cannot be trusted."""

    def __init__(self, kind: str, detail: str, reply: str | None = None) -> None:
        self.kind, self.detail, self.reply = kind, detail, reply


@dataclass
class Answers:
    """What came of an exchange. After a failure, the replies that came before it still count."""

    lines: list[str] = field(default_factory=list)
    comments: dict[int, str] = field(default_factory=dict)  # by the index of the line
    failure: Failure | None = None


class BotProcess:
    """Call `close` whatever happens. Background tasks run in `nursery`."""

    def __init__(
        self,
        nursery: trio.Nursery,
        entrant: Entrant,
        hidden: Sequence[str] | None = None,
        wire: Wire | None = None,
    ) -> None:
        self.entrant = entrant
        self.ready = Ready()
        self._child = launch(entrant, hidden)
        self._wire = wire
        self._in, self._out = self._child.stdin.fileno(), self._child.stdout.fileno()
        widen_pipe(self._in)
        self._unsent = bytearray()
        self._unread = b""
        self._stderr = b""
        self._last_wait = 0.0
        self._too_big = self._closed = False
        self._tasks = trio.CancelScope()
        nursery.start_soon(self._watch)

    @property
    def stderr(self) -> str:
        """The end of the bot's standard error."""
        if not self._closed:
            self._drain_stderr()
        lines = self._stderr.decode(errors="replace").expandtabs().splitlines()
        return "\n".join(map(printable, lines[-12:]))

    def status(self) -> int | None:
        return self._child.status()

    def tell(self, line: str) -> None:
        """Queue a line that takes no reply. It goes out with the next exchange."""
        self._unsent += line.encode() + b"\n"
        if self._wire:
            self._wire.write(">", [line])

    async def greet(self, hello: str, seconds: float) -> None:
        """Raises `Refused` or `Failure`."""
        answers = await self.exchange(hello, 1, seconds)
        if answers.failure:
            raise answers.failure
        self._check_memory()
        if self._too_big:
            raise self._gone()
        try:
            self.ready = parse_ready(answers.lines[0])
        except Malformed as error:
            raise Failure("malformed", str(error), answers.lines[0]) from None

    async def exchange(self, text: str, replies: int, seconds: float) -> Answers:
        """Send lines and read `replies` lines, each within `seconds` of the one before."""
        self.tell(text)
        return await self.listen(seconds, replies)

    async def listen(self, seconds: float, replies: int = 1) -> Answers:
        answers = Answers()
        try:
            await self._collect(answers, replies, seconds)
        except Failure as failure:
            answers.failure = failure
        return answers

    async def _collect(self, answers: Answers, replies: int, seconds: float) -> None:
        if self._unread:
            self._take(b"", answers, 1)
            if answers.lines:
                raise Failure("malformed", "it sent a line too many", answers.lines.pop())
        if len(self._unsent) > _UNREAD:
            raise Failure("timeout", "it does not read its input")
        # The clock runs in ticks, and no tick costs the bot more than its length. So however
        # long the referee is stopped or starved, the bot loses one tick at most.
        tick, spent, then = min(_TICK, seconds / 4), 0.0, time.monotonic()
        while len(answers.lines) < replies:
            self._send()
            # A quick bot has often answered already. Other tasks still get a turn each tick.
            data = self._child.stdout.read(1 << 16) if then - self._last_wait < tick else None
            exited = False
            if data is None:
                with trio.move_on_after(tick) as waited:
                    await self._pipes()
                exited = waited.cancelled_caught and self.status() is not None
                self._last_wait = then
            now = time.monotonic()
            spent, then = spent + min(now - then, tick), now
            if data is None:  # also after a wait that timed out: the reply may have come since
                data = self._child.stdout.read(1 << 16)
            before = len(answers.lines)
            if data:
                self._take(data, answers, replies)
            elif data == b"" or exited:
                await self.exits_within(0.25)
                raise self._gone()
            if len(answers.lines) > before:
                spent = 0
            elif spent >= seconds:
                partial = self._unread.decode(errors="replace")
                unended = "; its last line has no newline" if partial else ""
                raise Failure("timeout", f"no reply in {seconds:g} s{unended}", partial or None)

    def _send(self) -> None:
        if self._unsent:
            try:
                del self._unsent[: os.write(self._in, self._unsent)]
            except BlockingIOError:
                pass
            except BrokenPipeError:
                self._unsent.clear()  # its exit or its silence will tell the rest

    async def _pipes(self) -> None:
        """Wait until there is something to read, or room for what is left to write."""
        if not self._unsent:
            await trio.lowlevel.wait_readable(self._out)
            return

        async def writable() -> None:
            await trio.lowlevel.wait_writable(self._in)
            either.cancel_scope.cancel()

        async with trio.open_nursery() as either:
            either.start_soon(writable)
            await trio.lowlevel.wait_readable(self._out)
            either.cancel_scope.cancel()

    def _take(self, data: bytes, answers: Answers, replies: int) -> None:
        """Move whole lines into `answers`. Any beyond the last reply stay unread."""
        data = self._unread + data
        lines, comments = answers.lines, answers.comments
        if not self._wire and _PLAIN.fullmatch(data):
            plain = data.decode().splitlines()
            if len(lines) + len(plain) <= replies:
                lines += plain
                self._unread = b""
                return
        *whole, self._unread = data.split(b"\n")
        for index, raw in enumerate(whole):
            if len(lines) == replies:
                self._unread = b"\n".join([*whole[index:], self._unread])
                return
            line = raw.decode(errors="replace").strip()
            if self._wire:
                self._wire.write("<", [line])
            if len(raw) >= MAX_LINE:
                raise _too_long(raw)
            if not line:
                continue
            if line[0] == "#":
                said = f"{comments.get(len(lines), '')} {line[1:].strip()}"
                comments[len(lines)] = said.strip()[:MAX_COMMENT]
            elif "\ufffd" in line:
                raise Failure("malformed", "the line is not UTF-8 text", line)
            else:
                lines.append(line)
        if len(self._unread) >= MAX_LINE and len(lines) < replies:
            raise _too_long(self._unread)

    def _gone(self) -> Failure:
        status = self.status()
        if self._too_big:
            detail = f"it used more than its {(self.entrant.memory or 0) / 2**20:g} MB of memory"
        elif status is None:
            detail = "it closed its standard output"
        else:
            detail = f"it {describe_exit(status)}"
        return Failure("crash", detail, self._unread.decode(errors="replace") or None)

    async def _watch(self) -> None:
        with self._tasks:
            async with trio.open_nursery() as nursery:
                if self.entrant.memory:
                    nursery.start_soon(self._watch_memory)
                while not self._closed:
                    await trio.lowlevel.wait_readable(self._child.stderr)
                    if self._closed or self._drain_stderr() == b"":
                        return

    def _drain_stderr(self) -> bytes | None:
        data = self._child.stderr.read(1 << 16)
        if data:
            self._stderr = (self._stderr + data[-_STDERR_KEPT:])[-_STDERR_KEPT:]
            if self._wire:
                self._wire.write("!", data.decode(errors="replace").splitlines())
        return data

    async def _watch_memory(self) -> None:
        while True:
            await trio.sleep(_TICK)
            self._check_memory()

    def _check_memory(self) -> None:
        limit = self.entrant.memory
        if limit and not (self._too_big or self._closed) and self._child.memory() > limit:
            self._too_big = True
            self._child.kill()

    async def exits_within(self, seconds: float) -> bool:
        with trio.move_on_after(seconds):
            while self.status() is None:
                await trio.sleep(0.005)
        return self.status() is not None

    async def flush(self, seconds: float) -> None:
        """Send what is queued, if the bot will take it in time."""
        with trio.move_on_after(seconds):
            self._send()
            while self._unsent:
                await trio.lowlevel.wait_writable(self._in)
                self._send()

    def end_input(self) -> None:
        self._unsent.clear()
        self._child.stdin.close()

    async def quit(self, seconds: float) -> None:
        """Give the bot a moment to leave by itself."""
        self.tell("quit")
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
        if not self._too_big:
            self._child.kill()
        self._drain_stderr()
        for pipe in (self._child.stdin, self._child.stdout, self._child.stderr):
            pipe.close()
        if self._wire:
            self._wire.close()

    def cannot_start(self, problem: Failure | Refused) -> CannotStart:
        """Close the process, and put a failed greeting into words."""
        self.close()
        if isinstance(problem, Refused):
            return CannotStart(f"it refuses these rules: {excerpt(str(problem))}")
        lines = [f"it did not answer `hello` with `ready`: {problem.detail}"]
        if problem.reply:
            lines.append(f"  reply:  {excerpt(problem.reply)}")
        elif problem.kind == "timeout":
            lines.append("  Does it flush its output? If it is slow to load, raise `start_time`.")
        lines += [f"  stderr: {line}" for line in self.stderr.splitlines()]
        return CannotStart("\n".join(lines))


def _too_long(raw: bytes) -> Failure:
    start = raw[:300].decode(errors="replace")
    return Failure("malformed", f"a line must be under {MAX_LINE:,} bytes", start)
