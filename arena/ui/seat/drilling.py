"""Set drills at the terminal."""

from arena.sitting.drills import Drill, Drills
from arena.ui.seat.choosing import InvalidInput, read_move
from arena.ui.seat.person import PlayerQuit, read_line
from arena.ui.terminal.printing import say, warn
from arena.ui.wording.decisions import drill_result, standing
from referee.cribbage.cards import Move, in_order
from referee.cribbage.view import Phase


def _ask(drill: Drill) -> Move:
    view = drill.view
    say(drill.introduction)
    say(standing(view))
    if view.phase is Phase.PLAY:
        earlier = " ".join(card for _, card in view.played[: len(view.played) - len(view.pile)])
        facts = [f"The starter is {view.starter}, and you threw {' '.join(view.thrown)}."]
        facts += [f"Played earlier: {earlier}."] if earlier else []
        pile = " ".join(view.pile)
        facts.append(f"The count is {view.count}, after {pile}." if pile else "You lead.")
        say(" ".join(facts))
    print(" " + "  ".join(f"{number}:{card}" for number, card in enumerate(view.hand, 1)))
    cards = "two cards" if view.players == 2 else "a card"
    prompt = "Play a card" if view.phase is Phase.PLAY else f"Throw {cards}"
    while True:
        try:
            return in_order(read_move(read_line(f"{prompt} (q to stop):"), view))
        except InvalidInput as error:
            say(str(error), " ")


def drill_in_terminal(drills: Drills) -> None:
    """Set drills until the person stops."""
    for note in drills.notes:
        warn(note)
    try:
        while True:
            drill = drills.next_drill()
            verdict = drills.answer(drill, _ask(drill))
            say(f"{drill_result(verdict)} {verdict.why}")
            print()
    except PlayerQuit:
        print(f"You got {drills.right} of {drills.asked} right.")
