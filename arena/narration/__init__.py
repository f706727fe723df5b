"""This package tells a game in a player's words, as one seat or everyone may see it."""

from arena.narration.narrator import YOU, Moment, Narrator, Step, tell_game
from arena.narration.words import call_count, call_show, ending, seat_names, short_names

__all__ = [
    "YOU",
    "Moment",
    "Narrator",
    "Step",
    "call_count",
    "call_show",
    "ending",
    "seat_names",
    "short_names",
    "tell_game",
]
