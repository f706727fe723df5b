"""Every decision of some games, as lines of JSON to learn from."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from arena.errors import BadInput
from arena.parallel import map_on_cores, pieces
from arena.store import LogFile, distinct_games
from referee.cribbage import Move, Rules
from referee.formats import GameRecord, LogError, batch_lines, encode_lines, printable
from referee.match import Replay

_PIECE = 100  # games


class Example(Struct):
    bot: str
    request: str
    move: Move
    won: bool
    game: int
    log: str
    target: int  # which the request does not say
    forfeit: bool  # whether a fault ended the game


def _encode_piece(job: tuple[list[tuple[Path, Rules, GameRecord]], str | None]) -> bytes:
    games, only = job
    examples = []
    for log, rules, record in games:
        try:
            decisions = list(Replay(rules, record).decisions())
        except LogError as error:
            raise BadInput(f"{log}: {error}") from None
        for view, request, move in decisions:
            bot, won = record.seats[view.seat], rules.side_of(view.seat) == record.winner
            if move and only in (None, bot):
                about = record.game, printable(str(log)), rules.target, bool(record.fault)
                examples.append(Example(bot, batch_lines([request])[0], move, won, *about))
    return encode_lines(examples)


def export(logs: Sequence[LogFile], bot: str | None) -> Iterator[bytes]:
    """Whole lines, a few games at a time."""
    own = (log for log in logs if bot is None or bot in log.header.bots)
    games = ((log.path, log.header.rules, record) for log, record in distinct_games(own))
    return map_on_cores(_encode_piece, ((piece, bot) for piece in pieces(games, _PIECE)))
