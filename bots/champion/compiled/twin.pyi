from collections.abc import Callable

from bots.champion.multiplayer.model import MultiplayerModel
from bots.champion.search.habits import Habits
from referee.cribbage import Move, View

class Twin:
    def __init__(self, habits: Habits, multiplayer: Callable[[int], MultiplayerModel]) -> None: ...
    def judge(self, views: tuple[View, ...]) -> list[dict[Move, float] | None]: ...
    def best_move(self, view: View) -> Move | None: ...
    def answer(self, playing: bool, line: str, target: int) -> Move | None: ...
    def throws_that_fit(
        self,
        throwing: View,
        turns: list[tuple[View, Move]],
        kept: int,
        not_kept: int,
        hands: bytes,
        wanted: int,
    ) -> list[tuple[int, int]]: ...
    def play_out(self, view: View, moves: list[Move], worlds: bytes) -> bytearray: ...
