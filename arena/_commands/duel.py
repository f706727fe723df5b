"""`arena duel`"""

from argparse import Namespace

from arena._commands._playing import play_and_report
from arena._config.config import Config
from arena._config.entrants import from_arguments
from arena._run.conduct import begin


def main(args: Namespace) -> int:
    config = Config(from_arguments([args.new, args.old]), args.max_games, args.seed)
    with begin(config, args.out, margin=args.margin) as run:
        return play_and_report(run, args)
