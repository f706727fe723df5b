"""This package chooses the compiled engine where it is built, and otherwise the rule book."""

import os
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from referee.fast.sources import is_current

if TYPE_CHECKING:
    from referee.cribbage import Move, Rules, View
    from referee.formats import GameRecord, LineReader
    from referee.match import Engine, MatchSpec

__all__ = [
    "COMPILED",
    "HOW_TO_COMPILE",
    "FastGame",
    "load_compiled",
    "logged_decisions",
    "new_engine",
    "new_line_reader",
]


def load_compiled(name: str) -> tuple[ModuleType | None, str]:
    """Return a compiled module, or else None and how to get it.

    The advice is empty if it is turned off.
    """
    if os.environ.get("ARENA_PLAIN", "") not in ("", "0"):
        return None, ""
    try:
        module = import_module(name)
    except ImportError:
        return None, (
            "install a C compiler and Python's headers (Debian or Ubuntu: apt install gcc"
            " python3-dev), and then run the `pip install` command again"
        )
    if not is_current(module.BUILT_FROM):
        return None, "run the `pip install` command again, because the compiled source has changed"
    return module, ""


_built, HOW_TO_COMPILE = load_compiled("referee.fast.built")
COMPILED = _built is not None

if TYPE_CHECKING or not COMPILED:
    from referee.fast.plain_game import FastGame
else:
    from referee.fast.fast_game import FastGame

# The other imports wait until they are needed, because a bot needs none of them.


def new_engine(spec: "MatchSpec", numbers: range) -> "Engine":
    """Return an engine that holds these games of a match."""
    if COMPILED:
        from referee.fast.engine import FastEngine

        return FastEngine(spec, numbers)
    from referee.match import PlainEngine, set_tables

    return PlainEngine(set_tables(spec, numbers))


def new_line_reader() -> "LineReader":
    from referee.formats import LineReader

    if COMPILED:
        from referee.fast.replies import plain_lines

        return LineReader(plain_lines)
    return LineReader()


def logged_decisions(rules: "Rules", record: "GameRecord") -> "Sequence[tuple[View, str, Move]]":
    """Return each choice of a logged game: the seat's view, its request, and its move."""
    from referee.match import Replay

    if COMPILED:
        from referee.fast.replay import usual_decisions

        if (decisions := usual_decisions(rules, record)) is not None:
            return decisions
    return list(Replay(rules, record).decisions())
