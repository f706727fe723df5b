"""Describe a finished game for the page: its course, its luck, and its mistakes."""

from arena.analysis.judge import BLUNDER
from arena.sitting.coach import Debrief
from arena.sitting.counting import counting_summary
from arena.sitting.folder import OWN_SEAT
from arena.sitting.sitting import Sitting
from arena.ui.web.table.messages import position_to_try, verdict_facts
from arena.ui.wording.results import command
from referee.formats.log import GameRecord

_FAULTS = {
    "crash": "crashed",
    "timeout": "ran out of time",
    "illegal": "made an illegal move",
    "malformed": "gave an answer that is no move",
}


def ending(sitting: Sitting, record: GameRecord, found: Debrief) -> dict[str, object]:
    fault = record.fault
    rules = sitting.rules
    shares = {"Your moves": found.own_moves}
    if rules.players == 4:
        shares["Your partner's moves"] = found.partners_moves
    if rules.sides == 2:
        whose = "opponent's" if rules.players == 2 else "opponents'"
        shares[f"Your {whose} moves"] = found.opponents_moves
    shares["Luck" if rules.sides == 2 else "Luck, and the others' moves"] = found.luck
    return {
        "won": record.winner == rules.side_of(OWN_SEAT),
        "fault": fault and f"{sitting.names[fault.seat]} {_FAULTS.get(fault.kind, 'failed')}.",
        "start": found.start,
        "shares": [] if fault else list(shares.items()),
        "chances": [
            {"deal": each.view.deal, "chance": each.chance, "blunder": each.cost >= BLUNDER}
            for each in found.decisions
        ],
        "mistakes": [position_to_try(each.view) | verdict_facts(each) for each in found.mistakes],
        "counting": counting_summary(sitting.steps, sitting.game.claims),
        "replay": command("replay", sitting.folder.log, "--game", record.game),
    }
