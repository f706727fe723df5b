"""Run a match's processes, one for each bot in each seat, and play games on them."""

from collections import Counter
from collections.abc import Mapping

import trio

from referee.fast import new_engine
from referee.formats.faults import Crash, Fault, Paused
from referee.formats.log import GameRecord
from referee.formats.protocol import as_text, batch_lines
from referee.formats.replies import Replies
from referee.formats.text import printable, shortened
from referee.match.answers import SavedAnswers, SavedBatch
from referee.match.driver import Batch, Driver
from referee.match.player import PlayerState
from referee.match.rounds import BotSeat, MatchSpec
from referee.match.settings import BotSpec, MatchSettings
from referee.match.streaks import FaultStreaks
from referee.processes.batch_times import BatchTimes
from referee.processes.preparing import QUIT_SECONDS, start_bot, start_once
from referee.processes.process import BotProcess
from referee.processes.programs import CannotStart

_LEAGUE_COMMENT = 300  # characters, so that no stranger fills the disk


class Lineup:
    """The running bots of a match."""

    def __init__(
        self,
        nursery: trio.Nursery,
        bots: Mapping[BotSeat, BotSpec],
        settings: MatchSettings,
        wires: Mapping[BotSeat, str] | None = None,
    ) -> None:
        """Prepare to start the bots. `wires` holds the paths of the transcripts to keep."""
        self.player_at = {bot_seat: PlayerState() for bot_seat in bots}
        self._nursery = nursery
        self._bots = bots
        self._settings = settings
        self.unstarted = ""  # the bot that could not be started, if `start` has failed
        self._wires = wires or {}
        self._processes: dict[BotSeat, BotProcess] = {}
        self._failed_starts: Counter[BotSeat] = Counter()  # in a row
        self.pause: Paused | None = None  # that ended the last `play`, if one did
        self._answers: SavedAnswers | None = None
        self._batch_times: dict[BotSeat, BatchTimes] = {}  # while a block is on trial
        self._side_by_side = 0  # games

    @property
    def tables(self) -> int:
        """Return the most games that one process may have going."""
        return min(self._settings.tables, *(each.ready.tables for each in self.player_at.values()))

    @property
    def has_stateless_bot(self) -> bool:
        return any(each.ready.stateless for each in self.player_at.values())

    @property
    def gains_from_batches(self) -> bool:
        """Return whether the slowest bot of the probe block is helped by large batches."""
        slowest = max(self._batch_times.values(), key=lambda times: times.seconds, default=None)
        return bool(slowest and slowest.gains_from_batches)

    def take_house_bots(self, earlier: "Lineup") -> None:
        """Take over another match's house bots. They remember nothing, so no card is given away."""
        if self._settings != earlier._settings or self._wires or earlier._wires:
            return
        for bot_seat, bot in self._bots.items():
            process = earlier._processes.get(bot_seat)
            if process and bot.kind == "house" and process.bot == bot and process.status() is None:
                self._processes[bot_seat] = earlier._processes.pop(bot_seat)
                self.player_at[bot_seat].ready = process.ready

    async def start(self) -> None:
        """Start every bot, or raise `CannotStart`.

        A job has one core, so they start one at a time. But house bots are light, and a sandbox
        spends most of its start in waiting, so those start at once.
        """

        async def start_in_turn(bot_seats: list[BotSeat]) -> None:
            for bot_seat in bot_seats:
                try:
                    await self._start(bot_seat)
                except CannotStart as error:
                    failures[bot_seat] = error
                    return

        failures: dict[BotSeat, CannotStart] = {}
        wanted = [bot_seat for bot_seat in self._bots if bot_seat not in self._processes]
        at_once = [bot_seat for bot_seat in wanted if self._starts_at_once(self._bots[bot_seat])]
        async with trio.open_nursery() as starting:
            for bot_seat in at_once:
                starting.start_soon(start_in_turn, [bot_seat])
            await start_in_turn([bot_seat for bot_seat in wanted if bot_seat not in at_once])
        if failures:
            (self.unstarted, _), error = next(iter(failures.items()))
            raise CannotStart(f"{printable(self.unstarted)} could not start: {error}")

    def _starts_at_once(self, bot: BotSpec) -> bool:
        return bot.kind == "house" or bool(self._settings.sandbox_for(bot))

    async def play(
        self,
        spec: MatchSpec,
        numbers: range,
        answers: SavedAnswers | None = None,
        is_probe: bool = False,
    ) -> list[GameRecord]:
        """Play these games in order, or fewer if a bot pauses or forfeits the rest of the match.

        Every bot's answers are added to `answers`, and any that it has already stand. Games that
        are `is_probe` may raise `BlockTooLarge`, after which the lineup must be closed.
        """
        self._answers = answers or (SavedAnswers() if self.has_stateless_bot else None)
        self._batch_times = {bot_seat: BatchTimes() for bot_seat in self._bots if is_probe}
        records: list[GameRecord] = []
        streaks = FaultStreaks(self._settings.max_faults)
        in_league = self._settings.in_league
        may_pause = [seat for seat, bot in self._bots.items() if bot.model or not in_league]
        while len(records) < len(numbers) and not (streaks.out or self.pause):
            side_by_side = numbers[len(records) :][: self.tables * spec.rules.sides]
            self._side_by_side = len(side_by_side)
            driver = Driver(new_engine(spec, side_by_side), self.player_at, streaks, may_pause)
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
        bot_seat = batch.bot_seat
        if not batch.games:
            if bot_seat in self._processes:
                self._processes[bot_seat].tell(batch.results)
            return
        if bot_seat not in self._processes and (fault := await self._restart(bot_seat)):
            driver.take_replies(batch, Replies(fault=fault))
            return
        process = self._processes[bot_seat]
        times = self._batch_times.get(bot_seat)
        if self._answers and not batch.reminder:
            replies = await self._exchange_saving(process, batch, self._answers)
        else:
            text = batch.results + batch.requests
            seconds = self._settings.for_bot(process.bot).move_time
            watch = times.watch if times else None
            replies = await process.exchange(text, len(batch.games), seconds, watch)
        if times:
            times.add(replies, len(batch.games))
        if replies.comments and self._settings.in_league:
            said = replies.comments.items()
            replies.comments = {index: shortened(text, _LEAGUE_COMMENT) for index, text in said}
        if times:
            times.weigh_comments(replies, self._side_by_side)
        if not driver.take_replies(batch, replies, process.stderr):
            self._processes.pop(bot_seat).close()

    async def _exchange_saving(
        self, process: BotProcess, batch: Batch, answers: SavedAnswers
    ) -> Replies:
        """Ask for the answers that a batch lacks, and save them as they come."""
        saved = SavedBatch(answers, batch.requests, process.ready.stateless)
        text = batch.results + as_text(batch_lines(saved.to_ask))
        seconds = self._settings.for_bot(process.bot).move_time
        received = await process.exchange(text, len(saved.to_ask), seconds, saved.save)
        return saved.replies(received)

    async def _start(self, bot_seat: BotSeat) -> None:
        start = start_once if self._failed_starts[bot_seat] else start_bot
        bot = self._bots[bot_seat]
        wire = self._wires.get(bot_seat)
        process = await start(self._nursery, bot, self._settings.for_bot(bot), wire)
        self._processes[bot_seat] = process
        self.player_at[bot_seat].ready = process.ready

    async def _restart(self, bot_seat: BotSeat) -> Fault | None:
        try:
            await self._start(bot_seat)
        except CannotStart as error:
            self._failed_starts[bot_seat] += 1
            is_permanent = self._failed_starts[bot_seat] >= self._settings.max_faults
            return Fault(
                Crash.NEVER_RESTARTS if is_permanent else Crash.NO_RESTART,
                f"it could not be restarted: {str(error).splitlines()[0]}",
                stderr=error.fault.stderr if error.fault else "",
            )
        del self._failed_starts[bot_seat]
        return None

    async def quit(self) -> None:
        async with trio.open_nursery() as quitting:
            for process in self._processes.values():
                quitting.start_soon(process.quit, QUIT_SECONDS)
        self.close()

    def close(self) -> None:
        while self._processes:
            self._processes.popitem()[1].close()
