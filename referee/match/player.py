"""What is known of a bot in one seat, which outlasts its processes."""

from dataclasses import dataclass, field

from referee.formats.protocol import MAX_TABLES
from referee.formats.replies import Ready, Replies

_MOST_QUICK_NEEDED = 4096


@dataclass
class PlayerState:
    """What a bot has asked for, and the largest batch that it is sent.

    That halves when a batch fails, and doubles after a stretch of quick ones. Each failure
    lengthens that stretch, so a bot that cannot take large batches seldom gets one.
    """

    ready: Ready = field(default_factory=Ready)
    batch_size: int = MAX_TABLES
    has_answered: bool = False  # of its present process
    _quick_needed: int = 1
    _quick: int = 0

    def failed(self, unanswered: int) -> None:
        self.batch_size = unanswered // 2
        self._quick = 0
        self._quick_needed = min(8 * self._quick_needed, _MOST_QUICK_NEEDED)

    def answered(self, replies: Replies) -> None:
        if replies.close_call:
            self._quick = 0
        elif len(replies.lines) == self.batch_size:
            self._quick += 1
            if self._quick >= self._quick_needed:
                self.batch_size = min(2 * self.batch_size, MAX_TABLES)
                self._quick = 0
                self._quick_needed = max(self._quick_needed // 2, 1)
