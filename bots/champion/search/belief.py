"""This module lists the hands that the other seat may hold, and how likely each is."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement
from math import comb, prod
from typing import NamedTuple

from msgspec import Struct

from bots.champion.model import JACK, VALUES
from bots.champion.positions import RANK_OF
from bots.champion.search.habits import Habits
from bots.champion.search.hands import Ranks
from referee.cribbage import KEPT, RANKS, Card, CountReset, Played, View, ruled_out, value

NOISE = 0.2  # the share of the other seat's plays that are taken to follow no habit
# By the number of cards held: a hand with less than this share of the mean weight is dropped.
UNLIKELY = (0.0, 0.0, 0.14, 0.7)


class Holding(Struct, frozen=True, gc=False):
    """A `Holding` is some cards that the other seat may still hold."""

    ranks: Ranks
    weight: float
    shows: Sequence[tuple[int, float]]  # the points that its whole hand may show, and their chances


class _Turn(NamedTuple):
    """This is a card that the other seat played, and the pile that it was played on."""

    card: Card
    tail: int
    count: int  # type: ignore[assignment]
    alone: bool


def believe(habits: Habits, view: View) -> list[Holding]:
    """Return the other seat's likely holdings. It must have played a card."""
    turns = _their_turns(habits, view)
    left = KEPT - len(turns)
    unseen = view.unseen
    copies = Counter(RANK_OF[card] for card in unseen)
    floor = ruled_out(view)[1 - view.seat]
    possible = [rank for rank in range(13) if VALUES[rank] > floor]
    weights = {}
    for ranks in combinations_with_replacement(possible, left):
        if ways := prod(comb(copies[rank], ranks.count(rank)) for rank in set(ranks)):
            weights[ranks] = ways * _likelihood(habits, int(not view.own_crib), ranks, turns)
    if not weights:
        raise ValueError("the other seat can hold no hand that fits its goes")
    least = UNLIKELY[left] * sum(weights.values()) / len(weights)
    played = [turn.card for turn in turns]
    return [
        Holding(ranks, weight, _shows(habits, view, played, ranks, unseen, copies))
        for ranks, weight in weights.items()
        if weight >= least
    ]


def _their_turns(habits: Habits, view: View) -> list[_Turn]:
    turns = []
    tail = count = our_cards = 0
    said_go = False
    for event in view.history:
        if isinstance(event, Played):
            if event.seat == view.seat:
                our_cards += 1
            else:
                turns.append(_Turn(event.card, tail, count, said_go or our_cards == KEPT))
            tail = habits.model.next_tail.item(tail, RANK_OF[event.card])
            count += value(event.card)
        elif isinstance(event, CountReset):
            tail = count = 0
            said_go = False
        elif event.seat == view.seat:
            said_go = True
    return turns


def _likelihood(habits: Habits, role: int, hand: Ranks, turns: list[_Turn]) -> float:
    """Return how likely a seat with these ranks is to have kept and played what it did."""
    chance = 1.0
    for card, tail, count, alone in reversed(turns):
        hand = tuple(sorted((*hand, RANK_OF[card])))
        choices = habits.choices(role, hand, tail, count, alone)
        chance *= (1 - NOISE) * choices[RANK_OF[card]] + NOISE / len(choices)
    return chance * habits.keeping(role, hand)


def _shows(
    habits: Habits,
    view: View,
    played: list[Card],
    ranks: Ranks,
    unseen: Sequence[Card],
    copies: Counter[int],
) -> list[tuple[int, float]]:
    """Return the points of the ranks, with or without nobs and with or without a flush."""
    assert view.starter
    suit = played[0][1]
    nobs_card = "J" + view.starter[1]
    flush = 0.0
    whole = (*ranks, *(RANK_OF[card] for card in played))
    if len(set(whole)) == KEPT and all(card[1] == suit for card in played):
        # Which cards of the suit have been seen matters little until one is left. Leaving that
        # out lets roll-outs use one search for many worlds.
        flush = 0.25 ** len(ranks)
        if len(ranks) == 1:
            flush = (RANKS[ranks[0]] + suit in unseen) / copies[ranks[0]]
    flush_points = 5 if suit == view.starter[1] else 4
    nobs = ranks.count(JACK) / copies[JACK] if nobs_card in unseen else 0.0
    both = flush if nobs and flush_points == 5 else 0.0
    points = habits.model.show.item(*whole, RANK_OF[view.starter]) + (nobs_card in played)
    shows = (
        (points, 1 - flush - nobs + both),
        (points + 1, nobs - both),
        (points + flush_points, flush - both),
        (points + flush_points + 1, both),
    )
    return [(points, share) for points, share in shows if share]
