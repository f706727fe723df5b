"""A person's games against bots: their course, their coach and their folder. Nothing is drawn."""

from arena.sitting.coach import Debrief, Verdict, ask_judge, debrief, hint, judge_move
from arena.sitting.counting import counting_summary
from arena.sitting.folder import SittingFolder, is_sitting
from arena.sitting.player import Player, TakeBack
from arena.sitting.sitting import OWN_SEAT, SHOWS, Sitting

__all__ = [
    "OWN_SEAT",
    "SHOWS",
    "Debrief",
    "Player",
    "Sitting",
    "SittingFolder",
    "TakeBack",
    "Verdict",
    "ask_judge",
    "counting_summary",
    "debrief",
    "hint",
    "is_sitting",
    "judge_move",
]
