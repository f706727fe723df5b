"""This package plays a match with no I/O. It has the rounds, the driver and the replay."""

from referee.match.annotations import ReplyNumbers, add_numbers
from referee.match.answers import Answer, SavedAnswers, SavedBatch
from referee.match.credentials import without_credentials, without_login
from referee.match.driver import Batch, Driver
from referee.match.engine import Engine, PlainEngine
from referee.match.player import PlayerState
from referee.match.randoms import Randoms
from referee.match.replay import Decision, Mismatch, Replay
from referee.match.rounds import BotSeat, Fixture, MatchSpec, round_size, whole_rounds
from referee.match.settings import PYTHON, BotSpec, MatchSettings, Origin, ResourceLimits, Sandbox
from referee.match.streaks import FaultStreaks
from referee.match.table import Table, points_by_seat, set_tables

__all__ = [
    "PYTHON",
    "Answer",
    "Batch",
    "BotSeat",
    "BotSpec",
    "Decision",
    "Driver",
    "Engine",
    "FaultStreaks",
    "Fixture",
    "MatchSettings",
    "MatchSpec",
    "Mismatch",
    "Origin",
    "PlainEngine",
    "PlayerState",
    "Randoms",
    "Replay",
    "ReplyNumbers",
    "ResourceLimits",
    "Sandbox",
    "SavedAnswers",
    "SavedBatch",
    "Table",
    "add_numbers",
    "points_by_seat",
    "round_size",
    "set_tables",
    "whole_rounds",
    "without_credentials",
    "without_login",
]
