"""The winning chance that each decision gave away, as `champion` judges it from that seat."""

import heapq
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from msgspec import Struct

from bots.champion import evaluate
from bots.kit import Card, Discard, Request, parse_request
from referee._cards import in_order
from referee._log import GameRecord
from referee._protocol import batch
from referee._replay import Replay
from referee._rules import Rules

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
    request: Request
    move: tuple[Card, ...]
    best: tuple[Card, ...]
    chance: float  # after the move made
    cost: float

    def as_mistake(self, replay: str) -> Mistake:
        line = batch([self.request.line])
        moves = list(self.move), list(self.best)
        return Mistake(self.bot, self.game, self.request.deal, line, *moves, self.cost, replay)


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


def judge_game(rules: Rules, record: GameRecord) -> list[Judgement]:
    """The judge is given the seat's requests, and so nothing that the seat could not see."""
    replay = Replay(rules, record)
    asked = [
        (parse_request(replay.table.request(), rules.target), tuple(in_order(cards)))
        for cards in replay.decisions()
        if cards
    ]
    judgements = []
    for (request, move), chances in zip(asked, evaluate([r for r, _ in asked]), strict=True):
        best = next(iter(chances))
        bot, cost = record.seats[request.seat], chances[best] - chances[move]
        judgements.append(Judgement(record.game, bot, request, move, best, chances[move], cost))
    return judgements


def sample(games: Iterable[GameRecord], size: int) -> tuple[list[GameRecord], int]:
    """An even and repeatable sample of the games, and how many there are."""
    chosen: list[GameRecord] = []
    chance, total = random.Random(0), 0
    for total, game in enumerate(games, 1):
        if total <= size:
            chosen.append(game)
        elif (place := int(chance.random() * total)) < size:
            chosen[place] = game
    return sorted(chosen, key=lambda game: game.game), total


def _late(request: Request) -> bool:
    return request.target - max(request.scores) <= ENDGAME


def add_up(bot: str, games: int, judgements: Sequence[Judgement]) -> Costs:
    own = [each for each in judgements if each.bot == bot]
    total = sum(each.cost for each in own) / games
    discards = sum(each.cost for each in own if isinstance(each.request, Discard)) / games
    as_dealer = sum(each.cost for each in own if each.request.own_crib) / games
    endgame = sum(each.cost for each in own if _late(each.request)) / games
    parts = total, discards, total - discards, as_dealer, total - as_dealer, endgame
    return Costs(bot, games, len(own), *(round(abs(part), 6) for part in parts))


def costliest(judgements: Iterable[Judgement], most: int) -> list[Judgement]:
    worth_telling = (each for each in judgements if each.cost >= 0.0005)
    return heapq.nlargest(most, worth_telling, key=lambda each: each.cost)
