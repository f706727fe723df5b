"""The events of a game. They hold hidden cards, so a seat is given a `View` instead."""

from typing import TypeAlias

from msgspec import Struct

from referee.cribbage.cards import Card, Move


class Dealt(Struct, frozen=True):
    deal: int
    dealer: int
    hands: tuple[tuple[Card, ...], ...]
    extra: Card | None  # with three players, the deck's card in the crib


class Threw(Struct, frozen=True):
    seat: int
    cards: Move


class StarterTurned(Struct, frozen=True):
    seat: int  # the dealer
    card: Card
    points: int  # for heels


class Played(Struct, frozen=True, cache_hash=True):
    seat: int
    card: Card
    points: int


class SaidGo(Struct, frozen=True):
    seat: int


class PeggedGo(Struct, frozen=True):
    seat: int
    points: int
    last_card: bool  # of the whole deal


class CountReset(Struct, frozen=True):
    pass


class Shown(Struct, frozen=True):
    seat: int
    cards: tuple[Card, ...]
    points: int
    crib: bool


class Won(Struct, frozen=True):
    side: int


PlayEvent: TypeAlias = Played | SaidGo | CountReset
Event: TypeAlias = Dealt | Threw | StarterTurned | PlayEvent | PeggedGo | Shown | Won
