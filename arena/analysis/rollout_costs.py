"""This module uses roll-outs to find what a seat's moves in one game cost against champion's."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import pairwise
from math import sqrt

from msgspec import Struct

from arena.analysis.habits import is_late
from arena.analysis.judge import evaluate, roll_out, winning_chance
from arena.stats import Stage
from bots.kit import parse_request
from referee.cribbage import Move, Phase, Rules, View, in_order, parse_cards
from referee.fast import logged_decisions
from referee.formats import GameRecord, LogError
from referee.match import Decision

DROPPED = "dropped"  # the kind of fault that ends a game which a person left for a new one
_WORLDS = {6: 200, 4: 130, 3: 90, 2: 40}  # by the cards in hand, in a level game before its end
_MORE_WHEN_LATE = 2.5
_FEWEST_WORLDS = 16


class Part(StrEnum):
    """A `Part` is a part of the game. Each decision is in just one."""

    THROWS = "throws"
    PLAY = "play"
    ENDGAME = "endgame"


class MoveCost(Struct, array_like=True, gc=False):
    """This is one decision, and the winning chance that it gave away."""

    stage: Stage
    part: Part
    cost: float  # negative if the move was better than champion's
    hinted: bool


class GameCosts(Struct, array_like=True):
    """This holds the costs of one seat's decisions in a game."""

    moves: list[MoveCost]
    stop: Stage | None  # where a forfeit cut the game short
    levelling_luck: float  # how far luck brought the game back towards level; 0 on average
    opponents_moves: int
    opponents_departures: int  # from what champion does today


def was_dropped(record: GameRecord) -> bool:
    return bool(record.fault and record.fault.kind == DROPPED)


def stage_of(view: View) -> Stage:
    return max(view.scores), len(view.played) if view.starter else -1


def _part_of(view: View) -> Part:
    if is_late(view):
        return Part.ENDGAME
    return Part.THROWS if view.phase is Phase.THROW else Part.PLAY


def _is_same(view: View, move: Move, other: Move) -> bool:
    """Return whether two moves are equivalent. In the play, suits do not matter."""
    return move == other or (view.phase is Phase.PLAY and move[0][0] == other[0][0])


def _worlds(view: View, chance: float) -> int:
    """Choose how many worlds to play. More go where a point moves the winning chance most."""
    closeness = 2 * sqrt(max(chance * (1 - chance), 0))
    worlds = _WORLDS[len(view.hand)] * closeness * (_MORE_WHEN_LATE if is_late(view) else 1)
    return max(round(worlds), _FEWEST_WORLDS)


def _cost(choice: Decision, chances: dict[Move, float]) -> float:
    """Return a move's cost. A forfeit costs what the worst legal move would have."""
    view = choice.view
    best, *_, worst = chances
    move = choice.move or worst
    if _is_same(view, move, best):
        return 0.0
    after = roll_out(view, [best, move], _worlds(view, chances[best]), choice.request).chances
    return float((after[0] - after[1]).mean())


def first_choices(rules: Rules, record: GameRecord, made: Iterable[Decision]) -> Iterator[Decision]:
    """Yield each decision as it was first made, with those of any line that was taken back."""
    first = dict(record.first_choices or {})
    for choice in made:
        if choice.request not in first:
            yield choice
    for request, cards in first.items():
        try:
            view = parse_request(request, rules.target).view
            move = in_order(parse_cards(cards))
        except ValueError as error:
            raise LogError(f"game {record.game}: in `first_choices`: {error}") from None
        if move not in view.legal_moves():
            raise LogError(f"game {record.game}: in `first_choices`: {cards} is not a legal move")
        yield Decision(view, request, move)


def _levelling_luck(choices: list[Decision], costs: list[float]) -> float:
    """Add up each deal's luck, counted as positive when it favoured the side that was behind.

    Luck is the change in winning chance over a deal, less what the seat's own moves gave away.
    """
    openings = [choice.view for choice in choices if choice.view.phase is Phase.THROW]
    total = 0.0
    for opening, following in pairwise(openings):
        if is_late(opening) or following.deal != opening.deal + 1:
            break
        deal = zip(choices, costs, strict=True)
        given_away = sum(cost for choice, cost in deal if choice.view.deal == opening.deal)
        before = winning_chance(opening)
        total += (1 - 2 * before) * (winning_chance(following) - before + given_away)
    return total


def costs_of_game(rules: Rules, record: GameRecord, bot: str) -> GameCosts:
    """Weigh a bot's moves in a game of two players. Raises `LogError`."""
    decisions = [Decision(*each) for each in logged_decisions(rules, record)]
    seat = record.seats.index(bot)
    asked = [each for each in decisions if each.view.seat == seat]
    made = [each for each in asked if each.move or not was_dropped(record)]
    own = list(first_choices(rules, record, made))
    costs = list(map(_cost, own, evaluate([each.view for each in own])))
    hinted = set(record.hinted or ())
    theirs = [each for each in decisions if each.view.seat != seat and each.move]
    champions = (next(iter(chances)) for chances in evaluate([each.view for each in theirs]))
    departures = (
        not _is_same(each.view, each.move, best)
        for each, best in zip(theirs, champions, strict=True)
    )
    return GameCosts(
        moves=[
            MoveCost(stage_of(each.view), _part_of(each.view), cost, each.request in hinted)
            for each, cost in zip(own, costs, strict=True)
        ],
        stop=stage_of(decisions[-1].view) if record.fault else None,
        levelling_luck=0.0 if record.first_choices else _levelling_luck(own, costs),
        opponents_moves=len(theirs),
        opponents_departures=sum(departures),
    )
