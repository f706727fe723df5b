"""Play a run and report on it, for every command that has one."""

import sys
from argparse import Namespace
from functools import partial

from arena.cli.loop import run_until_signal
from arena.errors import INTERRUPTED, ArenaError, describe
from arena.stats.duel import Duel
from arena.tournament.formats.fixed import DuelFormat
from arena.tournament.formats.tune import TuneFormat
from arena.tournament.run import Run
from arena.ui.terminal.duel import print_duel
from arena.ui.terminal.printing import print_json, repeat_warnings, warn
from arena.ui.terminal.progress import ProgressDisplay, spending_text
from arena.ui.terminal.results import print_commits, print_results
from arena.ui.wording.results import command


def play_and_report(run: Run, args: Namespace) -> int:
    stopped: BaseException | None = None
    test = run.format.test if isinstance(run.format, DuelFormat) else None
    whole = (run.games, run.format.budget) if isinstance(run.format, TuneFormat) else None
    try:
        with ProgressDisplay(test, whole, run.saved_answers, run.models) as progress:
            run_until_signal(partial(run.play, args.jobs, args.cluster, progress.on_event))
    except (KeyboardInterrupt, ArenaError, OSError) as error:
        if not (run.started or isinstance(error, KeyboardInterrupt)):
            raise
        stopped = error
    cluster = ["--cluster", args.cluster] if args.cluster else []
    resume = command("resume", run.folder.path, *cluster)
    is_finished = not (stopped or run.halts)
    status = 0
    if not run.plan.rated:
        status = _report_standings(run, args.json, resume if is_finished else None)
    elif not isinstance(stopped, KeyboardInterrupt):  # roll-outs would hold up a Ctrl-C
        _report_ratings(run, args)
    if is_finished:
        return status
    if spending := spending_text(run.models):
        warn(f"so far: {spending}.")
    safe = (
        "The 1 game so far is safe"
        if run.games == 1
        else f"The {run.games:,} games so far are safe"
    )
    if answers := run.saved_answers():
        safe += f", and so are {answers:,} moves of games in progress"
    return report_stop(stopped, run.halts, f"{safe}.", resume)


def _report_standings(run: Run, as_json: bool, resume: str | None) -> int:
    """Print the standings and return the exit status. An undecided duel offers to `resume`."""
    standings = run.standings()
    if as_json:
        print_json(standings)
    elif isinstance(standings, Duel):
        print_commits(standings)
        print_duel(standings, run.folder.path)
        if standings.verdict == "undecided" and resume:
            print(f"To play more:\n  {resume} --games {2 * standings.games}")
    else:
        print_results(standings)
    repeat_warnings(standings.warnings, shown=not as_json)
    return int(isinstance(standings, Duel) and not standings.passed)


def _report_ratings(run: Run, args: Namespace) -> None:
    from arena.cli.rating import rate_and_show, show_ratings  # other runs need no pages
    from arena.ratings import GamesToRate

    try:
        ratings = rate_and_show(GamesToRate.of_run(run), args, run.folder.path)
    except KeyboardInterrupt:
        again = command("resume", run.folder.path)
        print(f"\nThe games are safe. To go on with their rating:\n  {again}", file=sys.stderr)
        raise
    if not ratings.ratings:
        show_ratings(ratings, args)


def report_stop(stopped: BaseException | None, halts: list[str], safe: str, again: str) -> int:
    """Say why not everything was played, and return the exit status."""
    interrupted = isinstance(stopped, KeyboardInterrupt)
    causes = list(halts)
    if stopped:
        causes.append("interrupted" if interrupted else describe(stopped))
    sys.stdout.flush()
    for line in "\n".join(causes).strip().splitlines():
        warn(line)
    print(f"{safe} To go on:\n  {again}", file=sys.stderr)
    return INTERRUPTED if interrupted else 1
