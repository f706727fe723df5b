"""This package is a league as plain data that takes events. It has no I/O, no clock and no trio."""

from arena.league.core import events
from arena.league.core.aliases import MAX_ALIAS, spelling_of, words_of
from arena.league.core.contest import Hold, Waiting
from arena.league.core.entrants import (
    Entrant,
    EntrantState,
    Limits,
    Listing,
    Outcome,
    Person,
    State,
    Submission,
    Version,
)
from arena.league.core.events import Arrival, Check, Event
from arena.league.core.league import League
from arena.league.core.matches import YARDSTICK, Match, final_folder, final_of, label, second_copy
from arena.league.core.news import News, NewsKind, in_words
from arena.league.core.pairings import is_sampled, number_of_meetings
from arena.league.core.record import (
    Final,
    Finalist,
    LeagueRecord,
    Phase,
    Terms,
)
from arena.league.core.submissions import pause_after

__all__ = [
    "MAX_ALIAS",
    "YARDSTICK",
    "Arrival",
    "Check",
    "Entrant",
    "EntrantState",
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
    "Person",
    "Phase",
    "State",
    "Submission",
    "Terms",
    "Version",
    "Waiting",
    "events",
    "final_folder",
    "final_of",
    "in_words",
    "is_sampled",
    "label",
    "number_of_meetings",
    "pause_after",
    "second_copy",
    "spelling_of",
    "words_of",
]
