"""This package is the champion in C. Each file mirrors a plain one, and tests hold it to that."""

from functools import cache
from typing import TYPE_CHECKING

from bots.champion.multiplayer.model import trained_multiplayer
from bots.champion.search.habits import trained_habits
from referee.fast import COMPILED

if TYPE_CHECKING:
    from bots.champion.compiled.binding import CompiledChampion


@cache
def compiled_champion() -> "CompiledChampion | None":
    """Return the compiled champion, or None where nothing is compiled."""
    if not COMPILED:
        return None
    from bots.champion.compiled.binding import CompiledChampion

    return CompiledChampion(trained_habits(), trained_multiplayer)
