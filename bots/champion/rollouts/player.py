"""The two steps of a roll-out that ask the champion: testing hands, and playing deals out."""

from collections.abc import Sequence

import numpy as np

from bots.champion.judge import Judge
from bots.champion.model import Array, ints
from referee.cribbage.cards import Move
from referee.cribbage.view import View
from referee.fast import bits
from referee.fast.numbered import OneDeal
from referee.fast.seat_view import SeatView

# Where each part begins in a `WORLD` that is read as numbers, and in a row of endings.
_THROWN, _STARTER, _EXTRA = 4, 8, 9
_PEGGED, _PLAYS = 4, 8


class Player:
    """Asks one judge, and so serves one thread at a time."""

    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self._deal = OneDeal()
        self._mover = SeatView()

    def throws_that_fit(
        self,
        throwing: View,
        turns: list[tuple[View, Move]],
        kept: bits.Cards,
        not_kept: bits.Cards,
        hands: Array,
        wanted: int,
    ) -> list[tuple[int, int]]:
        """List the first `wanted` of the dealt `hands` that fit a seat's deal, with their throws.

        A hand fits if champion keeps all of `kept` and none of `not_kept` from it, and then makes
        the move of each turn. `throwing` and the turns are that seat's views, with any hand.
        """
        dealt = seat_view_of(throwing)
        size = bits.size_of(dealt.hand)
        seen = [(seat_view_of(view), bits.set_of(move, 1)) for view, move in turns]
        seen[1:] = reversed(seen[1:])  # the second card takes the longest search, so it goes last
        cells = ints(hands)
        found: list[tuple[int, int]] = []
        for index in range(len(hands)):
            hand = cells[index]
            if bits.size_of(hand) != size or kept & ~hand or hand >> 52 or dealt.thrown:
                raise ValueError("a hand cannot be the seat's")
            if bits.size_of(hand & not_kept) > size - 4:
                continue
            dealt.hand = hand
            if kept and size == 6 and not self.judge.throws.may_keep(dealt, kept, not_kept):
                continue
            thrown = self.judge.best_move(dealt)
            if thrown & kept or hand & ~thrown & not_kept:
                continue
            if self._would_make(seen, hand ^ thrown, thrown):
                found.append((hand, thrown))
                if len(found) == wanted:
                    break
        return found

    def _would_make(
        self, turns: list[tuple[SeatView, bits.Cards]], hand: bits.Cards, thrown: bits.Cards
    ) -> bool:
        """Return whether champion plays each of a seat's cards, from the four that it kept."""
        for view, move in turns:
            view.hand = hand & ~view.laid_by(view.seat)
            view.thrown = thrown
            view.legal = bits.playable(view.hand, view.count)
            if not view.legal & move or self.judge.best_move(view) != move:
                return False
        return True

    def play_out(self, view: View, moves: Sequence[Move], worlds: Array) -> tuple[Array, ...]:
        """Play each move out in each `WORLD`.

        Return the scores and the points pegged, as [move, world, seat], and the cards that were
        played, as [move, world, turn].
        """
        seen = seat_view_of(view)
        mover = self._mover
        size = len(worlds)
        endings = np.full((len(moves), size, _PLAYS + 16), bits.NO_CARD, np.int16)
        ends = endings.data
        cells = ints(worlds.view(np.uint64).reshape(size, _EXTRA + 1))
        for each in range(len(moves)):
            move = bits.set_of(moves[each], len(moves[each]))
            for world in range(size):
                self._lead_to_move(seen, cells, world, move)
                self.finish(self._deal)
                for seat in range(seen.players):
                    ends[each, world, seat] = mover.scores[seat]
                    ends[each, world, _PEGGED + seat] = self._deal.pegged(seat)
                for turn in range(mover.played):
                    ends[each, world, _PLAYS + turn] = mover.plays[turn]
        scores, pegged, plays = np.split(endings, [_PEGGED, _PLAYS], 2)
        return scores[..., : seen.players], pegged[..., : seen.players], plays

    def _lead_to_move(
        self, seen: SeatView, worlds: "memoryview[int]", world: int, move: bits.Cards
    ) -> None:
        """Play a world from its deal, through the view, to just after the move."""
        deal = self._deal
        for seat in range(seen.players):
            deal.give(seat, worlds[world, seat])
        deal.deal(seen.players, seen.dealer, worlds[world, _STARTER], worlds[world, _EXTRA])
        if not seen.thrown:
            deal.take_scores(seen)
        for _ in range(seen.players):
            seat = deal.turn()
            is_tried = seat == seen.seat and not seen.thrown
            deal.move(move if is_tried else worlds[world, _THROWN + seat])
        if seen.thrown:
            for turn in range(seen.played):
                deal.move(bits.only(seen.plays[turn]))
            deal.take_scores(seen)
            deal.move(move)

    def finish(self, deal: OneDeal) -> None:
        """Have champion play every seat to the end of a deal."""
        deal.see(deal.turn(), self._mover)
        while not self._mover.is_over:
            deal.move(self.judge.best_move(self._mover))
            deal.see(deal.turn(), self._mover)


def seat_view_of(view: View) -> SeatView:
    seen = SeatView()
    seen.read_choice(view)
    return seen
