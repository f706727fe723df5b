"""Play real games between the bot under test and the house bot `random`."""

import time
from collections.abc import Callable
from itertools import count

from arena.check.diagnosis import Incident, diagnose
from arena.check.experiments import Experimenter
from bots.house import house_bot
from bots.inprocess import ask
from bots.kit import parse_request
from referee.cribbage.game import Game
from referee.cribbage.view import View
from referee.fast import new_engine
from referee.formats.faults import Timeout
from referee.formats.problems import Problem, ProblemError, ProblemKind
from referee.formats.protocol import as_text
from referee.match.driver import Batch, Driver
from referee.match.engine import Engine, PlainEngine
from referee.match.player import PlayerState
from referee.match.randoms import Randoms
from referee.match.rounds import Fixture, MatchSpec
from referee.match.table import Table
from referee.processes.process import BotProcess


def _with_unknown_fields(request: str) -> str:
    """Rewrite a request as a later release might: with more fields, and in another order."""
    verb, *fields = request.split()
    extra = ["shorthand=AS,KD", "illegal=", "weather=fine"]
    return " ".join([verb, *extra, *fields[-2::-1], fields[-1], "note=a=b"])


class TrialGames:
    """Games on one greeted process, which keeps to the last seat as in a match."""

    def __init__(self, process: BotProcess, experimenter: Experimenter) -> None:
        self.process = process
        self._experimenter = experimenter
        settings = experimenter.settings
        self.rules = settings.rules
        self._sent: list[str] = []
        self.decisions = 0
        self.seconds = 0.0
        self.slowest = 0.0
        self._settings = settings
        self._seat = settings.rules.players - 1
        self._partner = house_bot("random")
        self._seats = [*["partner"] * self._seat, "bot"]
        self._numbers = count(1)
        self._has_sent_results = False

    async def play(
        self,
        dealing: bool,
        goes_on: Callable[[View], bool],
        together: int = 1,
        add_fields: bool = False,
    ) -> None:
        """Play some games side by side for as long as `goes_on`, or raise a `ProblemError`."""
        tables = [self._table(dealing) for _ in range(together)]
        await self._play(PlainEngine(tables), self._seats, goes_on, add_fields)

    async def play_many(self, together: int, goes_on: Callable[[View], bool]) -> None:
        """Do as `play` does, on the quickest engine."""
        names = list("abc"[: self.rules.sides])
        spec = MatchSpec(self.rules, names, str(next(self._numbers)).encode())
        engine = new_engine(spec, range(1, together + 1))
        await self._play(engine, names, goes_on, add_fields=False)

    async def _play(
        self, engine: Engine, names: list[str], goes_on: Callable[[View], bool], add_fields: bool
    ) -> None:
        target = self.rules.target
        seats = range(self.rules.players)
        player_at = {(name, seat): PlayerState() for seat in seats for name in names}
        for name in names:
            player_at[name, self._seat].ready = self.process.ready
        driver = Driver(engine, player_at)
        for batch in driver.batches():
            if batch.bot_seat[1] != self._seat:
                ask(self._partner, driver, batch, target)
                continue
            await self._send_results(batch.results)
            if not batch.games:
                continue
            if not goes_on(parse_request(batch.requests.partition("\n")[0], target).view):
                break
            await self._ask(driver, batch, add_fields)
        while (game := engine.first_unfinished()) < len(engine):
            engine.forfeit(game, 0)  # they end as they would if another seat forfeited
        if self.process.ready.results:
            await self._send_results(engine.results(range(len(engine)), self._seat))

    def _table(self, dealing: bool) -> Table:
        number = next(self._numbers)
        rules = self._settings.rules
        game = Game(rules, number, dealer=self._seat if dealing else self._seat - 1)
        return Table(game, Fixture(number, number, 0, self._seats), Randoms(str(number)))

    async def _ask(self, driver: Driver, batch: Batch, add_fields: bool) -> None:
        usual = batch.requests.splitlines()
        lines = list(map(_with_unknown_fields, usual)) if add_fields else usual
        self._sent += lines
        self.process.forget_stderr()
        began = time.monotonic()
        replies = await self.process.exchange(as_text(lines), len(lines), self._settings.move_time)
        took = time.monotonic() - began
        self.decisions += len(lines)
        self.seconds += took
        self.slowest = max(self.slowest, took / len(lines))
        driver.take_replies(batch, replies)
        if fault := next(iter(driver.faults.values()), replies.fault):
            said = replies.lines
            answered = said.index(fault.reply) if fault.reply in said else len(said)
            incident = Incident(
                fault,
                self.process,
                self._sent,
                lines,
                min(answered, len(lines) - 1),
                usual * add_fields,
            )
            raise ProblemError(await diagnose(self._experimenter, incident))

    async def _send_results(self, results: str) -> None:
        lines = results.splitlines()
        self._sent += lines
        if self._has_sent_results or not results:
            self.process.tell(results)
            return
        self._has_sent_results = True
        replies = await self.process.exchange(results, 1, 0.4)  # the first: listen for an answer
        if replies.lines:
            problem = Problem(
                cause="The bot answers `result`, which takes no reply.",
                fix="Reply to `hello`, `discard` and `play` only.",
                seen="It replied to a `result` line.",
                kind=ProblemKind.MALFORMED,
                reply=replies.lines[0],
                lines=[self._experimenter.greeting, *lines],
            )
            raise ProblemError(problem)
        if replies.fault and not isinstance(replies.fault.reason, Timeout):
            incident = Incident(replies.fault, self.process, self._sent, lines)
            raise ProblemError(await diagnose(self._experimenter, incident))
