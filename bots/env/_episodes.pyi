from collections.abc import Sequence

from bots.env import episodes
from referee.match import MatchSpec

class Episodes(episodes.Episodes):
    def __init__(self, spec: MatchSpec, numbers: range) -> None: ...
    def begin(
        self, key: bytes, start: Sequence[int] | None, dealer: int, one_deal: bool
    ) -> None: ...
