"""Real games, on the match's own driver, between the bot under test and the house's `random`."""

import time
from collections.abc import Callable
from itertools import count

from arena.check.diagnosis import ANSWERS_RESULT, NO_FLUSH, Problem, Trial, diagnose
from bots.house import house_bot
from bots.inprocess import ask
from referee.cribbage import Game, Phase, View
from referee.formats import Fault, Timeout, as_text, hello
from referee.match import (
    Batch,
    Driver,
    Fixture,
    MatchSettings,
    PlainEngine,
    PlayerState,
    Randoms,
    Table,
)
from referee.processes import BotProcess


def _disguised(request: str) -> str:
    """As a later release might write it: with more fields, and in another order."""
    verb, *fields = request.split()
    extra = ["shorthand=AS,KD", "illegal=", "weather=fine"]
    return " ".join([verb, *extra, *fields[-2::-1], fields[-1], "note=a=b"])


class TrialGames:
    """One greeted process, which keeps to the last seat as it would in a match."""

    def __init__(self, process: BotProcess, settings: MatchSettings) -> None:
        self.process = process
        self.decisions, self.seconds, self.slowest = 0, 0.0, 0.0
        self._settings, self._seat = settings, settings.rules.players - 1
        self._partner = house_bot("random")
        self._seats = [*["partner"] * self._seat, "bot"]
        self._numbers = count(1)
        self._results_told = False

    async def play(
        self, trial: Trial, dealing: bool, goes_on: Callable[[View], bool], together: int = 1
    ) -> None:
        """Play some games side by side for as long as `goes_on`, or raise the `Problem`."""
        tables = [self._table(dealing) for _ in range(together)]
        player_at = {(name, seat): PlayerState() for seat, name in enumerate(self._seats)}
        player_at["bot", self._seat].ready = self.process.ready
        driver = Driver(PlainEngine(tables), player_at)
        this_deal: list[str] = []
        for batch in driver.batches():
            if batch.chair[1] != self._seat:
                ask(self._partner, driver, batch, self._settings.rules.target)
                continue
            await self._tell(batch.results)
            if not batch.games:
                return
            view = tables[batch.games[0]].game.view(self._seat)
            if not goes_on(view):
                break
            lines = batch.requests.splitlines()
            if trial is Trial.UNKNOWN_FIELDS:
                lines = list(map(_disguised, lines))
            this_deal = this_deal + lines if together == 1 and view.phase is Phase.PLAY else lines
            if fault := await self._ask(driver, batch, lines):
                raise await self._problem(fault, trial, this_deal)
        for table in tables:  # they end as they would if another seat forfeited
            if table.game.winner is None:
                table.forfeit(0)
            if self.process.ready.results:
                await self._tell(as_text(table.results(self._seat)))

    def _table(self, dealing: bool) -> Table:
        number, rules = next(self._numbers), self._settings.rules
        game = Game(rules, number, dealer=self._seat if dealing else self._seat - 1)
        return Table(game, Fixture(number, number, 0, self._seats), Randoms(str(number)))

    async def _ask(self, driver: Driver, batch: Batch, lines: list[str]) -> Fault | None:
        began = time.monotonic()
        replies = await self.process.exchange(as_text(lines), len(lines), self._settings.move_time)
        took = time.monotonic() - began
        self.decisions, self.seconds = self.decisions + len(lines), self.seconds + took
        self.slowest = max(self.slowest, took / len(lines))
        driver.take_replies(batch, replies)
        return next(iter(driver.faults.values()), replies.fault)

    async def _tell(self, results: str) -> None:
        if self._results_told or not results:
            self.process.tell(results)
            return
        self._results_told = True
        replies = await self.process.exchange(results, 1, 0.4)  # the first: listen for an answer
        if replies.lines:
            seen, paste = "It replied to a `result` line.", self._paste(results.splitlines())
            raise Problem(seen, *ANSWERS_RESULT, replies.lines[0], lines=paste)
        if replies.fault and not isinstance(replies.fault.reason, Timeout):
            raise await self._problem(replies.fault, Trial.NOTHING_NEW, results.splitlines())

    def _paste(self, lines: list[str]) -> list[str]:
        return [hello(self._settings.rules, self._settings.move_ms), *lines]

    async def _problem(self, fault: Fault, trial: Trial, lines: list[str]) -> Problem:
        explanation = diagnose(fault, trial, self._paste(lines), self.process.stderr())
        if fault.reason is Timeout.SILENT and await self._held_back():
            explanation = NO_FLUSH
        seen = f"{fault.kind}: {fault.detail}"
        return Problem(seen, *explanation, fault.reply, self.process.stderr(), self._paste(lines))

    async def _held_back(self) -> bool:
        """Whether a reply that will not come by waiting comes as soon as the input ends."""
        if (await self.process.listen(0.7)).lines:
            return False
        self.process.end_input()
        return bool((await self.process.listen(0.5)).lines)
