"""`arena report`"""

from argparse import Namespace
from pathlib import Path

from arena._display.pages import write_report
from arena._display.terminal import warn
from arena._errors import BadInput
from arena._figures.highlights import Highlights
from arena._figures.standings import summarise, tally_logs
from referee._text import printable


def main(args: Namespace) -> int:
    source: Path = args.path
    highlights = Highlights()
    tallies, notes = tally_logs([source], highlights.consider)
    for note in notes:
        warn(note)
    standings = summarise(tallies)
    if not standings.games:
        raise BadInput(f"{source} holds no games")
    page = args.out or (source / "report.html" if source.is_dir() else source.with_suffix(".html"))
    write_report(page, source.resolve().name, standings, tallies, highlights.chosen())
    print(f"Wrote {printable(str(page))}")
    return 0
