"""Hands out a match's rounds in blocks, and passes them to its ledger in schedule order."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from math import ceil

from arena.store import Plan
from arena.tournament.ledger import MatchLedger
from arena.tournament.sizing import BlockSizer
from arena.tournament.work import Block, BlockResult
from referee.match import round_size


@dataclass(eq=False)
class Ticket:
    block: Block
    result: BlockResult | None = None  # once it is played


class MatchSchedule:
    def __init__(self, plan: Plan, ledger: MatchLedger, versions: Callable[[str], str]) -> None:
        self.ledger = ledger
        self.workers = 0
        self._plan, self._versions = plan, versions
        self._tickets: deque[Ticket] = deque()
        self._sizer = BlockSizer(round_size(plan.settings.rules.players))
        self._next = ledger.logged.through + 1

    @property
    def unclaimed(self) -> int:
        return 0 if self.ledger.settled else max(self._plan.rounds + 1 - self._next, 0)

    def worth_joining(self) -> bool:
        """Whether the rounds left would outlast the start of another set of bots."""
        return self.unclaimed > self._sizer.rate * self._sizer.start_seconds * self.workers

    def claim(self, jobs: int) -> Ticket | None:
        """The next block, unless there is none or too many wait behind a slow one."""
        plan, logged, path = self._plan, self.ledger.logged, self.ledger.path
        while self._next in logged:
            self._next += 1
        blocked = any(ticket.result and ticket.result.cannot_begin for ticket in self._tickets)
        if not self.unclaimed or blocked or len(self._tickets) >= 4 * jobs:
            return None
        share = max(ceil(self.unclaimed / max(self.workers, 1)), self._sizer.least)
        rounds = min(self._sizer.rounds, share, self.unclaimed)
        if logged.beyond:
            rounds = next((n for n in range(rounds) if self._next + n in logged), rounds)
        draw = self.ledger.draw
        if not self.ledger.versions:  # before its bots start, so that any later change shows
            self.ledger.versions = {bot: self._versions(bot) for bot in draw.bots}
        bots = [next(bot for bot in plan.bots if bot.name == name) for name in draw.bots]
        wire = str(path.absolute().parent / "wire" / path.stem) if plan.wire else None
        block = Block(
            bots, plan.settings, draw.key, self._next, rounds, wire, self.ledger.tally.cards
        )
        self._tickets.append(Ticket(block))
        self._next += rounds
        return self._tickets[-1]

    def hand_in(self, ticket: Ticket, result: BlockResult) -> None:
        if not result.cannot_begin:
            self._sizer.learn(ticket.block.rounds, result)
        ticket.result = result
        while self._tickets and not self.ledger.settled:
            first = self._tickets[0]
            if first.result is None:
                return
            self._tickets.popleft()
            if problem := first.result.cannot_begin:
                bots = " v ".join(self.ledger.draw.bots)
                self.ledger.halted = f"{bots} is left unplayed, because {problem}"
                return
            self.ledger.enter(first.block.numbers, first.result.games, first.result.tally)
            self.ledger.versions = {bot: self._versions(bot) for bot in self.ledger.draw.bots}
