"""This module works out and shows ratings, for the commands that give them."""

import sys
from collections.abc import Sequence
from pathlib import Path

from arena.analysis import Ratings, cost_games, find_games, rate
from arena.stats import RunProgress
from arena.store import LogFile
from arena.ui.terminal import print_json, print_ratings, progress_bar, repeat_warnings
from arena.ui.web import write_ratings
from referee.formats import printable


def rate_logs(
    logs: Sequence[LogFile], warnings: Sequence[str], extent: RunProgress, most: int | None = None
) -> Ratings:
    games = find_games(logs, most)
    with progress_bar("Rolling out", len(games)) as advance:
        weighed, notes = cost_games(games, advance)
    return rate(weighed, [*warnings, *notes], extent)


def show_ratings(ratings: Ratings, as_json: bool, folder: Path | None) -> None:
    """Print the ratings, and write their page if there is a folder for it."""
    if as_json:
        print_json(ratings)
    else:
        print_ratings(ratings)
    repeat_warnings(ratings.warnings, shown=not as_json)
    if folder and ratings.ratings:
        page = folder / "ratings.html"
        write_ratings(page, folder.resolve().name, ratings)
        print(f"Wrote {printable(str(page))}", file=sys.stderr if as_json else sys.stdout)
