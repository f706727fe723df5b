"""`arena play`: a person in one of the referee's chairs."""

from arena.ui.seat.person import Left
from arena.ui.seat.sitting import sit

__all__ = ["Left", "sit"]
