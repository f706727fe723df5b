"""What `run`, `duel` and `resume` all do once they have a run."""

import sys
from argparse import Namespace

from arena.errors import INTERRUPTED, describe
from arena.stats import Duel
from arena.tournament import Run, play_run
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
    with Progress(run) as progress:
        stopped = play_run(run, args.jobs, args.cluster, progress.playing)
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
