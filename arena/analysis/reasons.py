"""Why one move is better than another, as data: the largest parts of the difference.

A part is named only if it favours the better move, and only if the parts together account for the
gap that `champion` sees. Whether the score is the cause is found by asking again at level scores.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from arena.analysis.figures import Lay, Reply, hand_after
from arena.analysis.judge import AS_GOOD, at_level_scores, evaluate, forecasts
from bots.kit import pegging_points
from referee.cribbage import (
    MAX_COUNT,
    Card,
    Move,
    Phase,
    View,
    clockwise_after,
    play_combinations,
    show_points,
)

_A_POINT = 0.02  # about the winning chance that a point is worth in a level game
_GOING_OUT = 15  # a change in the chance of going out is ranked as this many times as many points
_WORTH_NAMING = 0.15  # points
_ACCOUNTED_FOR = 1 / 3  # the share of the gap that the named parts must reach
_NEAR_THE_END = 15  # points to go
_ALL_BUT_OUT = 4  # a side that needs no more nearly always has it by the end of its show
_USUAL_PEGS = 2


class Kind(Enum):
    """What a part measures. The last four are chances, and the others are points."""

    HAND = auto()
    CRIB = auto()
    PEGGING = auto()  # a throw's, through the whole play
    PEGS = auto()  # a card's, at once
    REPLY = auto()
    ANSWER = auto()  # to the reply
    RUN_ON = auto()  # where nobody else can play
    GO = auto()
    SHOWS_OUT = auto()
    PEGS_OUT = auto()
    PEGGED_OUT = auto()


_OF_THE_END = Kind.SHOWS_OUT, Kind.PEGS_OUT, Kind.PEGGED_OUT


class Part(NamedTuple):
    """One figure, for each of the two moves."""

    kind: Kind
    best: float
    other: float
    weight: float = 1  # what a unit more is worth to the seat, in points
    needs: int = 0  # the points that a chance is of reaching
    replies: tuple[Reply, ...] = ()  # those that make most of the difference
    held: float = 0  # the chance that the next player holds one of them

    @property
    def gain(self) -> float:
        """In favour of the better move."""
        return self.weight * (self.best - self.other)


class Race(NamedTuple):
    """Where the seat stands against the side that threatens it most."""

    needs: int
    they_need: int
    they_count_first: bool
    shows_out: bool  # the seat counts before every opponent, and its show is known to be enough

    @property
    def is_near_the_end(self) -> bool:
        return min(self.needs, self.they_need) <= _NEAR_THE_END

    @property
    def show_comes_too_late(self) -> bool:
        return self.they_count_first and self.they_need <= _ALL_BUT_OUT


class Reason(NamedTuple):
    view: View
    best: Move
    other: Move
    race: Race
    by_score: bool  # at the start of a game the other move would be as good
    parts: list[Part]  # none, one or two, the largest first
    against: Part | None  # the other move's own largest gain, which those outweigh

    @property
    def turns_on_the_race(self) -> bool:
        race, of_the_end = self.race, any(part.kind in _OF_THE_END for part in self.parts)
        bears = self.by_score or of_the_end or race.shows_out or race.show_comes_too_late
        return race.is_near_the_end and bears


def race_of(view: View) -> Race:
    order, side_of = clockwise_after(view.dealer, view.players), view.rules.side_of
    needs = [view.rules.target - score for score in view.scores]
    rivals = [seat for seat in order if side_of(seat) != side_of(view.seat)]
    rival, place = min(rivals, key=needs.__getitem__), order.index(view.seat)
    is_enough = bool(view.starter and show_points(view.kept, view.starter) >= needs[view.seat])
    return Race(
        needs[view.seat],
        needs[rival],
        they_count_first=order.index(rival) < place,
        shows_out=is_enough and place < order.index(rivals[0]),
    )


def _telling(
    lay: Lay, gap: Callable[[Reply], float], alike: Callable[[Reply], object]
) -> tuple[Reply, ...]:
    """Of the groups of replies that are alike, the one that makes most of a gap."""
    groups: dict[object, list[Reply]] = defaultdict(list)
    for reply in lay.replies:
        if key := alike(reply):
            groups[key].append(reply)
    return tuple(max(groups.values(), key=lambda group: sum(map(gap, group)), default=()))


def _names(*pile: Card) -> tuple[str, ...]:
    """The names of what the pile's last card makes."""
    if not pegging_points(pile[:-1], pile[-1]):
        return ()
    return tuple(each.name for each in play_combinations(pile))


