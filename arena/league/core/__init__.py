"""A league as plain data that takes events. It has no I/O, no clock and no trio."""

from arena.league.core import events
from arena.league.core.contest import Hold, Waiting
from arena.league.core.entrants import (
    Entrant,
    Limits,
    Listing,
    Outcome,
    Standing,
    State,
    Submission,
    Version,
)
from arena.league.core.events import Arrival, Check, Event
from arena.league.core.league import League
from arena.league.core.matches import Match, final_folder, final_of, label
from arena.league.core.news import News, NewsKind, in_words
from arena.league.core.record import (
    FORMAT,
    FORMAT_VERSION,
    Final,
    Finalist,
    LeagueRecord,
    Phase,
    Terms,
)
from arena.league.core.submissions import pause_after

__all__ = [
    "FORMAT",
    "FORMAT_VERSION",
    "Arrival",
    "Check",
    "Entrant",
    "Event",
    "Final",
    "Finalist",
    "Hold",
    "League",
    "LeagueRecord",
    "Limits",
    "Listing",
    "Match",
    "News",
    "NewsKind",
    "Outcome",
    "Phase",
    "Standing",
    "State",
    "Submission",
    "Terms",
    "Version",
    "Waiting",
    "events",
    "final_folder",
    "final_of",
    "in_words",
    "label",
    "pause_after",
]
