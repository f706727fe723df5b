"""The compiled fast path where it is built, and otherwise the plain code that it stands for."""

import os
from collections.abc import Callable
from functools import update_wrapper
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, TypeVar

from referee.fast.sources import source_digest

if TYPE_CHECKING:
    from referee.match import Engine, MatchSpec

__all__ = ["COMPILED", "HOW_TO_COMPILE", "FastGame", "faster", "load_compiled", "new_engine"]

_F = TypeVar("_F", bound=Callable[..., object])


def load_compiled(name: str) -> tuple[ModuleType | None, str]:
    """A compiled module, or else what to do to get it. That is nothing if it is not wanted."""
    if os.environ.get("ARENA_PLAIN", "") not in ("", "0"):
        return None, ""
    try:
        module = import_module(name)
    except ImportError:
        return None, (
            "install a C compiler and Python's headers (Debian or Ubuntu: apt install gcc"
            " python3-dev), and then run the `pip install` command again"
        )
    if source_digest(os.path.dirname(module.__file__ or "")) != module.BUILT_FROM:
        return None, "run the `pip install` command again, because the compiled source has changed"
    return module, ""


_compiled, HOW_TO_COMPILE = load_compiled("referee.fast._core")
COMPILED = _compiled is not None

if TYPE_CHECKING or not _compiled:
    from referee.fast.plain_game import FastGame
else:
    FastGame = _compiled.FastGame


def faster(plain: _F) -> _F:
    """The compiled function of the same name, which gives the same answers."""
    if not _compiled:
        return plain
    compiled: _F = getattr(_compiled, f"faster_{plain.__name__}")(plain)
    update_wrapper(compiled, plain)
    return compiled


def new_engine(spec: "MatchSpec", numbers: range) -> "Engine":
    """These games of a match. The imports wait until here, because a bot needs none of them."""
    if COMPILED:
        from referee.fast.engine import FastEngine

        return FastEngine(spec, numbers)
    from referee.match import PlainEngine, set_tables

    return PlainEngine(set_tables(spec, numbers))
