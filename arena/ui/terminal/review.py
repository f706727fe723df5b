"""This module prints a review, and describes positions and mistakes in words."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from arena.analysis.explaining import FormatCards
from arena.analysis.habits import Part
from arena.analysis.judge import COSTLY, Judgement
from arena.analysis.review import Costs, Mistake
from arena.analysis.score_sheets import ScoreSheet
from arena.stats.by_part import ENDGAME
from arena.stats.intervals import Interval
from arena.ui.terminal.printing import command, percent, plural, say, wrapped_lines
from arena.ui.terminal.tables import print_table
from referee.cribbage import Card, Phase, View
from referee.formats.text import printable

JUDGE = "The judge is champion, not the truth. It sees only what the seat could see."
PARTS = {Part.THROWS: "Throws", Part.PLAY: "The play", Part.ENDGAME: "The endgame"}
_TOO_WIDE = 0.25  # half an interval of winning chance, past which it says nothing

_INDENT = " " * 8
_HABITS = 4  # for each of several bots


def print_judge(against_champion: bool) -> None:
    """Say who judges, and what it assumes of the hidden cards."""
    others = "a good player whose ways are not known"
    if against_champion:
        others = f"exactly champion where the log says so, and otherwise for {others}"
    say(f"{JUDGE} It takes an opponent for {others}.")


def position(view: View, format_cards: FormatCards = " ".join) -> str:
    scores = view.scores
    side_of = view.rules.side_of
    role = "dealer" if view.seat == view.dealer else "pone" if view.players == 2 else "a player"
    best_other = max(n for seat, n in enumerate(scores) if side_of(seat) != side_of(view.seat))
    text = f"{role} on {scores[view.seat]} against {best_other}, holding {format_cards(view.hand)}"
    if view.phase is Phase.PLAY:
        pile = f"count {view.count} after {format_cards(view.pile)}" if view.pile else "to lead"
        text += f", starter {format_cards([view.starter or ''])}, {pile}"
    return text


def _choice(view: View, move: Sequence[Card], better: Sequence[Card]) -> str:
    verb = "played" if view.phase is Phase.PLAY else "threw"
    return f"{verb} {' '.join(move)}; better was {' '.join(better)}"


def choice(judgement: Judgement) -> str:
    return _choice(judgement.view, judgement.move, judgement.best)


def what_it_cost(verdict: Judgement, format_cards: FormatCards = " ".join) -> str:
    """Say what a mistake gives away, and which move is better."""
    move = format_cards(verdict.move)
    best = format_cards(verdict.best)
    if verdict.cost:
        return (
            f"{move} gives away {percent(verdict.cost)} of your winning chance. {best} is better."
        )
    return f"{move} gives away {percent(verdict.skunk_cost, 0)} of a skunk. {best} is better."


def drill_result(verdict: Judgement, format_cards: FormatCards = " ".join) -> str:
    if verdict.is_mistake:
        return f"Not this time. {what_it_cost(verdict, format_cards)}"
    return f"Right: nothing is better than {format_cards(verdict.move)}."


def standing(view: View) -> str:
    """Tell a person the scores, and whose crib it is."""
    rules = view.rules
    others = [view.scores[(view.seat + side) % view.players] for side in range(1, rules.sides)]
    crib = "yours" if view.seat == view.dealer else "your partner's" if view.own_crib else "theirs"
    table = f"{view.players} play. " if view.players > 2 else ""
    return (
        f"{table}You have {view.scores[view.seat]} of {rules.target},"
        f" against {' and '.join(map(str, others))}. The crib is {crib}."
    )


def mistake_text(mistake: Mistake) -> str:
    view = mistake.view
    return f"As {position(view)}, it {_choice(view, mistake.move, mistake.better)}. {mistake.why}"


def give_or_take(cost: float, interval: Interval | None) -> str:
    """Write a winning chance in points, with half the width of its interval."""
    if not interval:
        return f"{100 * cost:z.1f}"
    half_width = (interval[1] - interval[0]) / 2
    return (
        "too few games" if half_width > _TOO_WIDE else f"{100 * cost:z.1f} ±{100 * half_width:.1f}"
    )


def pegs_text(pegs: float | None, interval: Interval | None) -> str:
    if pegs is None:
        return "-"
    return f"{pegs:z.2f} ±{(interval[1] - interval[0]) / 2:.2f}" if interval else f"{pegs:z.2f}"


def _figures(costs: Costs) -> list[str]:
    parts = (give_or_take(costs.costs[part], costs.costs_ci[part]) for part in Part)
    pegs = pegs_text(costs.pegs_a_deal, costs.pegs_a_deal_ci)
    return [give_or_take(costs.total, costs.total_ci), *parts, pegs]


def print_costs(costs: Sequence[Costs]) -> None:
    print_table(
        "Points of winning chance given away a game, with 95% intervals",
        ["Bot", "In all", *PARTS.values(), "Pegs a deal"],
        ([each.bot, *_figures(each)] for each in costs),
        words=(0,),
    )
    say(f"The endgame is every move once any side needs {ENDGAME} or fewer.")
    for each in costs:
        if not each.finished:
            say(f"{each.bot} finished no game, so its figures are less than a whole game's.")
        elif each.forfeits:
            forfeited = f"{each.bot} forfeited {each.forfeits:,} of {plural(each.games, 'game')}"
            say(f"{forfeited}. Its figures are for a game that is played to its end.")
    print()
    for each in (each for each in costs if each.habits):
        print_table(
            f"The habits of {printable(each.bot)}",
            ["Habit", "Mistakes", "Cost a game"],
            (
                [habit.habit, habit.mistakes, give_or_take(habit.cost, habit.cost_ci)]
                for habit in each.habits[: None if len(costs) == 1 else _HABITS]
            ),
            words=(0,),
        )


def _print_decision(mistake: Mistake, where: str, format_cards: FormatCards) -> None:
    view = mistake.view
    what = _choice(view, mistake.move, mistake.better)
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
    headers = ["", "In all", *PARTS.values(), "Pegs a deal"]
    print_table("Points of winning chance given away", headers, [["You", *_figures(costs)]], (0,))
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
