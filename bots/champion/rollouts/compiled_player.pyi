from bots.champion.compiled.binding import CompiledChampion
from referee.cribbage import Move, View

class CompiledPlayer:
    def __init__(self, compiled: CompiledChampion) -> None: ...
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
    def practise(self, players: int, exercises: bytes) -> tuple[bytearray, bytearray]: ...
