"""Describe positions and mistakes in words."""

from collections.abc import Sequence

from arena.analysis.explaining import FormatCards
from arena.analysis.habits import Part
from arena.analysis.judge import Judgement
from arena.analysis.review import Mistake
from arena.ui.wording.figures import percent
from referee.cribbage.cards import Card
from referee.cribbage.view import Phase, View

JUDGE = "The judge is champion, not the truth. It sees only what the seat could see."
PARTS = {Part.THROWS: "Throws", Part.PLAY: "The play", Part.ENDGAME: "The endgame"}


def position(view: View, format_cards: FormatCards = " ".join) -> str:
    scores = view.scores
    side_of = view.rules.side_of
    role = "pone" if view.players == 2 else "a player"
    if view.seat == view.dealer:
        role = "dealer"
    best_other = max(n for seat, n in enumerate(scores) if side_of(seat) != side_of(view.seat))
    text = f"{role} on {scores[view.seat]} against {best_other}, holding {format_cards(view.hand)}"
    if view.phase is Phase.PLAY:
        pile = f"count {view.count} after {format_cards(view.pile)}" if view.pile else "to lead"
        text += f", starter {format_cards([view.starter or ''])}, {pile}"
    return text


def move_and_better(view: View, move: Sequence[Card], better: Sequence[Card]) -> str:
    verb = "played" if view.phase is Phase.PLAY else "threw"
    return f"{verb} {' '.join(move)}; better was {' '.join(better)}"


def choice(judgement: Judgement) -> str:
    return move_and_better(judgement.view, judgement.move, judgement.best)


def what_it_cost(verdict: Judgement, format_cards: FormatCards = " ".join) -> str:
    """Say what a mistake gives away, and which move is better."""
    move = format_cards(verdict.move)
    best = format_cards(verdict.best)
    if verdict.cost:
        return (
            f"{move} gives away {percent(verdict.cost)} of your winning chance. {best} is better."
        )
    return f"{move} gives away {percent(verdict.skunk_cost, 0)} of a skunk. {best} is better."


def drill_result(verdict: Judgement, format_cards: FormatCards = " ".join) -> str:
    if verdict.is_mistake:
        return f"Not this time. {what_it_cost(verdict, format_cards)}"
    return f"Right: nothing is better than {format_cards(verdict.move)}."


def standing(view: View) -> str:
    """Tell a person the scores, and whose crib it is."""
    rules = view.rules
    others = [view.scores[(view.seat + side) % view.players] for side in range(1, rules.sides)]
    crib = "theirs"
    if view.own_crib:
        crib = "yours" if view.seat == view.dealer else "your partner's"
    table = f"{view.players} play. " if view.players > 2 else ""
    return (
        f"{table}You have {view.scores[view.seat]} of {rules.target},"
        f" against {' and '.join(map(str, others))}. The crib is {crib}."
    )


def mistake_text(mistake: Mistake) -> str:
    view = mistake.view
    what = move_and_better(view, mistake.move, mistake.better)
    return f"As {position(view)}, it {what}. {mistake.why}"
