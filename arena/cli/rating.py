"""Work out and show ratings, for the commands that give them."""

import sys
from argparse import Namespace
from pathlib import Path

from arena.analysis.games import judge_games
from arena.analysis.rating import Ratings
from arena.config.sheets import CsvStyle
from arena.ratings import GamesToRate
from arena.tournament.models import models_of_runs
from arena.ui.spreadsheet import csv_text
from arena.ui.tables.ratings import spreadsheet
from arena.ui.terminal.printing import print_for_spreadsheet, print_json, repeat_warnings
from arena.ui.terminal.progress import progress_bar
from arena.ui.terminal.ratings import print_ratings
from arena.ui.web.report import write_ratings
from referee.formats.text import printable


def rate_with_page(source: GamesToRate, jobs: int | None, page: Path | None) -> Ratings:
    """Work out ratings, and write their page if there are any."""
    with progress_bar("Rolling out", len(source.games)) as advance:
        judged = judge_games(source.games, advance, jobs)
    ratings = source.ratings(judged)
    if ratings.ratings and page:
        models = models_of_runs({log.path.parent for log in source.logs})
        title = source.logs[0].path.resolve().parent.name
        write_ratings(page, title, ratings, source.games, judged, models)
    return ratings


def rate_and_show(source: GamesToRate, args: Namespace, folder: Path | None) -> Ratings:
    """Print any ratings of these games, and write their files if there is a folder for them."""
    page = folder / "ratings.html" if folder else None
    ratings = rate_with_page(source, args.jobs, page)
    if not ratings.ratings:
        return ratings
    show_ratings(ratings, args)
    if page:
        page.with_suffix(".csv").write_text(_as_csv(ratings), "utf-8")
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
