"""`arena run`"""

from argparse import Namespace
from dataclasses import replace

from arena._commands._playing import play_and_report
from arena._config.config import read_config
from arena._run.conduct import begin


def main(args: Namespace) -> int:
    config = read_config(args.config, args.bot)
    seed = config.seed if args.seed is None else args.seed
    config = replace(config, games=args.games or config.games, seed=seed)
    with begin(config, args.out, args.wire) as run:
        return play_and_report(run, args)
