"""Print a review, with its costs, habits and worst decisions."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from arena.analysis.explaining import FormatCards
from arena.analysis.habits import Part
from arena.analysis.judge import COSTLY
from arena.analysis.review import Costs, HabitCost, Mistake
from arena.analysis.score_sheets import ScoreSheet
from arena.stats.by_part import ENDGAME
from arena.ui.tables.standings import BOT
from arena.ui.tables.table import Column, DataTable, Style
from arena.ui.terminal.printing import say, wrapped_lines
from arena.ui.terminal.tables import print_table
from arena.ui.wording.decisions import (
    JUDGE,
    PARTS,
    move_and_better,
    position,
)
from arena.ui.wording.figures import give_or_take, pegs_text, percent
from arena.ui.wording.results import command
from referee.cribbage.cards import Card
from referee.formats.text import plural, printable

_INDENT = " " * 8
_HABITS = 4  # for each of several bots


def print_judge(against_champion: bool) -> None:
    """Say who judges, and what it assumes of the hidden cards."""
    others = "a good player whose ways are not known"
    if against_champion:
        others = f"exactly champion where the log says so, and otherwise for {others}"
    say(f"{JUDGE} It takes an opponent for {others}.")


def _part(part: Part) -> Column[Costs]:
    return Column(PARTS[part], lambda row: give_or_take(row.costs[part], row.costs_ci[part]))


_COSTS: list[Column[Costs]] = [
    Column("In all", lambda row: give_or_take(row.total, row.total_ci)),
    *map(_part, Part),
    Column("Pegs a deal", lambda row: pegs_text(row.pegs_a_deal, row.pegs_a_deal_ci)),
]
_HABIT_COSTS: list[Column[HabitCost]] = [
    Column("Habit", lambda row: row.habit, Style.WORDS),
    Column("Mistakes", lambda row: row.mistakes),
    Column("Cost a game", lambda row: give_or_take(row.cost, row.cost_ci)),
]


def print_costs(costs: Sequence[Costs]) -> None:
    title = "Points of winning chance given away a game, with 95% intervals"
    print_table(DataTable(title, [BOT, *_COSTS], costs))
    say(f"The endgame is every move once any side needs {ENDGAME} or fewer.")
    for each in costs:
        if not each.finished:
            say(f"{each.bot} finished no game, so its figures are less than a whole game's.")
        elif each.forfeits:
            forfeited = f"{each.bot} forfeited {each.forfeits:,} of {plural(each.games, 'game')}"
            say(f"{forfeited}. Its figures are for a game that is played to its end.")
    print()
    for each in costs:
        habits = each.habits if len(costs) == 1 else each.habits[:_HABITS]
        print_table(DataTable(f"The habits of {printable(each.bot)}", _HABIT_COSTS, habits))


def _print_decision(mistake: Mistake, where: str, format_cards: FormatCards) -> None:
    view = mistake.view
    what = move_and_better(view, mistake.move, mistake.better)
    say(f"{where}: {mistake.bot} {what}", f"{percent(mistake.cost):>6}  ")
    say(f"as {position(view, format_cards)}", _INDENT)
    say(mistake.why, _INDENT)


def print_mistake(mistake: Mistake) -> None:
    where = f"{mistake.habit.capitalize()}. Game {mistake.game}, deal {mistake.deal}"
    _print_decision(mistake, where, " ".join)
    if mistake.comment:
        print(*wrapped_lines(mistake.comment, f"{_INDENT}# "), sep="\n")
    print(f"{_INDENT}{printable(mistake.replay)}")


def print_sheet_review(sheet: ScoreSheet, costs: Costs, mistakes: Sequence[Mistake]) -> None:
    say(f"Reviewed {plural(costs.decisions, 'decision')} in {plural(len(sheet.deals), 'deal')}.")
    print_judge(against_champion=False)
    for warning in sheet.warnings:
        say(warning, "Note: ")
    print()
    you: Column[Costs] = Column("", lambda row: "You", Style.NAME)
    print_table(DataTable("Points of winning chance given away", [you, *_COSTS], [costs]))
    if not mistakes:
        print("The judge would have chosen no better.")
        return
    print("Your mistakes, deal by deal")
    for each in sorted(mistakes, key=lambda each: (each.deal, -len(each.view.hand))):
        _print_decision(each, f"Deal {each.deal}", partial(_typed, sheet, each.deal))
    if all(each.cost < COSTLY for each in mistakes):
        return
    is_here = sheet.path.resolve().parent == Path.cwd()
    drill = command("play", "--drill", *([] if is_here else ["--out", sheet.path.parent]))
    print(f"\nTo practise the costly ones:\n  {drill}")


def _typed(sheet: ScoreSheet, deal: int, cards: Iterable[Card]) -> str:
    return " ".join(sheet.as_typed(deal, cards))
