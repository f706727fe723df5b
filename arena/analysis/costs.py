"""This module adds up what each bot's decisions cost it a game, in all and by kind."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from arena.analysis.evidence import THOROUGH, Effort
from arena.analysis.explaining import ReasonStyle
from arena.analysis.habits import Habit, is_late
from arena.analysis.review import Judgement, Logged, Mistake, confirmed, costliest
from arena.analysis.rollout_costs import stage_of
from arena.analysis.verdicts import Verdict
from arena.errors import BadInput
from arena.stats import GameSample, Interval, MeanCost, SampledGame, Stage, standard_error, student
from referee.cribbage import Phase
from referee.fast import logged_decisions
from referee.formats import LogError

_PARTS = "total", "discards", "plays", "as_dealer", "as_pone", "endgame"
_MOST_KEPT = 40  # of the costliest decisions
_KEPT_FOR_A_HABIT = 3  # in case roll-outs do not bear the first out


class HabitCost(Struct):
    """This says what one habit costs a bot a game."""

    habit: Habit
    mistakes: int
    cost: float
    cost_ci: Interval | None
    worst: Mistake


class Costs(Struct):
    """This holds the winning chance that a bot gives away a game.

    Discards and plays make the total.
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
    habits: list[HabitCost]  # the costliest first
    forfeits: int
    finished: int  # of its games; with none, its costs are of only the start of a game


class _Sums:
    """This holds one bot's costs so far."""

    def __init__(self, games: Sequence[SampledGame]) -> None:
        self.sample = GameSample(games)
        self.decisions = 0
        self.costs: dict[str, MeanCost] = defaultdict(lambda: MeanCost(self.sample))  # by kind
        self.mistakes: Counter[Habit] = Counter()
        self.worst: dict[Habit, list[Judgement]] = defaultdict(list)

    def add(self, judgement: Judgement, game: SampledGame) -> None:
        view = judgement.view
        cost = judgement.cost
        kinds = ["total", "as_dealer" if view.own_crib else "as_pone"]
        kinds.append("discards" if view.phase is Phase.THROW else "plays")
        if is_late(view):
            kinds.append("endgame")
        if judgement.may_be_mistake:
            habit = judgement.habit
            kinds.append(habit)
            self.mistakes[habit] += 1
            self.worst[habit] = costliest([*self.worst[habit], judgement], _KEPT_FOR_A_HABIT)
        for kind in kinds:
            self.costs[kind].add(game, stage_of(view), cost)

    def mean(self, kind: str) -> tuple[float, Interval | None]:
        """Return a cost a game, with its interval. The round is the sample."""
        mean = self.costs[kind].mean
        residuals = self.costs[kind].residuals().values()
        if len(residuals) < 2:
            return round(mean, 6), None
        half_width = student(len(residuals) - 1) * standard_error(residuals)
        return round(mean, 6), (round(max(mean - half_width, 0), 6), round(mean + half_width, 6))


def _last_stage(game: Logged) -> Stage | None:
    """Return the stage just before any forfeit, at which no move was made."""
    if not game.record.fault:
        return None
    try:
        forfeited, _, _ = logged_decisions(game.rules, game.record)[-1]
    except LogError as error:
        raise BadInput(f"{game.log}: {error}") from None
    score, cards = stage_of(forfeited)
    return score, cards - 1


class Review:
    """A `Review` sums the judgements of some games, and keeps only those that may be shown."""

    def __init__(self, games: Sequence[Logged], judgements: Iterable[Judgement]) -> None:
        self._sampled: dict[tuple[Path, int], SampledGame] = {}
        self._forfeits: Counter[str] = Counter()
        by_bot: dict[str, list[SampledGame]] = defaultdict(list)
        for game in games:
            record = game.record
            sampled = SampledGame((game.log, record.round), _last_stage(game))
            self._sampled[game.log, record.game] = sampled
            for bot in set(record.seats):
                by_bot[bot].append(sampled)
            if record.fault:
                self._forfeits[record.seats[record.fault.seat]] += 1
        self._sums = {bot: _Sums(own) for bot, own in by_bot.items()}
        self._costliest: list[Judgement] = []
        for each in judgements:
            self._add(each)

    def _add(self, judgement: Judgement) -> None:
        sums = self._sums[judgement.bot]
        sums.decisions += 1
        if judgement.cost:
            sums.add(judgement, self._sampled[judgement.log, judgement.game])
            kept = self._costliest
            if len(kept) < _MOST_KEPT or judgement.cost > kept[-1].cost:
                self._costliest = costliest([*kept, judgement], _MOST_KEPT)

    def costs_of(self, bot: str, explained: int = len(Habit), effort: Effort = THOROUGH) -> Costs:
        """Return a bot's costs. The worst cases of so many of its habits are `explained`."""
        sums = self._sums[bot]
        parts: dict[str, Any] = {}
        for part in _PARTS:
            parts[part], parts[f"{part}_ci"] = sums.mean(part)
        habits = []
        for place, habit in enumerate(sorted(sums.worst, key=lambda each: -sums.costs[each].mean)):
            cases = sums.worst[habit]
            borne_out = confirmed(cases, 1, ReasonStyle(), effort) if place < explained else []
            worst = Judgement.as_mistake(*borne_out[0]) if borne_out else cases[0].as_mistake()
            habits.append(HabitCost(habit, sums.mistakes[habit], *sums.mean(habit), worst))
        return Costs(
            bot=bot,
            games=len(sums.sample.games),
            decisions=sums.decisions,
            habits=habits,
            forfeits=self._forfeits[bot],
            finished=sums.sample.finished,
            **parts,
        )

    def costliest(self, most: int) -> list[tuple[Judgement, Verdict]]:
        """Return the costliest mistakes that roll-outs bear out."""
        return confirmed(self._costliest, most, ReasonStyle())


def worst_of_each_habit(costs: Iterable[Costs], most: int) -> list[Mistake]:
    """Return each habit's costliest mistake. The habits that cost most in all come first."""
    lost: dict[Habit, float] = defaultdict(float)
    cases: dict[Habit, list[Mistake]] = defaultdict(list)
    for bot in costs:
        for each in bot.habits:
            lost[each.habit] += each.cost * bot.games
            if each.worst.why:
                cases[each.habit].append(each.worst)
    habits = sorted(cases, key=lambda habit: -lost[habit])
    return [max(cases[habit], key=lambda case: case.cost) for habit in habits[:most]]
