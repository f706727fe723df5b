"""What `run`, `duel` and `resume` all do once they have a run."""

import sys
from argparse import Namespace
from functools import partial

from arena.cli.loop import run_until_signal
from arena.errors import INTERRUPTED, ArenaError, describe
from arena.stats import Duel
from arena.tournament import DuelFormat, Run, TuneFormat
from arena.ui.terminal import (
    Progress,
    command,
    print_commits,
    print_duel,
    print_json,
    print_results,
    repeat_warnings,
    warn,
)


def play_and_report(run: Run, args: Namespace) -> int:
    stopped: BaseException | None = None
    test = run.format.test if isinstance(run.format, DuelFormat) else None
    whole = (run.games, run.format.budget) if isinstance(run.format, TuneFormat) else None
    try:
        with Progress(test, whole) as progress:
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
        print_commits(standings)
        print_duel(standings, run.folder.path)
        if standings.verdict == "undecided" and not (stopped or run.halts):
            print(f"To play more:\n  {resume} --games {2 * standings.games}")
    else:
        print_results(standings)
    repeat_warnings(standings.warnings, shown=not args.json)
    if not (stopped or run.halts):
        return int(isinstance(standings, Duel) and not standings.passed)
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
