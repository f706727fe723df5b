"""What `run`, `duel` and `resume` all do once they have a run."""

import sys
from argparse import Namespace

from arena.errors import INTERRUPTED, describe
from arena.stats import judge_duel, summarise
from arena.tournament import Run, play_run
from arena.ui.terminal import Progress, command, print_duel, print_json, print_standings, warn


def play_and_report(run: Run, args: Namespace) -> int:
    with Progress(run) as progress:
        stopped = play_run(run, args.jobs, args.cluster, progress.playing, warn)
    standings, status = summarise([match.tally for match in run.matches]), 0
    resume = command(
        "resume", run.folder.path, *(["--cluster", args.cluster] if args.cluster else [])
    )
    if test := run.matches[0].test:
        standings = duel = judge_duel(standings, test, *run.plan.matches[0].bots)
        status = int(test.verdict != "stronger")
        if not args.json:
            print_duel(duel, run.folder.path)
            if not (test.decided or stopped):
                print(f"To play more:\n  {resume} --games {2 * duel.games}")
    elif not args.json:
        print_standings(standings)
    if args.json:
        print_json(standings)
    if not stopped:
        return status
    interrupted = isinstance(stopped, KeyboardInterrupt)
    sys.stdout.flush()
    for line in ["interrupted"] if interrupted else describe(stopped).splitlines():
        warn(line)
    print(f"The {run.games:,} games so far are safe. To go on:\n  {resume}", file=sys.stderr)
    return INTERRUPTED if interrupted else 1
