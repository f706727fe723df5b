"""What `run`, `duel` and `resume` all do once they have a run."""

import sys
from argparse import Namespace

from arena._display.duel import print_duel
from arena._display.progress import Progress
from arena._display.standings import print_standings
from arena._display.terminal import command, print_json, warn
from arena._errors import INTERRUPTED, describe
from arena._figures.duel import judge_duel
from arena._figures.standings import summarise
from arena._run.conduct import Run, play


def play_and_report(run: Run, args: Namespace) -> int:
    with Progress(run) as progress:
        stopped = play(run, args.jobs, args.cluster, progress.playing, warn)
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
