"""This module plays many games with a learner in seat 0.

`_episodes.pyx` is its compiled version.
"""

from collections.abc import Sequence

import numpy as np

from bots.encoding import decode, encode
from bots.env.task import Task
from referee.cribbage import Card, Deck, Game, IllegalMove, View
from referee.fast import COMPILED
from referee.formats import as_text, batch_lines
from referee.match import Fixture, MatchSpec, Randoms, Table


class Episodes:
    """This holds games by index. Each new one takes the next pack of the key's cards."""

    def __init__(self, task: Task, key: bytes, size: int) -> None:
        self._task = task
        self._key = key
        self._dealt = 0
        self._tables = [self._new_table() for _ in range(size)]

    def _new_table(self, number: int = 0) -> Table:
        self._dealt = (self._dealt + (number or 1)) % 2**62
        task = self._task
        number = number or self._dealt
        deck = Deck(task.rules, self._key, number)
        game = Game(task.rules, scores=task.start, dealer=task.dealer, deck=deck)
        return Table(game, Fixture(number, number, 0, []), Randoms.of_pack(self._key, number, 0))

    def start_again(self, game: int, number: int = 0) -> None:
        """Start a game afresh, on the pack of this number or else on the next."""
        self._tables[game] = self._new_table(number)

    def act(self, games: list[int], actions: list[int]) -> None:
        """Make each legal action for the seat on turn, or start afresh a game that is over."""
        for index, action in zip(games, actions, strict=True):
            table = self._tables[index]
            if self._task.is_over(table.game):
                self.start_again(index)
            else:
                table.move(decode(table.game.view(table.game.turn), action))

    def waiting(self, at_random: bool) -> list[int]:
        """Play forced cards, and return the games in which another seat must choose.

        Where those seats play `at_random`, the compiled version chooses for them too.
        """
        for table in self._tables:
            while move := table.forced_move():
                table.move(move)
        games = enumerate(table.game for table in self._tables)
        return [index for index, game in games if game.turn and not self._task.is_over(game)]

    def requests(self, games: list[int]) -> str:
        return as_text(batch_lines([self._tables[game].request() for game in games]))

    def results(self, games: Sequence[int], seat: int) -> str:
        return as_text([line for game in games for line in self._tables[game].results(seat)])

    def try_move(self, game: int, cards: Sequence[Card], comment: str) -> bool:
        try:
            self._tables[game].move(cards)
        except IllegalMove:
            return False
        return True

    def observe_turns(self, games: list[int]) -> tuple[bytearray, bytearray]:
        """Return the observations and masks of the seat on turn in these games, as bytes."""
        chosen = (self._tables[index].game for index in games)
        return _encoded([game.view(game.turn) for game in chosen])

    def observe(self) -> tuple[bytearray, bytearray, bytearray, bytearray]:
        """Return seat 0's observations and masks, the scores, and which games are over."""
        games = [table.game for table in self._tables]
        return (
            *_encoded([game.view(0) for game in games]),
            bytearray(np.array([game.scores for game in games], np.int16).data),
            bytearray(map(self._task.is_over, games)),
        )


def _encoded(views: list[View]) -> tuple[bytearray, bytearray]:
    seen = list(map(encode, views))
    return (
        bytearray(np.array([each["observation"] for each in seen]).data),
        bytearray(np.array([each["action_mask"] for each in seen]).data),
    )


def new_episodes(task: Task, key: bytes, size: int) -> Episodes:
    if not COMPILED:
        return Episodes(task, key, size)
    from bots.env._episodes import Episodes as CompiledEpisodes

    spec = MatchSpec(task.rules, "abc"[: task.rules.sides], key)
    compiled = CompiledEpisodes(spec, range(1, size + 1))
    compiled.begin(
        key, task.start, -1 if task.dealer is None else task.dealer, task.episode == "deal"
    )
    return compiled
