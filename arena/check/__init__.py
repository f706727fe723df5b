"""This package is `arena check`.

It takes a bot through the protocol, and explains the first mistake.
"""

from arena.check.asking import answers_to
from arena.check.causes import with_missing_parts
from arena.check.comparing import question
from arena.check.moves import UNANSWERED, moves_of_house_bot
from arena.check.steps import LeagueCheck, check_for_league, check_fully

__all__ = [
    "UNANSWERED",
    "LeagueCheck",
    "answers_to",
    "check_for_league",
    "check_fully",
    "moves_of_house_bot",
    "question",
    "with_missing_parts",
]
