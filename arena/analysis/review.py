"""The winning chance that each decision gave away, as `champion` judges it from that seat."""

import heapq
import random
import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec import Struct

from arena.analysis.explaining import Spell, explain
from arena.analysis.habits import Habit, habit_of
from arena.analysis.judge import AS_GOOD, evaluate
from arena.errors import BadInput
from bots.kit import Card
from referee.cribbage import Move, Rules, View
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


def costliest(judgements: Iterable[Judgement], most: int) -> list[Judgement]:
    worth_telling = (each for each in judgements if each.cost >= AS_GOOD)
    return heapq.nlargest(most, worth_telling, key=lambda each: each.cost)
