"""`arena resume`"""

from argparse import Namespace

from arena._commands._playing import play_and_report
from arena._run.conduct import take_up


def main(args: Namespace) -> int:
    with take_up(args.folder, args.games) as run:
        return play_and_report(run, args)
