"""This package runs a league: it takes in entries, plays missing matches, and works out figures."""

from arena.league.checker import SlowEntry
from arena.league.core import (
    MAX_ALIAS,
    Entrant,
    EntrantState,
    News,
    NewsKind,
    Phase,
    Submission,
    in_words,
)
from arena.league.folder import LeagueFolder, is_league
from arena.league.gradebook import gradebook_of
from arena.league.history import VersionChange
from arena.league.leaderboard import EntryRow, Leaderboard, LeagueStandings, LeagueStatus
from arena.league.links import issue_secrets
from arena.league.names import organisers_names, public_log_name, public_names
from arena.league.order_handler import person_named
from arena.league.orders import Admit, Order, Rename, Retry, Withdraw, send_order
from arena.league.owner import now
from arena.league.preview import preview
from arena.league.reports import GameToWatch
from arena.league.roll import Member, Roll, roll_of
from arena.league.runner import EntrantStatus, LeagueEvent, LeagueRunner, Notice, Published
from arena.league.upload_handler import RATES, Rejection, RejectReason
from arena.league.view import LeagueView, MatchUp

__all__ = [
    "MAX_ALIAS",
    "RATES",
    "Admit",
    "Entrant",
    "EntrantState",
    "EntrantStatus",
    "EntryRow",
    "GameToWatch",
    "Leaderboard",
    "LeagueEvent",
    "LeagueFolder",
    "LeagueRunner",
    "LeagueStandings",
    "LeagueStatus",
    "LeagueView",
    "MatchUp",
    "Member",
    "News",
    "NewsKind",
    "Notice",
    "Order",
    "Phase",
    "Published",
    "RejectReason",
    "Rejection",
    "Rename",
    "Retry",
    "Roll",
    "SlowEntry",
    "Submission",
    "VersionChange",
    "Withdraw",
    "gradebook_of",
    "in_words",
    "is_league",
    "issue_secrets",
    "now",
    "organisers_names",
    "person_named",
    "preview",
    "public_log_name",
    "public_names",
    "roll_of",
    "send_order",
]
