"""Find whether a bot gains from batches, by timing its first block of games.

A match begins with full batches, since a bot may take as long over one request as over hundreds.
A slow bot that answers one after another gains nothing by them, and would log no game for long.
"""

import math

from referee.formats.faults import Timeout
from referee.formats.replies import Replies

_SLOW_BATCH = 0.25  # seconds; a game takes dozens of batches
_PROMPT_REPLY = 0.05  # seconds; a bot that begins so soon loses little by small batches
_EARLY_BATCHES = 3  # by which one has had a request from nearly every game
_LEAST_GAIN = 4  # the requests that a bot answers in the time of one, if batches help it
BLOCK_BYTES = 16 << 20  # of games, that a block should have at most
_MOVES_A_GAME = 40  # of one seat, about


class BlockTooLarge(Exception):
    """A bot has shown that it should be given fewer games at once."""

    def __init__(self, game_bytes: int = 0) -> None:
        self.game_bytes = game_bytes  # as foreseen, if that is the reason


class BatchTimes:
    def __init__(self) -> None:
        self.seconds = 0.0
        self._batches = 0
        self._replies = 0
        self._quickest_batch = math.inf
        self._first_reply = 0.0  # its seconds
        self._commented = 0  # characters

    @property
    def gains_from_batches(self) -> bool:
        """Return whether even its quickest batch took as long as several replies do on average."""
        return self._quickest_batch * self._replies > _LEAST_GAIN * self.seconds

    def watch(self, replies: Replies) -> None:
        """Raise `BlockTooLarge` if the replies to its first batch are trickling in."""
        if self._replies:
            return
        self._first_reply = self._first_reply or replies.seconds
        is_slow = replies.seconds > max(_SLOW_BATCH, _LEAST_GAIN * self._first_reply)
        at_once = len(replies.lines) * self._first_reply / max(replies.seconds, 1e-9)
        if is_slow and (at_once < _LEAST_GAIN or self._first_reply < _PROMPT_REPLY):
            raise BlockTooLarge

    def weigh_comments(self, replies: Replies, games: int) -> None:
        """Raise `BlockTooLarge` if an early batch shows that comments would fill the memory."""
        self._commented += sum(map(len, replies.comments.values()))
        game_bytes = _MOVES_A_GAME * self._commented // max(self._replies, 1)
        if game_bytes * games > 2 * BLOCK_BYTES and self._batches <= _EARLY_BATCHES:
            raise BlockTooLarge(game_bytes)

    def add(self, replies: Replies, requests: int) -> None:
        """Count a batch. Raise `BlockTooLarge` if an early one was too much for the clock."""
        is_late = replies.fault is not None and replies.fault.reason is Timeout.SILENT
        if is_late and requests > 1 and self._batches < _EARLY_BATCHES:
            raise BlockTooLarge
        self.seconds += replies.seconds
        self._batches += 1
        self._replies += requests
        self._quickest_batch = min(self._quickest_batch, replies.seconds)
