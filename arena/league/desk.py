"""Where entrants hand in: what is accepted through a link, and what the link's holder is shown."""

import shutil
import tempfile
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import BinaryIO

import trio

from arena.config import Entry, Kind
from arena.entries import Setback, Unusable, bot_in_copy, copy_in
from arena.errors import describe
from arena.league.folder import LeagueFolder, remove
from arena.league.intake import Intake
from arena.league.links import holder_of
from arena.league.record import Entrant, now
from arena.league.uploads import Upload, draft_return, keep, safe_name

RATES = (10, 60), (60, 3600)  # at most so many uploads in so many seconds
_AT_ONCE = 2  # uploads from one entrant


class Grounds(Enum):
    LATE = auto()
    TOO_OFTEN = auto()
    TOO_LARGE = auto()
    NO_FILE = auto()
    NOT_A_BOT = auto()
    OUR_FAULT = auto()


@dataclass
class Refusal(Exception):
    """Nothing has been kept, and whatever was playing plays on."""

    grounds: Grounds
    message: str
    wait: int = 0  # seconds before it is worth trying again


def _draft_upload(file: BinaryIO, name: str, draft: Path) -> None:
    """Write an uploaded file into its draft folder. Raises `Unusable` unless it holds a bot."""
    with (draft / name).open("wb") as kept:
        shutil.copyfileobj(file, kept)
    entry, trial = Entry(Kind.FILE, str(draft / name), "bot"), draft / ".trial"
    try:
        copy_in(entry, trial)
        bot_in_copy(entry, trial)
    finally:
        remove(trial)


class Desk:
    def __init__(self, league: LeagueFolder, intake: Intake, stored: Callable[[], None]) -> None:
        """`stored` is called whenever an upload has been stored or given up."""
        self.storing = 0  # uploads that were on time, and are not yet on the disk
        self._league, self._intake, self._stored = league, intake, stored
        self._times: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=RATES[-1][0]))
        self._open: dict[str, int] = defaultdict(int)
        self._threads = trio.CapacityLimiter(3)

    def entrant_with(self, secret: str) -> Entrant | None:
        key = holder_of(self._league.path, secret)
        listed = any(name.casefold() == key for name in self._league.config.entrants)
        return self._league.record.entrant(key) if key and listed else None

    def _refuse_if_late(self) -> None:
        if (deadline := self._league.config.deadline) and now() >= deadline:
            when = f"{deadline.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
            raise Refusal(Grounds.LATE, f"The deadline has passed. It was {when}.")

    @asynccontextmanager
    async def turn(self, entrant: Entrant) -> AsyncIterator[None]:
        """Leave to send something. It is refused before a byte is read if it could not count."""
        self._refuse_if_late()
        times, moment = self._times[entrant.key], trio.current_time()
        waits = [times[-most] + span - moment for most, span in RATES if len(times) >= most]
        wait = int(max([*waits, 1 if self._open[entrant.key] >= _AT_ONCE else -1]) + 1)
        if wait > 0:
            message = f"That is too many uploads in a short time. Try again in {wait} s."
            raise Refusal(Grounds.TOO_OFTEN, message, wait)
        times.append(moment)
        self._open[entrant.key] += 1
        try:
            yield
        finally:
            self._open[entrant.key] -= 1

    async def hand_in(self, entrant: Entrant, name: str, file: BinaryIO) -> Upload:
        """Keep a file that has just been received whole."""
        return await self._keep(entrant, partial(_draft_upload, file, safe_name(name)))

    async def go_back(self, entrant: Entrant, wanted: str) -> Upload:
        """Hand in an earlier version again."""
        if not (version := entrant.version(wanted)) or not version.bot:
            raise Refusal(Grounds.NOT_A_BOT, "You have no such version that has worked.")
        return await self._keep(entrant, partial(draft_return, version=version.id))

    async def _keep(self, entrant: Entrant, fill: Callable[[Path], None]) -> Upload:
        received = now()
        self._refuse_if_late()

        def store() -> Upload:
            draft = Path(tempfile.mkdtemp(prefix="upload-", dir=self._league.scratch))
            try:
                fill(draft)
                return keep(self._league.path, entrant, draft, received)
            finally:
                remove(draft)

        self.storing += 1
        try:
            with trio.CancelScope(shield=True):  # what is on the disk must reach the intake
                upload = await trio.to_thread.run_sync(store, limiter=self._threads)
            self._intake.take(entrant, upload)
        except Unusable as error:
            raise Refusal(Grounds.NOT_A_BOT, f"That is not a bot: {error}. {error.fix}") from None
        except (Setback, OSError) as error:
            self._intake.setbacks[entrant.name] = f"an upload was refused: {describe(error)}"
            message = "The league's machine could not store it. Try again, and tell the organiser."
            raise Refusal(Grounds.OUR_FAULT, message) from None
        finally:
            self.storing -= 1
            self._stored()
        return upload
