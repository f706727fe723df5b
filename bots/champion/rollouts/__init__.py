"""Roll moves out: champion plays every seat from each move to the end of the deal.

Every move is played in the same worlds, so luck cancels out of the differences between them. Only
a view goes in, so nothing here can depend on a hidden card.
"""

import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from bots.champion.board import winning_chances
from bots.champion.judges import new_judge
from bots.champion.model import Array
from bots.champion.rollouts.player import Player
from bots.champion.rollouts.worlds import draw_worlds
from referee.cribbage.cards import Move, in_order
from referee.cribbage.game import Game
from referee.cribbage.rules import left_of
from referee.cribbage.view import View

_one_at_a_time = threading.Lock()  # all threads share one player, for what it remembers


class RollOuts(NamedTuple):
    """What happened after each move in each world, indexed by move and then by world."""

    chances: Array  # that the seat's side wins, by the scores at the end of the deal
    scores: Array  # and by seat: at the end of the deal or of the game
    pegged: Array  # and by seat: in the whole play, with heels
    plays: Array  # and by turn: each card's place in the deck, and then `bits.NO_CARD`
    worlds: Array  # by world alone, as `worlds.WORLD`
    exact: bool  # whether champion would have done just as the other seats did, in every world

    @property
    def distinct(self) -> int:
        """Count the worlds that differ. Where few hands fit, some are used again."""
        return len({world.tobytes() for world in self.worlds})


@cache
def _player() -> Player:
    return Player(new_judge(remember=True))


@lru_cache(maxsize=16)  # since a position's moves are often compared two at a time
def _draw(view: View, worlds: int, seed: str, exact: bool) -> tuple[View, Array, bool]:
    game = Game.from_view(view, seed=0)
    rng = np.random.default_rng(list(seed.encode()))
    drawn, exact = draw_worlds(_player(), game, worlds, rng, exact)
    drawn.flags.writeable = False
    return game.view(view.seat), drawn, exact


def roll_out(
    view: View,
    moves: Sequence[Move],
    worlds: int = 200,
    seed: int | str = 0,
    exact: bool = True,
) -> RollOuts:
    """Play out moves of the seat on turn. The worlds depend on the view and the seed alone.

    With `exact`, the other seats are taken to be champion, unless no hand fits that. Otherwise
    their hands come from champion's belief.
    """
    moves = [in_order(move) for move in moves]
    if illegal := [move for move in moves if move not in view.legal_moves()]:
        raise ValueError(f"{' '.join(illegal[0])} is not a legal move in this view")
    if worlds < 1:
        raise ValueError(f"a roll-out needs at least one world, not {worlds}")
    with _one_at_a_time:
        whole_view, drawn, exact = _draw(view, worlds, str(seed), exact)
        scores, pegged, plays = _player().play_out(whole_view, moves, drawn)
    dealer = left_of(view.dealer, view.players)
    chances = winning_chances(view.rules, scores.reshape(-1, view.players), dealer)
    own = chances[:, view.rules.side_of(view.seat)].reshape(len(moves), worlds)
    return RollOuts(own, scores, pegged, plays, drawn, exact)
