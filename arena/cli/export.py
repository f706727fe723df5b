"""`arena export` writes the decisions of logs, to train an agent on or to study."""

import gzip
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from arena.analysis.exporting import export
from arena.config.ignored import is_output
from arena.errors import BadInput
from arena.results import logs_at
from arena.store.logfile import LogFile, named_bot, read_lines
from arena.ui.spreadsheet import export_csv, export_headings
from arena.ui.terminal.printing import repeat_warnings
from arena.ui.terminal.progress import progress_bar
from referee.formats.log import encode_lines
from referee.formats.text import plural, printable
from referee.processes.system import replace_file

EXAMPLE = "arena export runs/first --bot expert --out moves.jsonl"
_OPENINGS = b'{"bot":', b"bot,request,move,"  # of an earlier export


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("paths", type=Path, nargs="+", metavar="DIR_OR_LOG")
    where = "a table if it ends in .csv, and gzipped if in .gz; - for standard output"
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=where)
    parser.add_argument("--bot", metavar="NAME", help="only this bot's decisions")
    judged = "add what each decision costs, as `arena review` has it"
    parser.add_argument("--judged", action="store_true", help=judged)


def _check_place(out: Path) -> None:
    """Refuse to overwrite anything but an earlier export."""
    if out.is_dir():
        raise BadInput(f"{out} is a folder, and --out needs a file")
    if out.exists() and not next(read_lines(out), (0, _OPENINGS[0]))[1].startswith(_OPENINGS):
        raise BadInput(f"{out} holds something else, and is not overwritten. Choose another --out")
    if ".jsonl" in out.suffixes and is_output(out.parent):
        raise BadInput(f"{out} would be taken for one of that run's logs. Put it elsewhere")


def _as_csv(logs: list[LogFile], bot: str | None, judged: bool) -> Iterator[tuple[int, bytes]]:
    totals = (each for log in logs for record in log.games() for each in record.numbers or ())
    numbers = sorted({name for each in totals for name in each})
    yield 0, export_headings(judged, numbers)
    yield from export(logs, bot, judged, partial(export_csv, numbers))


def main(args: Namespace) -> int:
    logs, notes = logs_at(args.paths)
    repeat_warnings(notes, shown=False)
    bot = args.bot and named_bot(logs, args.bot)
    out = args.out
    if out.name.lower().endswith((".csv", ".csv.gz")):
        pieces = _as_csv(logs, bot, args.judged)
    else:
        pieces = export(logs, bot, args.judged, encode_lines)
    if str(out) in ("-", "/dev/stdout"):
        sys.stdout.writelines(data.decode() for _, data in pieces)
        return 0
    _check_place(out)
    out.parent.mkdir(parents=True, exist_ok=True)
    draft = out.with_name(f".{out.name}.new")
    decisions = 0
    try:
        with (
            gzip.open(draft, "wb", 3) if out.suffix == ".gz" else draft.open("wb") as file,
            progress_bar("Exporting", None),
        ):
            for size, data in pieces:
                file.write(data)
                decisions += size
        replace_file(draft, out)
    finally:
        draft.unlink(missing_ok=True)
    print(f"Wrote {plural(decisions, 'decision')} to {printable(str(out))}")
    return 0
