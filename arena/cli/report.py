"""`arena report` writes the results of runs as one web page."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from arena.analysis.highlights import Highlights
from arena.cli.rating import rate_with_page
from arena.errors import BadInput
from arena.ratings import GamesToRate
from arena.results import results_at
from arena.store.plan import PlanRecord, read_plan
from arena.ui.terminal.printing import repeat_warnings
from arena.ui.web.report import write_report
from referee.formats.text import excerpt, printable

EXAMPLE = "arena report runs/first --out report.html"


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("paths", type=Path, nargs="+", metavar="DIR_OR_LOG")
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="default: report.html, in DIR if there is just one"
    )


def main(args: Namespace) -> int:
    source, *others = args.paths
    beside = source / "report.html" if source.is_dir() else source.with_suffix(".html")
    page = args.out or (Path("report.html") if others else beside)
    if not others and PlanRecord.is_in(source) and read_plan(source).rated:
        rate_with_page(GamesToRate.at([source]), None, page)
        print(f"Wrote {printable(str(page))}")
        return 0
    title = excerpt(", ".join(path.resolve().name for path in args.paths), 200)
    highlights = Highlights()
    results = results_at(args.paths, highlights.consider)
    standings = results.standings
    tallies = results.tallies
    repeat_warnings(standings.warnings, shown=False)
    if not standings.games:
        raise BadInput(f"{source} holds no games")
    write_report(page, title, standings, tallies, highlights.chosen())
    print(f"Wrote {printable(str(page))}")
    return 0
