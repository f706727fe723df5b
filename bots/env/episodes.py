"""Many games with a learner in seat 0."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bots.encoding import Encoder, Observation, cards_of_action
from bots.env.task import Task
from bots.kit.helpers import draw
from referee.cribbage.cards import Card
from referee.cribbage.rules import KEPT
from referee.fast import bits
from referee.fast.numbered import PackGame
from referee.fast.seat_view import SeatView
from referee.formats.protocol import batch_lines


class Episodes:
    """Games by index. Each new one takes the next pack of their key's cards."""

    def __init__(self, games: list[PackGame], one_deal: bool, dealt: int) -> None:
        self._games = games
        self._one_deal = one_deal
        self._dealt = dealt
        self._view = SeatView()

    def __reduce__(self) -> tuple[Any, ...]:
        return Episodes, (self._games, self._one_deal, self._dealt)

    def _game(self, index: int) -> PackGame:
        if not 0 <= index < len(self._games):
            raise IndexError(f"there is no game {index}")
        return self._games[index]

    def _is_over(self, game: PackGame, seat: int) -> bool:
        """Look at a game from a seat, into `_view`, and return whether its episode is over."""
        game.see(seat, self._view)
        return self._view.is_over or (self._one_deal and self._view.deal > 1)

    def start_again(self, index: int, number: int) -> None:
        """Start a game afresh, on the pack of this number, or on the next if that is 0."""
        self._dealt = (self._dealt + (number or 1)) % 2**62
        self._game(index).start(number or self._dealt)

    def act(self, indexes: list[int], actions: list[int]) -> None:
        """Make each legal action for the seat on turn, or start afresh a game that is over."""
        for place in range(min(len(indexes), len(actions))):
            game = self._game(indexes[place])
            if self._is_over(game, game.turn()):
                self.start_again(indexes[place], 0)
            else:
                game.try_move(cards_of_action(self._view.hand, actions[place]))

    def waiting(self, at_random: bool) -> list[int]:
        """Play forced cards, and return the games in which another seat must choose.

        Where those seats play `at_random`, their moves are made too.
        """
        view = self._view
        indexes = []
        for index in range(len(self._games)):
            game = self._game(index)
            while not self._is_over(game, game.turn()):
                if bits.size_of(view.legal) == 1:
                    game.try_move(view.legal)
                elif view.turn and at_random:
                    size = 1 if view.legal else bits.size_of(view.hand) - KEPT
                    game.try_move(draw(view.legal or view.hand, size, game.random()))
                else:
                    if view.turn:
                        indexes.append(index)
                    break
        return indexes

    def requests(self, indexes: list[int]) -> list[str]:
        return batch_lines([self._game(index).request() for index in indexes])

    def results(self, indexes: Sequence[int], seat: int) -> list[str]:
        return [line for index in indexes for line in self._game(index).results(seat)]

    def try_move(self, index: int, cards: Sequence[Card]) -> bool:
        return self._game(index).try_move(bits.set_of(cards, len(cards)))

    def observe_turns(self, indexes: list[int]) -> Observation:
        """Return what the seat on turn sees in each of these games."""
        encoder = Encoder(len(indexes))
        for index in indexes:
            game = self._game(index)
            game.see(game.turn(), self._view)
            encoder.add(self._view)
        return encoder.observations

    def observe(self) -> tuple[Observation, NDArray[np.int16], NDArray[np.bool_]]:
        """Return what seat 0 sees in each game, the scores, and which games are over."""
        self._game(0).see(0, self._view)
        encoder = Encoder(len(self._games))
        scores = np.empty((len(self._games), self._view.players), np.int16)
        over = np.empty(len(self._games), np.int8)
        score_cells = scores.data
        over_cells = over.data
        for index in range(len(self._games)):
            over_cells[index] = self._is_over(self._game(index), 0)
            encoder.add(self._view)
            for seat in range(self._view.players):
                score_cells[index, seat] = self._view.scores[seat]
        return encoder.observations, scores, over.view(bool)


def new_episodes(task: Task, key: bytes, size: int) -> Episodes:
    games = [PackGame(task.rules, key, task.start, task.dealer) for _ in range(size)]
    episodes = Episodes(games, task.episode == "deal", 0)
    for index in range(size):
        episodes.start_again(index, 0)
    return episodes
