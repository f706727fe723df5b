"""The rule book: cribbage for 2, 3 and 4 players, in plain Python with no I/O.

Read `cards`, `rules`, `scoring`, `deal` and `game` in that order, beside `docs/rules.md`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from referee.cribbage.cards import Move
    from referee.cribbage.deal import IllegalMove
    from referee.cribbage.events import (
        CountReset,
        Dealt,
        PeggedGo,
        Played,
        SaidGo,
        Shown,
        StarterTurned,
        Threw,
        Won,
    )
    from referee.cribbage.game import Game
    from referee.cribbage.rules import Rules
    from referee.cribbage.view import Phase, View

__all__ = [
    "CountReset",
    "Dealt",
    "Game",
    "IllegalMove",
    "Move",
    "PeggedGo",
    "Phase",
    "Played",
    "Rules",
    "SaidGo",
    "Shown",
    "StarterTurned",
    "Threw",
    "View",
    "Won",
]


def __getattr__(name: str) -> object:
    """Load a public name when it is first wanted. Most bots need only `cards`, and start sooner."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    modules = (import_module(f"{__name__}.{each}") for each in ("view", "events", "game"))
    return next(getattr(module, name) for module in modules if hasattr(module, name))
