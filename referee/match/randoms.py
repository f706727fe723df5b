"""Make the `game` tokens and `random` numbers, which reveal nothing of the cards."""

import struct
from hashlib import blake2b

from referee.cribbage.view import THROW, View


class Randoms:
    def __init__(self, seed: str) -> None:
        self.seed = seed  # a log keeps it as `chance`
        self._deals: dict[int, tuple[int, ...]] = {}

    @classmethod
    def of_pack(cls, key: bytes, round_number: int, pack: int) -> "Randoms":
        label = f"{round_number} {pack}".encode()
        return cls(blake2b(label, key=key, person=b"chance", digest_size=12).hexdigest())

    def token(self, game: int, seat: int) -> str:
        return blake2b(f"{self.seed} game {game} {seat}".encode(), digest_size=8).hexdigest()

    def number(self, view: View) -> int:
        """Return a request's `random`.

        A seat has four in each deal: one for each choice that it may make.
        """
        numbers = self._deals.get(view.deal) or self._draw(view.deal)
        choice = 0 if view.phase is THROW else (5 - len(view.hand)) % 4
        return numbers[4 * view.seat + choice] >> 1

    def _draw(self, deal: int) -> tuple[int, ...]:
        digest = blake2b(f"{self.seed} deal {deal}".encode()).digest()
        return self._deals.setdefault(deal, struct.unpack("<16I", digest))
