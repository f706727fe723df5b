"""This package plays tournaments: it has the formats, the runner, its worker pools, and runs."""

from arena.tournament.events import (
    GamesLogged,
    MatchHalted,
    Preparing,
    RunnerEvent,
    Scheduled,
    Tick,
)
from arena.tournament.formats.fixed import DuelFormat, round_robin
from arena.tournament.formats.format import Format, Pairing
from arena.tournament.formats.tune import TuneFormat, least_budget
from arena.tournament.ledger import Ledgers
from arena.tournament.models import CALLS, ModelCalls, ModelRecord, models_of_runs
from arena.tournament.pool import open_pool
from arena.tournament.run import Run, begin, resume
from arena.tournament.runner import Runner

__all__ = [
    "CALLS",
    "DuelFormat",
    "Format",
    "GamesLogged",
    "Ledgers",
    "MatchHalted",
    "ModelCalls",
    "ModelRecord",
    "Pairing",
    "Preparing",
    "Run",
    "Runner",
    "RunnerEvent",
    "Scheduled",
    "Tick",
    "TuneFormat",
    "begin",
    "least_budget",
    "models_of_runs",
    "open_pool",
    "resume",
    "round_robin",
]
