"""`arena check`: take a bot through the protocol, and explain the first mistake."""

from arena.check.causes import with_missing_parts
from arena.check.positions import answers_to
from arena.check.questioning import question
from arena.check.steps import LeagueCheck, check_for_league, check_fully

__all__ = [
    "LeagueCheck",
    "answers_to",
    "check_for_league",
    "check_fully",
    "question",
    "with_missing_parts",
]
