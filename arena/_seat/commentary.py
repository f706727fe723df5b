"""Each step in words, for the person in seat 0, who may never have played."""

from collections.abc import Sequence

from arena._figures.story import Step, name_of

YOU = 0
HELP = """\
The first to reach {target} points wins. Each deal has three parts.

The throw  Keep four cards and throw the rest to the crib, an extra hand that
           counts for the dealer. Then a shared card, the starter, is turned.
The play   Take turns to lay a card, adding up the count (ace 1, faces 10) to
           31 at most. Peg 2 for making 15 or 31; 2, 6 or 12 for two, three or
           four of a rank in a row; 1 a card for a run of three or more; and 1
           for the last card when nobody can go on (a go).
The show   Count your four cards with the starter: 2 for each set that adds up
           to 15, 2 for each pair, 1 a card for each run, 4 or 5 for a flush,
           and 1 for the jack of the starter's suit (nobs). The dealer counts
           last, and then counts the crib.

On the board O is your score, and o is where you were before.
Choose cards by number (1 4) or by name (5H TD). A forced card plays itself.
Type ? for a hint, h for this page, and q to leave."""


def describe(step: Step, names: Sequence[str]) -> list[str]:
    """The crib and other seats' hands are named only once they are shown."""
    you, cards = step.seat == YOU, " ".join(step.cards)
    name = "You" if you else names[step.seat]

    def does(verb: str) -> str:
        return f"{name} {verb}{'' if you else 's'}"

    if step.kind in ("hand", "crib"):
        whose = "Your" if you else f"{name}'s"
        groups: dict[str, list[str]] = {}
        for each in step.combinations:
            groups.setdefault(f"{each.points} for {name_of(each)}", []).append(" ".join(each.cards))
        reasons = [
            f"  {what.replace(' for', ' each for') if len(sets) > 1 else what}: {', '.join(sets)}"
            for what, sets in groups.items()
        ]
        return [f"{whose} {step.kind} scores {step.points}: {step.said}.", *reasons]
    scored = f": {step.said}" if step.points else ""
    cut = " cut the lower card and" if step.deal == 1 and len(names) == 2 else ""
    line = {
        "deal": f"{name}{cut} deal{'' if you else 's'}.",
        "throw": f"You throw {cards} to the crib." if you else "",
        "starter": f"The starter is {cards}."
        + (f" {does('peg')} two for turning a jack (his heels)." if step.points else ""),
        "play": f"{does('play')} {cards}, count {step.count}{scored}.",
        "pass": f"{name} cannot play without passing 31: go.",
        "go": f"{does('peg')} {step.said}.",
        "last": f"{does('peg')} {step.said}.",
        "reset": "The count starts again.",
        "end": f"{does('win')} {step.said}.",
    }[step.kind]
    return [line] if line else []
