"""Deal afresh the cards that a seat has not seen, so as to fit what it has seen."""

import random
from dataclasses import dataclass

from referee.cribbage.cards import Move, in_order, value, without
from referee.cribbage.deck import CardSource, DealtCards
from referee.cribbage.events import Played, SaidGo
from referee.cribbage.rules import KEPT, MAX_COUNT, clockwise_after
from referee.cribbage.view import Phase, View


def ruled_out(view: View) -> list[int]:
    """Return, by seat, the highest card value that its goes show that it cannot hold."""
    highest = [0] * view.players
    count = 0
    for event in view.history:
        if isinstance(event, Played):
            count += value(event.card)
        elif isinstance(event, SaidGo):
            highest[event.seat] = max(highest[event.seat], MAX_COUNT - count)
        else:
            count = 0
    return highest


def redeal(view: View, rng: random.Random) -> tuple[DealtCards, list[Move]]:
    """Return cards for the view's deal, and the moves that lead from them to the view.

    The seats that are hardest to suit are served first, which makes every possible deal as likely
    as any other.
    """
    rules = view.rules
    played = view.played
    floors = ruled_out(view)
    pool = rng.sample(view.unseen, len(view.unseen))
    kept = [[card for seat, card in played if seat == each] for each in range(rules.players)]
    kept[view.seat] += view.hand[:KEPT]
    passed_over = False  # whether cards that one seat could not hold lie on top of the pool
    for seat in sorted(range(rules.players), key=lambda seat: -floors[seat]):
        if wanted := KEPT - len(kept[seat]):
            if passed_over:
                rng.shuffle(pool)
            held = [card for card in pool if value(card) > floors[seat]][:wanted]
            kept[seat] += held
            pool = list(without(pool, held))
            passed_over = floors[seat] > 0
    rng.shuffle(pool)
    own_throw = view.thrown or view.hand[KEPT:]
    thrown = [
        own_throw if seat == view.seat else tuple(pool.pop() for _ in range(rules.throw_size))
        for seat in range(rules.players)
    ]
    hands = tuple(in_order([*cards, *throw]) for cards, throw in zip(kept, thrown, strict=True))
    cards = DealtCards(
        hands, view.starter or pool.pop(), pool.pop() if rules.players == 3 else None
    )
    throwers = clockwise_after(view.dealer, rules.players)
    if view.phase is Phase.THROW:
        throwers = throwers[: throwers.index(view.turn)]
    return cards, [*(thrown[seat] for seat in throwers), *((card,) for _, card in played)]


@dataclass(frozen=True)
class StackedDeck:
    """Deals the given cards first, and another deck's after that."""

    cards: DealtCards
    rest: CardSource

    def first_dealer(self) -> int:
        return self.rest.first_dealer()

    def deal(self, number: int) -> DealtCards:
        return self.cards if number == 1 else self.rest.deal(number)
