"""The one task that changes a league and saves it. Other tasks send it events."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

import trio

from arena.errors import BadInput
from arena.league.core.events import Event
from arena.league.core.league import League
from arena.league.core.news import News

_RETRY_SECONDS = 10  # before a save that has failed is tried again


def now() -> datetime:
    return datetime.now(UTC)


@dataclass
class _Message:
    event: Event
    time: datetime  # at which it was sent, so the order of events is the order of their times
    done: trio.Event = field(default_factory=trio.Event)
    news: list[News] = field(default_factory=list)
    error: Exception | None = None


class StateOwner:
    """Applies events in order, and saves the league before anything acts on them."""

    def __init__(
        self,
        league: League,
        save: Callable[[bytes], None],
        announce: Callable[[News], None],
        failed: Callable[[OSError], None],
    ) -> None:
        """Own `league`.

        The error of a save goes to `failed`, and unless that raises, the save is retried.
        """
        self.league = league
        self._save = save
        self._announce = announce
        self._failed = failed
        self._sender, self._messages = trio.open_memory_channel[_Message](math.inf)
        self._saved_revision = league.revision
        self._saved = b""
        self._unannounced: list[News] = []
        self._changed = trio.Event()

    def send(self, event: Event) -> None:
        self._sender.send_nowait(_Message(event, now()))

    async def ask(self, event: Event) -> list[News]:
        """Send an event, and wait until it is saved. Raises `BadInput` or `OSError`."""
        message = _Message(event, now())
        self._sender.send_nowait(message)
        await message.done.wait()
        if message.error:
            raise message.error
        return message.news

    @property
    def is_idle(self) -> bool:
        """Return whether every event that has been sent is applied and saved."""
        return bool(self._sender.statistics().tasks_waiting_receive) and self._is_saved

    @property
    def _is_saved(self) -> bool:
        return self.league.revision == self._saved_revision

    async def saved(self, after: int = -1) -> int:
        """Wait until the league is saved at a later revision than this, and return that revision.

        What is read of it before the caller's next `await` would outlast a crash.
        """
        while not self._is_saved or self.league.revision <= after:
            await self._changed.wait()
        return self.league.revision

    async def run(self) -> None:
        """Take events until cancelled."""
        try:
            while True:
                batch = []
                with trio.move_on_after(math.inf if self._is_saved else _RETRY_SECONDS):
                    batch.append(await self._messages.receive())
                await self._handle(batch)
        finally:
            with trio.CancelScope(shield=True), suppress(OSError):
                await self._handle([], last=True)

    async def _handle(self, batch: list[_Message], last: bool = False) -> None:
        with suppress(trio.WouldBlock):
            while True:
                batch.append(self._messages.receive_nowait())
        for message in batch:
            try:
                message.news = self.league.apply(message.event, message.time)
            except BadInput as error:
                message.error = error
            self._unannounced += message.news
        try:
            if last or not self._is_saved:
                await self._write()
        except OSError as error:
            for message in batch:
                message.error = error
            self._failed(error)
        finally:
            for message in batch:
                message.done.set()

    async def _write(self) -> None:
        if (record := self.league.record.encode()) != self._saved:
            with trio.CancelScope(shield=True):
                await trio.to_thread.run_sync(self._save, record, limiter=trio.CapacityLimiter(1))
        self._saved_revision = self.league.revision
        self._saved = record
        while self._unannounced:
            self._announce(self._unannounced.pop(0))
        self._changed.set()
        self._changed = trio.Event()
