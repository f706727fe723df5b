"""This module implements, on the rule book, the two steps of a roll-out that ask champion."""

from collections.abc import Hashable
from typing import Protocol

import numpy as np
from msgspec.structs import replace

from bots.champion.judge import best_moves
from bots.champion.rollouts.layout import ENDING, NO_CARD, WORLD, card_set, cards_of, dealt_in
from referee.cribbage import (
    MAX_TARGET,
    DealtCards,
    Game,
    Move,
    Phase,
    Rules,
    View,
    place,
    playable,
    without,
)


class Player(Hashable, Protocol):
    """This is the interface through which a roll-out asks champion."""

    def throws_that_fit(
        self,
        throwing: View,
        turns: list[tuple[View, Move]],
        kept: int,
        not_kept: int,
        hands: bytes,
        wanted: int,
    ) -> list[tuple[int, int]]:
        """List the first `wanted` of the dealt `hands` that fit a seat's deal, with their throws.

        A hand fits if champion keeps all of `kept` and none of `not_kept` from it, and then makes
        the move of each turn. `throwing` and the turns are that seat's views, with any hand.
        """

    def play_out(self, view: View, moves: list[Move], worlds: bytes) -> bytearray:
        """Play each move out in each `WORLD`, and return an `ENDING` for each."""


class _OneDeal:
    """This deck deals the same cards every time."""

    def __init__(self, cards: DealtCards) -> None:
        self._cards = cards

    def first_dealer(self) -> int:
        return 0

    def deal(self, number: int) -> DealtCards:
        return self._cards


def endless_game(cards: DealtCards, dealer: int) -> Game:
    """Return a game from level scores, whose first deal has these cards and cannot end it."""
    return Game(Rules(len(cards.hands), MAX_TARGET), dealer=dealer, deck=_OneDeal(cards))


class PlainPlayer:
    """This is a `Player` that needs nothing compiled."""

    def throws_that_fit(
        self,
        throwing: View,
        turns: list[tuple[View, Move]],
        kept: int,
        not_kept: int,
        hands: bytes,
        wanted: int,
    ) -> list[tuple[int, int]]:
        found = []
        for hand in np.frombuffer(hands, np.uint64).tolist():
            (throw,) = best_moves([replace(throwing, hand=cards_of(hand))])
            thrown = card_set(throw)
            if thrown & kept or hand & ~thrown & not_kept:
                continue
            if all(_would_make(move, view, cards_of(hand), throw) for view, move in turns):
                found.append((hand, thrown))
                if len(found) == wanted:
                    break
        return found

    def play_out(self, view: View, moves: list[Move], worlds: bytes) -> bytearray:
        games = [
            _after_move(view, world, move)
            for move in moves
            for world in np.frombuffer(worlds, WORLD)
        ]
        while going := [game for game in games if game.phase is Phase.PLAY]:
            best = best_moves([game.view(game.turn) for game in going])
            for game, move in zip(going, best, strict=True):
                game.apply(move)
        endings = np.zeros(len(games), ENDING)
        endings["plays"] = NO_CARD
        for ending, game in zip(endings, games, strict=True):
            deal = game.past[0] if game.past else game.deal
            ending["scores"][: view.players] = game.scores
            ending["pegged"][: view.players] = deal.pegged
            ending["plays"][: len(deal.plays)] = [place(card) for card in deal.plays]
        return bytearray(endings)


def _would_make(move: Move, view: View, dealt: Move, throw: Move) -> bool:
    """Return whether champion makes this move, if its seat was dealt and threw these cards."""
    hand = without(dealt, [*throw, *(card for _, card in view.played)])
    view = replace(view, hand=hand, thrown=throw, legal=playable(hand, view.count))
    return best_moves([view]) == [move]


def _after_move(view: View, world: np.void, move: Move) -> Game:
    """Return a world's game, from its deal through the view to just after the move."""
    game = endless_game(dealt_in(world), view.dealer)
    throws = [cards_of(thrown) for thrown in world["thrown"]]
    if view.phase is Phase.THROW:
        throws[view.seat] = move
        game.rules = view.rules
        game.scores = view.scores
    for _ in range(view.players):
        game.apply(throws[game.turn])
    if view.phase is Phase.PLAY:
        for _, card in view.played:
            game.apply((card,))
        game.rules = view.rules
        game.scores = view.scores
        game.apply(move)
    return game
