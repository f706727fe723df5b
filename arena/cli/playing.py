"""What `run`, `duel` and `resume` all do once they have a run."""

import sys
from argparse import Namespace
from functools import partial

from arena.cli.loop import run_until_signal
from arena.errors import INTERRUPTED, ArenaError, describe
from arena.stats import Duel
from arena.tournament import DuelFormat, Run
from arena.ui.terminal import (
    Progress,
    command,
    print_duel,
    print_json,
    print_standings,
    repeat_warnings,
    warn,
)


def play_and_report(run: Run, args: Namespace) -> int:
    stopped: BaseException | None = None
    try:
        with Progress(run.format.test if isinstance(run.format, DuelFormat) else None) as progress:
            run_until_signal(partial(run.play, args.jobs, args.cluster, progress.hear))
    except (KeyboardInterrupt, ArenaError, OSError) as error:
        if not (run.started or isinstance(error, KeyboardInterrupt)):
            raise
        stopped = error
    standings = run.standings()
    cluster = ["--cluster", args.cluster] if args.cluster else []
    resume = command("resume", run.folder.path, *cluster)
    if args.json:
        print_json(standings)
    elif isinstance(standings, Duel):
        print_duel(standings, run.folder.path)
        if standings.verdict == "undecided" and not (stopped or run.halts):
            print(f"To play more:\n  {resume} --games {2 * standings.games}")
    else:
        print_standings(standings)
    repeat_warnings(standings.warnings, shown=not args.json)
    if not (stopped or run.halts):
        return int(isinstance(standings, Duel) and standings.verdict != "stronger")
    return tell_of_stop(stopped, run.halts, f"The {run.games:,} games so far are safe.", resume)


def tell_of_stop(stopped: BaseException | None, halts: list[str], safe: str, again: str) -> int:
    """Say why not everything was played, and give the exit status."""
    interrupted = isinstance(stopped, KeyboardInterrupt)
    causes = [*halts, "interrupted" if interrupted else describe(stopped) if stopped else ""]
    sys.stdout.flush()
    for line in "\n".join(causes).strip().splitlines():
        warn(line)
    print(f"{safe} To go on:\n  {again}", file=sys.stderr)
    return INTERRUPTED if interrupted else 1
