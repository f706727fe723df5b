"""This package plays tournaments: it has the formats, the runner, its worker pools, and runs."""

from arena.tournament.events import GamesLogged, MatchHalted, Preparing, RunnerEvent, Scheduled
from arena.tournament.formats.fixed import DuelFormat, round_robin
from arena.tournament.formats.format import Format, Pairing
from arena.tournament.formats.tune import TuneFormat, least_budget
from arena.tournament.ledger import Ledgers
from arena.tournament.pool import open_pool
from arena.tournament.run import Run, begin, resume
from arena.tournament.runner import Runner

__all__ = [
    "DuelFormat",
    "Format",
    "GamesLogged",
    "Ledgers",
    "MatchHalted",
    "Pairing",
    "Preparing",
    "Run",
    "Runner",
    "RunnerEvent",
    "Scheduled",
    "TuneFormat",
    "begin",
    "least_budget",
    "open_pool",
    "resume",
    "round_robin",
]
