"""The steps of the check, from the easiest request to the hardest."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, closing, suppress

import msgspec
import trio

from arena.check.diagnosis import NO_FLUSH, ONE_COPY, READS_AHEAD, Problem, Trial, diagnose
from arena.check.trial_games import TrialGames
from referee.cribbage import Phase, Rules, View
from referee.formats import Fault, Refused, hello
from referee.match import BotSpec, MatchSettings
from referee.processes import BotProcess, CannotStart, build, start_once

_STEP_SECONDS = 2.0  # a slow bot is given fewer games
_EXIT_SECONDS = 2.0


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


async def _games(trial_games: TrialGames, trial: Trial, games: int, together: int = 1) -> None:
    deadline = time.monotonic() + _STEP_SECONDS

    def in_time(view: View) -> bool:
        return view.deal == 1 or time.monotonic() < deadline

    for number in _for_a_while(games):
        await trial_games.play(trial, bool(number % 2), in_time, together)


async def _first_moves(trial_games: TrialGames) -> None:
    for dealing in (True, False):
        await trial_games.play(Trial.NOTHING_NEW, dealing, _first_throw)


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
        """Every step, at every table size."""
        return await self._attempt(self._all)

    async def admit(self) -> Problem | None:
        """Only the steps that show whether it can play under these very settings."""
        return await self._attempt(self._needed)

    async def _attempt(self, steps: Callable[[], Awaitable[None]]) -> Problem | None:
        async with trio.open_nursery() as self._nursery:
            try:
                if self._bot.build:
                    await build(self._bot, self._settings.sandbox)
                    self._next("greeting")
                await steps()
            except Problem as problem:
                return problem
            except CannotStart as error:
                cause = "The bot cannot be " + ("built." if self.step == "build" else "started.")
                fix = "Mend what is named above. The `build` and `run` commands are in bot.yaml."
                if self._bot.kind != "folder":
                    fix = "Mend what is named above."
                return Problem(str(error), cause, fix)
        return None

    def _next(self, step: str, note: str = "") -> None:
        self._passed(self.step, note)
        self.step = step

    async def _needed(self) -> None:
        try:
            async with self._trial_games(self._settings) as trial_games:
                await _first_moves(trial_games)
                for _ in _for_a_while(150):
                    await trial_games.play(Trial.NOTHING_NEW, True, _until_it_leads)
                await _games(trial_games, Trial.EMPTY_LISTS, 2)
                if (tables := min(trial_games.process.ready.tables, self._settings.tables)) > 1:
                    await _games(trial_games, Trial.BATCHES, 1, min(tables, 4))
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
                        await _games(trial_games, Trial.NOTHING_NEW, 3)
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
        greeting = hello(settings.rules, settings.move_ms)
        with closing(self._start()) as process:
            failure: Fault | Refused | None = None
            self._silence = NO_FLUSH
            with trio.CancelScope() as unflushed:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self._watch_for_no_flush, greeting, unflushed)
                    try:
                        await process.greet(greeting, settings.start_time)
                    except (Fault, Refused) as error:
                        failure = error
                    nursery.cancel_scope.cancel()
            if unflushed.cancel_called:
                raise Problem(
                    "No `ready` came.", *self._silence, None, process.stderr(), [greeting]
                )
            if isinstance(failure, Refused):
                raise failure
            if failure:
                seen = f"{failure.kind}: {failure.detail}"
                why = diagnose(failure, Trial.NOTHING_NEW, [greeting], process.stderr())
                raise Problem(seen, *why, failure.reply, process.stderr(), [greeting])
            yield TrialGames(process, settings)

    async def _watch_for_no_flush(self, greeting: str, unflushed: trio.CancelScope) -> None:
        """A bot that is slow to load, or one that does not flush? A second copy, whose input ends,
        tells: only the second kind answers there first."""
        await trio.sleep(1.5)
        with suppress(CannotStart), closing(self._start()) as copy:
            copy.tell(f"{greeting}\n")
            await copy.flush(1)
            copy.end_input()
            if (await copy.listen(self._settings.start_time)).lines:
                if await self._answers_a_flood(greeting):
                    self._silence = READS_AHEAD
                unflushed.cancel()

    async def _answers_a_flood(self, greeting: str) -> bool:
        """This takes a second, in which a bot that was only slow has time to greet."""
        with closing(self._start()) as copy:
            replies = await copy.exchange(greeting + "\n" * (1 << 16), 1, 0.8)
            answered = bool(replies.lines) and not await copy.exits_within(0.2)
            await trio.sleep(0.8 if replies.lines else 0.2)
            return answered

    def _start(self) -> BotProcess:
        return BotProcess(self._nursery, self._bot, self._settings.sandbox)

    async def _thoroughly(self, trial_games: TrialGames) -> str:
        ready = trial_games.process.ready
        self.step = "greeting"
        self._next("discards", f"tables={ready.tables} results={'yes' if ready.results else 'no'}")
        await _first_moves(trial_games)
        self._next("plays")
        for _ in _for_a_while(150):
            await trial_games.play(Trial.NOTHING_NEW, True, _until_it_leads)
        self._next("empty lists")
        await _games(trial_games, Trial.EMPTY_LISTS, 4)
        self._next("unknown fields")
        await _games(trial_games, Trial.UNKNOWN_FIELDS, 1)
        self._next("batches")
        if ready.tables > 1:
            await _games(trial_games, Trial.BATCHES, 1, min(ready.tables, 4))
        trial_games.decisions, trial_games.seconds = 0, 0
        together = min(ready.tables, 64 if trial_games.slowest < 0.05 else 1)
        await _games(trial_games, Trial.BATCHES, 1, together)
        self._next("", "" if ready.tables > 1 else "not asked for; `ready tables=256` is faster")
        rate = trial_games.decisions / trial_games.seconds
        return (
            f"{rate:,.0f} decisions a second; the slowest took {1000 * trial_games.slowest:,.1f} ms"
        )

    async def _two_copies(self, settings: MatchSettings) -> None:
        async with self._trial_games(settings) as first:
            await first.play(Trial.NOTHING_NEW, True, _first_throw)
            try:
                with closing(await start_once(self._nursery, self._bot, settings)) as process:
                    await TrialGames(process, settings).play(Trial.NOTHING_NEW, True, _first_throw)
            except CannotStart as error:
                raise Problem(
                    f"With one copy running, a second failed: {error}", *ONE_COPY
                ) from None
            except Problem as problem:
                problem.cause, problem.fix = ONE_COPY
                raise

    async def _leaves(self, settings: MatchSettings, word: str | None) -> None:
        async with self._trial_games(settings) as trial_games:
            process = trial_games.process
            if word:
                process.tell(f"{word}\n")
                await process.flush(1)
            else:
                process.end_input()
            if not await process.exits_within(_EXIT_SECONDS):
                when = "on `quit`" if word else "at the end of input"
                raise Problem(
                    f"It was still running after {_EXIT_SECONDS:g} s.",
                    f"The bot does not exit {when}.",
                    f"Leave the loop {when}."
                    if word
                    else "Leave the loop when a read gives nothing.",
                    stderr=process.stderr(),
                    lines=[hello(settings.rules, settings.move_ms), word or "(then press Ctrl-D)"],
                )
