from referee.cribbage import Move, Rules
from referee.formats import GameRecord

def usual_decisions(rules: Rules, record: GameRecord) -> list[tuple[int, str, Move]] | None: ...
