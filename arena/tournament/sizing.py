"""How many rounds a block should have.

A block's games are played side by side and logged together, so a stop loses the blocks in play.
They are therefore only as long as it takes to get the most from batches.
"""

from arena.tournament.work import BlockResult

_LEAST_SHARE = 16  # games; the end of a match is not cut finer than this to keep jobs busy
_MOST_GAMES = 4096  # in a block, unless its tables take more. A larger one only costs memory.
_QUICK, _LONGEST = 1.5, 4.0  # seconds that a block should take, and may take to fill its tables
_WORTHWHILE = 1.4  # the gain in speed for which a block may be longer still


class BlockSizer:
    def __init__(self, round_size: int) -> None:
        self.rounds = 1
        self.least = max(1, _LEAST_SHARE // round_size)
        self.most = _MOST_GAMES // round_size
        self.rate = self.start_seconds = 0.0  # rounds a second, and the time to seat the bots
        self._best_rate, self._paying, self._on_trial = 0.0, 1, 0

    def learn(self, rounds: int, result: BlockResult) -> None:
        self.rate = rate = rounds / max(result.play_seconds, 1e-6)
        self.start_seconds = max(self.start_seconds, result.start_seconds)
        if rate > _WORTHWHILE * self._best_rate:
            self._best_rate, self._paying = rate, rounds
            self._on_trial = 2 * rounds if result.play_seconds < 60 else 0
        elif rounds >= self._on_trial:
            self._on_trial = 0
        for_batches = min(max(rate * _LONGEST, self._paying, self._on_trial), result.tables)
        most = max(self.most, result.tables)
        size = max(min(int(max(rate * _QUICK, for_batches)), 32 * rounds, most), 1)
        if size > result.tables:
            size -= size % result.tables  # or the block's last games would go in thin batches
        self.rounds = size
