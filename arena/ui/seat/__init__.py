"""This package lets a person play in the terminal."""

from arena.ui.seat.drilling import drill_in_terminal
from arena.ui.seat.person import PlayerQuit, TerminalPlayer, print_debrief

__all__ = [
    "PlayerQuit",
    "TerminalPlayer",
    "drill_in_terminal",
    "print_debrief",
]
