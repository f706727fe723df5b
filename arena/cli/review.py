"""`arena review`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from arena.analysis import Judgement, add_up, costliest, judge_game, sample
from arena.cli.flags import add_game, add_json, number
from arena.errors import BadInput
from arena.store import open_log
from arena.ui.terminal import JUDGE, command, plural, print_costs, print_json, print_mistake, say
from referee.formats import LogError

_LISTED = 10


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("log", type=Path, metavar="LOG")
    parser.add_argument("--bot", metavar="NAME", help="only this bot")
    add_game(parser, "only this game")
    parser.add_argument(
        "--sample", type=number(), default=200, metavar="N", help="games; default: 200"
    )
    add_json(parser)


def main(args: Namespace) -> int:
    log = open_log(args.log)
    rules, bots = log.header.rules, log.header.bots
    if rules.players != 2:
        raise BadInput(
            f"{log.path} has {rules.players}-player games; review judges two-player ones"
        )
    if args.bot is not None:
        bots = [bot for bot in bots if bot.casefold() == args.bot.casefold()]
        if not bots:
            raise BadInput(
                f"{log.path} has no bot {args.bot}, only {' and '.join(log.header.bots)}"
            )
    games, total = sample([log.game(args.game)] if args.game else log.games(), args.sample)
    if not games:
        raise BadInput(f"{log.path} holds no games")
    try:
        judgements = [
            each for game in games for each in judge_game(rules, game) if each.bot in bots
        ]
    except LogError as error:
        raise BadInput(f"{log.path}: {error}") from None
    costs = sorted((add_up(bot, len(games), judgements) for bot in bots), key=lambda c: c.total)
    worst = costliest(judgements, _LISTED)

    def replay(each: Judgement) -> str:
        return command("replay", log.path, "--game", each.game, "--deal", each.view.deal)

    if args.json:
        mistakes = [each.as_mistake(replay(each)) for each in worst]
        sizes = {"games": len(games), "games_in_log": total, "sampled": len(games) < total}
        print_json({"judge": "champion", **sizes, "bots": costs, "costliest": mistakes})
        return 0
    extent = plural(len(games), "game")
    if len(games) < total:
        extent = f"a sample of {extent} from {total:,}; --sample N changes that"
    say(f"Reviewed {extent}.")
    print(f"{JUDGE}\n")
    print_costs(costs)
    print("\nThe costliest decisions" if worst else "\nThe judge would have chosen no better.")
    for each in worst:
        print_mistake(each, replay(each))
    return 0
