"""This module prints a review, and describes positions and mistakes in words."""

from collections.abc import Sequence

from arena.analysis import ENDGAME, Costs, FormatCards, Judgement, Mistake, Verdict
from arena.stats import Interval
from arena.ui.terminal.printing import percent, plural, say
from arena.ui.terminal.tables import print_table
from bots.kit import parse_request
from referee.cribbage import Card, Phase, View
from referee.formats import printable

JUDGE = "The judge is champion, not the truth. It sees only what the seat could see."


_HABITS = 4  # for each of several bots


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


def what_it_cost(verdict: Verdict, format_cards: FormatCards = " ".join) -> str:
    """Say what a mistake gives away, and which move is better."""
    move = format_cards(verdict.move)
    best = format_cards(verdict.best)
    if verdict.cost:
        return (
            f"{move} gives away {percent(verdict.cost)} of your winning chance. {best} is better."
        )
    return f"{move} gives away {percent(verdict.skunk_cost, 0)} of a skunk. {best} is better."


def drill_result(verdict: Verdict, format_cards: FormatCards = " ".join) -> str:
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
    view = parse_request(mistake.request, mistake.target).view
    return f"As {position(view)}, it {_choice(view, mistake.move, mistake.better)}. {mistake.why}"


def give_or_take(cost: float, interval: Interval | None) -> str:
    return f"{100 * cost:.1f}" + (f" ±{100 * (interval[1] - cost):.1f}" if interval else "")


def print_costs(costs: Sequence[Costs]) -> None:
    def figures(each: Costs, *names: str) -> list[str]:
        return [give_or_take(getattr(each, name), getattr(each, f"{name}_ci")) for name in names]

    print_table(
        "Winning chance given away a game, in points, with 95% intervals",
        ["Bot", "In all", "Discards", "Plays", "As dealer", "As pone", "Endgame"],
        (
            [
                each.bot,
                *figures(each, "total", "discards", "plays", "as_dealer", "as_pone", "endgame"),
            ]
            for each in costs
        ),
        words=(0,),
    )
    say(f"The endgame starts when any side needs {ENDGAME} or fewer.")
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


def print_mistake(mistake: Mistake) -> None:
    view = parse_request(mistake.request, mistake.target).view
    where = f"{mistake.habit.capitalize()}. Game {mistake.game}, deal {mistake.deal}"
    what = _choice(view, mistake.move, mistake.better)
    say(f"{where}: {mistake.bot} {what}", f"{percent(mistake.cost):>6}  ")
    say(f"as {position(view)}", " " * 8)
    say(mistake.why, " " * 8)
    print(f"        {printable(mistake.replay)}")
