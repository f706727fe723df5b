"""Referee every game of some logs again."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.parallel import map_on_cores, pieces
from arena.store.logfile import LogFile
from referee.formats.log import Header, LogError, read_game
from referee.match.replay import Replay

_GAMES_AT_ONCE = 100


class Checked(NamedTuple):
    log: int  # its place among the logs
    games: int
    size: int  # in bytes
    problems: list[tuple[int, LogError]]  # with their line numbers


def _check(piece: tuple[int, Header, list[tuple[int, bytes]]]) -> Checked:
    log, header, lines = piece
    problems = []
    for number, line in lines:
        try:
            Replay(header.rules, read_game(line, header)).run()
        except LogError as error:
            problems.append((number, error))
    return Checked(log, len(lines), sum(len(line) for _, line in lines), problems)


def verify(logs: Sequence[LogFile], only: int | None = None) -> Iterator[Checked]:
    def lines(log: LogFile) -> Iterator[tuple[int, bytes]]:
        for _ in [log.game(only)] if only else log.games():
            yield log.line_number, log.line

    work = (
        (place, log.header, piece)
        for place, log in enumerate(logs)
        for piece in pieces(lines(log), _GAMES_AT_ONCE, lambda line: len(line[1]))
    )
    return map_on_cores(_check, work)
