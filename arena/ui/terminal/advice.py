"""This module prints advice."""

from collections.abc import Sequence

from arena.analysis.advice import Option, Throw
from arena.analysis.explaining import FormatCards
from arena.ui.terminal.printing import decimal, percent, say
from arena.ui.terminal.review import position
from arena.ui.terminal.tables import print_table
from referee.cribbage import View

_EXPLAINED = 4
_SKUNK_HEADERS = "You skunk", "You are skunked"


def _print_reasons(moves: Sequence[Throw | Option]) -> None:
    """Print each distinct reason once. The best move shares one with the first that is worse."""
    reasons = {each.why: " ".join(each.cards) for each in reversed(moves[:_EXPLAINED])}
    for why in dict.fromkeys(each.why for each in moves[:_EXPLAINED]):
        say(why, f"{reasons[why]:7}")
    print()


def _print_skunks(throws: Sequence[Throw]) -> None:
    """Print the skunk chances of the best throws. They would make the main table too wide."""
    rows = ([" ".join(each.cards), *_skunk_cells(each)] for each in throws[:_EXPLAINED])
    print_table("", ["Throw", *_SKUNK_HEADERS], rows, words=(0,))


def _skunk_cells(move: Throw | Option) -> list[str]:
    return [percent(move.skunk_chance, 0), percent(move.skunked_chance, 0)]


def print_throws(view: View, throws: Sequence[Throw]) -> None:
    role, crib = ("dealer", "Your") if view.own_crib else ("pone", "Their")
    figures = ["Hand\nleast", "\nmean", "\nbest", f"{crib}\ncrib"]
    figures += [f"Hand {'+' if view.own_crib else '-'}\ncrib", "Net\npegging", "Winning\nchance"]
    print_table(
        f"As {role}, on {view.scores[view.seat]} against {view.scores[1 - view.seat]}",
        ["Throw", "Keep", *figures],
        (
            [
                *(" ".join(each.cards), " ".join(each.keep)),
                *(each.hand_least, decimal(each.hand_mean), each.hand_best),
                *(decimal(each.crib_mean), decimal(each.net_mean), f"{each.pegging:+.2f}"),
                percent(each.win_chance, 2),
            ]
            for each in throws
        ),
        words=(0, 1),
    )
    _print_skunks(throws)
    _print_reasons(throws)


def print_moves(view: View, moves: Sequence[Option], format_cards: FormatCards) -> None:
    say(f"As {position(view, format_cards)}")
    print_table(
        "",
        ["Play" if view.starter else "Throw", "Pegs", "Winning chance", *_SKUNK_HEADERS],
        (
            [" ".join(each.cards), each.points, percent(each.win_chance, 2), *_skunk_cells(each)]
            for each in moves
        ),
        words=(0,),
    )
    _print_reasons(moves)
