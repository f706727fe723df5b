"""What a match has logged, and all that follows from it in schedule order."""

from collections.abc import Iterable
from hashlib import blake2b
from itertools import islice
from pathlib import Path

from arena.stats import SequentialTest, Tally
from arena.store import NumberSet, Pairing, Plan, append_to_log, recover_log
from referee.cribbage import match_key
from referee.formats import GameRecord, encode, new_header, read_game, with_versions
from referee.match import Draw, Streaks, round_size, set_tables


class MatchLedger:
    def __init__(self, plan: Plan, pairing: Pairing, folder: Path) -> None:
        """Reads the log so far, and mends it if it was cut off. A bot that was out starts anew."""
        settings = plan.settings
        self.path = folder / pairing.log
        cards = pairing.bots if pairing.cards is None else pairing.cards
        self.draw = Draw(settings.rules, pairing.bots, match_key(plan.seed, cards))
        self.logged = NumberSet()  # rounds
        self.halted: str | None = None  # why the rest of the match is left for `resume`
        self.versions: dict[str, str] = {}  # of the bots that are playing now
        self._plan = plan
        self._header = new_header(pairing.bots, settings.rules, settings.move_ms)
        if not cards:
            table = f"{settings.rules.players}".encode()
            self._header.cards = blake2b(table, key=self.draw.key, digest_size=8).hexdigest()
        self._round_size = round_size(settings.rules.players)
        self._streaks = Streaks(settings.max_faults)
        self.tally = Tally(self.path, self._header)
        self.test = None if plan.margin is None else SequentialTest(plan.margin)
        for games in recover_log(self.path, self._header):
            for game in games:
                self._streaks.add(game)
                if self._streaks.out:
                    self._streaks.forgive()
            self._test_decides(games)
            self._count(games)
        self.tally.flush()

    @property
    def settled(self) -> bool:
        """Nothing that is still being played can count."""
        return bool(self.halted or self._streaks.out or (self.test and self.test.decided))

    @property
    def finished(self) -> bool:
        return self.logged.through >= self._plan.rounds or bool(self.test and self.test.decided)

    def concede_some(self) -> bool:
        """If a bot is out, forfeit a stretch of the rounds that remain."""
        if not self._streaks.out or self.finished or self.halted:
            return False
        rounds = range(self.logged.through + 1, self._plan.rounds + 1)
        self.enter(islice((number for number in rounds if number not in self.logged), 100), b"")
        return True

    def enter(self, rounds: Iterable[int], played: bytes, tally: Tally | None = None) -> None:
        """Log these rounds: as played, until a bot is out, and as forfeits from there.

        With their `tally` they need not be read, unless a duel must look at each round.
        """
        if self._header.versions is None:
            self._header.versions = self.versions
        if not tally or self.test or self.versions != self._header.versions:
            self._enter_one_by_one(rounds, played)
        else:
            append_to_log(self.path, self._header, played)
            self._streaks.forgive()
            self.tally.merge(tally)
            for number in rounds:
                self.logged.add(number)
        self.tally.flush()

    def _enter_one_by_one(self, rounds: Iterable[int], played: bytes) -> None:
        source = iter(played.split(b"\n"))
        if self.versions != self._header.versions:
            source = (with_versions(line, self.versions) for line in source)
        lines: list[bytes] = []
        records: list[list[GameRecord]] = []
        for number in rounds:
            games: list[GameRecord] = []
            while len(games) < self._round_size and not self._streaks.out:
                lines.append(next(source))
                games.append(read_game(lines[-1], self._header))
                self._streaks.add(games[-1])
            unplayed = self.draw.games_of(range(number, number + 1))[len(games) :]
            for table in set_tables(self.draw, unplayed) if unplayed else ():
                games.append(self._streaks.concede(table))
                lines.append(encode(games[-1]))
            records.append(games)
            if self._test_decides(games):
                break
            if self.test and self._streaks.out:
                self.halted = (
                    f"{self._streaks.out[0]} is out after too many faults in a row, so the duel"
                    " has stopped with no verdict"
                )
                break
        append_to_log(self.path, self._header, b"\n".join([*lines, b""]))
        for games in records:
            self._count(games)

    def _test_decides(self, games: list[GameRecord]) -> bool:
        if self.test:
            self.test.add_round(games, self.draw.bots[0])
        return bool(self.test and self.test.decided)

    def _count(self, games: list[GameRecord]) -> None:
        self.logged.add(games[0].round)
        for game in games:
            self.tally.add(game)
