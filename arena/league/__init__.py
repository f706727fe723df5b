"""A standing league: what its entrants hand in, its missing matches, and its figures."""

from arena.league.desk import RATES, Grounds, Refusal
from arena.league.folder import LeagueFolder, is_league
from arena.league.history import VersionChange, rivals
from arena.league.intake import SlowEntry
from arena.league.links import issue_secrets
from arena.league.record import Change, Entrant, now
from arena.league.reports import GameToWatch
from arena.league.runner import ConfigRefused, LeagueEvent, LeagueRunner, Published, Stalled
from arena.league.table import LeagueStandings, LeagueTable, Snapshot
from arena.league.view import LeagueView, MatchUp

__all__ = [
    "RATES",
    "Change",
    "ConfigRefused",
    "Entrant",
    "GameToWatch",
    "Grounds",
    "LeagueEvent",
    "LeagueFolder",
    "LeagueRunner",
    "LeagueStandings",
    "LeagueTable",
    "LeagueView",
    "MatchUp",
    "Published",
    "Refusal",
    "SlowEntry",
    "Snapshot",
    "Stalled",
    "VersionChange",
    "is_league",
    "issue_secrets",
    "now",
    "rivals",
]
