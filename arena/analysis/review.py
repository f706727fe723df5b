"""The winning chance that each decision gave away, as `champion` judges it from that seat."""

import heapq
import random
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import sqrt
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec import Struct

from arena.analysis.explaining import Spell, explain
from arena.analysis.habits import Habit, habit_of, is_late
from arena.analysis.judge import AS_GOOD, evaluate
from arena.errors import BadInput
from arena.stats import Interval, student
from bots.kit import Card
from referee.cribbage import Move, Phase, Rules, View
from referee.fast import logged_views
from referee.formats import GameRecord, LogError, batch_lines

BLUNDER = 0.03
_T = TypeVar("_T")


class Logged(NamedTuple):
    log: Path
    rules: Rules
    record: GameRecord


class Mistake(Struct):
    bot: str
    game: int
    deal: int
    request: str
    move: list[Card]
    better: list[Card]
    cost: float
    replay: str
    habit: Habit
    why: str


class Judgement(Struct, frozen=True, gc=False):
    log: Path
    game: int
    bot: str
    view: View
    request: str
    move: Move
    best: Move
    chance: float  # after the move made
    cost: float

    @property
    def habit(self) -> Habit:
        return habit_of(self.view, self.move, self.best)

    def why(self, spell: Spell = " ".join, to_person: bool = False) -> str:
        return explain(self.view, self.best, self.move, self.cost, spell, to_person)

    def as_mistake(self) -> Mistake:
        log, deal = shlex.quote(str(self.log)), self.view.deal
        return Mistake(
            bot=self.bot,
            game=self.game,
            deal=deal,
            request=batch_lines([self.request])[0],
            move=list(self.move),
            better=list(self.best),
            cost=self.cost,
            replay=f"arena replay {log} --game {self.game} --deal {deal}",
            habit=self.habit,
            why=self.why(),
        )


class HabitCost(Struct):
    habit: Habit
    mistakes: int
    cost: float
    cost_ci: Interval | None
    worst: Mistake


class Costs(Struct):
    """Winning chance given away a game. Discards and plays add up to the total, as do the roles."""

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
    habits: list[HabitCost]  # the costliest first


def judge_games(games: Sequence[Logged], bot: str | None = None) -> list[Judgement]:
    """The judge is given the seat's view, and so nothing that the seat could not see."""
    made = []
    for log, rules, record in games:
        try:
            decisions = logged_views(rules, record)
        except LogError as error:
            raise BadInput(f"{log}: {error}") from None
        for view, request, move in decisions:
            by = record.seats[view.seat]
            if move and bot in (None, by):
                made.append((log, record.game, by, view, request, move))
    judgements = []
    evaluated = evaluate([view for _, _, _, view, _, _ in made])
    for (log, game, by, view, request, move), chances in zip(made, evaluated, strict=True):
        best = next(iter(chances))
        cost = chances[best] - chances[move]
        judgements.append(Judgement(log, game, by, view, request, move, best, chances[move], cost))
    return judgements


def judge_game(rules: Rules, record: GameRecord) -> list[Judgement]:
    return judge_games([Logged(Path(), rules, record)])


def sample(games: Iterable[_T], size: int) -> tuple[list[_T], int]:
    """An even and repeatable sample of the games, and how many there are."""
    chosen: list[_T] = []
    rng, total = random.Random(0), 0
    for total, game in enumerate(games, 1):
        if total <= size:
            chosen.append(game)
        elif (place := int(rng.random() * total)) < size:
            chosen[place] = game
    return chosen, total


def add_up(bot: str, games: Sequence[Logged], judgements: Sequence[Judgement]) -> Costs:
    """The round is the sample, since its games share their cards."""
    round_of = {
        (g.log, g.record.game): (g.log, g.record.round) for g in games if bot in g.record.seats
    }
    sizes = Counter(round_of.values())
    own = [each for each in judgements if each.bot == bot]
    costly = [each for each in own if each.cost]

    def mean(some: Iterable[Judgement]) -> tuple[float, Interval | None]:
        costs = dict.fromkeys(sizes, 0.0)
        for each in some:
            costs[round_of[each.log, each.game]] += each.cost
        centre, rounds = sum(costs.values()) / len(round_of), len(sizes)
        if rounds < 2:
            return round(centre, 6), None
        squares = sum((cost - centre * sizes[key]) ** 2 for key, cost in costs.items())
        half_width = student(rounds - 1) * sqrt(squares * rounds / (rounds - 1)) / len(round_of)
        return round(centre, 6), (
            round(max(centre - half_width, 0), 6),
            round(centre + half_width, 6),
        )

    total, discards, plays, as_dealer, as_pone, endgame = (
        mean(costly),
        *(mean(e for e in costly if e.view.phase is phase) for phase in (Phase.THROW, Phase.PLAY)),
        *(mean(e for e in costly if e.view.own_crib == dealing) for dealing in (True, False)),
        mean(e for e in costly if is_late(e.view)),
    )
    by_habit = _by_habit(costly)
    habits = [
        HabitCost(habit, len(mistakes), *mean(mistakes), mistakes[0].as_mistake())
        for habit in Habit
        if (mistakes := by_habit.get(habit))
    ]
    return Costs(
        *(bot, len(round_of), len(own)),
        *(total[0], discards[0], plays[0], as_dealer[0], as_pone[0], endgame[0]),
        *(total[1], discards[1], plays[1], as_dealer[1], as_pone[1], endgame[1]),
        sorted(habits, key=lambda habit: -habit.cost),
    )


def costliest(judgements: Iterable[Judgement], most: int) -> list[Judgement]:
    worth_telling = (each for each in judgements if each.cost >= AS_GOOD)
    return heapq.nlargest(most, worth_telling, key=lambda each: each.cost)


def _by_habit(judgements: Sequence[Judgement]) -> dict[Habit, list[Judgement]]:
    """Group the mistakes by habit, with the costliest of each first."""
    by_habit: dict[Habit, list[Judgement]] = defaultdict(list)
    for each in costliest(judgements, len(judgements)):
        by_habit[each.habit].append(each)
    return by_habit


def worst_of_each_habit(judgements: Sequence[Judgement], most: int) -> list[Judgement]:
    """The habits that cost most in all come first."""
    groups = _by_habit(judgements).values()
    habits = sorted(groups, key=lambda some: -sum(each.cost for each in some))
    return [some[0] for some in habits[:most]]
