"""This package plays a match with no I/O. It has the rounds, the driver and the replay."""

from referee.match.annotations import ReplyNumbers, add_numbers
from referee.match.answers import Answer, SavedAnswers, SavedBatch, in_request_order
from referee.match.credentials import without_credentials, without_login
from referee.match.driver import Batch, Driver
from referee.match.engine import Engine, PlainEngine
from referee.match.models import (
    MODEL_MOVE_TIME,
    MODEL_VARIABLE,
    OPENAI_URL,
    URL_VARIABLE,
    Model,
    ModelSetup,
    Price,
)
from referee.match.player import PlayerState
from referee.match.randoms import Randoms
from referee.match.replay import Decision, Mismatch, Replay
from referee.match.rounds import BotSeat, Fixture, MatchSpec, round_size, whole_rounds
from referee.match.settings import (
    PYTHON,
    BotKind,
    BotSpec,
    MatchSettings,
    Origin,
    ResourceLimits,
    Sandbox,
)
from referee.match.streaks import FaultStreaks
from referee.match.table import Table, points_by_seat, set_tables

__all__ = [
    "MODEL_MOVE_TIME",
    "MODEL_VARIABLE",
    "OPENAI_URL",
    "PYTHON",
    "URL_VARIABLE",
    "Answer",
    "Batch",
    "BotKind",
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
    "Model",
    "ModelSetup",
    "Origin",
    "PlainEngine",
    "PlayerState",
    "Price",
    "Randoms",
    "Replay",
    "ReplyNumbers",
    "ResourceLimits",
    "Sandbox",
    "SavedAnswers",
    "SavedBatch",
    "Table",
    "add_numbers",
    "in_request_order",
    "points_by_seat",
    "round_size",
    "set_tables",
    "whole_rounds",
    "without_credentials",
    "without_login",
]
