"""Advice in the terminal."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from arena.analysis import Option, Throw
from arena.ui.terminal.printing import decimal, percent, print_table, say
from arena.ui.terminal.review import position
from referee.cribbage import Card, View

Spell: TypeAlias = Callable[[Iterable[Card]], str]


def print_throws(view: View, throws: Sequence[Throw], spell: Spell) -> None:
    role, crib = ("dealer", "Your") if view.own_crib else ("pone", "Their")
    print_table(
        f"As {role}, on {view.scores[view.seat]} against {view.scores[1 - view.seat]}",
        ["Throw", "Keep", "Hand\nleast", "\nmean", "\nbest", f"{crib}\ncrib", "Winning\nchance"],
        (
            [
                *(spell(each.cards), spell(each.keep)),
                *(each.hand_least, decimal(each.hand_mean), each.hand_best),
                *(decimal(each.crib_mean), percent(each.win_chance, 2)),
            ]
            for each in throws
        ),
        words=(0, 1),
    )


def print_moves(view: View, moves: Sequence[Option], spell: Spell) -> None:
    say(f"As {position(view, spell)}")
    print_table(
        "",
        ["Play" if view.starter else "Throw", "Pegs", "Winning chance"],
        ([spell(each.cards), each.points, percent(each.win_chance, 2)] for each in moves),
        words=(0,),
    )
