"""This package runs a person's games against bots, with their coach and folder.

It draws nothing.
"""

from arena.sitting.coach import Debrief, call_champion
from arena.sitting.counting import counting_summary
from arena.sitting.drills import Drill, Drills
from arena.sitting.folder import OWN_SEAT, SittingFolder, is_sitting
from arena.sitting.player import Player, TakeBack
from arena.sitting.progress import Progress, progress_of
from arena.sitting.record import home_of, sheets_of_player
from arena.sitting.sitting import SHOWS, Sitting

__all__ = [
    "OWN_SEAT",
    "SHOWS",
    "Debrief",
    "Drill",
    "Drills",
    "Player",
    "Progress",
    "Sitting",
    "SittingFolder",
    "TakeBack",
    "call_champion",
    "counting_summary",
    "home_of",
    "is_sitting",
    "progress_of",
    "sheets_of_player",
]
