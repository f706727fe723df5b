from typing import Any

from referee.cribbage import Move, Rules
from referee.formats import GameRecord

def usual_decisions(
    rules: Rules, record: GameRecord, views: bool
) -> list[tuple[Any, str, Move]] | None: ...
