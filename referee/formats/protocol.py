"""Write the referee's lines, as `protocol.md` defines them."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from referee.cribbage.deal import Deal
from referee.cribbage.events import Played, PlayEvent, SaidGo
from referee.cribbage.game import Game
from referee.cribbage.rules import Rules
from referee.cribbage.view import PLAY, THROW, View

PROTOCOL_VERSION = 1
MAX_TABLES = 4096
VERBS = {THROW: "discard", PLAY: "play"}


def hello(rules: Rules, move_ms: int) -> str:
    return (
        f"hello protocol={PROTOCOL_VERSION} players={rules.players} target={rules.target}"
        f" points={_numbers(tuple(rules.points))} move_ms={move_ms}"
    )


def request_line(view: View, token: str, random: int) -> str:
    """Return the request for a seat on turn, without `more`. It is made from the view alone."""
    common = (
        f"game={token} {_seating(view.deal, view.seat, view.dealer)}"
        f" scores={_numbers(view.scores)} hand={','.join(view.hand)}"
    )
    if view.phase is THROW:
        return f"discard {common} throw={view.rules.throw_size} random={random}"
    return (
        f"play {common} thrown={','.join(view.thrown)} starter={view.starter} count={view.count}"
        f" pile={','.join(view.pile)} history={_history(view.history)}"
        f" legal={','.join(view.legal)} random={random}"
    )


def batch_lines(requests: Sequence[str]) -> list[str]:
    """Add to each request the field `more`, which says how many follow it."""
    return list(map(str.__add__, requests, map(_more, reversed(range(len(requests))))))


def as_text(lines: Sequence[str]) -> str:
    return "\n".join([*lines, ""])


def result_line(game: Game, deal: Deal, token: str, seat: int) -> str:
    """Return the line that says how a deal ended."""
    last = deal is game.deal
    line = (
        f"result game={token} {_seating(deal.number, seat, deal.dealer)}"
        f" scores={_numbers(game.scores if last else deal.scores)} starter={deal.starter or ''}"
        f" history={_history(deal.history)} crib={','.join(deal.crib) if deal.crib_shown else ''}"
    )
    return f"{line} winner={game.winner}" if last else line


@cache
def _more(requests: int) -> str:
    return f" more={requests}"


@cache
def _seating(deal: int, seat: int, dealer: int) -> str:
    return f"deal={deal} seat={seat} dealer={dealer}"


@lru_cache(maxsize=1 << 14)
def _numbers(numbers: tuple[int, ...]) -> str:
    return ",".join(map(str, numbers))


def _history(events: Iterable[PlayEvent]) -> str:
    return ",".join(map(_history_entry, events))


@cache
def _history_entry(event: PlayEvent) -> str:
    if isinstance(event, Played):
        return f"{event.seat}:{event.card}"
    return f"{event.seat}:go" if isinstance(event, SaidGo) else "reset"
