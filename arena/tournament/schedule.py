"""Hands out a match's rounds in blocks, and passes them to its ledger in schedule order."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from math import ceil

from arena.tournament.ledger import MatchLedger
from arena.tournament.sizing import BlockSizer
from arena.tournament.work import Block, BlockResult
from referee.match import BotSpec, round_size


@dataclass(eq=False)
class Ticket:
    block: Block
    result: BlockResult | None = None  # once it is played


class MatchSchedule:
    def __init__(self, ledger: MatchLedger, versions: Callable[[BotSpec], str]) -> None:
        self.ledger = ledger
        self.workers = 0
        self.priority: int | None = None  # its place among the matches wanted, if it is one
        self._version_of = versions
        self._tickets: deque[Ticket] = deque()
        self._sizer = BlockSizer(round_size(ledger.spec.rules.players))
        self._next = ledger.logged.through + 1

    @property
    def unclaimed(self) -> int:
        """The rounds that are wanted, and that no block has."""
        if self.ledger.settled or self.priority is None:
            return 0
        return max(self.ledger.rounds + 1 - self._next, 0)

    @property
    def block_rounds(self) -> int | None:
        """The rounds that suit a block, once one has been timed."""
        return self._sizer.rounds if self._sizer.rate else None

    def start_with(self, rounds: int) -> None:
        """Have the first blocks be this long, rather than grow from one round."""
        self._sizer.rounds = max(min(rounds, self._sizer.most), self._sizer.rounds)

    def _versions(self) -> dict[str, str]:
        return {bot.name: self._version_of(bot) for bot in self.ledger.pairing.bots}

    def worth_joining(self) -> bool:
        """Whether the rounds left would outlast the start of another set of bots."""
        return self.unclaimed > self._sizer.rate * self._sizer.start_seconds * self.workers

    def claim(self, jobs: int) -> Ticket | None:
        """The next block, unless there is none or too many wait behind a slow one."""
        ledger, logged = self.ledger, self.ledger.logged
        while self._next in logged:
            self._next += 1
        blocked = any(ticket.result and ticket.result.cannot_begin for ticket in self._tickets)
        if not self.unclaimed or blocked or len(self._tickets) >= 4 * jobs:
            return None
        share = max(ceil(self.unclaimed / max(self.workers, 1)), self._sizer.least)
        rounds = min(self._sizer.rounds, share, self.unclaimed)
        if logged.beyond:
            rounds = next((n for n in range(rounds) if self._next + n in logged), rounds)
        if not ledger.versions:  # before its bots start, so that any later change shows
            ledger.versions = self._versions()
        block = Block(
            bots=list(ledger.pairing.bots),
            settings=ledger.pairing.settings,
            key=ledger.spec.key,
            first=self._next,
            rounds=rounds,
            wire=str(ledger.wire) if ledger.wire else None,
            cards=ledger.tally.cards,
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
                self.ledger.cannot_start(*problem)
                return
            self.ledger.enter(first.block.numbers, first.result.games, first.result.tally)
            self.ledger.versions = self._versions()
