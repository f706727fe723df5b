"""Gather the games that a rating is made from, for the commands and the API alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.analysis.games import BotGame
from arena.analysis.rating import Ratings, find_games, rate
from arena.analysis.totals import JudgedGame
from arena.errors import BadInput
from arena.results import logs_at
from arena.stats.headlines import RunProgress
from arena.stats.reading import state_of_runs
from arena.store.logfile import LogFile
from arena.tournament.run import Run


@dataclass(frozen=True)
class GamesToRate:
    logs: Sequence[LogFile]
    games: Sequence[BotGame]
    warnings: Sequence[str]
    extent: RunProgress

    @classmethod
    def of_run(cls, run: Run) -> "GamesToRate":
        logs = run.logs()
        return cls(logs, find_games(logs, None), run.warnings(), run.extent())

    @classmethod
    def at(cls, paths: Sequence[Path], most: int | None = None) -> "GamesToRate":
        """Find at `most` so many games for each bot, or raise `BadInput` if there are none."""
        logs, notes = logs_at(paths)
        extent, caveats = state_of_runs(logs, paths)
        found = cls(logs, find_games(logs, most), [*notes, *caveats], extent)
        if not found.games:
            problem = f"{paths[0]} holds no game of two players against champion"
            raise BadInput("\n".join([problem, *found.warnings]))
        return found

    def ratings(self, judged: Sequence[JudgedGame]) -> Ratings:
        return rate(self.games, judged, self.warnings, self.extent)
