"""`FastGame` on the rule book, which defines what the compiled one does."""

import os
import sys
from collections.abc import Sequence
from functools import partial
from hashlib import blake2b
from typing import Self

from referee.cribbage.cards import DECK, Card, Move, in_order, rank, value
from referee.cribbage.deck import DealtCards, Deck
from referee.cribbage.game import Game
from referee.cribbage.redeal import ruled_out
from referee.cribbage.rules import KEPT, clockwise_after
from referee.cribbage.scoring import play_points, show_points
from referee.cribbage.view import Phase, View


def number_from(seed: int | str | None) -> int:
    """Return the 64 bits that a seed stands for. Without one they are drawn afresh."""
    if seed is None:
        return int.from_bytes(os.urandom(8))
    return int.from_bytes(blake2b(str(seed).encode(), digest_size=8).digest())


def check_playout(policy: str, until: str) -> None:
    if policy not in ("random", "greedy"):
        raise ValueError(f"`policy` must be 'random' or 'greedy', not {policy!r}")
    if until not in ("deal", "game"):
        raise ValueError(f"`until` must be 'deal' or 'game', not {until!r}")


class _Chance:
    """Knuth's linear congruential generator, which the compiled engine draws from too."""

    def __init__(self, state: int) -> None:
        self._state = state

    def below(self, size: int) -> int:
        self._state = (self._state * 6364136223846793005 + 1442695040888963407) % 2**64
        return (self._state >> 32) * size >> 32

    def pick(self, pool: list[Card], size: int, above: int = 0) -> list[Card]:
        """Take so many cards from the pool, or as many as it has, of those above some value."""
        allowed = [card for card in pool if value(card) > above]
        taken = [allowed.pop(self.below(len(allowed))) for _ in range(min(size, len(allowed)))]
        for card in taken:
            pool.remove(card)
        return taken


def _redeal(view: View, chance: _Chance) -> tuple[DealtCards, list[Move]]:
    """Do as `cribbage.redeal` does, with other draws."""
    rules = view.rules
    pool = list(view.unseen)
    floors = ruled_out(view)
    others = [seat for seat in range(rules.players) if seat != view.seat]
    hands = [[card for by, card in view.played if by == seat] for seat in range(rules.players)]
    hands[view.seat] += view.hand
    for seat in sorted(others, key=lambda seat: -floors[seat]):
        hands[seat] += chance.pick(pool, KEPT - len(hands[seat]), floors[seat])
    thrown = {seat: tuple(chance.pick(pool, rules.throw_size)) for seat in others}
    thrown[view.seat] = view.thrown
    starter = view.starter or chance.pick(pool, 1)[0]
    extra = chance.pick(pool, 1)[0] if rules.players == 3 else None
    dealt = tuple(in_order([*hand, *thrown[seat]]) for seat, hand in enumerate(hands))
    throwers = clockwise_after(view.dealer, rules.players)
    if view.phase is Phase.THROW:
        throwers = throwers[: throwers.index(view.turn)]
    moves = [*(thrown[seat] for seat in throwers), *((card,) for _, card in view.played)]
    return DealtCards(dealt, starter, extra), moves


def _worth_to_greedy(view: View, move: Move) -> int:
    if view.phase is Phase.PLAY:
        return 100 * play_points((*view.pile, *move)) + rank(move[0])
    kept = tuple(card for card in view.hand if card not in move)
    return sum(show_points(kept, starter) for starter in DECK if starter not in view.hand)


class FastGame(Game):
    """A `Game` for search. Its `apply` returns no events, and it can play itself out."""

    __slots__ = ()

    @classmethod
    def from_view(cls, view: View, seed: int | str | None = None) -> Self:
        """Return a game that gives the seat this view, with its unseen cards dealt afresh."""
        number = number_from(seed)
        later = Deck(view.rules, number.to_bytes(8, sys.byteorder))
        return cls._leading_to(view, partial(_redeal, view, _Chance(number)), later)

    def apply(self, move: Sequence[Card]) -> None:  # type: ignore[override]
        super().apply(move)

    def forfeit(self, seat: int) -> None:  # type: ignore[override]
        self.view(seat)  # which refuses a seat that there is not
        super().forfeit(seat)

    def playout(self, policy: str, until: str = "deal", seed: int | str | None = None) -> None:
        """Play on in every seat, as the house bot `random` or `greedy` would."""
        check_playout(policy, until)
        chance = _Chance(number_from(seed))
        deal = self.deal.number
        while self.winner is None and (until == "game" or self.deal.number == deal):
            view = self.view(self.turn)
            moves = view.legal_moves()
            if policy == "random":
                self.apply(moves[chance.below(len(moves))])
            else:
                worths = [_worth_to_greedy(view, move) for move in moves]
                self.apply(moves[worths.index(max(worths))])
