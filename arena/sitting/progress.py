"""This module works out a player's rating, how it has moved, and their costliest habits."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arena.analysis import (
    ChampionGame,
    CostEstimate,
    FormatCards,
    Habit,
    Judgement,
    RatedGame,
    Rating,
    ReasonStyle,
    Verdict,
    challenger_in,
    confirmed,
    cost_games,
    costliest,
    rate,
    was_dropped,
)
from arena.sitting.folder import OWN_NAME
from arena.sitting.record import OwnGame, read_record
from arena.stats import Interval

_LEAST_TO_COMPARE = 5  # games, in each half
_STRETCHES = 6  # at most, into which the games are cut to be drawn
_HABITS = 4
_EXAMPLES_TRIED = 3
_FOR_MANY_LOOKS = 1.4  # a change must be this much clearer, since the page is seen after each game


class Stretch(NamedTuple):
    """This holds the rating over some games in a row."""

    first: int
    last: int
    win_rate: float
    win_rate_ci: Interval


class CostlyHabit(NamedTuple):
    """This is a habit, with its worst case that roll-outs confirm."""

    habit: Habit
    mistakes: int
    cost: float  # a game
    example: tuple[Judgement, Verdict]


class Progress(NamedTuple):
    """A `Progress` holds all that the progress page shows."""

    games: int  # that were finished, against anybody
    rating: Rating | None  # from those against champion
    change: str
    stretches: list[Stretch]
    habits: list[CostlyHabit]
    notes: list[str]


def change_in(games: Sequence[RatedGame]) -> str:
    """Say whether the later half of some games rates otherwise than the earlier half."""
    half = len(games) // 2
    if half < _LEAST_TO_COMPARE:
        return f"It takes {2 * _LEAST_TO_COMPARE} games against champion to look for a change."
    earlier = CostEstimate(games[:half])
    later = CostEstimate(games[half:])
    if not (earlier.is_known and later.is_known):
        return "Too few moves were made without a hint to look for a change."
    figures = (
        f"your last {len(games) - half} games rate {later.win_rate:.1%},"
        f" and the {half} before them {earlier.win_rate:.1%}"
    )
    if not later.is_apart_from(earlier, _FOR_MANY_LOOKS):
        return f"The games show no change yet: {figures}, which chance could explain."
    return f"You have {'improved' if later.win_rate > earlier.win_rate else 'slipped'}: {figures}."


def _stretches(games: Sequence[RatedGame]) -> list[Stretch]:
    count = min(len(games) // _LEAST_TO_COMPARE, _STRETCHES)
    stretches = []
    for number in range(count if count > 1 else 0):
        start = len(games) * number // count
        end = len(games) * (number + 1) // count
        if (found := CostEstimate(games[start:end])).is_known:
            stretches.append(Stretch(start + 1, end, found.win_rate, found.win_rate_interval))
    return stretches


def _habits(games: Sequence[OwnGame], style: ReasonStyle) -> list[CostlyHabit]:
    cases: dict[Habit, list[Judgement]] = defaultdict(list)
    for game in games:
        for decision in game.decisions:
            if decision.may_be_mistake:
                cases[decision.habit].append(decision)
    costs = {habit: sum(each.cost for each in own) / len(games) for habit, own in cases.items()}
    habits = []
    for habit in sorted(costs, key=lambda habit: -costs[habit])[:_HABITS]:
        for example in confirmed(costliest(cases[habit], _EXAMPLES_TRIED), 1, style):
            habits.append(CostlyHabit(habit, len(cases[habit]), costs[habit], example))
    return habits


def progress_of(home: Path, format_cards: FormatCards) -> Progress:
    """Work out a player's progress. Each new game takes a moment to roll out."""
    games, notes = read_record(home)
    against_champion = [
        ChampionGame(OWN_NAME, game.log, game.record)
        for game in games
        if challenger_in(game.log.header) == OWN_NAME
    ]
    rated, left_out = cost_games(against_champion)
    ratings = rate(rated, left_out)
    finished = [game for game in games if not was_dropped(game.record)]
    return Progress(
        games=len(finished),
        rating=next((each for each in ratings.ratings if each.costs), None),
        change=change_in(rated),
        stretches=_stretches(rated),
        habits=_habits(finished, ReasonStyle(format_cards, to_person=True)),
        notes=[*notes, *ratings.warnings],
    )
