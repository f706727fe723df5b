"""The processes of one match: one for each bot in each seat."""

from collections.abc import Iterable
from typing import Protocol, TypeAlias

import trio

from referee._entrant import CannotStart, Entrant
from referee._process import Answers, BotProcess, Failure
from referee._protocol import Ready, Refused, hello
from referee._terms import Terms
from referee._wire import Wire

QUIT_SECONDS = 1.0
Chair: TypeAlias = tuple[str, int]  # a bot's name, and a seat


class Player(Protocol):
    """What a match needs of whoever fills a chair: a `BotProcess`, or a person."""

    ready: Ready

    @property
    def stderr(self) -> str: ...
    def tell(self, line: str) -> None: ...
    async def exchange(self, text: str, replies: int, seconds: float) -> Answers: ...
    async def flush(self, seconds: float) -> None: ...
    async def quit(self, seconds: float) -> None: ...
    def close(self) -> None: ...


async def start_bot(
    nursery: trio.Nursery, entrant: Entrant, terms: Terms, wire: Wire | None = None
) -> BotProcess:
    """A greeted process, or `CannotStart`."""
    process = BotProcess(nursery, entrant, terms.hidden, wire)
    try:
        await process.greet(hello(terms.rules, terms.move_ms), terms.start_time)
    except (Failure, Refused) as problem:
        raise process.cannot_start(problem) from None
    except BaseException:
        process.close()
        raise
    return process


class Lineup:
    def __init__(
        self,
        nursery: trio.Nursery,
        chairs: dict[Chair, Entrant],
        terms: Terms,
        wires: dict[Chair, str] | None = None,
        person: tuple[Chair, Player] | None = None,
    ) -> None:
        """`wires` holds the paths of the transcripts to keep."""
        self.terms = terms
        self.processes: dict[Chair, Player] = dict([person] if person else [])
        self.chairs = [*chairs, *self.processes]
        self.broken: dict[Chair, CannotStart] = {}
        self.cap = terms.tables
        self._nursery = nursery
        self._entrants = chairs
        self._wires = wires or {}

    @property
    def tables(self) -> int:
        """The most games that one process may have going."""
        return min([self.cap, *(each.ready.tables for each in self.processes.values())])

    async def start(self, chairs: Iterable[Chair]) -> None:
        """Fill the empty ones of these chairs, all at once. A failure is noted in `broken`."""
        async with trio.open_nursery() as starters:
            for chair in chairs:
                if chair not in self.processes and chair not in self.broken:
                    starters.start_soon(self._start, chair)

    async def _start(self, chair: Chair) -> None:
        wire = Wire(self._wires[chair]) if chair in self._wires else None
        try:
            self.processes[chair] = await start_bot(
                self._nursery, self._entrants[chair], self.terms, wire
            )
        except CannotStart as error:
            self.broken[chair] = error
            if wire:
                wire.close()

    async def quit(self) -> None:
        async with trio.open_nursery() as leavers:
            for process in self.processes.values():
                leavers.start_soon(process.quit, QUIT_SECONDS)
        self.close()

    def close(self) -> None:
        while self.processes:
            self.processes.popitem()[1].close()
