"""Find why one throw is better than another: the largest parts of the difference."""

from collections.abc import Collection, Iterator
from enum import Enum, auto
from statistics import fmean
from typing import NamedTuple

from arena.analysis.champion import forecasts, roll_out
from arena.analysis.race import RaceState
from referee.cribbage.cards import Card, Move, without
from referee.cribbage.scoring import rank_points, show_points
from referee.cribbage.view import View

_GOING_OUT = 15  # a change in the chance of going out is ranked as this many times as many points
_WORTH_NAMING = 0.1  # points
_USUAL_PEGS = 2
_PEGGING_WORLDS = 200


class Hand(NamedTuple):
    """The show of the four cards that a throw keeps."""

    shows: list[int]  # one for each unseen starter
    mean: float
    best: int

    def reaches(self, points: int) -> float:
        """Return the share of starters with which it scores at least this."""
        return fmean(show >= points for show in self.shows)


def hand_after(view: View, thrown: Move, suitless: Collection[Card] = ()) -> Hand:
    """Count a kept hand. If a suit is unknown, nobs and a flush's fifth card count on average."""
    kept = without(view.hand, thrown)
    if not suitless:
        shows = [show_points(kept, starter) for starter in view.unseen]
        return Hand(shows, fmean(shows), max(shows))
    flush = len({card if card in suitless else card[1] for card in kept}) == 1
    jacks = sum(card[0] == "J" for card in kept)
    shows = [rank_points([*kept, starter]) + 4 * flush for starter in view.unseen]
    mean = fmean(shows) + jacks * 12 / 51 + flush * 9 / 48
    return Hand(shows, mean, max(shows) + bool(jacks) + flush)


class ThrowMeasure(Enum):
    """What a figure measures. The first three are points, and the others are chances."""

    HAND = auto()
    CRIB = auto()
    PEGGING = auto()
    HAND_REACHES = auto()
    SHOWS_OUT = auto()
    PEGS_OUT = auto()
    PEGGED_OUT = auto()


_OF_THE_END = ThrowMeasure.SHOWS_OUT, ThrowMeasure.PEGS_OUT, ThrowMeasure.PEGGED_OUT


class Figure(NamedTuple):
    """One measure, for each of the two throws."""

    measure: ThrowMeasure
    best: float
    other: float
    weight: float = 1  # what a unit more is worth to the seat, in points
    needs: int = 0  # the points that a chance is of reaching

    @property
    def gain(self) -> float:
        """Return the points in favour of the better throw."""
        return self.weight * (self.best - self.other)


class ThrowReason(NamedTuple):
    """The figures that favour the better throw, and the largest that does not."""

    figures: list[Figure]  # up to two, the largest first
    against: Figure | None
    by_score: bool  # whether the points alone favour the other throw

    @property
    def turns_on_going_out(self) -> bool:
        return any(figure.measure in _OF_THE_END for figure in self.figures)


class ThrowReasons:
    """The reasons for one hand. The suits of `suitless` cards are taken to be unknown."""

    def __init__(self, view: View, suitless: Collection[Card] = ()) -> None:
        self._view = view
        self._suitless = suitless
        self.forecasts = forecasts(view, suitless)

    def hand_after(self, thrown: Move) -> Hand:
        return hand_after(self._view, thrown, self._suitless)

    def reason(self, race: RaceState, best: Move, other: Move) -> ThrowReason:
        figures = list(self._figures(race, best, other))
        if sum(figure.gain for figure in figures) < _WORTH_NAMING and self._view.players > 2:
            figures.append(self._pegging_by_roll_outs(best, other))
        figures.sort(key=lambda figure: -figure.gain)
        named = [f for f in figures[:2] if f.gain >= max(_WORTH_NAMING, figures[0].gain / 3)]
        by_score = sum(figure.gain for figure in figures) <= 0
        worst = figures[-1]
        is_notable = worst.measure not in _OF_THE_END and worst.gain <= -3 * _WORTH_NAMING
        if not named and (spread := self._spread(best, other)):
            return ThrowReason([spread], worst if is_notable else None, by_score=True)
        return ThrowReason(named, worst if named and is_notable else None, by_score)

    def _figures(self, race: RaceState, *moves: Move) -> Iterator[Figure]:
        view = self._view
        hand, other_hand = map(self.hand_after, moves)
        best, other = (self.forecasts[move] for move in moves)
        if not race.hope_is_to_peg_out:
            if race.needs > min(other_hand.shows):
                yield Figure(ThrowMeasure.HAND, hand.mean, other_hand.mean)
            if race.needs <= (8 if view.own_crib else 20):
                reaching = (
                    Figure(
                        ThrowMeasure.SHOWS_OUT,
                        hand.reaches(n),
                        other_hand.reaches(n),
                        _GOING_OUT,
                        n,
                    )
                    for n in (race.needs, max(race.needs - _USUAL_PEGS, 1))
                )
                yield max(reaching, key=lambda figure: abs(figure.gain))
        before_the_crib = race.they_need if view.own_crib else min(race.needs, race.they_need)
        is_crib_counted = before_the_crib > 8 or (
            view.own_crib and race.hope_is_that_they_fall_short
        )
        if is_crib_counted and race.needs > hand.mean:
            weight = 1 if view.own_crib else -1 / (view.rules.sides - 1)
            yield Figure(ThrowMeasure.CRIB, best.crib, other.crib, weight)
        if min(race.needs, race.they_need) > 8:
            yield Figure(ThrowMeasure.PEGGING, best.pegging, other.pegging)
        yield Figure(ThrowMeasure.PEGS_OUT, best.pegs_out, other.pegs_out, _GOING_OUT)
        yield Figure(ThrowMeasure.PEGGED_OUT, best.pegged_out, other.pegged_out, -_GOING_OUT)

    def _pegging_by_roll_outs(self, *moves: Move) -> Figure:
        """Measure the pegging, of which champion makes no forecast with three or four players."""
        view = self._view
        rules = self._view.rules
        pegged = roll_out(view, moves, _PEGGING_WORLDS, 0, exact=False).pegged.mean(1)
        ours = [rules.side_of(seat) == rules.side_of(view.seat) for seat in range(view.players)]
        best, other = pegged @ [1 if is_ours else -1 / (rules.sides - 1) for is_ours in ours]
        return Figure(ThrowMeasure.PEGGING, float(best), float(other))

    def _spread(self, *moves: Move) -> Figure | None:
        """Find the size of hand that the better throw reaches more often by the widest margin."""
        hand, other = map(self.hand_after, moves)
        figures = (
            Figure(ThrowMeasure.HAND_REACHES, hand.reaches(n), other.reaches(n), needs=n)
            for n in sorted(set(hand.shows))
        )
        widest = max(figures, key=lambda figure: figure.gain)
        return widest if widest.gain > 0.02 else None
