"""Hand out a match's rounds in blocks, and log the results in order."""

from bisect import insort
from collections.abc import Callable
from dataclasses import dataclass
from math import ceil

from arena.tournament.ledger import MatchLedger
from arena.tournament.sizing import BlockSizer
from arena.tournament.work import Block, BlockResult
from referee.match.rounds import round_size
from referee.match.settings import BotSpec

_FIRST_OF_A_DUEL = 32  # rounds, since a few dozen may settle it


@dataclass(eq=False)
class Claim:
    """A block that a job has taken."""

    block: Block
    rounds: range  # those of the block, or fewer once a worker has given some back
    result: BlockResult | None = None  # once it is played


def _joined(before: dict[str, str], after: dict[str, str]) -> dict[str, str]:
    """Name both versions of any bot that was edited while a block was being played."""
    return {bot: ",".join(sorted({*before[bot].split(","), after[bot]})) for bot in before}


class MatchSchedule:
    """The rounds of one match that are being played, or are waiting to be."""

    def __init__(self, ledger: MatchLedger, versions: Callable[[BotSpec], str], share: int) -> None:
        """Schedule a match.

        `share` is the rounds that fall to each job, over all the matches wanted.
        """
        self.ledger = ledger
        self.workers = 0
        self.priority: int | None = None  # its place among the matches wanted, if it is one
        self._version_of = versions
        self._claims: list[Claim] = []  # in schedule order
        self._next = 1  # the first round that is neither logged nor claimed
        self._skip_taken_rounds()
        pairing = ledger.pairing
        self._sizer = BlockSizer(round_size(ledger.spec.rules.players))
        self._is_probe = not pairing.checked_as
        most = pairing.settings.tables if self._is_probe else self._sizer.most
        self._sizer.rounds = min(share, most, _FIRST_OF_A_DUEL if pairing.stop_rule else most)

    @property
    def unclaimed(self) -> int:
        """Return the rounds that are wanted, and that no block has."""
        if self.ledger.settled or self.priority is None:
            return 0
        claimed = sum(len(t.rounds) for t in self._claims if t.rounds.start > self._next)
        return max(self.ledger.rounds + 1 - self._next - claimed, 0)

    def _versions(self) -> dict[str, str]:
        return {bot.name: self._version_of(bot) for bot in self.ledger.pairing.bots}

    def worth_joining(self) -> bool:
        """Return whether the rounds left would outlast the start of another set of bots."""
        return self.unclaimed > self._sizer.rate * self._sizer.start_seconds * self.workers

    def _is_taken(self, number: int) -> bool:
        return number in self.ledger.logged or any(number in t.rounds for t in self._claims)

    def _skip_taken_rounds(self) -> None:
        self._next = max(self._next, self.ledger.logged.through + 1)
        while self._is_taken(self._next):
            self._next += 1

    def claim(self, jobs: int) -> Claim | None:
        """Return the next block, unless there is none or too many wait behind a slow one."""
        ledger = self.ledger
        blocked = any(claim.result and claim.result.cannot_begin for claim in self._claims)
        earlier = sum(claim.rounds.start < self._next for claim in self._claims)
        if not self.unclaimed or blocked or earlier >= 4 * jobs:
            return None
        share = max(ceil(self.unclaimed / max(self.workers, 1)), self._sizer.least)
        size = min(self._sizer.rounds, self.unclaimed)
        size = size if self._is_probe else min(size, share)
        if ledger.logged.beyond or earlier < len(self._claims):
            size = next((n for n in range(size) if self._is_taken(self._next + n)), size)
        if not ledger.versions:  # before its bots start, so that any later change shows
            ledger.versions = self._versions()
        block = Block(
            bots=list(ledger.pairing.bots),
            settings=ledger.pairing.settings,
            key=ledger.spec.key,
            first=self._next,
            rounds=size,
            is_probe=self._is_probe,
            wire=str(ledger.wire) if ledger.wire else None,
            cards=ledger.tally.cards,
            answers=ledger.answers,
            versions=ledger.versions,
        )
        claim = Claim(block, block.numbers)
        insort(self._claims, claim, key=lambda each: each.rounds.start)
        self._next += size
        self._skip_taken_rounds()
        return claim

    def submit(self, claim: Claim, result: BlockResult) -> None:
        """Take a block's result, and log whatever no earlier round is still holding up."""
        claim.result = result
        if not result.cannot_begin:
            self._learn(result)
            self._release_unplayed(claim, result.rounds)
        while self._claims and not self.ledger.settled:
            first = self._claims[0]
            if first.result is None or first.rounds.start > self._next:
                return
            del self._claims[0]
            if problem := first.result.cannot_begin:
                self.ledger.cannot_start(*problem)
                return
            now = self._versions()
            self.ledger.versions = _joined(self.ledger.versions | first.result.mixed_versions, now)
            self.ledger.enter(first.rounds, first.result.games, first.result.tally)
            self.ledger.versions = now

    def _learn(self, result: BlockResult) -> None:
        if result.rounds:
            self._sizer.learn(result)
        elif result.round_bytes:
            self._sizer.fit(result.round_bytes)
        elif self._is_probe:
            self._sizer.rounds = 1
        self._is_probe = False

    def _release_unplayed(self, claim: Claim, played: int) -> None:
        """Free the rounds of a block that its worker has left unplayed."""
        if played < len(claim.rounds):
            self._next = min(self._next, claim.rounds[played])
            claim.rounds = claim.rounds[:played]
        if not played:
            self._claims.remove(claim)
