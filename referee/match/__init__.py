"""A match with no I/O: its rounds and tables, the driver that plays them, and their replay."""

from referee.match.driver import Batch, Driver
from referee.match.engine import Engine, PlainEngine
from referee.match.occupant import Occupant
from referee.match.randoms import Randoms
from referee.match.replay import Decision, Mismatch, Replay
from referee.match.rounds import Chair, Draw, Fixture, round_size
from referee.match.settings import PYTHON, Entrant, MatchSettings, Sandbox
from referee.match.streaks import Streaks
from referee.match.table import Table, points_by_seat, set_tables

__all__ = [
    "PYTHON",
    "Batch",
    "Chair",
    "Decision",
    "Draw",
    "Driver",
    "Engine",
    "Entrant",
    "Fixture",
    "MatchSettings",
    "Mismatch",
    "Occupant",
    "PlainEngine",
    "Randoms",
    "Replay",
    "Sandbox",
    "Streaks",
    "Table",
    "points_by_seat",
    "round_size",
    "set_tables",
]
