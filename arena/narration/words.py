"""The words that players use for counts, scores and each other."""

from collections.abc import Sequence

from referee.cribbage.rules import Loss, Rules, loss_at
from referee.cribbage.scoring import Combination, Pattern
from referee.formats.log import FaultRecord
from referee.formats.text import excerpt, printable

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_WORDS = [*_SMALL.split(), "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"]
_WORDS += [f"twenty-{word}" for word in _WORDS[1:10]] + ["thirty", "thirty-one"]
_RUNS = {2: "a double run", 3: "a triple run", 4: "a double-double run"}
YOU = "You"  # the name of a seat that is spoken to


def call_count(count: int, found: Sequence[Combination]) -> str:
    """Return what a player says with a card: "twenty-two, and a pair for two"."""
    if found and found[0].kind in (Pattern.FIFTEEN, Pattern.THIRTY_ONE):
        return call_play(found)
    return _WORDS[count] + (f", and {call_play(found)}" if found else "")


def call_play(found: Sequence[Combination]) -> str:
    """Return a play's points as they are said: "fifteen for two and a run of three for three"."""
    return " and ".join(f"{each.name} for {_WORDS[each.points]}" for each in found)


def _as_called(found: Sequence[Combination]) -> list[tuple[str, int]]:
    """Return a show's names and points.

    Runs that share cards are one call, with the pairs in them.
    """
    runs = [each for each in found if each.kind is Pattern.RUN]
    in_runs = {card for each in runs for card in each.cards}
    calls: dict[object, tuple[str, int]] = {}
    for place, each in enumerate(found):
        key: object = place
        name = each.name
        if len(runs) > 1 and each.kind in (Pattern.RUN, Pattern.PAIR) and {*each.cards} <= in_runs:
            key = Pattern.RUN
            name = _RUNS[len(runs)]
            if runs[0].points == 4:
                name += " of four"
        elif each.kind is Pattern.PAIR:
            key = each.cards[0][0]
            name = {0: name, 4: "three of a kind", 10: "four of a kind"}.get(
                calls.get(key, ("", 0))[1], name
            )
        calls[key] = name, calls.get(key, ("", 0))[1] + each.points
    return list(calls.values())


def call_show(found: Sequence[Combination]) -> str:
    """Return a show's points as they are said: "fifteen two, fifteen four, and a pair is six"."""
    calls = []
    so_far = 0
    for name, points in _as_called(found):
        so_far += points
        calls.append(f"{name} {'' if name == Pattern.FIFTEEN else 'is '}{_WORDS[so_far]}")
    if len(calls) > 1 and found[-1].kind is not Pattern.FIFTEEN:
        calls[-1] = f"and {calls[-1]}"
    return ", ".join(calls) or "nothing"


def ending(rules: Rules, scores: Sequence[int], winner: int, fault: FaultRecord | None) -> str:
    """Say how a game was won: "121 to 87, a skunk"."""
    others = [scores[side] for side in range(rules.sides) if side != winner]
    skunks = {Loss.PLAIN: "", Loss.SKUNK: ", a skunk", Loss.DOUBLE_SKUNK: ", a double skunk"}
    how = (
        f", by forfeit ({excerpt(fault.kind, 20)})"
        if fault
        else skunks[loss_at(rules, min(others))]
    )
    return f"{scores[winner]} to {' and '.join(map(str, others))}{how}"


def short_names(names: Sequence[str], length: int) -> list[str]:
    """Shorten names at the end, or at the start, or not at all: whichever keeps them distinct."""
    whole = list(map(printable, names))
    ends = [name if len(name) <= length else f"...{name[3 - length :]}" for name in whole]
    tries = [excerpt(name, length) for name in names], ends
    return next((short for short in tries if len(set(short)) == len(set(whole))), whole)


def _at_seat(side: str, seat: int, players: int) -> str:
    """Name the bot in a seat, where its side is a pair such as `expert+random`."""
    members = side.split("+")
    return members[seat // 2] if players == 4 and len(members) == 2 and all(members) else side


def seat_names(seats: Sequence[str], length: int = 16) -> list[str]:
    """Return short names, with the seat added wherever that is needed to tell two apart."""
    names = short_names(
        [_at_seat(side, seat, len(seats)) for seat, side in enumerate(seats)], length
    )
    names = [YOU if name == "you" else name for name in names]
    return [f"{name}/{seat}" if names.count(name) > 1 else name for seat, name in enumerate(names)]
