"""One match of a run: it hands out blocks, and logs what comes back in schedule order."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from arena._figures.sequential import SequentialTest
from arena._figures.tally import Tally
from arena._logfile import NumberSet
from arena._run import matchlog
from arena._run.plan import Pairing, Plan
from arena._run.work import Block, Done
from referee._deck import match_key
from referee._log import GameRecord, encode, new_header, read_game
from referee._rounds import Streaks, round_size, tables

_FIRST_GAMES = 16
_MOST_GAMES = 512  # in a block, unless its tables take more. A larger one only costs memory.
_QUICK, _PATIENT = 1.5, 4.0  # seconds that a block should take, and may take to fill its tables


@dataclass(eq=False)
class Ticket:
    block: Block
    games: list[bytes] | None = None  # once it is played


class Match:
    def __init__(self, plan: Plan, pairing: Pairing, folder: Path) -> None:
        self._plan, self._names = plan, pairing.bots
        self._path = folder / pairing.log
        self._header = new_header(pairing.bots, plan.terms.rules, plan.terms.move_ms)
        self._key = match_key(plan.seed, pairing.bots)
        self._round_size = round_size(plan.terms.rules.players)
        self._streaks = Streaks(plan.terms.max_faults)
        self._logged = NumberSet()  # rounds
        self._tickets: deque[Ticket] = deque()
        self._size = max(1, _FIRST_GAMES // self._round_size)
        self._rate = self._start_seconds = 0.0  # rounds a second, and the time to seat the bots
        self.tally = Tally(self._path, self._header)
        self.test = None if plan.margin is None else SequentialTest(plan.margin)
        self.workers = 0
        for games in matchlog.recover(self._path, self._header):
            self._follow(games)
            self._count(games)
        self._next = self._logged.through + 1

    @property
    def settled(self) -> bool:
        """Nothing that is still being played can count."""
        return bool(self._streaks.out or (self.test and self.test.decided))

    @property
    def finished(self) -> bool:
        return self._logged.through >= self._plan.rounds or bool(self.test and self.test.decided)

    @property
    def unclaimed(self) -> int:
        return 0 if self.settled else max(self._plan.rounds + 1 - self._next, 0)

    def worth_joining(self) -> bool:
        """Whether the rounds left would outlast the start of another set of bots."""
        return self.unclaimed > self._rate * self._start_seconds * self.workers

    def claim(self, jobs: int) -> Ticket | None:
        """The next block, unless there is none or too many wait behind a slow one."""
        while self._next in self._logged:
            self._next += 1
        if not self.unclaimed or len(self._tickets) >= 4 * jobs:
            return None
        share = max(-(-self.unclaimed // max(self.workers, 1)), _FIRST_GAMES // self._round_size)
        rounds = min(self._size, share, self.unclaimed)
        if self._logged.beyond:
            rounds = next((n for n in range(rounds) if self._next + n in self._logged), rounds)
        plan = self._plan
        bots = [next(bot for bot in plan.bots if bot.name == name) for name in self._names]
        wire = str(self._path.absolute().parent / "wire" / self._path.stem) if plan.wire else None
        self._tickets.append(Ticket(Block(bots, plan.terms, self._key, self._next, rounds, wire)))
        self._next += rounds
        return self._tickets[-1]

    def hand_in(self, ticket: Ticket, done: Done) -> None:
        self._resize(ticket.block.rounds, done)
        ticket.games = done.games
        while self._tickets and self._tickets[0].games is not None and not self.settled:
            first = self._tickets.popleft()
            self._log(range(first.block.first, first.block.first + first.block.rounds), first.games)

    def concede_some(self) -> bool:
        """If a bot is out, forfeit a stretch of the rounds that remain."""
        if not self._streaks.out or self.finished:
            return False
        rounds = range(self._logged.through + 1, self._plan.rounds + 1)
        self._log(islice((number for number in rounds if number not in self._logged), 100), None)
        return True

    def _resize(self, rounds: int, done: Done) -> None:
        rate = rounds / max(done.play_seconds, 1e-6)
        wanted = max(rate * _QUICK, min(rate * _PATIENT, done.tables))
        if rate > 1.5 * self._rate and done.play_seconds < 60:  # bigger batches are paying
            wanted = max(wanted, min(2 * rounds, done.tables))
        most = max(_MOST_GAMES // self._round_size, done.tables)
        size = min(int(wanted), 32 * rounds, most)
        if size > done.tables:
            size -= size % done.tables  # or the block's last games would go in thin batches
        self._size = max(self._size, size)
        self._rate = rate
        self._start_seconds = max(self._start_seconds, done.start_seconds)

    def _log(self, rounds: Iterable[int], played: Sequence[bytes] | None) -> None:
        """Log these rounds: as played, until a bot is out, and as forfeits from there."""
        source = iter(played or ())
        lines: list[bytes] = []
        records: list[list[GameRecord]] = []
        for number in rounds:
            games: list[GameRecord] = []
            while len(games) < self._round_size and not self._streaks.out:
                lines.append(next(source))
                games.append(game := read_game(lines[-1], self._header))
                self._streaks.add(game.seats, game.fault)
            if len(games) < self._round_size:
                unplayed = tables(self._plan.terms.rules, self._names, self._key, [number])
                for table in islice(unplayed, len(games), None):
                    self._streaks.concede(table)
                    games.append(table.record())
                    lines.append(encode(games[-1]))
            records.append(games)
            if self._test_decides(games):
                break
        matchlog.append(self._path, self._header, lines)
        for games in records:
            self._count(games)

    def _follow(self, games: list[GameRecord]) -> None:
        for game in games:
            self._streaks.add(game.seats, game.fault)
        self._test_decides(games)

    def _test_decides(self, games: list[GameRecord]) -> bool:
        if self.test:
            self.test.add(sum(game.seats[game.winner] == self._names[0] for game in games))
        return bool(self.test and self.test.decided)

    def _count(self, games: list[GameRecord]) -> None:
        self._logged.add(games[0].round)
        for game in games:
            self.tally.add(game)
