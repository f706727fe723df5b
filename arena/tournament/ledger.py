"""Keep each match's log, and all that follows from it in schedule order."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import islice
from pathlib import Path

from arena.stats.tally import Tally
from arena.store.answers import AnswerFiles
from arena.store.logfile import NumberSet
from arena.store.matchlog import append_to_log, drop_conceded_games, recover_log
from arena.tournament.formats.format import Format, Pairing
from referee.cribbage.deck import match_key
from referee.formats.log import GameRecord, encode, new_header, read_game, with_versions
from referee.match.rounds import MatchSpec, round_size, whole_rounds
from referee.match.streaks import FaultStreaks
from referee.match.table import set_tables


@dataclass(frozen=True)
class FolderOptions:
    """What a folder keeps beside its logs."""

    transcripts: bool = False  # of each process
    answers: bool = False  # in the unfinished games of stateless bots
    concessions: bool = True  # or else the games that a bot lost unplayed are played after all


class MatchLedger:
    """One match's log, with its tally."""

    def __init__(self, pairing: Pairing, folder: Path, seed: str, options: FolderOptions) -> None:
        """Read the log so far, and mend it if it was cut off. A bot that was out starts anew."""
        settings = pairing.settings
        self.pairing = pairing
        self.path = folder / pairing.log
        home = folder.absolute()
        stem = self.path.stem
        self.wire = home / "wire" / stem if options.transcripts else None
        self.answers = AnswerFiles(home / "answers" / stem) if options.answers else None
        cards = pairing.names if pairing.cards is None else pairing.cards
        self.spec = MatchSpec(settings.rules, pairing.names, match_key(seed, cards))
        self.logged = NumberSet()  # rounds
        self.halted: str | None = None  # why the rest of the match is left for later
        self.unstarted = ""  # the bot that could not be started, if that is why
        self.versions: dict[str, str] = {}  # of the bots that are playing now
        self._stop_rule = pairing.stop_rule
        self._header = new_header(pairing.names, settings.rules, settings.move_ms)
        self._header.trial = pairing.trial
        self._header.duel = pairing.duel
        if not cards:
            table = f"{settings.rules.players}".encode()
            self._header.cards = blake2b(table, key=self.spec.key, digest_size=8).hexdigest()
        self._round_size = round_size(settings.rules.players)
        self._streaks = FaultStreaks(settings.max_faults)
        self.tally = Tally(self.path, self._header)
        self._unfinished: dict[int, dict[int, GameRecord]] = {}  # logged games, by their round
        self._has_stale_concessions = False  # which go from the log once there is more to add
        for game in recover_log(self.path, self._header):
            if game.conceded and not options.concessions:
                self._has_stale_concessions = True
                continue
            self._streaks.add(game)
            if self._streaks.out:
                self._streaks.forgive()
            if whole_round := self._count(game):
                self._decided_by(whole_round)
        self.tally.flush()

    @property
    def planned(self) -> int:
        """Return the games that it is to have."""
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
        """Return whether nothing that is still being played can count."""
        return bool(self.halted or self._streaks.out or self._decided)

    @property
    def finished(self) -> bool:
        return self.logged.through >= self.rounds or self._decided

    @property
    def owes_forfeits(self) -> bool:
        """Return whether a bot is out, and has rounds left to concede."""
        return bool(self._streaks.out) and not (self.finished or self.halted)

    def cannot_start(self, bot: str, why: str) -> None:
        """Leave the match for later, or if a variant is at fault, have that lose it."""
        spec = next(each for each in self.pairing.bots if each.name == bot)
        if self.pairing.checked_as and spec not in self.pairing.checked_as:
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
        if self._has_stale_concessions:
            drop_conceded_games(self.path)
            self._has_stale_concessions = False
        is_usual = self.versions == self._header.versions and not self._unfinished
        if tally and is_usual and not self._stop_rule:
            append_to_log(self.path, self._header, played)
            self._streaks.forgive()
            self.tally.merge(tally)
            for number in rounds:
                self.logged.add(number)
        else:
            self._enter_one_by_one(rounds, played)
        self.discard_answers()
        self.tally.flush()

    def discard_answers(self) -> None:
        """Delete the saved answers that no game will need. Those of conceded games are kept."""
        if self.answers and not self._streaks.out:
            self.answers.discard(lambda number: number in self.logged or self._decided)

    def _enter_one_by_one(self, rounds: Iterable[int], played: bytes) -> None:
        source = iter(played.split(b"\n"))
        if self.versions != self._header.versions:
            source = (with_versions(line, self.versions) for line in source)
        lines: list[bytes] = []
        records: list[GameRecord] = []
        for number in rounds:
            logged = self._unfinished.get(number, {})
            games = list(logged.values())
            for line, game in self._games_of_round(number, source):
                if game.game not in logged:
                    lines.append(line)
                    games.append(game)
                    records.append(game)
            if self._decided_by(games):
                break
            if self._stop_rule and self._streaks.out:
                self.halted = (
                    f"{self._streaks.out[0]} is out after too many faults in a row, so the duel"
                    " has stopped with no verdict"
                )
                break
        append_to_log(self.path, self._header, b"\n".join([*lines, b""]))
        for game in records:
            self._count(game)

    def _games_of_round(
        self, number: int, played: Iterator[bytes]
    ) -> Iterator[tuple[bytes, GameRecord]]:
        """Yield a round's games with their lines. Once a bot is out, they are forfeits."""
        for game in self.spec.games_of(range(number, number + 1)):
            if self._streaks.out:
                (table,) = set_tables(self.spec, [game])
                record = self._streaks.concede(table)
                yield encode(record), record
            else:
                line = next(played)
                record = read_game(line, self._header)
                self._streaks.add(record)
                yield line, record

    def _decided_by(self, games: list[GameRecord]) -> bool:
        if self._stop_rule:
            self._stop_rule.add_round(games)
        return self._decided

    def _count(self, game: GameRecord) -> list[GameRecord]:
        """Count a logged game. If it completes its round, return that round's games."""
        self.tally.add(game)
        games = self._unfinished.setdefault(game.round, {})
        games[game.game] = game
        if len(games) < self._round_size:
            return []
        self.logged.add(game.round)
        return list(self._unfinished.pop(game.round).values())


class Ledgers:
    """The ledgers of the matches in one folder, whose cards come from one seed."""

    def __init__(self, folder: Path, seed: str, options: FolderOptions | None = None) -> None:
        self.results: dict[str, Tally] = {}  # by log
        self._folder = folder
        self._seed = seed
        self._options = options or FolderOptions()
        self._open: dict[str, MatchLedger] = {}

    def __iter__(self) -> Iterator[MatchLedger]:
        return iter(self._open.values())

    def catch_up(self, format: Format) -> list[MatchLedger]:
        """Return the ledgers that a format wants, once it has seen the logged matches."""
        while True:
            opened = len(self._open)
            ledgers = self.open_all(format.next_matches(self.results))
            if opened == len(self._open) or not all(ledger.finished for ledger in ledgers):
                return ledgers

    def open_all(self, pairings: Sequence[Pairing]) -> list[MatchLedger]:
        """Return each match's ledger, reading its log the first time that it is asked for."""
        for pairing in pairings:
            if pairing.log not in self._open:
                ledger = MatchLedger(pairing, self._folder, self._seed, self._options)
                self._open[pairing.log] = ledger
                self.results[pairing.log] = ledger.tally
            self._open[pairing.log].pairing = pairing
        return [self._open[pairing.log] for pairing in pairings]
