"""Review a bot's games: its totals, its habits, and the mistakes behind them."""

import random
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct

from arena.analysis.explaining import ReasonStyle
from arena.analysis.habits import Habit, Part
from arena.analysis.judge import Judgement, rolled_out
from arena.analysis.reasons import explained
from arena.analysis.totals import TOTAL, JudgedGame, Totals
from arena.stats.intervals import Interval
from bots.kit import parse_request
from referee.cribbage.view import View
from referee.formats.protocol import batch_lines
from referee.processes.system import quote

_T = TypeVar("_T")
_KINDS = TOTAL, "discards", "plays", "as_dealer", "as_pone", "endgame"


class Mistake(Struct):
    """A judgement with its place, as `arena review --json` gives it."""

    bot: str
    game: int
    deal: int
    request: str
    target: int
    move: list[str]
    better: list[str]
    cost: float
    pegs: float
    habit: Habit
    why: str
    comment: str
    against_champion: bool
    replay: str

    @property
    def view(self) -> View:
        return parse_request(self.request, self.target).view


class Case(NamedTuple):
    """A judgement, and where it was made."""

    bot: str
    log: str
    game: int
    judgement: Judgement

    def as_mistake(self, style: ReasonStyle | None) -> Mistake:
        """Describe it, with its reason unless there is no `style`."""
        judgement = self.judgement
        deal = judgement.view.deal
        return Mistake(
            bot=self.bot,
            game=self.game,
            deal=deal,
            request=batch_lines([judgement.request])[0],
            target=judgement.target,
            move=list(judgement.move),
            better=list(judgement.best),
            cost=judgement.cost,
            pegs=judgement.pegs,
            habit=judgement.habit,
            why=explained(judgement, style).why if style else "",
            comment=judgement.comment,
            against_champion=judgement.against_champion,
            replay=f"arena replay {quote(self.log)} --game {self.game} --deal {deal}",
        )


class HabitCost(Struct):
    """What one habit costs a bot a game."""

    habit: Habit
    mistakes: int  # of the decisions that were rolled out
    cost: float
    cost_ci: Interval | None
    worst: Mistake | None  # if any was rolled out


class Costs(Struct):
    """The winning chance that a bot gives away a game.

    The parts in `costs` make the total. So do `discards` and `plays`, which take in the endgame.
    """

    bot: str
    games: int
    decisions: int
    total: float
    discards: float
    plays: float
    as_dealer: float
    as_pone: float
    endgame: float
    total_ci: Interval | None
    discards_ci: Interval | None
    plays_ci: Interval | None
    as_dealer_ci: Interval | None
    as_pone_ci: Interval | None
    endgame_ci: Interval | None
    costs: dict[Part, float]
    costs_ci: dict[Part, Interval | None]
    pegs_a_deal: float
    pegs_a_deal_ci: Interval | None
    habits: list[HabitCost]  # the costliest first
    forfeits: int
    finished: int  # of its games; with none, its costs are of only the start of a game


def cases_in(games: Iterable[JudgedGame]) -> list[Case]:
    return [
        Case(game.bot, game.log, game.number, each) for game in games for each in game.departures
    ]


def worst_cases(cases: Iterable[Case], most: int | None = None) -> list[Case]:
    """Return the costliest mistakes, or all. Any with only a quick figure is first rolled out."""
    suspects = sorted((case for case in cases if case.judgement.is_suspect), key=_by_cost)
    judged = (case._replace(judgement=rolled_out(case.judgement)) for case in suspects)
    return sorted(
        islice((case for case in judged if case.judgement.is_mistake), most), key=_by_cost
    )


def _by_cost(case: Case) -> float:
    return -case.judgement.cost


def habits_of(totals: Totals, style: ReasonStyle, explained: int = len(Habit)) -> list[HabitCost]:
    """Return a bot's habits, costliest first, with reasons for the first `explained` of them."""
    by_habit = defaultdict(list)
    for case in cases_in(totals.games):
        by_habit[case.judgement.habit].append(case)
    habits: list[HabitCost] = []
    for habit in sorted(by_habit, key=lambda habit: -totals.cost(habit)):
        suspects = [case for case in by_habit[habit] if case.judgement.is_suspect]
        mistakes = [case for case in suspects if case.judgement.is_mistake]
        if not suspects:
            continue
        is_explained = len(habits) < explained
        worst = None
        for case in worst_cases(suspects if is_explained else mistakes, 1):
            worst = case.as_mistake(style if is_explained else None)
        cost = totals.cost(habit)
        habits.append(HabitCost(habit, len(mistakes), cost, totals.cost_interval(habit), worst))
    return habits


def costs_of(bot: str, totals: Totals, explained: int = len(Habit)) -> Costs:
    kinds: dict[str, Any] = {}
    for kind in _KINDS:
        kinds[kind] = totals.cost(kind)
        kinds[f"{kind}_ci"] = totals.cost_interval(kind)
    return Costs(
        bot=bot,
        games=len(totals.games),
        decisions=totals.decisions.total(),
        costs={part: totals.cost(part) for part in Part},
        costs_ci={part: totals.cost_interval(part) for part in Part},
        pegs_a_deal=totals.pegs_a_deal,
        pegs_a_deal_ci=totals.pegs_interval,
        habits=habits_of(totals, ReasonStyle(), explained),
        forfeits=sum(game.is_forfeited for game in totals.games),
        finished=totals.sample.finished,
        **kinds,
    )


def worst_of_each_habit(bots: Iterable[Totals], most: int) -> list[Case]:
    """Return each habit's costliest mistake. The habits that cost most in all come first."""
    lost: dict[Habit, float] = defaultdict(float)
    by_habit = defaultdict(list)
    for totals in bots:
        for habit in Habit:
            lost[habit] += totals.cost(habit) * len(totals.games)
        for case in cases_in(totals.games):
            by_habit[case.judgement.habit].append(case)
    habits = sorted(by_habit, key=lambda habit: -lost[habit])
    return [case for habit in habits for case in worst_cases(by_habit[habit], 1)][:most]


def sample(games: Iterable[_T], size: int) -> tuple[list[_T], int]:
    """Return an even and repeatable sample of the games, and how many there are."""
    chosen: list[_T] = []
    rng = random.Random(0)
    total = 0
    for total, game in enumerate(games, 1):
        if total <= size:
            chosen.append(game)
        elif (place := int(rng.random() * total)) < size:
            chosen[place] = game
    return chosen, total
