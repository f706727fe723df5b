"""What each bot's decisions cost it a game, in all and by kind."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import sqrt
from pathlib import Path
from typing import TypeAlias

from msgspec import Struct

from arena.analysis.habits import Habit, is_late
from arena.analysis.judge import AS_GOOD
from arena.analysis.review import Judgement, Logged, Mistake, costliest
from arena.stats import Interval, student
from referee.cribbage import Phase

_PARTS = "total", "discards", "plays", "as_dealer", "as_pone", "endgame"
_MOST_KEPT = 20  # of the costliest decisions
_ByRound: TypeAlias = dict[int, float]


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


class _Sums:
    """One bot's costs so far, by round."""

    def __init__(self) -> None:
        self.decisions = 0
        self.costs: dict[str, _ByRound] = defaultdict(
            lambda: defaultdict(float)
        )  # by part or habit
        self.mistakes: Counter[Habit] = Counter()
        self.worst: dict[Habit, Judgement] = {}

    def add(self, judgement: Judgement, round_number: int) -> None:
        view, cost = judgement.view, judgement.cost
        kinds = ["total", "as_dealer" if view.own_crib else "as_pone"]
        kinds.append("discards" if view.phase is Phase.THROW else "plays")
        if is_late(view):
            kinds.append("endgame")
        if cost >= AS_GOOD:
            habit = judgement.habit
            kinds.append(habit)
            self.mistakes[habit] += 1
            if habit not in self.worst or cost > self.worst[habit].cost:
                self.worst[habit] = judgement
        for kind in kinds:
            self.costs[kind][round_number] += cost


def _mean(costs: _ByRound, sizes: Counter[int]) -> tuple[float, Interval | None]:
    """The cost a game, with its interval. The round is the sample, since its games share cards."""
    games, rounds = sizes.total(), len(sizes)
    centre = sum(costs.values()) / games
    if rounds < 2:
        return round(centre, 6), None
    squares = sum((costs.get(number, 0) - centre * size) ** 2 for number, size in sizes.items())
    half_width = student(rounds - 1) * sqrt(squares * rounds / (rounds - 1)) / games
    return round(centre, 6), (round(max(centre - half_width, 0), 6), round(centre + half_width, 6))


class Review:
    """The sums of the judgements of some games. It keeps only the judgements that may be shown."""

    def __init__(self, games: Sequence[Logged], judgements: Iterable[Judgement]) -> None:
        self._games = games
        rounds: dict[tuple[Path, int], int] = {}
        self._round_of = {
            (log, record.game): rounds.setdefault((log, record.round), len(rounds))
            for log, _, record in games
        }
        self._sums: dict[str, _Sums] = defaultdict(_Sums)
        self._costliest: list[Judgement] = []
        for each in judgements:
            self._add(each)

    def _add(self, judgement: Judgement) -> None:
        sums = self._sums[judgement.bot]
        sums.decisions += 1
        if judgement.cost:
            sums.add(judgement, self._round_of[judgement.log, judgement.game])
            kept = self._costliest
            if len(kept) < _MOST_KEPT or judgement.cost > kept[-1].cost:
                self._costliest = costliest([*kept, judgement], _MOST_KEPT)

    def costs_of(self, bot: str) -> Costs:
        own = (game for game in self._games if bot in game.record.seats)
        sizes = Counter(self._round_of[log, record.game] for log, _, record in own)
        sums = self._sums[bot]
        means, intervals = zip(*(_mean(sums.costs[part], sizes) for part in _PARTS), strict=True)
        habits = [
            HabitCost(
                habit, sums.mistakes[habit], *_mean(sums.costs[habit], sizes), worst.as_mistake()
            )
            for habit in Habit
            if (worst := sums.worst.get(habit))
        ]
        habits.sort(key=lambda habit: -habit.cost)
        return Costs(bot, sizes.total(), sums.decisions, *means, *intervals, habits)  # type: ignore[call-arg]

    def costliest(self, most: int) -> list[Judgement]:
        """Give the costliest decisions, of which twenty are kept."""
        return self._costliest[:most]

    def worst_of_each_habit(self, most: int) -> list[Judgement]:
        """Give each habit's costliest decision. The habits that cost most in all come first."""
        lost: dict[Habit, float] = defaultdict(float)
        worst: dict[Habit, list[Judgement]] = defaultdict(list)
        for sums in self._sums.values():
            for habit, judgement in sums.worst.items():
                lost[habit] += sum(sums.costs[habit].values())
                worst[habit].append(judgement)
        habits = sorted(lost, key=lambda habit: -lost[habit])
        return [costliest(worst[habit], 1)[0] for habit in habits[:most]]
