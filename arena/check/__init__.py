"""`arena check`: take a bot through the protocol, and explain the first slip."""

from arena.check.admission import admit, build_problem, need_sandbox, unusable, with_missing_parts
from arena.check.positions import answers_to
from arena.check.problems import Problem
from arena.check.questioning import question
from arena.check.steps import Checker

__all__ = [
    "Checker",
    "Problem",
    "admit",
    "answers_to",
    "build_problem",
    "need_sandbox",
    "question",
    "unusable",
    "with_missing_parts",
]