class Reasoner:
    """The reasons of one position. The suits of `suitless` cards are taken to be unknown."""

    def __init__(self, view: View, suitless: Collection[Card] = ()) -> None:
        self._view, self._suitless, self._race = view, suitless, race_of(view)
        self.forecasts = forecasts(view, suitless) if view.phase is Phase.THROW else {}

    @cached_property
    def _level_chances(self) -> dict[Move, float]:
        level = at_level_scores(self._view)
        if self.forecasts:
            return {move: each.chance for move, each in forecasts(level, self._suitless).items()}
        return evaluate([level])[0]

    def reason(self, best: Move, other: Move) -> Reason:
        parts = list((self._throws if self.forecasts else self._cards)(best, other))
        parts.sort(key=lambda part: -part.gain)
        level_gap = self._level_chances[best] - self._level_chances[other]
        by_score = level_gap < AS_GOOD / 4
        named = [part for part in parts[:2] if part.gain >= max(_WORTH_NAMING, parts[0].gain / 3)]
        gain = sum(part.gain for part in named)
        adds_up = sum(part.gain for part in parts) > 0
        if not (adds_up and gain >= _ACCOUNTED_FOR * level_gap / _A_POINT) and not by_score:
            named = [part for part in named if part.kind in _OF_THE_END]
        outweighed = adds_up and named and parts[-1].kind not in _OF_THE_END
        against = parts[-1] if outweighed and 2 * _WORTH_NAMING <= -parts[-1].gain < gain else None
        return Reason(self._view, best, other, self._race, by_score, named, against)

    def _throws(self, *moves: Move) -> Iterator[Part]:
        view, race = self._view, self._race
        hand, other_hand = (hand_after(view, move, self._suitless) for move in moves)
        best, other = (self.forecasts[move] for move in moves)
        if not race.show_comes_too_late:
            if race.needs > min(other_hand.shows):
                yield Part(Kind.HAND, hand.mean, other_hand.mean)
            if race.needs <= (8 if view.own_crib else 20):
                needs = race.needs, max(race.needs - _USUAL_PEGS, 1)
                reaching = (
                    Part(Kind.SHOWS_OUT, hand.reaches(n), other_hand.reaches(n), _GOING_OUT, n)
                    for n in needs
                )
                yield max(reaching, key=lambda part: abs(part.gain))
        before_the_crib = race.they_need if view.own_crib else min(race.needs, race.they_need)
        if before_the_crib > 8 and race.needs > hand.mean:
            weight = 1 if view.own_crib else -1 / (view.rules.sides - 1)
            yield Part(Kind.CRIB, best.crib, other.crib, weight)
        if min(race.needs, race.they_need) > 8:
            yield Part(Kind.PEGGING, best.pegging, other.pegging)
        yield Part(Kind.PEGS_OUT, best.pegs_out, other.pegs_out, _GOING_OUT, race.needs)
        yield Part(Kind.PEGGED_OUT, best.pegged_out, other.pegged_out, -_GOING_OUT, race.they_need)

    def _cards(self, *moves: Move) -> Iterator[Part]:
        view, race = self._view, self._race
        best, other = (Lay(view, card) for (card,) in moves)
        if best.points >= race.needs:
            yield Part(Kind.PEGS_OUT, 1, other.points >= race.needs, _GOING_OUT, race.needs)
            return
        if other.replier is not None:
            needs = view.rules.target - view.scores[other.replier]
            outs = [tuple(r for r in lay.replies if r.points >= needs) for lay in (best, other)]
            safer, riskier = (sum(reply.share for reply in replies) for replies in outs)
            yield Part(Kind.PEGGED_OUT, safer, riskier, -_GOING_OUT, needs, outs[1])
        if not race.show_comes_too_late:
            yield self._replies(best, other)
        if not race.shows_out:
            yield Part(Kind.PEGS, best.points, other.points)
            yield self._answers(best, other)
            if best.is_alone and other.is_alone:
                yield Part(Kind.RUN_ON, best.run_on, other.run_on)
            elif other.replier is not None and (
                best.replier == other.replier or best.count == MAX_COUNT
            ):
                yield Part(Kind.GO, best.go, other.go, 1 / (view.players - 1))

    def _replies(self, best: Lay, other: Lay) -> Part:
        usual = {reply.card: reply.share * reply.points for reply in best.replies}
        replies = _telling(
            other,
            gap=lambda reply: reply.share * reply.points - usual.get(reply.card, 0),
            alike=lambda reply: _names(*other.pile, reply.card),
        )
        mean = sum(reply.share * reply.points for reply in other.replies)
        held = other.holds_any(sum(reply.copies for reply in replies)) if replies else 0
        weight = -1 / (self._view.rules.sides - 1)
        return Part(Kind.REPLY, sum(usual.values()), mean, weight, replies=replies, held=held)

    def _answers(self, best: Lay, other: Lay) -> Part:
        usual = {reply.card: reply.share * reply.answer_points for reply in other.replies}
        replies = _telling(
            best,
            gap=lambda reply: reply.share * reply.answer_points - usual.get(reply.card, 0),
            alike=lambda r: r.answer and (r.answer, _names(*best.pile, r.card, r.answer)),
        )
        mean = sum(reply.share * reply.answer_points for reply in best.replies)
        return Part(Kind.ANSWER, mean, sum(usual.values()), replies=replies)
