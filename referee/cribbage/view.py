"""All that one seat may know."""

from enum import StrEnum
from itertools import combinations

from msgspec import Struct

from referee.cribbage.cards import DECK, Card, Move, in_order, without
from referee.cribbage.events import Played, PlayEvent
from referee.cribbage.rules import Rules


class Phase(StrEnum):
    """What a game waits for. The starter and the show need no choice, so it never waits there."""

    THROW = "throw"
    PLAY = "play"
    OVER = "over"


THROW, PLAY, OVER = Phase


class View(Struct, frozen=True):
    rules: Rules
    phase: Phase
    seat: int
    turn: int
    deal: int  # its number in the game, from 1
    dealer: int
    scores: tuple[int, ...]  # one a seat; partners show the same
    hand: tuple[Card, ...]  # what the seat still holds
    thrown: Move = ()
    starter: Card | None = None  # until it is turned
    pile: tuple[Card, ...] = ()  # the cards of this count
    history: tuple[PlayEvent, ...] = ()  # this deal's play so far
    count: int = 0  # the total of the pile
    legal: tuple[Card, ...] = ()  # the cards that it may play, if it is to play

    @property
    def players(self) -> int:
        return self.rules.players

    @property
    def own_crib(self) -> bool:
        """Return whether this seat or its partner deals."""
        return self.rules.side_of(self.seat) == self.rules.side_of(self.dealer)

    @property
    def played(self) -> list[tuple[int, Card]]:
        """Return each card of `history`, with its seat."""
        return [(event.seat, event.card) for event in self.history if isinstance(event, Played)]

    @property
    def kept(self) -> tuple[Card, ...]:
        """Return the seat's cards for the show, played or not."""
        return in_order([*self.hand, *(card for seat, card in self.played if seat == self.seat)])

    @property
    def unseen(self) -> tuple[Card, ...]:
        seen = {*self.hand, *self.thrown, *(card for _, card in self.played)}
        return without(DECK, seen | {self.starter} if self.starter else seen)

    def legal_moves(self) -> list[Move]:
        """Return the seat's legal moves, which are none unless it is on turn."""
        if self.phase is OVER or self.turn != self.seat:
            return []
        if self.phase is THROW:
            return list(combinations(self.hand, self.rules.throw_size))
        return [(card,) for card in self.legal]
