"""What can be counted about one move from the seat's view: the figures that reasons compare."""

from collections import Counter
from collections.abc import Collection, Sequence
from math import comb
from statistics import fmean
from typing import NamedTuple

from bots.kit.twins import pegging_points, rank_points, show_points
from referee.cribbage import (
    GO_POINTS,
    KEPT,
    MAX_COUNT,
    Card,
    Move,
    View,
    clockwise_after,
    playable,
    ruled_out,
    total,
    value,
    without,
)


class Hand(NamedTuple):
    """The show of the four cards that a throw keeps."""

    shows: list[int]  # one for each unseen starter
    mean: float
    best: int

    def reaches(self, points: int) -> float:
        """The share of starters with which it scores at least this."""
        return fmean(show >= points for show in self.shows)


def hand_after(view: View, thrown: Move, suitless: Collection[Card] = ()) -> Hand:
    """If any suit is unknown, nobs and a flush's fifth card count as they do on average."""
    kept = without(view.hand, thrown)
    if not suitless:
        shows = [show_points(kept, starter) for starter in view.unseen]
        return Hand(shows, fmean(shows), max(shows))
    flush = len({card if card in suitless else card[1] for card in kept}) == 1
    jacks = sum(card[0] == "J" for card in kept)
    shows = [rank_points([*kept, starter]) + 4 * flush for starter in view.unseen]
    mean = fmean(shows) + jacks * 12 / 51 + flush * 9 / 48
    return Hand(shows, mean, max(shows) + bool(jacks) + flush)


class Reply(NamedTuple):
    """A rank that the next player could lay on a card."""

    card: Card  # one of that rank
    copies: int  # that are unseen
    points: int
    share: float  # the chance of it, from a player who pegs the most that they can
    answer: Card | None  # the seat's card that then pegs most, if any pegs
    answer_points: int


class Lay:
    """A card laid on the pile. Each hand that fits the goes so far is taken to be as likely."""

    def __init__(self, view: View, card: Card) -> None:
        self.pile, self._rest = (*view.pile, card), without(view.hand, (card,))
        self.count, self.points = total(self.pile), pegging_points(view.pile, card)
        floors, played = ruled_out(view), Counter(seat for seat, _ in view.played)
        able = [
            seat
            for seat in clockwise_after(view.seat, view.players)[:-1]
            if played[seat] < KEPT and floors[seat] < min(MAX_COUNT - self.count, 10)
        ]
        self.is_alone = not able  # nobody else can play on this count
        self.run_on = 0 if able else _run_on(self.pile, self._rest)
        self.replier: int | None = None  # the next to play, if that is an opponent
        self.replies: list[Reply] = []
        self.go = 0.0  # the chance that they cannot play
        if able and view.rules.side_of(able[0]) != view.rules.side_of(view.seat):
            self.replier, self._held = able[0], KEPT - played[able[0]]
            self._pool = [card for card in view.unseen if value(card) > floors[able[0]]]
            self._weigh_replies(head_to_head=len(able) == 1)

    def holds_any(self, cards: int) -> float:
        """The chance that the replier holds one or more of so many particular cards."""
        unseen = len(self._pool)
        return 1 - comb(unseen - cards, self._held) / comb(unseen, self._held) if cards else 0.0

    def _weigh_replies(self, head_to_head: bool) -> None:
        fitting = playable(self._pool, self.count)
        copies = Counter(card[0] for card in fitting)
        points = {
            card: pegging_points(self.pile, card) for card in {c[0]: c for c in fitting}.values()
        }
        for card, pegs in points.items():
            more = sum(copies[other[0]] for other in points if points[other] > pegs)
            alike = sum(copies[other[0]] for other in points if points[other] == pegs)
            share = (self.holds_any(more + alike) - self.holds_any(more)) * copies[card[0]] / alike
            pile = (*self.pile, card)
            answers = playable(self._rest, total(pile)) if head_to_head else ()
            most, answer = max(((pegging_points(pile, a), a) for a in answers), default=(0, None))
            self.replies.append(
                Reply(card, copies[card[0]], pegs, share, answer if most else None, most)
            )
        self.go = 1 - self.holds_any(len(fitting))


def _run_on(pile: Sequence[Card], hand: Sequence[Card]) -> int:
    """The most that a seat can still peg in this count, go and all, if nobody else can play."""
    return max(
        (
            pegging_points(pile, card) + _run_on([*pile, card], without(hand, (card,)))
            for card in playable(hand, total(pile))
        ),
        default=GO_POINTS * (total(pile) < MAX_COUNT),
    )
