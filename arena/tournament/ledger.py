"""What a match has logged, and all that follows from it in schedule order."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import islice
from pathlib import Path

from arena.stats import Tally
from arena.store import NumberSet, append_to_log, recover_log
from arena.tournament.formats.format import Format, Pairing
from referee.cribbage import match_key
from referee.formats import GameRecord, encode, new_header, read_game, with_versions
from referee.match import MatchSpec, Streaks, round_size, set_tables, whole_rounds


class MatchLedger:
    def __init__(self, pairing: Pairing, folder: Path, seed: str, wire: bool = False) -> None:
        """Reads the log so far, and mends it if it was cut off. A bot that was out starts anew."""
        settings = pairing.settings
        self.pairing, self.path = pairing, folder / pairing.log
        self.wire = folder.absolute() / "wire" / self.path.stem if wire else None  # transcripts
        cards = pairing.names if pairing.cards is None else pairing.cards
        self.spec = MatchSpec(settings.rules, pairing.names, match_key(seed, cards))
        self.logged = NumberSet()  # rounds
        self.halted: str | None = None  # why the rest of the match is left for later
        self.unstarted = ""  # the bot that could not be started, if that is why
        self.versions: dict[str, str] = {}  # of the bots that are playing now
        self._stop_rule = pairing.stop_rule
        self._header = new_header(pairing.names, settings.rules, settings.move_ms)
        self._header.trial, self._header.duel = pairing.trial, pairing.duel
        if not cards:
            table = f"{settings.rules.players}".encode()
            self._header.cards = blake2b(table, key=self.spec.key, digest_size=8).hexdigest()
        self._round_size = round_size(settings.rules.players)
        self._streaks = Streaks(settings.max_faults)
        self.tally = Tally(self.path, self._header)
        for games in recover_log(self.path, self._header):
            for game in games:
                self._streaks.add(game)
                if self._streaks.out:
                    self._streaks.forgive()
            self._decided_by(games)
            self._count(games)
        self.tally.flush()

    @property
    def planned(self) -> int:
        """The games that it is to have."""
        return whole_rounds(self.pairing.games, self.spec.rules.players)

    @property
    def rounds(self) -> int:
        return self.planned // self._round_size

    @property
    def rounds_left(self) -> int:
        return max(self.rounds - len(self.logged), 1)

    @property
    def _decided(self) -> bool:
        return bool(self._stop_rule and self._stop_rule.decided)

    @property
    def settled(self) -> bool:
        """Whether nothing that is still being played can count."""
        return bool(self.halted or self._streaks.out or self._decided)

    @property
    def finished(self) -> bool:
        return self.logged.through >= self.rounds or self._decided

    @property
    def owes_forfeits(self) -> bool:
        """Whether a bot is out, and has rounds left to concede."""
        return bool(self._streaks.out) and not (self.finished or self.halted)

    def cannot_start(self, bot: str, why: str) -> None:
        """Leave the match for later, or if a variant is at fault, have that lose it."""
        spec = next(each for each in self.pairing.bots if each.name == bot)
        if self.pairing.vetted_as and spec not in self.pairing.vetted_as:
            self._streaks.put_out(bot, why.splitlines()[0])
        else:
            self.unstarted = bot
            self.halted = f"{' v '.join(self.spec.bots)} is left unplayed, because {why}"

    def concede_some(self) -> None:
        """Forfeit a stretch of the rounds that remain, for the bot that is out."""
        rounds = range(self.logged.through + 1, self.rounds + 1)
        self.enter(islice((number for number in rounds if number not in self.logged), 100), b"")

    def enter(self, rounds: Iterable[int], played: bytes, tally: Tally | None = None) -> None:
        """Log these rounds: as played, until a bot is out, and as forfeits from there.

        With their `tally` they need not be read, unless a stop rule must look at each round.
        """
        if self._header.versions is None:
            self._header.versions = self.versions
        if not tally or self._stop_rule or self.versions != self._header.versions:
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
            unplayed = self.spec.games_of(range(number, number + 1))[len(games) :]
            for table in set_tables(self.spec, unplayed) if unplayed else ():
                games.append(self._streaks.concede(table))
                lines.append(encode(games[-1]))
            records.append(games)
            if self._decided_by(games):
                break
            if self._stop_rule and self._streaks.out:
                self.halted = (
                    f"{self._streaks.out[0]} is out after too many faults in a row, so the duel"
                    " has stopped with no verdict"
                )
                break
        append_to_log(self.path, self._header, b"\n".join([*lines, b""]))
        for games in records:
            self._count(games)

    def _decided_by(self, games: list[GameRecord]) -> bool:
        if self._stop_rule:
            self._stop_rule.add_round(games)
        return self._decided

    def _count(self, games: list[GameRecord]) -> None:
        self.logged.add(games[0].round)
        for game in games:
            self.tally.add(game)


class Ledgers:
    """The ledgers of the matches that are logged in one folder, with cards from one seed."""

    def __init__(self, folder: Path, seed: str, wire: bool = False) -> None:
        """With `wire`, each process's transcript is kept too."""
        self.results: dict[str, Tally] = {}  # by log
        self._folder, self._seed, self._wire = folder, seed, wire
        self._open: dict[str, MatchLedger] = {}

    def __iter__(self) -> Iterator[MatchLedger]:
        return iter(self._open.values())

    def catch_up(self, format: Format) -> list[MatchLedger]:
        """The ledgers of the matches that a format wants, once it has seen the logged ones."""
        while True:
            opened = len(self._open)
            ledgers = self.open_all(format.next_matches(self.results))
            if opened == len(self._open) or not all(ledger.finished for ledger in ledgers):
                return ledgers

    def open_all(self, pairings: Sequence[Pairing]) -> list[MatchLedger]:
        """The ledger of each match, whose log is read the first time that it is asked for."""
        for pairing in pairings:
            if pairing.log not in self._open:
                ledger = MatchLedger(pairing, self._folder, self._seed, self._wire)
                self._open[pairing.log], self.results[pairing.log] = ledger, ledger.tally
            self._open[pairing.log].pairing = pairing
        return [self._open[pairing.log] for pairing in pairings]
