"""The winning chance that each decision gave away, as `champion` judges it from that seat."""

import heapq
import random
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass

from msgspec import Struct

from bots.champion import evaluate
from bots.kit import Card
from referee.cribbage import Move, Phase, Rules, View
from referee.formats import GameRecord, batch_lines
from referee.match import Replay

ENDGAME = 25  # a decision is in the endgame when either side needs this many points or fewer
BLUNDER = 0.03


class Mistake(Struct):
    bot: str
    game: int
    deal: int
    request: str
    move: list[Card]
    better: list[Card]
    cost: float
    replay: str


@dataclass(frozen=True)
class Judgement:
    game: int
    bot: str
    view: View
    request: str
    move: Move
    best: Move
    chance: float  # after the move made
    cost: float

    def as_mistake(self, replay: str) -> Mistake:
        (line,) = batch_lines([self.request])
        moves = list(self.move), list(self.best)
        return Mistake(self.bot, self.game, self.view.deal, line, *moves, self.cost, replay)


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


def judge_game(
    rules: Rules, record: GameRecord, bots: Container[str] | None = None
) -> list[Judgement]:
    """The judge is given the seat's view, and so nothing that the seat could not see."""
    made = [decision for decision in Replay(rules, record).decisions() if decision.move]
    made = [each for each in made if bots is None or record.seats[each.view.seat] in bots]
    judgements = []
    for (view, request, move), chances in zip(made, evaluate([d.view for d in made]), strict=True):
        best, bot = next(iter(chances)), record.seats[view.seat]
        figures = chances[move], chances[best] - chances[move]
        judgements.append(Judgement(record.game, bot, view, request, move, best, *figures))
    return judgements


def sample(games: Iterable[GameRecord], size: int) -> tuple[list[GameRecord], int]:
    """An even and repeatable sample of the games, and how many there are."""
    chosen: list[GameRecord] = []
    rng, total = random.Random(0), 0
    for total, game in enumerate(games, 1):
        if total <= size:
            chosen.append(game)
        elif (place := int(rng.random() * total)) < size:
            chosen[place] = game
    return sorted(chosen, key=lambda game: game.game), total


def _late(view: View) -> bool:
    return view.rules.target - max(view.scores) <= ENDGAME


def add_up(bot: str, games: int, judgements: Sequence[Judgement]) -> Costs:
    own = [each for each in judgements if each.bot == bot]
    total = sum(each.cost for each in own) / games
    discards = sum(each.cost for each in own if each.view.phase is Phase.THROW) / games
    as_dealer = sum(each.cost for each in own if each.view.own_crib) / games
    endgame = sum(each.cost for each in own if _late(each.view)) / games
    parts = total, discards, total - discards, as_dealer, total - as_dealer, endgame
    return Costs(bot, games, len(own), *(round(abs(part), 6) for part in parts))


def costliest(judgements: Iterable[Judgement], most: int) -> list[Judgement]:
    worth_telling = (each for each in judgements if each.cost >= 0.0005)
    return heapq.nlargest(most, worth_telling, key=lambda each: each.cost)
