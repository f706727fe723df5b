"""Work out and show ratings, for the commands that give them."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from arena.analysis.games import judge_games
from arena.analysis.rating import Ratings, find_games, rate
from arena.config.sheets import CsvStyle
from arena.stats.headlines import RunProgress
from arena.store.logfile import LogFile
from arena.tournament.models import models_of_runs
from arena.ui.spreadsheet import csv_text
from arena.ui.tables.ratings import spreadsheet
from arena.ui.terminal.printing import print_for_spreadsheet, print_json, repeat_warnings
from arena.ui.terminal.progress import progress_bar
from arena.ui.terminal.results import print_ratings
from arena.ui.web.report import write_ratings
from referee.formats.text import printable


def rate_and_show(
    logs: Sequence[LogFile],
    warnings: Sequence[str],
    extent: RunProgress,
    args: Namespace,
    folder: Path | None,
    most: int | None = None,
) -> Ratings:
    """Print any ratings of these logs, and write their files if there is a folder for them."""
    games = find_games(logs, most)
    with progress_bar("Rolling out", len(games)) as advance:
        judged = judge_games(games, advance, args.jobs)
    ratings = rate(games, judged, warnings, extent)
    if not ratings.ratings:
        return ratings
    show_ratings(ratings, args)
    if folder:
        page = folder / "ratings.html"
        models = models_of_runs({log.path.parent for log in logs})
        write_ratings(page, folder.resolve().name, ratings, games, judged, models)
        (folder / "ratings.csv").write_text(_as_csv(ratings), "utf-8")
        is_for_a_program = args.json or args.csv
        wrote = f"Wrote {printable(str(page))}, and ratings.csv beside it"
        print(wrote, file=sys.stderr if is_for_a_program else sys.stdout)
    return ratings


def _as_csv(ratings: Ratings) -> str:
    return csv_text(spreadsheet(ratings.ratings).records, CsvStyle())


def show_ratings(ratings: Ratings, args: Namespace) -> None:
    if args.json:
        print_json(ratings)
    elif args.csv:
        print_for_spreadsheet(_as_csv(ratings))
    else:
        print_ratings(ratings)
    repeat_warnings(ratings.warnings, shown=not (args.json or args.csv))
