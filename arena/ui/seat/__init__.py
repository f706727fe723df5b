"""A person's seat in the terminal."""

from arena.ui.seat.debrief import print_debrief
from arena.ui.seat.person import Left, Person

__all__ = ["Left", "Person", "print_debrief"]
