"""A person counts their own shows, and is told what they missed. The score is the referee's."""

import re

from arena.ui.narration import Step, name_of
from arena.ui.seat.choosing import Slip
from arena.ui.terminal import plural


class Counting:
    def __init__(self) -> None:
        self._errors: list[int] = []

    def judge(self, step: Step, claimed: int) -> str:
        missed = step.points - claimed
        self._errors.append(missed)
        if not missed:
            return f"Right: it is {claimed}."
        if missed < 0:
            return f"You counted {claimed}, which is {-missed} too many."
        names = dict.fromkeys(name_of(each) for each in step.combinations if each.points == missed)
        likely = " or ".join(name.replace("fifteen", "a fifteen") for name in names)
        hint = f", perhaps {likely}" if likely else ""
        return f"You counted {claimed}, and missed {missed}{hint}. You peg all {step.points}."

    def summary(self) -> str:
        right, missed = self._errors.count(0), sum(error for error in self._errors if error > 0)
        shows = plural(len(self._errors), "show")
        points = plural(missed, "point")
        return f"\nCounting: you were right in {right} of {shows}, and missed {points}."


def read_count(text: str) -> int:
    """A number, or the parts of one, such as 4+2+3."""
    if not re.fullmatch(r"\d{1,2}([ +,]+\d{1,2})*", text, re.ASCII):
        raise Slip("Type the points as a number, or in parts such as 4+2+3. Nothing is 0.")
    return sum(map(int, re.findall(r"\d+", text)))
