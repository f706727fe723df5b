"""The steps of the check, from the easiest request to the hardest."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, closing

import msgspec
import trio

from arena.check.diagnosis import diagnose_greeting
from arena.check.experiments import Lab
from arena.check.problems import Problem, problem_of
from arena.check.trial_games import TrialGames
from referee.cribbage import Phase, Rules, View
from referee.formats import Fault, Refused, hello
from referee.match import BotSpec, MatchSettings
from referee.processes import ONE_COPY_ONLY, CannotStart, build

_STEP_SECONDS = 2.0  # a slow bot is given fewer games
_EXIT_SECONDS = 10.0  # or `start_time`, if that is less
_LONG_SECONDS, _LONG_DECISIONS = 5.0, 16_000  # enough to meet what goes wrong once in a thousand


def _for_a_while(times: int) -> Iterator[int]:
    began = time.monotonic()
    for number in range(times):
        if number and time.monotonic() - began > _STEP_SECONDS:
            return
        yield number


def _first_throw(view: View) -> bool:
    return view.deal == 1 and view.phase is Phase.THROW


def _until_it_leads(view: View) -> bool:
    return _first_throw(view) or bool(view.pile)


async def _games(
    trial_games: TrialGames, games: int, together: int = 1, disguise: bool = False
) -> None:
    deadline = time.monotonic() + _STEP_SECONDS

    def in_time(view: View) -> bool:
        return view.deal == 1 or time.monotonic() < deadline

    for number in _for_a_while(games):
        await trial_games.play(bool(number % 2), in_time, together, disguise)


async def _first_moves(trial_games: TrialGames) -> None:
    for dealing in (True, False):
        await trial_games.play(dealing, _first_throw)


class Checker:
    def __init__(
        self,
        bot: BotSpec,
        settings: MatchSettings,
        passed: Callable[[str, str], None] = lambda step, note: None,
    ) -> None:
        self.step = "build" if bot.build else "greeting"
        self._bot, self._settings, self._passed = bot, settings, passed

    async def run(self) -> Problem | None:
        """The first problem, if any, in every step at every table size."""
        return await self._attempt(self._all)

    async def admit(self) -> Problem | None:
        """The problem, if any, in the steps that show whether it can play under these settings."""
        self.step = "greeting"  # it has been built
        return await self._attempt(self._needed)

    async def _attempt(self, steps: Callable[[], Awaitable[None]]) -> Problem | None:
        async with trio.open_nursery() as self._nursery:
            try:
                if self.step == "build":
                    await build(self._bot, self._settings.sandbox)
                    self._next("greeting")
                await steps()
            except Problem as problem:
                return problem
            except CannotStart as error:
                return problem_of(error, building=self.step == "build")
        return None

    def _next(self, step: str, note: str = "") -> None:
        self._passed(self.step, note)
        self.step = step

    async def _needed(self) -> None:
        try:
            async with self._trial_games(self._settings) as trial_games:
                await _first_moves(trial_games)
                for _ in _for_a_while(150):
                    await trial_games.play(True, _until_it_leads)
                await _games(trial_games, 2)
                if (tables := min(trial_games.process.ready.tables, self._settings.tables)) > 1:
                    await _games(trial_games, 1, min(tables, 4))
            await self._two_copies(self._settings)
        except Refused as reason:
            players = self._settings.rules.players
            fix = f"Answer `ready` to a `hello` with players={players}."
            raise Problem(f"It refused: {reason}", "The bot refuses these rules.", fix) from None

    async def _all(self) -> None:
        accepted, speed = None, ""
        for players in (2, 3, 4):
            settings = msgspec.structs.replace(self._settings, rules=Rules(players))
            after = f"{players + 1} players" if players < 4 else "two copies"
            try:
                async with self._trial_games(settings) as trial_games:
                    if accepted:
                        await _games(trial_games, 3)
                    else:
                        speed = await self._thoroughly(trial_games)
                        self.step = f"{players} players"
                self._next(after)
                accepted = accepted or settings
            except Refused as reason:
                self.step = f"{players} players"
                self._next(after, f"refused: {reason}")
        if not accepted:
            self.step = "greeting"
            fix = "Answer `ready` to at least one of players=2, 3 and 4."
            lines = [hello(Rules(), MatchSettings().move_ms)]
            raise Problem(
                "It refused them all.", "The bot accepts no table size.", fix, lines=lines
            )
        await self._two_copies(accepted)
        self._next("quit")
        await self._leaves(accepted, "quit")
        self._next("end of input")
        await self._leaves(accepted, None)
        self._next("speed")
        self._next("", speed)

    @asynccontextmanager
    async def _trial_games(self, settings: MatchSettings) -> AsyncIterator[TrialGames]:
        lab = Lab(self._nursery, self._bot, settings)
        with closing(lab.start()) as process:
            try:
                await process.greet(lab.greeting, settings.start_time)
            except Fault as fault:
                raise await diagnose_greeting(lab, process, fault) from None
            yield TrialGames(process, lab)

    async def _thoroughly(self, trial_games: TrialGames) -> str:
        ready = trial_games.process.ready
        self.step = "greeting"
        self._next("discards", f"tables={ready.tables} results={'yes' if ready.results else 'no'}")
        await _first_moves(trial_games)
        self._next("plays")
        for _ in _for_a_while(150):
            await trial_games.play(True, _until_it_leads)
        self._next("empty lists")
        await _games(trial_games, 4)
        self._next("unknown fields")
        await _games(trial_games, 1, disguise=True)
        self._next("batches")
        if ready.tables > 1:
            await _games(trial_games, 1, min(ready.tables, 4))
        self._next(
            "many games", "" if ready.tables > 1 else "not asked for; `ready tables=256` is faster"
        )
        trial_games.decisions, trial_games.seconds = 0, 0
        together = min(ready.tables, 64 if trial_games.slowest < 0.05 else 1)
        deadline = time.monotonic() + _LONG_SECONDS
        while trial_games.decisions < _LONG_DECISIONS and time.monotonic() < deadline:
            await _games(trial_games, 2, together)
        self._next("", f"{trial_games.decisions:,} decisions")
        rate = trial_games.decisions / trial_games.seconds
        return (
            f"{rate:,.0f} decisions a second; the slowest took {1000 * trial_games.slowest:,.1f} ms"
        )

    async def _one_throw(self, settings: MatchSettings) -> None:
        async with self._trial_games(settings) as trial_games:
            await trial_games.play(True, _first_throw)

    async def _two_copies(self, settings: MatchSettings) -> None:
        async with self._trial_games(settings) as first:
            await first.play(True, _first_throw)
            try:
                return await self._one_throw(settings)
            except Problem as problem:
                beside = problem
        await self._one_throw(settings)  # if it fails alone too, that is the problem
        beside.seen = f"With one copy running, a second failed: {beside.seen}"
        beside.cause = ONE_COPY_ONLY
        beside.fix = "Give each process its own files and ports, and only read what they share."
        raise beside

    async def _leaves(self, settings: MatchSettings, word: str | None) -> None:
        async with self._trial_games(settings) as trial_games:
            process = trial_games.process
            if word:
                process.tell(f"{word}\n")
                await process.flush(1)
            else:
                process.end_input()
            if not await process.exits_within(seconds := min(_EXIT_SECONDS, settings.start_time)):
                when = "on `quit`" if word else "at the end of input"
                raise Problem(
                    f"It was still running after {seconds:g} s.",
                    f"The bot does not exit {when}.",
                    f"Leave the loop {when}."
                    if word
                    else "Leave the loop when a read gives nothing.",
                    stderr=process.stderr(),
                    lines=[hello(settings.rules, settings.move_ms), word or "(then press Ctrl-D)"],
                )
