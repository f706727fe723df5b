"""`arena report`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from arena.analysis import Highlights
from arena.errors import BadInput
from arena.stats import read_results
from arena.ui.terminal import repeat_warnings
from arena.ui.web import write_report
from referee.formats import printable


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="DIR")
    parser.add_argument("--out", type=Path, metavar="FILE", help="default: DIR/report.html")


def main(args: Namespace) -> int:
    source: Path = args.path
    highlights = Highlights()
    results = read_results([source], highlights.consider)
    standings, tallies = results.standings, results.tallies
    repeat_warnings(standings.warnings, shown=False)
    if not standings.games:
        raise BadInput(f"{source} holds no games")
    page = args.out or (source / "report.html" if source.is_dir() else source.with_suffix(".html"))
    write_report(page, source.resolve().name, standings, tallies, highlights.chosen())
    print(f"Wrote {printable(str(page))}")
    return 0
