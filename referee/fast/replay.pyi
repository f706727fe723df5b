from referee.cribbage import Move, Rules, View
from referee.formats.log import GameRecord

def usual_decisions(rules: Rules, record: GameRecord) -> list[tuple[View, str, Move]] | None: ...
