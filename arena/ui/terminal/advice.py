"""Print the moves of a position, best first, with reasons."""

from collections.abc import Sequence
from typing import Any

from arena.analysis.advice import AdvisedMove, Throw
from arena.analysis.explaining import FormatCards
from arena.ui.tables.table import Column, DataTable, Style
from arena.ui.terminal.printing import say
from arena.ui.terminal.tables import print_table
from arena.ui.wording.decisions import position
from arena.ui.wording.figures import decimal, percent
from referee.cribbage.view import View

_EXPLAINED = 4


def _print_reasons(moves: Sequence[Throw | AdvisedMove]) -> None:
    """Print each distinct reason once. The best move shares one with the first that is worse."""
    reasons = {each.why: " ".join(each.cards) for each in reversed(moves[:_EXPLAINED])}
    for why in dict.fromkeys(each.why for each in moves[:_EXPLAINED]):
        say(why, f"{reasons[why]:7}")
    print()


def _cards(heading: str) -> Column[Any]:
    return Column(heading, lambda move: " ".join(move.cards), Style.WORDS)


_SKUNKS: list[Column[Any]] = [
    Column("You skunk", lambda move: percent(move.skunk_chance, 0)),
    Column("You are skunked", lambda move: percent(move.skunked_chance, 0)),
]


def print_throws(view: View, throws: Sequence[Throw]) -> None:
    role, crib, sign = ("dealer", "Your", "+") if view.own_crib else ("pone", "Their", "-")
    columns: list[Column[Throw]] = [
        _cards("Throw"),
        Column("Keep", lambda throw: " ".join(throw.keep), Style.WORDS),
        Column("Hand\nleast", lambda throw: throw.hand_least),
        Column("\nmean", lambda throw: decimal(throw.hand_mean)),
        Column("\nbest", lambda throw: throw.hand_best),
        Column(f"{crib}\ncrib", lambda throw: decimal(throw.crib_mean)),
        Column(f"Hand {sign}\ncrib", lambda throw: decimal(throw.net_mean)),
        Column("Net\npegging", lambda throw: f"{throw.pegging:+.2f}"),
        Column("Winning\nchance", lambda throw: percent(throw.win_chance, 2)),
    ]
    title = f"As {role}, on {view.scores[view.seat]} against {view.scores[1 - view.seat]}"
    print_table(DataTable(title, columns, throws))
    print_table(DataTable("", [_cards("Throw"), *_SKUNKS], throws[:_EXPLAINED]))  # too wide for one
    _print_reasons(throws)


def print_moves(view: View, moves: Sequence[AdvisedMove], format_cards: FormatCards) -> None:
    say(f"As {position(view, format_cards)}")
    columns: list[Column[AdvisedMove]] = [
        _cards("Play" if view.starter else "Throw"),
        Column("Pegs", lambda move: move.points),
        Column("Winning chance", lambda move: percent(move.win_chance, 2)),
        *_SKUNKS,
    ]
    print_table(DataTable("", columns, moves))
    _print_reasons(moves)
