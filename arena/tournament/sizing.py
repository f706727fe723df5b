"""How many rounds a block should have."""

from arena.tournament.work import BlockResult

_FIRST_GAMES = 16
_MOST_GAMES = 512  # in a block, unless its tables take more. A larger one only costs memory.
_QUICK, _PATIENT = 1.5, 4.0  # seconds that a block should take, and may take to fill its tables


class BlockSizer:
    def __init__(self, round_size: int) -> None:
        self.least = self.rounds = max(1, _FIRST_GAMES // round_size)
        self.rate = self.start_seconds = 0.0  # rounds a second, and the time to seat the bots
        self._round_size = round_size

    def learn(self, rounds: int, result: BlockResult) -> None:
        rate = rounds / max(result.play_seconds, 1e-6)
        wanted = max(rate * _QUICK, min(rate * _PATIENT, result.tables))
        if rate > 1.5 * self.rate and result.play_seconds < 60:  # bigger batches are paying
            wanted = max(wanted, min(2 * rounds, result.tables))
        size = min(int(wanted), 32 * rounds, max(_MOST_GAMES // self._round_size, result.tables))
        if size > result.tables:
            size -= size % result.tables  # or the block's last games would go in thin batches
        self.rounds, self.rate = max(self.rounds, size), rate
        self.start_seconds = max(self.start_seconds, result.start_seconds)
