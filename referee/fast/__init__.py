"""The compiled engine where it is built, and otherwise the rule book.

Either all that can be compiled is loaded compiled, here and in `bots`, or none of it is.
"""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from referee.fast.sources import SourceFinder, build_error, is_current

if TYPE_CHECKING:
    from referee.cribbage.cards import Move
    from referee.cribbage.rules import Rules
    from referee.cribbage.view import View
    from referee.fast.plain_game import FastGame
    from referee.formats.log import GameRecord
    from referee.formats.replies import LineReader
    from referee.match.engine import Engine
    from referee.match.rounds import MatchSpec

__all__ = [
    "COMPILED",
    "HOW_TO_COMPILE",
    "FastGame",
    "logged_decisions",
    "new_engine",
    "new_line_reader",
]


def _check_build() -> tuple[bool, str]:
    """Return whether to use the compiled modules, and how to get them unless that is turned off."""
    if os.environ.get("ARENA_PLAIN", "") not in ("", "0"):
        return False, ""
    if said := build_error():
        return False, (
            "put right what the build says, and run the `pip install` command again. It needs a C"
            " compiler and Python's headers (Debian or Ubuntu: apt install gcc python3-dev)."
            f" The build said:\n{said}"
        )
    try:
        built = import_module("referee.fast.built")
    except ImportError as error:
        return False, f"run the `pip install` command again, because of this: {error}"
    if not is_current(built.BUILT_FROM):
        return False, "run the `pip install` command again, because the compiled source has changed"
    return True, ""


COMPILED, HOW_TO_COMPILE = _check_build()
if not COMPILED:
    sys.meta_path.insert(0, SourceFinder())


def __getattr__(name: str) -> object:
    if name != "FastGame":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"referee.fast.{'fast_game' if COMPILED else 'plain_game'}").FastGame


# Imports wait until they are needed, because a bot needs none of them.


def new_engine(spec: "MatchSpec", numbers: range) -> "Engine":
    """Return an engine that holds these games of a match."""
    if COMPILED:
        from referee.fast.engine import FastEngine

        return FastEngine(spec, numbers)
    from referee.match.engine import PlainEngine
    from referee.match.table import set_tables

    return PlainEngine(set_tables(spec, numbers))


def new_line_reader() -> "LineReader":
    from referee.formats.replies import LineReader

    if COMPILED:
        from referee.fast.replies import plain_lines

        return LineReader(plain_lines)
    return LineReader()


def logged_decisions(rules: "Rules", record: "GameRecord") -> "Sequence[tuple[View, str, Move]]":
    """Return each choice of a logged game: the seat's view, its request, and its move."""
    from referee.match.replay import Replay

    if COMPILED:
        from referee.fast.replay import usual_decisions

        if (decisions := usual_decisions(rules, record)) is not None:
            return decisions
    return list(Replay(rules, record).decisions())
