"""Real games between the bot under test and the house's `random`, a request at a time."""

import time
from collections.abc import Callable, Iterator
from itertools import count

from arena._check.diagnosis import ANSWERS_RESULT, NO_FLUSH, Problem, diagnose
from bots._bot import answer_all
from bots._house import house_bot
from bots._requests import parse_request
from referee import _protocol
from referee._deck import match_key
from referee._log import Fault
from referee._process import BotProcess, Failure
from referee._protocol import Malformed, hello, parse_reply
from referee._rounds import tables
from referee._rules import IllegalMove
from referee._table import Table
from referee._terms import Terms


class Sparring:
    """One greeted process, which keeps to one seat as it would in a match."""

    def __init__(
        self, process: BotProcess, terms: Terms, seat: int, step: Callable[[], str]
    ) -> None:
        self.process, self.seat = process, seat
        self.decisions, self.seconds, self.slowest = 0, 0.0, 0.0
        self._terms, self._step = terms, step
        self._results_told = False
        self._partner = house_bot("random")
        self._sent: dict[Table, list[str]] = {}  # in each game's current deal
        names = ["a", "b", "c"][: terms.rules.sides]
        self._tables = tables(terms.rules, names, match_key("check", names), count(1))

    def new_table(self, dealing: bool | None = None) -> Table:
        """A game that waits on the bot, in which it deals first or does not."""
        table = next(t for t in self._tables if dealing in (None, t.game.deal.dealer == self.seat))
        self._others_move(table)
        return table

    def _others_move(self, table: Table) -> None:
        while table.game.winner is None and table.game.turn != self.seat:
            (move,) = answer_all(self._partner, [parse_request(table.request())])
            table.move([move] if isinstance(move, str) else move)

    async def ask(self, batch: list[Table], disguise: Callable[[str], str] = str) -> None:
        """Have the bot make one move at each table, or raise the `Problem`."""
        requests = list(map(disguise, _protocol.batch([t.request() for t in batch]).split("\n")))
        for table, request in zip(batch, requests, strict=True):
            earlier = self._sent.get(table, []) if table.game.legal else []
            self._sent[table] = [*earlier, request]
        lines = self._sent[batch[0]] if len(batch) == 1 else requests
        began = time.monotonic()
        answers = await self.process.exchange(
            "\n".join(requests), len(batch), self._terms.move_time
        )
        took = time.monotonic() - began
        self.decisions, self.seconds = self.decisions + len(batch), self.seconds + took
        self.slowest = max(self.slowest, took / len(batch))
        for table, reply in zip(batch, answers.lines, strict=False):
            verb = "play" if table.game.legal else "discard"
            try:
                token, repeats = table.tokens[self.seat], self.process.ready.tables > 1
                table.move(parse_reply(reply, verb, token, repeats))
            except (IllegalMove, Malformed) as error:
                kind = "illegal" if isinstance(error, IllegalMove) else "malformed"
                raise await self._problem(Failure(kind, str(error), reply), lines) from None
            self._others_move(table)
        if answers.failure:
            raise await self._problem(answers.failure, lines)
        for table in batch:
            await self._tell_results(table)

    async def leave(self, table: Table) -> None:
        """End a game early, as the next seat's forfeit would."""
        if table.game.winner is None:
            table.forfeit(Fault((self.seat + 1) % self._terms.rules.players, "crash"))
            await self._tell_results(table)

    async def _tell_results(self, table: Table) -> None:
        for line in self._results(table):
            if self._results_told:
                self.process.tell(line)
                continue
            self._results_told = True
            answers = await self.process.exchange(line, 1, 0.4)  # the first: listen for an answer
            if answers.lines:
                seen = "It replied to a `result` line."
                raise Problem(seen, *ANSWERS_RESULT, answers.lines[0], lines=self._paste([line]))
            if answers.failure and answers.failure.kind != "timeout":
                raise await self._problem(answers.failure, [line])

    def _results(self, table: Table) -> Iterator[str]:
        if self.process.ready.results:
            yield from (line for seat, line in table.results() if seat == self.seat)

    def _paste(self, lines: list[str]) -> list[str]:
        return [hello(self._terms.rules, self._terms.move_ms), *lines]

    async def _problem(self, failure: Failure, lines: list[str]) -> Problem:
        explanation = diagnose(failure, self._step(), self._paste(lines))
        if failure.kind == "timeout" and not failure.reply and await self._held_back():
            explanation = NO_FLUSH
        seen = f"{failure.kind}: {failure.detail}"
        return Problem(seen, *explanation, failure.reply, self.process.stderr, self._paste(lines))

    async def _held_back(self) -> bool:
        """Whether a reply that will not come by waiting comes as soon as the input ends."""
        if (await self.process.listen(0.7)).lines:
            return False
        self.process.end_input()
        return bool((await self.process.listen(0.5)).lines)
