"""What players call things."""

from collections.abc import Sequence

from referee.cribbage import Combination, Loss, Pattern, Rules, loss_at
from referee.formats import FaultRecord, excerpt, printable

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_WORDS = [*_SMALL.split(), "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"]
_WORDS += [f"twenty-{word}" for word in _WORDS[1:10]]


def name_of(combination: Combination) -> str:
    size = len(combination.cards)
    if combination.kind is Pattern.PAIR:
        return {2: "a pair", 3: "three of a kind", 4: "four of a kind"}[size]
    names = {Pattern.RUN: f"a run of {_WORDS[size]}", Pattern.FLUSH: "a flush"}
    return names.get(combination.kind, combination.kind.value)


def call_play(found: Sequence[Combination]) -> str:
    """As it is said aloud: "fifteen for two and a run of three for three"."""
    return " and ".join(f"{name_of(each)} for {_WORDS[each.points]}" for each in found)


def call_show(found: Sequence[Combination]) -> str:
    """As it is said aloud: "fifteen two, fifteen four, and a pair is six"."""
    calls, so_far = [], 0
    for each in found:
        so_far += each.points
        verb = "" if each.kind is Pattern.FIFTEEN else "is "
        calls.append(f"{name_of(each)} {verb}{_WORDS[so_far]}")
    if len(calls) > 1 and found[-1].kind is not Pattern.FIFTEEN:
        calls[-1] = f"and {calls[-1]}"
    return ", ".join(calls) or "nothing"


def ending(rules: Rules, scores: Sequence[int], winner: int, fault: FaultRecord | None) -> str:
    """How a game was won: "121 to 87, a skunk"."""
    others = [scores[side] for side in range(rules.sides) if side != winner]
    skunks = {Loss.PLAIN: "", Loss.SKUNK: ", a skunk", Loss.DOUBLE_SKUNK: ", a double skunk"}
    how = (
        f", by forfeit ({excerpt(fault.kind, 20)})"
        if fault
        else skunks[loss_at(rules, min(others))]
    )
    return f"{scores[winner]} to {' and '.join(map(str, others))}{how}"


def short_names(names: Sequence[str], length: int) -> list[str]:
    """Cut at the end, or else at the start, or else not at all: whichever keeps them apart."""
    whole = list(map(printable, names))
    ends = [name if len(name) <= length else f"...{name[3 - length :]}" for name in whole]
    tries = [excerpt(name, length) for name in names], ends
    return next((short for short in tries if len(set(short)) == len(set(whole))), whole)


def seat_names(seats: Sequence[str], length: int = 16) -> list[str]:
    """Short names, with the seat added wherever that is needed to tell two apart."""
    names = short_names(seats, length)
    return [f"{name}/{seat}" if names.count(name) > 1 else name for seat, name in enumerate(names)]
