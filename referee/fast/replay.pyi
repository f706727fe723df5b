from referee.cribbage.cards import Move
from referee.cribbage.rules import Rules
from referee.cribbage.view import View
from referee.formats.log import GameRecord

def usual_decisions(rules: Rules, record: GameRecord) -> list[tuple[View, str, Move]] | None: ...
