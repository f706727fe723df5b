"""Export every decision of some games, to learn from or to study."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec import UNSET, Struct, UnsetType

from arena.analysis.games import BotGame, GameDecisions
from arena.analysis.habits import Habit, Part, part_of
from arena.analysis.judge import rolled_out
from arena.errors import BadInput
from arena.parallel import map_on_cores, pieces
from arena.store.duplicates import distinct_games
from arena.store.logfile import LogFile
from bots.kit import parse_request
from referee.cribbage.cards import Move
from referee.fast import logged_decisions
from referee.formats.log import GameRecord, LogError, read_deals
from referee.formats.text import printable

_PIECE = 100  # games
_JUDGED_PIECE = 2


class Example(Struct, gc=False, omit_defaults=True):
    """One decision, as a line of an export. Only a mistake has a `better` move and a `habit`."""

    bot: str
    request: str
    move: Move
    won: bool
    game: int
    log: str
    target: int  # which the request does not say
    forfeit: bool  # whether a fault ended the game
    cost: float | UnsetType = UNSET
    pegs: float | UnsetType = UNSET
    better: Move | UnsetType | None = UNSET
    habit: Habit | UnsetType | None = UNSET
    part: Part | UnsetType = UNSET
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


def _add_judgements(examples: list[Example], log: LogFile, record: GameRecord) -> None:
    for bot in {example.bot for example in examples}:
        own = (example for example in examples if example.bot == bot)
        judgements = map(rolled_out, GameDecisions(BotGame(bot, log, record)).as_played())
        for example, judgement in zip(own, judgements, strict=True):
            example.cost = judgement.cost
            example.pegs = judgement.pegs
            example.better = judgement.best if judgement.is_mistake else None
            example.habit = judgement.habit if judgement.is_mistake else None
            example.part = part_of(judgement.view)


def _encode_piece(
    encode: Callable[[list[Example]], bytes],
    only: str | None,
    judged: bool,
    games: list[tuple[LogFile, GameRecord]],
) -> tuple[int, bytes]:
    examples = []
    for log, record in games:
        rules = log.header.rules
        try:
            decisions = logged_decisions(rules, record)
        except LogError as error:
            raise BadInput(f"{log.path}: {error}") from None
        about = record.game, printable(str(log.path)), rules.target, bool(record.fault)
        won = [rules.side_of(seat) == record.winner for seat in range(rules.players)]
        of_game = [
            Example(record.seats[view.seat], f"{request} more=0", move, won[view.seat], *about)
            for view, request, move in decisions
            if move and only in (None, record.seats[view.seat])
        ]
        if record.numbers or b'"comments"' in bytes(record.deals):
            _add_annotations(of_game, record)
        if judged:
            _add_judgements(of_game, log, record)
        examples += of_game
    return len(examples), encode(examples)


def export(
    logs: Sequence[LogFile], bot: str | None, judged: bool, encode: Callable[[list[Example]], bytes]
) -> Iterator[tuple[int, bytes]]:
    """Yield an export a few games at a time, each with its number of decisions."""
    games = distinct_games(log for log in logs if bot is None or bot in log.header.bots)
    work = partial(_encode_piece, encode, bot, judged)
    size = _JUDGED_PIECE if judged else _PIECE
    return map_on_cores(work, pieces(games, size, lambda game: len(game[1].deals)))
