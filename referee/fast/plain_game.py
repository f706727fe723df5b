"""This module implements `FastGame` on the rule book, and so defines what the compiled one does."""

import os
from collections.abc import Sequence
from hashlib import blake2b

from referee.cribbage import DECK, Card, Game, Move, Phase, View, play_points, rank, show_points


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


def _worth_to_greedy(view: View, move: Move) -> int:
    if view.phase is Phase.PLAY:
        return 100 * play_points((*view.pile, *move)) + rank(move[0])
    kept = tuple(card for card in view.hand if card not in move)
    return sum(show_points(kept, starter) for starter in DECK if starter not in view.hand)


class FastGame(Game):
    """A `FastGame` is a `Game` for search.

    Its `apply` returns no events, and it can play itself out.
    """

    __slots__ = ()

    def apply(self, move: Sequence[Card]) -> None:  # type: ignore[override]
        super().apply(move)

    def forfeit(self, seat: int) -> None:  # type: ignore[override]
        self.view(seat)  # which refuses a seat that there is not
        super().forfeit(seat)

    def playout(self, policy: str, until: str = "deal", seed: int | str | None = None) -> None:
        """Play on in every seat, as the house bot `random` or `greedy` would."""
        check_playout(policy, until)
        chance = number_from(seed)
        deal = self.deal.number
        while self.winner is None and (until == "game" or self.deal.number == deal):
            view = self.view(self.turn)
            moves = view.legal_moves()
            if policy == "random":
                chance = (chance * 6364136223846793005 + 1442695040888963407) % 2**64  # Knuth's
                self.apply(moves[(chance >> 32) * len(moves) >> 32])
            else:
                worths = [_worth_to_greedy(view, move) for move in moves]
                self.apply(moves[worths.index(max(worths))])
