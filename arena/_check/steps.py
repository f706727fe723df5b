"""The steps of the check, from the easiest request to the hardest."""

import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, closing, suppress

import trio

from arena._check.diagnosis import NO_FLUSH, Problem, diagnose
from arena._check.sparring import Sparring
from referee._entrant import CannotStart, Entrant
from referee._launch import build
from referee._process import BotProcess, Failure
from referee._protocol import Refused, hello
from referee._rules import Rules
from referee._terms import Terms

_STEP_SECONDS = 2.0  # a slow bot is given fewer games
_EXIT_SECONDS = 2.0


def _disguised(request: str) -> str:
    """As a later release might write it: with more fields, and in another order."""
    verb, *fields = request.split()
    extra = ["shorthand=AS,KD", "illegal=", "weather=fine"]
    return " ".join([verb, *extra, *fields[-2::-1], fields[-1], "note=a=b"])


class Checker:
    def __init__(self, entrant: Entrant, passed: Callable[[str, str], None]) -> None:
        self.step = "build" if entrant.build else "greeting"
        self._entrant, self._passed = entrant, passed

    async def run(self) -> Problem | None:
        async with trio.open_nursery() as self._nursery:
            try:
                await self._all()
            except Problem as problem:
                return problem
            except CannotStart as error:
                cause = "The bot cannot be " + ("built." if self.step == "build" else "started.")
                fix = "Mend what is named above. The `build` and `run` commands are in bot.yaml."
                if self._entrant.kind != "folder":
                    fix = "Mend what is named above."
                return Problem(str(error), cause, fix)
        return None

    def _next(self, step: str, note: str = "") -> None:
        self._passed(self.step, note)
        self.step = step

    async def _all(self) -> None:
        if self._entrant.build:
            await build(self._entrant, None)
            self._next("greeting")
        accepted, speed = None, ""
        for players in (2, 3, 4):
            terms = Terms(Rules(players))
            after = f"{players + 1} players" if players < 4 else "quit"
            try:
                async with self._sparring(terms) as sparring:
                    if accepted:
                        await self._games(sparring, 3)
                    else:
                        speed = await self._thoroughly(sparring)
                        self.step = f"{players} players"
                self._next(after)
                accepted = accepted or terms
            except Refused as reason:
                self.step = f"{players} players"
                self._next(after, f"refused: {reason}")
        if not accepted:
            self.step = "greeting"
            fix = "Answer `ready` to at least one of players=2, 3 and 4."
            lines = [hello(Rules(), Terms().move_ms)]
            raise Problem(
                "It refused them all.", "The bot accepts no table size.", fix, lines=lines
            )
        await self._leaves(accepted, "quit")
        self._next("end of input")
        await self._leaves(accepted, None)
        self._next("speed")
        self._next("", speed)

    @asynccontextmanager
    async def _sparring(self, terms: Terms) -> AsyncIterator[Sparring]:
        greeting = hello(terms.rules, terms.move_ms)
        with closing(BotProcess(self._nursery, self._entrant)) as process:
            failure: Failure | Refused | None = None
            with trio.CancelScope() as unflushed:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self._watch_for_no_flush, greeting, unflushed)
                    try:
                        await process.greet(greeting, terms.start_time)
                    except (Failure, Refused) as error:
                        failure = error
                    nursery.cancel_scope.cancel()
            if unflushed.cancel_called:
                raise Problem("No `ready` came.", *NO_FLUSH, None, process.stderr, [greeting])
            if isinstance(failure, Refused):
                raise failure
            if failure:
                seen, why = f"{failure.kind}: {failure.detail}", diagnose(failure, "", [greeting])
                raise Problem(seen, *why, failure.reply, process.stderr, [greeting])
            yield Sparring(process, terms, terms.rules.players - 1, lambda: self.step)

    async def _watch_for_no_flush(self, greeting: str, unflushed: trio.CancelScope) -> None:
        """A bot that is slow to load, or one that does not flush? A second copy, whose input ends,
        tells: only the second kind answers there first."""
        await trio.sleep(1.5)
        with suppress(CannotStart), closing(BotProcess(self._nursery, self._entrant)) as copy:
            copy.tell(greeting)
            await copy.flush(1)
            copy.end_input()
            if (await copy.listen(Terms().start_time)).lines:
                await trio.sleep(1)
                unflushed.cancel()

    async def _thoroughly(self, sparring: Sparring) -> str:
        ready = sparring.process.ready
        self.step = "greeting"
        self._next("discards", f"tables={ready.tables} results={'yes' if ready.results else 'no'}")
        for dealing in (True, False):
            await sparring.ask([table := sparring.new_table(dealing)])
            await sparring.leave(table)
        self._next("plays")
        for _ in self._for_a_while(150):
            table = sparring.new_table(dealing=True)
            await sparring.ask([table])
            while table.game.legal and table.game.deal.pile:
                await sparring.ask([table])
            await sparring.leave(table)
        self._next("empty lists")
        await self._games(sparring, 4)
        self._next("unknown fields")
        await self._games(sparring, 1, disguise=_disguised)
        self._next("batches")
        if ready.tables > 1:
            await self._games(sparring, 1, min(ready.tables, 4))
        sparring.decisions, sparring.seconds, slowest = 0, 0, sparring.slowest
        await self._games(sparring, 1, min(ready.tables, 64 if slowest < 0.05 else 1))
        self._next("", "" if ready.tables > 1 else "not asked for; `ready tables=256` is faster")
        rate = sparring.decisions / sparring.seconds
        return f"{rate:,.0f} decisions a second; the slowest took {1000 * sparring.slowest:,.1f} ms"

    def _for_a_while(self, times: int) -> Iterator[int]:
        began = time.monotonic()
        for number in range(times):
            if number and time.monotonic() - began > _STEP_SECONDS:
                return
            yield number

    async def _games(
        self,
        sparring: Sparring,
        games: int,
        together: int = 1,
        disguise: Callable[[str], str] = str,
    ) -> None:
        began = time.monotonic()
        for number in self._for_a_while(games):
            batch = [sparring.new_table(bool(number % 2)) for _ in range(together)]
            while batch := [table for table in batch if table.game.winner is None]:
                if batch[0].game.deal.number > 1 and time.monotonic() - began > _STEP_SECONDS:
                    for table in batch:
                        await sparring.leave(table)
                else:
                    await sparring.ask(batch, disguise)

    async def _leaves(self, terms: Terms, word: str | None) -> None:
        async with self._sparring(terms) as sparring:
            process = sparring.process
            if word:
                process.tell(word)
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
                    stderr=process.stderr,
                    lines=[hello(terms.rules, terms.move_ms), word or "(then press Ctrl-D)"],
                )
