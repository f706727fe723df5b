"""This module has `champion` judge the winning chance that each decision gave away."""

import heapq
import random
import shlex
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec import Struct

from arena.analysis.evidence import THOROUGH, Effort
from arena.analysis.explaining import ReasonStyle
from arena.analysis.habits import Habit, habit_of
from arena.analysis.judge import as_good_within, evaluate
from arena.analysis.rollout_costs import first_choices
from arena.analysis.verdicts import Verdict, verdict_on
from arena.errors import BadInput
from bots.kit import Card
from referee.cribbage import Move, Rules, View
from referee.fast import logged_decisions
from referee.formats import GameRecord, LogError, batch_lines
from referee.match import Decision

BLUNDER = 0.03
_T = TypeVar("_T")


class Logged(NamedTuple):
    """A `Logged` is a game, with its log and its rules."""

    log: Path
    rules: Rules
    record: GameRecord


class Mistake(Struct):
    """A `Mistake` is a decision as a review shows it."""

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
    target: int = 121  # which the request does not say


class Judgement(Struct, frozen=True, gc=False):
    """A `Judgement` is a decision as champion judges it, before any roll-out."""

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

    @property
    def may_be_mistake(self) -> bool:
        return self.cost >= as_good_within(self.view)

    def verdict(self, style: ReasonStyle, effort: Effort = THOROUGH) -> Verdict:
        return verdict_on(self.view, self.best, self.move, self.cost, style, effort)

    def as_mistake(self, verdict: Verdict | None = None) -> Mistake:
        """Describe the decision. Without a `verdict` it has champion's cost, and no reason."""
        log = shlex.quote(str(self.log))
        deal = self.view.deal
        return Mistake(
            bot=self.bot,
            game=self.game,
            deal=deal,
            request=batch_lines([self.request])[0],
            move=list(self.move),
            better=list(self.best),
            cost=verdict.cost if verdict else self.cost,
            replay=f"arena replay {log} --game {self.game} --deal {deal}",
            habit=self.habit,
            why=verdict.why if verdict else "",
            target=self.view.rules.target,
        )


def _judged(made: Sequence[tuple[Logged, Decision]]) -> list[Judgement]:
    """Judge decisions, each from its seat's view alone."""
    judgements = []
    evaluated = evaluate([decision.view for _, decision in made])
    for (game, (view, request, move)), chances in zip(made, evaluated, strict=True):
        best = next(iter(chances))
        where = game.log, game.record.game, game.record.seats[view.seat]
        cost = chances[best] - chances[move]
        judgements.append(Judgement(*where, view, request, move, best, chances[move], cost))
    return judgements


def _moves_made(game: Logged) -> list[Decision]:
    try:
        return [Decision(*each) for each in logged_decisions(game.rules, game.record) if each[2]]
    except LogError as error:
        raise BadInput(f"{game.log}: {error}") from None


def judge_games(games: Sequence[Logged], bot: str | None = None) -> list[Judgement]:
    """Judge every move of some games, or only those of one bot."""
    made = ((game, decision) for game in games for decision in _moves_made(game))
    return _judged([(g, d) for g, d in made if bot in (None, g.record.seats[d.view.seat])])


def judge_first_choices(game: Logged, seat: int) -> list[Judgement]:
    """Judge a person's moves as they first chose them, leaving out any that followed a hint."""
    own = (decision for decision in _moves_made(game) if decision.view.seat == seat)
    try:
        chosen = list(first_choices(game.rules, game.record, own))
    except LogError as error:
        raise BadInput(f"{game.log}: {error}") from None
    return _judged([(game, d) for d in chosen if d.request not in (game.record.hinted or ())])


def judge_game(rules: Rules, record: GameRecord) -> list[Judgement]:
    return judge_games([Logged(Path(), rules, record)])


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


def costliest(judgements: Iterable[Judgement], most: int) -> list[Judgement]:
    suspects = (each for each in judgements if each.may_be_mistake)
    return heapq.nlargest(most, suspects, key=lambda each: each.cost)


def confirmed(
    judgements: Iterable[Judgement], most: int, style: ReasonStyle, effort: Effort = THOROUGH
) -> list[tuple[Judgement, Verdict]]:
    """Return the first `most` of these that roll-outs confirm, the costliest first."""
    judged = ((each, each.verdict(style, effort)) for each in judgements)
    mistakes = islice(((each, verdict) for each, verdict in judged if verdict.cost), most)
    return sorted(mistakes, key=lambda pair: -pair[1].cost)
