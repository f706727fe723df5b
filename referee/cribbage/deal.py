"""One deal in progress, and the moves that it does not allow."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import chain

from referee.cribbage.cards import Card, Move, in_order, value, without
from referee.cribbage.deck import DealtCards
from referee.cribbage.events import Dealt, Played, PlayEvent
from referee.cribbage.rules import KEPT, MAX_COUNT, clockwise_after


class Illegal(Enum):
    """Why a move is not allowed."""

    GAME_OVER = auto()
    NOT_CARDS = auto()
    WRONG_NUMBER = auto()
    NOT_HELD = auto()
    THROWN_TWICE = auto()
    IN_THE_CRIB = auto()
    ALREADY_PLAYED = auto()
    PAST_31 = auto()


class IllegalMove(ValueError):
    """The rules do not allow a move. The game is left as it was."""

    def __init__(self, reason: Illegal, message: str) -> None:
        super().__init__(reason, message)
        self.reason = reason
        self.message = message

    def __str__(self) -> str:
        return self.message


@dataclass(slots=True)
class Deal:
    """Each list has one entry for each seat."""

    number: int
    dealer: int
    cards: DealtCards
    hands: list[tuple[Card, ...]]  # what is still held
    thrown: list[Move]
    pegged: list[int]  # in the play, with heels
    shown: list[int]
    crib_points: int = 0
    starter: Card | None = None  # until it is turned
    pile: tuple[Card, ...] = ()  # the cards of this count
    count: int = 0  # their total
    said_go: tuple[int, ...] = ()  # the seats that have, in this count
    history: tuple[PlayEvent, ...] = ()
    crib_shown: bool = False
    scores: tuple[int, ...] = ()  # at its end

    @classmethod
    def of(cls, number: int, dealer: int, cards: DealtCards) -> "Deal":
        seats = len(cards.hands)
        return cls(number, dealer, cards, list(cards.hands), [()] * seats, [0] * seats, [0] * seats)

    def copy(self) -> "Deal":
        hands = self.hands.copy()
        thrown = self.thrown.copy()
        pegged = self.pegged.copy()
        shown = self.shown.copy()
        return replace(self, hands=hands, thrown=thrown, pegged=pegged, shown=shown)

    @property
    def dealt(self) -> Dealt:
        """Return the event with which it began."""
        return Dealt(self.number, self.dealer, self.cards.hands, self.cards.extra)

    @property
    def plays(self) -> list[Card]:
        return [event.card for event in self.history if isinstance(event, Played)]

    @property
    def moves(self) -> list[Move]:
        """Return the throws and the plays so far, in the order that they were made."""
        throws = (self.thrown[seat] for seat in clockwise_after(self.dealer, len(self.hands)))
        return [*filter(None, throws), *((card,) for card in self.plays)]

    @property
    def crib(self) -> tuple[Card, ...]:
        """Return everything thrown, and with three players a card from the deck."""
        from_deck = [self.cards.extra] if self.cards.extra else []
        return in_order(chain(from_deck, *self.thrown))

    def kept(self, seat: int) -> tuple[Card, ...]:
        return without(self.cards.hands[seat], self.thrown[seat])

    def check_throw(self, seat: int, cards: Move) -> None:
        """A seat throws different cards of its own, and keeps four."""
        hand = self.hands[seat]
        for index, card in enumerate(cards):
            if card not in hand:
                raise IllegalMove(Illegal.NOT_HELD, f"{card} is not in the hand")
            if card in cards[:index]:
                raise IllegalMove(Illegal.THROWN_TWICE, f"{card} is thrown twice")
        if len(hand) - len(cards) != KEPT:
            problem = f"the crib takes {len(hand) - KEPT} of its cards, not {len(cards)}"
            raise IllegalMove(Illegal.WRONG_NUMBER, problem)

    def check_play(self, seat: int, cards: Move) -> None:
        """A seat plays one card that it still holds, and that does not take the count past 31."""
        if len(cards) != 1:
            raise IllegalMove(Illegal.WRONG_NUMBER, f"a play is one card, not {len(cards)}")
        (card,) = cards
        if card not in self.hands[seat]:
            if card in self.thrown[seat]:
                raise IllegalMove(Illegal.IN_THE_CRIB, f"{card} was thrown to the crib")
            if card in self.plays:
                raise IllegalMove(Illegal.ALREADY_PLAYED, f"{card} has already been played")
            raise IllegalMove(Illegal.NOT_HELD, f"{card} is not in the hand")
        if self.count + value(card) > MAX_COUNT:
            raise IllegalMove(Illegal.PAST_31, f"{card} takes the count from {self.count} past 31")
