"""Print where two bots differ."""

from arena.analysis.comparison import Comparison
from arena.ui.tables.table import Column, DataTable, Style
from arena.ui.terminal.printing import say
from arena.ui.terminal.review import print_judge
from arena.ui.terminal.tables import print_table
from arena.ui.wording.figures import percent
from referee.formats.text import plural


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
    kinds = {"Throws": found.throws, "Plays": found.plays}
    columns: list[Column[str]] = [
        Column("", str, Style.WORDS),
        Column("Positions", lambda kind: kinds[kind].decisions),
        Column("Differ", lambda kind: kinds[kind].differ),
        Column("Share", lambda kind: percent(kinds[kind].differ / max(kinds[kind].decisions, 1))),
        Column("Better by\nthe first", lambda kind: kinds[kind].favour[0]),
        Column("\nthe second", lambda kind: kinds[kind].favour[1]),
    ]
    print_table(DataTable("", columns, list(kinds)))
    print_judge(against_champion=False)
    print("\nThe differences that matter most")
    for each in found.differences:
        print()
        say(f"As {each.position}:", f"{percent(abs(each.chances[0] - each.chances[1])):>6}  ")
        for bot, move, chance in zip(found.bots, each.moves, each.chances, strict=True):
            say(f"{bot}: {' '.join(move)}, to win {percent(chance)}", " " * 8)
        say(each.why, " " * 8)
        print(each.request)
