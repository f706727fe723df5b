"""Work out and show ratings, for the commands that give them."""

import sys
from collections.abc import Sequence
from pathlib import Path

from arena.analysis import Ratings, find_games, judge_games, rate
from arena.stats import RunProgress
from arena.store import LogFile
from arena.ui.terminal import print_json, print_ratings, progress_bar, repeat_warnings
from arena.ui.web import write_ratings
from referee.formats import printable


def rate_and_show(
    logs: Sequence[LogFile],
    warnings: Sequence[str],
    extent: RunProgress,
    as_json: bool,
    folder: Path | None,
    jobs: int | None,
    most: int | None = None,
) -> Ratings:
    """Print any ratings of these logs, and write their page if there is a folder for it."""
    games = find_games(logs, most)
    with progress_bar("Rolling out", len(games)) as advance:
        judged = judge_games(games, advance, jobs)
    ratings = rate(games, judged, warnings, extent)
    if not ratings.ratings:
        return ratings
    show_ratings(ratings, as_json)
    if folder:
        page = folder / "ratings.html"
        write_ratings(page, folder.resolve().name, ratings, games, judged)
        print(f"Wrote {printable(str(page))}", file=sys.stderr if as_json else sys.stdout)
    return ratings


def show_ratings(ratings: Ratings, as_json: bool) -> None:
    if as_json:
        print_json(ratings)
    else:
        print_ratings(ratings)
    repeat_warnings(ratings.warnings, shown=not as_json)
