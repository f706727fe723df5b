"""A standing league: its entries and their versions, its missing matches, and its figures."""

from arena.league.folder import LeagueFolder
from arena.league.record import Change, Entry
from arena.league.upkeep import LeagueStandings, LeagueView, Upkeep

__all__ = ["Change", "Entry", "LeagueFolder", "LeagueStandings", "LeagueView", "Upkeep"]
