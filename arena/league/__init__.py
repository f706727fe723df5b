"""A standing league: what its entrants hand in, its missing matches, and its figures."""

from arena.league.checker import SlowEntry
from arena.league.core import Entrant, News, Phase, Submission, in_words
from arena.league.folder import LeagueFolder, is_league
from arena.league.history import VersionChange
from arena.league.links import issue_secrets
from arena.league.orders import Admit, Order, Retry, Withdraw, send_order
from arena.league.owner import now
from arena.league.reports import GameToWatch
from arena.league.runner import EntrantStatus, LeagueEvent, LeagueRunner, Notice, Published
from arena.league.table import LeagueStandings, LeagueStatus, LeagueTable
from arena.league.upload_handler import RATES, Rejection, RejectReason
from arena.league.view import LeagueView, MatchUp

__all__ = [
    "RATES",
    "Admit",
    "Entrant",
    "EntrantStatus",
    "GameToWatch",
    "LeagueEvent",
    "LeagueFolder",
    "LeagueRunner",
    "LeagueStandings",
    "LeagueStatus",
    "LeagueTable",
    "LeagueView",
    "MatchUp",
    "News",
    "Notice",
    "Order",
    "Phase",
    "Published",
    "RejectReason",
    "Rejection",
    "Retry",
    "SlowEntry",
    "Submission",
    "VersionChange",
    "Withdraw",
    "in_words",
    "is_league",
    "issue_secrets",
    "now",
    "send_order",
]
