"""This module prints a comparison of two bots."""

from arena.analysis.comparison import Comparison
from arena.ui.terminal.printing import percent, plural, say
from arena.ui.terminal.review import print_judge
from arena.ui.terminal.tables import print_table


def print_comparison(found: Comparison) -> None:
    first, second = found.bots
    positions = f"{plural(found.decisions, 'position')} from {plural(found.games, 'game')}"
    say(f"{first} and {second} differ in {found.differ:,} of {positions}.")
    if found.unanswered:
        say(
            f"{found.unanswered:,} more are left out, because a bot gave no legal answer. One that"
            " remembers its own moves may be lost in the other's games."
        )
    if not found.differ:
        return
    print()
    print_table(
        "",
        ["", "Positions", "Differ", "Share", "Better by\nthe first", "\nthe second"],
        (
            [kind, s.decisions, s.differ, percent(s.differ / max(s.decisions, 1)), *s.favour]
            for kind, s in (("Throws", found.throws), ("Plays", found.plays))
        ),
        words=(0,),
    )
    print_judge(against_champion=False)
    print("\nThe differences that matter most")
    for each in found.differences:
        print()
        say(f"As {each.position}:", f"{percent(abs(each.chances[0] - each.chances[1])):>6}  ")
        for bot, move, chance in zip(found.bots, each.moves, each.chances, strict=True):
            say(f"{bot}: {' '.join(move)}, to win {percent(chance)}", " " * 8)
        say(each.why, " " * 8)
        print(each.request)
