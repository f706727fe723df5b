"""This module prints what a person at the terminal is told after a game."""

from arena.sitting import Debrief
from arena.ui.terminal import JUDGE, choice, percent, position, say
from referee.cribbage import Phase

_TOLD = 3


def print_debrief(found: Debrief) -> None:
    throws = sum(each.cost for each in found.decisions if each.view.phase is Phase.THROW)
    given_away = abs(found.own_moves)
    say(
        f"Review: you gave away {percent(given_away)} of winning chance,"
        f" {percent(throws)} in discards and {percent(max(given_away - throws, 0))} in plays."
    )
    for each, verdict in found.mistakes[:_TOLD]:
        say(f"Deal {each.view.deal}: you {choice(each)}", f"{percent(verdict.cost):>6}  ")
        say(f"as {position(each.view)}. {verdict.why}", " " * 8)
    print(JUDGE)
