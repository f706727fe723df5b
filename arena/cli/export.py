"""`arena export` writes the decisions of logs, to train an agent on."""

import gzip
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from arena.analysis import export
from arena.cli.sources import logs_at
from arena.config import is_output
from arena.errors import BadInput
from arena.store import named_bot, read_lines
from arena.ui.terminal import plural, progress_bar, repeat_warnings
from referee.formats import printable

EXAMPLE = "arena export runs/first --bot expert --out moves.jsonl"


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("paths", type=Path, nargs="+", metavar="DIR_OR_LOG")
    where = "gzipped if it ends in .gz; - for standard output"
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=where)
    parser.add_argument("--bot", metavar="NAME", help="only this bot's decisions")


def _check_place(out: Path) -> None:
    """Refuse to overwrite anything but an earlier export."""
    if out.is_dir():
        raise BadInput(f"{out} is a folder, and --out needs a file")
    if out.exists() and not next(read_lines(out), (0, b'{"bot":'))[1].startswith(b'{"bot":'):
        raise BadInput(f"{out} holds something else, and is not overwritten. Choose another --out")
    if ".jsonl" in out.suffixes and is_output(out.parent):
        raise BadInput(f"{out} would be taken for one of that run's logs. Put it elsewhere")


def main(args: Namespace) -> int:
    logs, notes = logs_at(args.paths)
    repeat_warnings(notes, shown=False)
    lines = export(logs, args.bot and named_bot(logs, args.bot))
    out = args.out
    if str(out) in ("-", "/dev/stdout"):
        sys.stdout.writelines(data.decode() for data in lines)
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
            for data in lines:
                file.write(data)
                decisions += data.count(b"\n")
        draft.replace(out)
    finally:
        draft.unlink(missing_ok=True)
    print(f"Wrote {plural(decisions, 'decision')} to {printable(str(out))}")
    return 0
