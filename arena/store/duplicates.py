"""Find the games that several logs share. A game is its cards, seats and moves."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from hashlib import blake2b

from arena.errors import ArenaError
from arena.store.logfile import LogFile, size_of
from referee.formats.log import GameRecord, LogError, encode, read_deals


def alike_logs(logs: Iterable[LogFile]) -> list[list[LogFile]]:
    """Return the logs in groups that could share games, each with its largest log first."""
    groups: dict[object, list[LogFile]] = defaultdict(list)
    for log in logs:
        rules = log.header.rules
        groups[frozenset(log.header.bots), rules.players, rules.target].append(log)
    return [sorted(group, key=lambda log: -size_of(log.path)) for group in groups.values()]


def _words(cards: str | None) -> list[str]:
    return (cards or "").upper().replace("10", "T").replace(",", " ").split()


def _identity(record: GameRecord) -> int:
    """Hash a game to 64 bits.

    Two of ten million games collide about once in 400,000 such readings.
    """
    try:
        deals = read_deals(record)
    except LogError:
        deals = []
    facts: list[object] = [record.seats, record.winner, record.scores]
    for deal in deals:
        facts += [deal.dealer, _words(deal.plays), _words(deal.starter), _words(deal.extra)]
        facts += [sorted(_words(cards)) for cards in (*deal.hands, *deal.thrown)]
    if not deals:
        facts += [record.round, record.game]
    return int.from_bytes(blake2b(encode(facts), digest_size=8).digest(), signed=True)


class SeenGames:
    """Remembers games in a temporary file, so memory does not grow with their number."""

    def __init__(self) -> None:
        self._file = sqlite3.connect("")
        self._file.execute("create table games (identity integer primary key, log integer)")

    def first_log_with(self, record: GameRecord, log: int) -> int:
        """Return the number of the first log in which this game was seen, which may be this one."""
        identity = _identity(record)
        run = self._file.execute
        try:
            if run("insert or ignore into games values (?, ?)", (identity, log)).rowcount:
                return log
            return int(run("select log from games where identity = ?", (identity,)).fetchone()[0])
        except sqlite3.Error as error:
            raise ArenaError(f"a temporary file for comparing logs failed: {error}") from None

    def close(self) -> None:
        self._file.close()


def distinct_games(logs: Iterable[LogFile]) -> Iterator[tuple[LogFile, GameRecord]]:
    """Yield every game once, however many of these logs hold it."""
    for group in alike_logs(logs):
        with closing(SeenGames()) as seen:
            for number, log in enumerate(group):
                for record in log.games():
                    if len(group) == 1 or seen.first_log_with(record, number) == number:
                        yield log, record
