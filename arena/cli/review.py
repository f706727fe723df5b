"""`arena review` finds the habits and decisions that cost a bot most."""

import re
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from arena.analysis import (
    Habit,
    Judgement,
    Logged,
    Mistake,
    ReasonStyle,
    Review,
    judge_games,
    keep_positions,
    sample,
    worst_of_each_habit,
)
from arena.cli.flags import add_game, add_json, number, typed
from arena.cli.sources import logs_at
from arena.errors import BadInput
from arena.parallel import map_on_cores, pieces
from arena.store import LogFile, distinct_games, named_bot
from arena.ui.terminal import (
    JUDGE,
    plural,
    print_costs,
    print_json,
    print_mistake,
    progress_bar,
    repeat_warnings,
    say,
)
from referee.formats import printable

EXAMPLE = "arena review runs/duel --bot greedy"
_LISTED = 10
_POSITIONS = 20
_TOGETHER = 10  # games


def _read_habit(text: str) -> Habit:
    """Find a habit by its name, or by any part of it that no other name has."""
    words = " ".join(re.split(r"[\s_-]+", text.strip().lower()))
    found = [each for each in Habit if each == words] or [each for each in Habit if words in each]
    if len(found) != 1:
        raise ValueError(f"must be one of: {'; '.join(found or Habit)}")
    return found[0]


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("paths", type=Path, nargs="+", metavar="DIR_OR_LOG")
    parser.add_argument("--bot", metavar="NAME", help="only this bot")
    add_game(parser, "only this game")
    parser.add_argument(
        "--sample", type=number(), default=200, metavar="N", help="games; default: 200"
    )
    habit = "list all the decisions behind this habit, such as leads"
    parser.add_argument("--habit", type=typed(_read_habit), metavar="NAME", help=habit)
    keep = "add the costliest decisions to this file, for `arena check`"
    parser.add_argument("--positions", type=Path, metavar="FILE", help=keep)
    add_json(parser)


def _mixed_versions(logs: Sequence[LogFile], only: str | None) -> Iterator[str]:
    versions = {each for log in logs for each in (log.header.versions or {}).items()}
    for bot, times in Counter(bot for bot, _ in versions).items():
        if times > 1 and only in (None, bot):
            yield f"these logs hold {times} versions of {bot}, which are reviewed together"


def _costliest(review: Review) -> list[Mistake]:
    return [each.as_mistake(verdict) for each, verdict in review.costliest(_LISTED)]


def _explained(judgement: Judgement) -> Mistake:
    return judgement.as_mistake(judgement.verdict(ReasonStyle()))


def _list_habit(habit: Habit, judgements: Iterable[Judgement], games: int, as_json: bool) -> None:
    """Print every decision of a habit that roll-outs bear out, the costliest first."""
    cases = [each for each in judgements if each.may_be_mistake and each.habit is habit]
    mistakes = []
    with progress_bar("Rolling out", len(cases)) as advance:
        for mistake in map_on_cores(_explained, cases):
            mistakes += [mistake] if mistake.cost else []
            advance(1)
    mistakes.sort(key=lambda each: -each.cost)
    cleared = len(cases) - len(mistakes)
    if as_json:
        print_json({"habit": habit, "games": games, "mistakes": mistakes, "not_borne_out": cleared})
        return
    say(f"{habit.capitalize()}: {plural(len(mistakes), 'mistake')} in {plural(games, 'game')}.")
    if cleared:
        say(f"Champion doubts {cleared:,} more, which roll-outs do not bear out.")
    for mistake in mistakes:
        print_mistake(mistake)


def main(args: Namespace) -> int:
    logs, notes = logs_at(args.paths)
    repeat_warnings(notes, shown=False)
    only = None if args.bot is None else named_bot(logs, args.bot)
    logs = [log for log in logs if only is None or only in log.header.bots]
    repeat_warnings(_mixed_versions(logs, only), shown=False)
    if args.game and len(logs) > 1:
        raise BadInput(f"--game needs one log, such as {logs[0].path}")
    found = [(logs[0], logs[0].game(args.game))] if args.game and logs else distinct_games(logs)
    games, total = sample((Logged(log.path, log.header.rules, r) for log, r in found), args.sample)
    if not games:
        raise BadInput(f"{args.paths[0]} holds no games")
    by_piece = map_on_cores(partial(judge_games, bot=only), pieces(games, _TOGETHER))
    judged = chain.from_iterable(by_piece)
    if args.habit:
        _list_habit(args.habit, judged, len(games), args.json)
        return 0
    bots = [only] if only else sorted({bot for game in games for bot in game.record.seats})
    with progress_bar("Reviewing", None):
        review = Review(games, judged)
        costs = sorted(map(review.costs_of, bots), key=lambda each: (not each.finished, each.total))

    if args.positions:
        added = keep_positions(args.positions, (each for each, _ in review.costliest(_POSITIONS)))
        print(
            f"Added {plural(added, 'position')} to {printable(str(args.positions))}",
            file=sys.stderr,
        )
    if args.json:
        mistakes = _costliest(review)
        sizes = {"games": len(games), "games_in_log": total, "sampled": len(games) < total}
        print_json({"judge": "champion", **sizes, "bots": costs, "costliest": mistakes})
        return 0
    reviewed = plural(len(games), "game")
    if len(games) < total:
        reviewed = f"a sample of {reviewed} from {total:,}; --sample N changes that"
    say(f"Reviewed {reviewed}.")
    say(JUDGE)
    print()
    print_costs(costs)
    worst = _costliest(review) if len(games) == 1 else worst_of_each_habit(costs, _LISTED)
    heading = "The costliest decisions" + ", one for each habit" * (len(games) > 1)
    print(heading if worst else "The judge would have chosen no better.")
    for each in worst:
        print_mistake(each)
    if worst and len(games) > 1:
        print("\nTo list all the decisions behind a habit, add --habit and its name.")
    return 0
