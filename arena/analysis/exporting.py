"""This module exports every decision of some games, as lines of JSON to learn from."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from arena.errors import BadInput
from arena.parallel import map_on_cores, pieces
from arena.store import LogFile, distinct_games
from bots.kit import parse_request
from referee.cribbage import Move, Rules
from referee.fast import logged_decisions
from referee.formats import GameRecord, LogError, encode_lines, printable, read_deals

_PIECE = 100  # games


class Example(Struct, gc=False, omit_defaults=True):
    """An `Example` is one decision, as a line of an export."""

    bot: str
    request: str
    move: Move
    won: bool
    game: int
    log: str
    target: int  # which the request does not say
    forfeit: bool  # whether a fault ended the game
    comment: str = ""
    numbers: dict[str, float] | None = None


def _add_annotations(examples: list[Example], record: GameRecord) -> None:
    """Add to each of a game's examples the comment and the numbers that came with its move."""
    deals = read_deals(record)
    for example in examples:
        deal = deals[parse_request(example.request).deal - 1]
        cards = " ".join(example.move)
        example.comment = (deal.comments or {}).get(cards, "")
        example.numbers = (deal.numbers or {}).get(cards)


def _encode_piece(job: tuple[list[tuple[Path, Rules, GameRecord]], str | None]) -> bytes:
    games, only = job
    examples = []
    for log, rules, record in games:
        try:
            decisions = logged_decisions(rules, record)
        except LogError as error:
            raise BadInput(f"{log}: {error}") from None
        about = record.game, printable(str(log)), rules.target, bool(record.fault)
        won = [rules.side_of(seat) == record.winner for seat in range(rules.players)]
        of_game = [
            Example(record.seats[view.seat], f"{request} more=0", move, won[view.seat], *about)
            for view, request, move in decisions
            if move and only in (None, record.seats[view.seat])
        ]
        if record.numbers or b'"comments"' in bytes(record.deals):
            _add_annotations(of_game, record)
        examples += of_game
    return encode_lines(examples)


def export(logs: Sequence[LogFile], bot: str | None) -> Iterator[bytes]:
    """Yield the lines of an export, a few games at a time."""
    own = (log for log in logs if bot is None or bot in log.header.bots)
    games = ((log.path, log.header.rules, record) for log, record in distinct_games(own))
    return map_on_cores(_encode_piece, ((piece, bot) for piece in pieces(games, _PIECE)))
