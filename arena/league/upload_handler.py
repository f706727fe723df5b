"""Accept or refuse what is sent through an entrant's link."""

import shutil
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from enum import Enum, auto
from pathlib import Path
from typing import BinaryIO

import trio

from arena.entries.failures import HostError, InvalidEntry
from arena.errors import BadInput, describe
from arena.league.core import events
from arena.league.core.entrants import Entrant, Submission
from arena.league.core.events import Arrival
from arena.league.entry_store import EntryStore, over_quota, size_of_upload
from arena.league.folder import LeagueFolder
from arena.league.owner import StateOwner, now
from arena.league.uploads import Upload, draft_return, keep, not_taken_in, safe_name

RATES = (10, 60), (60, 3600)  # at most so many uploads in so many seconds
_AT_ONCE = 2  # uploads from one entrant
_THREADS = 8


class RejectReason(Enum):
    LATE = auto()  # it is kept all the same, for the organiser to decide
    TOO_OFTEN = auto()
    TOO_LARGE = auto()
    OVER_QUOTA = auto()
    NO_FILE = auto()
    NOT_A_BOT = auto()
    BAD_ALIAS = auto()
    HOST_FAULT = auto()


@dataclass
class Rejection(Exception):
    """An upload is refused, and whatever was playing plays on."""

    reason: RejectReason
    message: str
    wait: int = 0  # seconds before it is worth trying again


class UploadHandler:
    def __init__(
        self,
        folder: LeagueFolder,
        owner: StateOwner,
        entry_store: EntryStore,
        warn: Callable[[str], None],
    ) -> None:
        """Handle this league's uploads.

        `warn` tells the organiser of one that could not be stored.
        """
        self._folder = folder
        self._owner = owner
        self._entry_store = entry_store
        self._warn = warn
        self._times: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=RATES[-1][0]))
        self._open: dict[str, int] = defaultdict(int)
        self._threads = trio.CapacityLimiter(_THREADS)

    @asynccontextmanager
    async def turn(self, entrant: Entrant) -> AsyncIterator[None]:
        """Refuse an upload that is too frequent, before a byte of it is read."""
        times = self._times[entrant.key]
        moment = trio.current_time()
        waits = [times[-most] + span - moment for most, span in RATES if len(times) >= most]
        wait = int(max([*waits, 1 if self._open[entrant.key] >= _AT_ONCE else -1]) + 1)
        if wait > 0:
            message = f"That is too many uploads in a short time. Try again in {wait} s."
            raise Rejection(RejectReason.TOO_OFTEN, message, wait)
        times.append(moment)
        self._open[entrant.key] += 1
        try:
            yield
        finally:
            self._open[entrant.key] -= 1

    async def hand_in(self, entrant: Entrant, name: str, file: BinaryIO) -> Submission:
        """Keep a file that has just been received whole. Raises `Rejection`."""

        def write(draft: Path, received: datetime) -> Upload:
            with (kept := draft / safe_name(name)).open("wb") as copy:
                shutil.copyfileobj(file, copy)
            return Upload(received, file=kept)

        return await self._receive(entrant, write)

    async def go_back(self, entrant: Entrant, version: str) -> Submission:
        """Hand in an earlier version again."""

        def write(draft: Path, received: datetime) -> Upload:
            draft_return(draft, version)
            return Upload(received, version=version)

        return await self._receive(entrant, write)

    async def choose_alias(self, entrant: Entrant, alias: str) -> None:
        """Change the name under which a private entrant is shown. Raises `Rejection`."""
        try:
            await self._owner.ask(events.AliasChosen(entrant.key, alias))
        except BadInput as error:
            raise Rejection(RejectReason.BAD_ALIAS, str(error)) from None

    async def _receive(
        self, entrant: Entrant, write: Callable[[Path, datetime], Upload]
    ) -> Submission:
        def store() -> Arrival:
            with self._entry_store.draft("upload") as draft:
                upload = replace(write(draft, received), people=people)
                if refusal := over_quota(entrant, size_of_upload(upload)):
                    message = f"It is not kept: {refusal}. Ask the organiser to raise it."
                    raise Rejection(RejectReason.OVER_QUOTA, message)
                arrival = self._entry_store.take_upload(entrant, upload)
                keep(self._folder.root, entrant, draft, upload)
            return arrival

        received = now()
        people = entrant.people
        self._owner.send(events.ArrivalBegan(entrant.key, received))
        try:
            # A client that hangs up has still handed in, and no final may begin without it.
            with trio.CancelScope(shield=True):
                async with self._entry_store.lock(entrant):
                    arrival = await trio.to_thread.run_sync(store, limiter=self._threads)
                    await self._owner.ask(events.Uploaded(entrant.key, arrival))
        except Rejection:
            self._warn(f"{entrant.listing.name} has reached the quota. To take more, raise `quota`")
            raise
        except InvalidEntry as error:
            message = f"That is not a bot: {error}. {error.problem.fix}"
            raise Rejection(RejectReason.NOT_A_BOT, message) from None
        except (HostError, OSError) as error:
            self._warn(
                f"an upload of {entrant.listing.name}'s could not be stored: {describe(error)}"
            )
            message = "The league's machine could not store it. Try again, and tell the organiser."
            raise Rejection(RejectReason.HOST_FAULT, message) from None
        finally:
            self._owner.send(events.ArrivalEnded(entrant.key, received))
        if entrant.is_late(arrival.submission):
            raise Rejection(
                RejectReason.LATE,
                f"The deadline has passed: this came at {received:%Y-%m-%d %H:%M:%S} UTC. It is"
                " kept, but counts only if the organiser admits it or extends the deadline.",
            )
        return arrival.submission

    async def recover(self) -> None:
        """Take in the uploads that were stored just before the league last stopped."""
        for entrant in self._owner.league.record.entrants:
            for upload in not_taken_in(self._folder.root, entrant):
                try:
                    take = self._entry_store.take_upload
                    arrival = await trio.to_thread.run_sync(take, entrant, upload)
                except InvalidEntry as error:
                    failed = Submission(
                        upload.received, people=upload.people, receipt=upload.receipt
                    )
                    failed.problem = error.problem
                    arrival = Arrival(failed)
                await self._owner.ask(events.Uploaded(entrant.key, arrival))
