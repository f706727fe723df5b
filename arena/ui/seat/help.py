"""Help for a person who may never have played."""

from collections import defaultdict

from arena.narration.narrator import Moment, Step


def help_page(target: int) -> list[tuple[str, str]]:
    return [
        ("", f"The first to reach {target} points wins. Each deal has three parts."),
        ("", ""),
        (
            "The throw",
            "Keep four cards and throw the rest to the crib, an extra hand that counts for the"
            " dealer. Then a shared card, the starter, is turned.",
        ),
        (
            "The play",
            "Take turns to lay a card, adding up the count (ace 1, faces 10) to 31 at most. Peg 2"
            " for making 15 or 31; 2, 6 or 12 for two, three or four of a rank in a row; 1 a card"
            " for a run of three or more; and 1 for the last card when nobody can go on (a go).",
        ),
        (
            "The show",
            "Count your four cards with the starter: 2 for each set that adds up to 15, 2 for each"
            " pair, 1 a card for each run, 4 or 5 for a flush, and 1 for the jack of the starter's"
            " suit (nobs). The dealer counts last, and then counts the crib.",
        ),
        ("", ""),
        ("", "On the board O is your score, and o is where you were before."),
        ("", "Choose cards by number (1 4) or by name (5H TD). A forced card plays itself."),
        ("", "Type ? for a hint, undo to take a move back, h for this page, and q to leave."),
    ]


def reasons(step: Step) -> list[str]:
    """List the cards that make each score of a show."""
    groups: dict[tuple[int, str], list[str]] = defaultdict(list)
    for each in step.combinations if step.kind in (Moment.HAND, Moment.CRIB) else ():
        groups[each.points, each.name].append(" ".join(each.cards))
    return [
        f"  {points} {'each ' if len(sets) > 1 else ''}for {name}: {', '.join(sets)}"
        for (points, name), sets in groups.items()
    ]
