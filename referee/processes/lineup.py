"""The processes of one match, one for each chair, and the games that are played on them."""

from collections.abc import Mapping

import trio

from referee.formats import Crash, Fault, GameRecord, Refused, Replies, hello
from referee.match import (
    Batch,
    Chair,
    Draw,
    Driver,
    Entrant,
    MatchSettings,
    Occupant,
    Streaks,
    new_engine,
)
from referee.processes.process import BotProcess
from referee.processes.programs import CannotStart
from referee.processes.wire import Wire

QUIT_SECONDS = 1.0


async def start_bot(
    nursery: trio.Nursery, entrant: Entrant, settings: MatchSettings, wire: Wire | None = None
) -> BotProcess:
    """A greeted process, or `CannotStart`."""
    process = BotProcess(nursery, entrant, settings.sandbox, wire)
    try:
        await process.greet(hello(settings.rules, settings.move_ms), settings.start_time)
    except (Fault, Refused) as problem:
        raise process.cannot_start(problem) from None
    except BaseException:
        process.close()
        raise
    return process


class Lineup:
    def __init__(
        self,
        nursery: trio.Nursery,
        entrants: Mapping[Chair, Entrant],
        settings: MatchSettings,
        wires: Mapping[Chair, str] | None = None,
    ) -> None:
        """`wires` holds the paths of the transcripts to keep."""
        self.occupants = {chair: Occupant() for chair in entrants}
        self._nursery, self._entrants, self._settings = nursery, entrants, settings
        self._wires = wires or {}
        self._processes: dict[Chair, BotProcess] = {}
        self._broken: dict[Chair, CannotStart] = {}

    @property
    def tables(self) -> int:
        """The most games that one process may have going."""
        return min(self._settings.tables, *(each.ready.tables for each in self.occupants.values()))

    async def start(self) -> None:
        async with trio.open_nursery() as starters:
            for chair in self._entrants:
                starters.start_soon(self._start, chair)

    async def play(self, draw: Draw, numbers: range) -> list[GameRecord]:
        """These games in order, or fewer if a bot forfeits the rest of the match."""
        records: list[GameRecord] = []
        streaks = Streaks(self._settings.max_faults)
        while len(records) < len(numbers) and not streaks.out:
            wave = numbers[len(records) :][: self.tables * draw.rules.sides]
            driver = Driver(new_engine(draw, wave), self.occupants, streaks)
            for batch in driver.batches():
                await self.ask(driver, batch)
            records += driver.records
        for process in self._processes.values():
            await process.flush(self._settings.move_time)
        return records

    async def ask(self, driver: Driver, batch: Batch) -> None:
        """Take a batch to its chair's process, and the replies back to the driver."""
        chair = batch.chair
        if not batch.games:
            if chair in self._processes:
                self._processes[chair].tell(batch.results)
            return
        await self._start(chair)
        if error := self._broken.get(chair):
            detail = f"it could not be restarted: {str(error).splitlines()[0]}"
            stderr = error.fault.stderr if error.fault else ""
            driver.take_replies(batch, Replies(fault=Fault(Crash.NO_RESTART, detail, None, stderr)))
            return
        process, seconds = self._processes[chair], self._settings.move_time
        replies = await process.exchange(batch.results + batch.requests, len(batch.games), seconds)
        if not driver.take_replies(batch, replies, process.stderr):
            self._processes.pop(chair).close()

    async def _start(self, chair: Chair) -> None:
        if chair in self._processes or chair in self._broken:
            return
        wire = Wire(self._wires[chair]) if chair in self._wires else None
        try:
            process = await start_bot(self._nursery, self._entrants[chair], self._settings, wire)
        except CannotStart as error:
            self._broken[chair] = error
            if wire:
                wire.close()
        else:
            self._processes[chair], self.occupants[chair].ready = process, process.ready

    async def quit(self) -> None:
        async with trio.open_nursery() as leavers:
            for process in self._processes.values():
                leavers.start_soon(process.quit, QUIT_SECONDS)
        self.close()

    def close(self) -> None:
        while self._processes:
            self._processes.popitem()[1].close()
