"""This module runs a match's processes, one for each bot in each seat, and plays games on them."""

from collections import Counter
from collections.abc import Mapping

import trio

from referee.fast import new_engine
from referee.formats import (
    Crash,
    Fault,
    GameRecord,
    Paused,
    Replies,
    as_text,
    batch_lines,
    printable,
    shortened,
)
from referee.match import (
    Batch,
    BotSpec,
    Chair,
    Driver,
    MatchSettings,
    MatchSpec,
    PlayerState,
    SavedAnswers,
    SavedBatch,
    Streaks,
)
from referee.processes.pace import Pace
from referee.processes.process import BotProcess
from referee.processes.programs import CannotStart
from referee.processes.starting import QUIT_SECONDS, start_bot, start_once

_LEAGUE_COMMENT = 300  # characters, so that no stranger fills the disk


class Lineup:
    """A `Lineup` holds the running bots of a match."""

    def __init__(
        self,
        nursery: trio.Nursery,
        bots: Mapping[Chair, BotSpec],
        settings: MatchSettings,
        wires: Mapping[Chair, str] | None = None,
    ) -> None:
        """Prepare to start the bots. `wires` holds the paths of the transcripts to keep."""
        self.player_at = {chair: PlayerState() for chair in bots}
        self._nursery, self._bots, self._settings = nursery, bots, settings
        self.unstarted = ""  # the bot that could not be started, if `start` has failed
        self._wires = wires or {}
        self._processes: dict[Chair, BotProcess] = {}
        self._failed_starts: Counter[Chair] = Counter()  # in a row
        self.pause: Paused | None = None  # that ended the last `play`, if one did
        self._answers: SavedAnswers | None = None
        self._paces: dict[Chair, Pace] = {}  # while a block is on trial

    @property
    def tables(self) -> int:
        """Return the most games that one process may have going."""
        return min(self._settings.tables, *(each.ready.tables for each in self.player_at.values()))

    @property
    def has_stateless_bot(self) -> bool:
        return any(each.ready.stateless for each in self.player_at.values())

    @property
    def gains_from_batches(self) -> bool:
        """Return whether the slowest bot of the block that was on trial is helped by large batches.
        """
        slowest = max(self._paces.values(), key=lambda pace: pace.seconds, default=None)
        return bool(slowest and slowest.gains_from_batches)

    async def start(self) -> None:
        """Start every bot, or raise `CannotStart`.

        They start one at a time, since a job has one core.
        """
        for chair in self._bots:
            try:
                await self._start(chair)
            except CannotStart as error:
                self.unstarted = chair[0]
                raise CannotStart(f"{printable(chair[0])} could not start: {error}") from None

    async def play(
        self,
        spec: MatchSpec,
        numbers: range,
        answers: SavedAnswers | None = None,
        on_trial: bool = False,
    ) -> list[GameRecord]:
        """Play these games in order, or fewer if a bot pauses or forfeits the rest of the match.

        Every bot's answers are added to `answers`, and any that it has already stand. Games that
        are `on_trial` may raise `BlockTooLarge`, after which the lineup must be closed.
        """
        self._answers = answers or (SavedAnswers() if self.has_stateless_bot else None)
        self._paces = {chair: Pace() for chair in self._bots if on_trial}
        records: list[GameRecord] = []
        streaks = Streaks(self._settings.max_faults)
        may_pause = not self._settings.in_league
        while len(records) < len(numbers) and not (streaks.out or self.pause):
            wave = numbers[len(records) :][: self.tables * spec.rules.sides]
            driver = Driver(new_engine(spec, wave), self.player_at, streaks, may_pause)
            try:
                for batch in driver.batches():
                    await self.ask(driver, batch)
            except Paused as pause:
                self.pause = pause
                driver.stop()
            records += driver.records
        for process in self._processes.values():
            await process.flush(self._settings.move_time)
        return records

    async def ask(self, driver: Driver, batch: Batch) -> None:
        """Send a batch to its process, and pass the replies back to the driver."""
        chair = batch.chair
        if not batch.games:
            if chair in self._processes:
                self._processes[chair].tell(batch.results)
            return
        if chair not in self._processes and (fault := await self._restart(chair)):
            driver.take_replies(batch, Replies(fault=fault))
            return
        process = self._processes[chair]
        pace = self._paces.get(chair)
        if self._answers and not batch.reminder:
            replies = await self._exchange_saving(process, batch, self._answers)
        else:
            text, seconds = batch.results + batch.requests, self._settings.move_time
            watch = pace.watch if pace else None
            replies = await process.exchange(text, len(batch.games), seconds, watch)
        if pace:
            pace.add(replies, len(batch.games))
        if replies.comments and self._settings.in_league:
            said = replies.comments.items()
            replies.comments = {index: shortened(text, _LEAGUE_COMMENT) for index, text in said}
        if not driver.take_replies(batch, replies, process.stderr):
            self._processes.pop(chair).close()

    async def _exchange_saving(
        self, process: BotProcess, batch: Batch, answers: SavedAnswers
    ) -> Replies:
        """Ask for the answers that a batch lacks, and save them as they come."""
        saved = SavedBatch(answers, batch.requests, process.ready.stateless)
        text = batch.results + as_text(batch_lines(saved.to_ask))
        seconds = self._settings.move_time
        heard = await process.exchange(text, len(saved.to_ask), seconds, saved.save)
        return saved.replies(heard)

    async def _start(self, chair: Chair) -> None:
        start = start_once if self._failed_starts[chair] else start_bot
        bot, wire = self._bots[chair], self._wires.get(chair)
        process = await start(self._nursery, bot, self._settings, wire)
        self._processes[chair], self.player_at[chair].ready = process, process.ready

    async def _restart(self, chair: Chair) -> Fault | None:
        try:
            await self._start(chair)
        except CannotStart as error:
            self._failed_starts[chair] += 1
            hopeless = self._failed_starts[chair] >= self._settings.max_faults
            return Fault(
                Crash.NEVER_RESTARTS if hopeless else Crash.NO_RESTART,
                f"it could not be restarted: {str(error).splitlines()[0]}",
                stderr=error.fault.stderr if error.fault else "",
            )
        del self._failed_starts[chair]
        return None

    async def quit(self) -> None:
        async with trio.open_nursery() as leavers:
            for process in self._processes.values():
                leavers.start_soon(process.quit, QUIT_SECONDS)
        self.close()

    def close(self) -> None:
        while self._processes:
            self._processes.popitem()[1].close()
