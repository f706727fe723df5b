"""The `game` tokens and `random` numbers that bots are given. They say nothing of the cards."""

import struct
from hashlib import blake2b

from referee.cribbage import Phase, View


class Randoms:
    def __init__(self, seed: str) -> None:
        self.seed = seed  # a log keeps it as `chance`
        self._cache: dict[int, tuple[int, ...]] = {}

    @classmethod
    def of_pack(cls, key: bytes, round_number: int, pack: int) -> "Randoms":
        label = f"{round_number} {pack}".encode()
        return cls(blake2b(label, key=key, person=b"chance", digest_size=12).hexdigest())

    def token(self, game: int, seat: int) -> str:
        return blake2b(f"{self.seed} game {game} {seat}".encode(), digest_size=8).hexdigest()

    def number(self, view: View) -> int:
        """A seat has four in each deal: for its throw, and for each card that it may choose."""
        if view.deal not in self._cache:
            digest = blake2b(f"{self.seed} deal {view.deal}".encode()).digest()
            self._cache[view.deal] = struct.unpack("<16I", digest)
        choice = 0 if view.phase is Phase.THROW else (5 - len(view.hand)) % 4
        return self._cache[view.deal][4 * view.seat + choice] >> 1
