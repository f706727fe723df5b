"""This package lets a person play in the terminal."""

from arena.ui.seat.debrief import print_debrief
from arena.ui.seat.drilling import drill_in_terminal
from arena.ui.seat.person import Left, Person

__all__ = [
    "Left",
    "Person",
    "drill_in_terminal",
    "print_debrief",
]
