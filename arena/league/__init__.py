"""A standing league: its entrants and their versions, its missing matches, and its figures."""

from arena.league.figures import LeagueFigures, LeagueStandings, LeagueView, Snapshot
from arena.league.folder import LeagueFolder
from arena.league.record import Change, Entrant
from arena.league.reports import GameToWatch
from arena.league.runner import ConfigRefused, LeagueEvent, LeagueRunner, Published, Stalled

__all__ = [
    "Change",
    "ConfigRefused",
    "Entrant",
    "GameToWatch",
    "LeagueEvent",
    "LeagueFigures",
    "LeagueFolder",
    "LeagueRunner",
    "LeagueStandings",
    "LeagueView",
    "Published",
    "Snapshot",
    "Stalled",
]
