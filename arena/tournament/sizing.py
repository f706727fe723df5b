"""Decide how many rounds a block should have.

A block's games are played side by side and logged together, so a stop loses the blocks in play.
After the first, they are therefore only as long as it takes to get the most from batches.
"""

from arena.tournament.work import BlockResult
from referee.processes.batch_times import BLOCK_BYTES

_LEAST_SHARE = 16  # games; the end of a match is not cut finer than this to keep jobs busy
_MOST_GAMES = 4096  # in a block, unless its tables take more. A larger one only costs memory.
_QUICK = 1.5  # seconds that a block should take
_LONGEST = 4.0  # seconds that it may take to fill its tables
_WORTHWHILE = 1.4  # the gain in speed for which a block may be longer still


class BlockSizer:
    """Chooses the size of a match's next block from the times of those before."""

    def __init__(self, round_size: int) -> None:
        self.rounds = 1
        self.least = max(1, _LEAST_SHARE // round_size)
        self.most = _MOST_GAMES // round_size
        self.rate = 0.0  # rounds a second
        self.start_seconds = 0.0  # that it takes to seat the bots
        self._best_rate = 0.0
        self._best_size = 1  # the smallest that gave about the best rate
        self._size_to_try = 0

    def learn(self, result: BlockResult) -> None:
        rounds = result.rounds
        self.rate = rate = rounds / max(result.play_seconds, 1e-6)
        self.start_seconds = max(self.start_seconds, result.start_seconds)
        if rate > _WORTHWHILE * self._best_rate:
            self._best_rate = rate
            if result.may_gain_from_batches:
                self._best_size = rounds
                self._size_to_try = 2 * rounds
        elif rounds >= self._size_to_try:
            self._size_to_try = 0
        if result.play_seconds > _LONGEST:  # if batches help, a smaller block would take as long
            self.least = max(self.least, self._best_size)
        for_batches = min(max(rate * _LONGEST, self._best_size, self._size_to_try), result.tables)
        most = max(self.most, result.tables)
        size = max(min(int(max(rate * _QUICK, for_batches)), 32 * rounds, most), 1)
        if size > result.tables:
            size -= size % result.tables  # or the block's last games would go in thin batches
        self.rounds = size
        self.fit(result.round_bytes)

    def fit(self, round_bytes: int) -> None:
        """Keep a block's games within the memory that they may take."""
        self.rounds = min(self.rounds, max(BLOCK_BYTES // max(round_bytes, 1), 1))
