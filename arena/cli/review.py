"""`arena review` finds the habits and decisions that cost a bot or a person most."""

import re
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from arena.analysis.explaining import ReasonStyle
from arena.analysis.games import BotGame, judge_games
from arena.analysis.habits import Habit
from arena.analysis.positions import keep_positions
from arena.analysis.review import (
    Case,
    Mistake,
    cases_in,
    costs_of,
    sample,
    worst_cases,
    worst_of_each_habit,
)
from arena.analysis.score_sheets import SUFFIXES, read_sheet
from arena.analysis.totals import JudgedGame, totals_by_bot
from arena.cli.flags import add_game, add_jobs, add_json, number, typed
from arena.errors import BadInput
from arena.parallel import map_on_cores
from arena.results import logs_at
from arena.store.duplicates import distinct_games
from arena.store.logfile import LogFile, named_bot
from arena.store.plan import read_plan
from arena.ui.terminal.printing import print_json, repeat_warnings, say
from arena.ui.terminal.progress import progress_bar
from arena.ui.terminal.review import print_costs, print_judge, print_mistake, print_sheet_review
from referee.formats.text import plural, printable

EXAMPLE = "arena review runs/duel --bot greedy"
_LISTED = 10
_POSITIONS = 20
_SAMPLE = 200


def _read_habit(text: str) -> Habit:
    """Find a habit by its name, or by any part of it that no other name has."""
    words = " ".join(re.split(r"[\s_-]+", text.strip().lower()))
    found = [each for each in Habit if each == words] or [each for each in Habit if words in each]
    if len(found) != 1:
        raise ValueError(f"must be one of: {'; '.join(found or Habit)}")
    return found[0]


def add_flags(parser: ArgumentParser) -> None:
    sheet = "or the score sheet of a real game, such as game.yaml"
    parser.add_argument("paths", type=Path, nargs="+", metavar="DIR_OR_LOG", help=sheet)
    parser.add_argument("--bot", metavar="NAME", help="only this bot")
    add_game(parser, "only this game")
    games = f"games; default: {_SAMPLE}, or all those of a rating"
    parser.add_argument("--sample", type=number(), metavar="N", help=games)
    habit = "list all the decisions behind this habit, such as leads"
    parser.add_argument("--habit", type=typed(_read_habit), metavar="NAME", help=habit)
    keep = "add the costliest decisions to this file, for `arena check`"
    parser.add_argument("--positions", type=Path, metavar="FILE", help=keep)
    add_jobs(parser)
    add_json(parser)


def _mixed_versions(logs: Sequence[LogFile], only: str | None) -> Iterator[str]:
    versions = {each for log in logs for each in (log.header.versions or {}).items()}
    for bot, times in Counter(bot for bot, _ in versions).items():
        if times > 1 and only in (None, bot):
            yield f"these logs hold {times} versions of {bot}, which are reviewed together"


def _is_rating(path: Path) -> bool:
    with suppress(BadInput, OSError):  # logs need no plan
        return read_plan(path).rated
    return False


def _judge_logs(args: Namespace) -> tuple[list[JudgedGame], int, int]:
    """Judge a sample of games. Return it, with its size and that of all the logs."""
    logs, notes = logs_at(args.paths)
    repeat_warnings(notes, shown=False)
    only = None if args.bot is None else named_bot(logs, args.bot)
    logs = [log for log in logs if only is None or only in log.header.bots]
    repeat_warnings(_mixed_versions(logs, only), shown=False)
    if args.game and len(logs) > 1:
        raise BadInput(f"--game needs one log, such as {logs[0].path}")
    found = [(logs[0], logs[0].game(args.game))] if args.game and logs else distinct_games(logs)
    size = args.sample or (sys.maxsize if all(map(_is_rating, args.paths)) else _SAMPLE)
    chosen, total = sample((each for each in found if not each[1].conceded), size)
    if not chosen:
        raise BadInput(f"{args.paths[0]} holds no games")
    games = [
        BotGame(bot, log, record)
        for log, record in chosen
        for bot in log.header.bots
        if only in (None, bot)
    ]
    with progress_bar("Rolling out", len(games)) as advance:
        return judge_games(games, advance, args.jobs), len(chosen), total


def _explain(cases: Sequence[Case], jobs: int | None) -> list[Mistake]:
    return list(map_on_cores(partial(Case.as_mistake, style=ReasonStyle()), cases, jobs))


def _list_habit(args: Namespace, judged: list[JudgedGame], games: int) -> None:
    """Print every mistake of a habit, the costliest first."""
    cases = [case for case in cases_in(judged) if case.judgement.habit is args.habit]
    with progress_bar("Explaining", None):
        mistakes = _explain(worst_cases(cases), args.jobs)
    cleared = sum(case.judgement.is_cleared for case in cases)
    if args.json:
        sizes = {"games": games, "not_borne_out": cleared}
        print_json({"habit": args.habit, "mistakes": mistakes, **sizes})
        return
    say(
        f"{args.habit.capitalize()}: {plural(len(mistakes), 'mistake')} in {plural(games, 'game')}."
    )
    if cleared:
        say(f"Champion doubts {cleared:,} more, which roll-outs do not bear out.")
    for mistake in mistakes:
        print_mistake(mistake)


def _keep(file: Path | None, judged: list[JudgedGame]) -> None:
    if file:
        added = keep_positions(file, worst_cases(cases_in(judged), _POSITIONS))
        print(f"Added {plural(added, 'position')} to {printable(str(file))}", file=sys.stderr)


def _review_sheet(args: Namespace) -> int:
    if len(args.paths) > 1 or args.bot or args.game or args.sample:
        raise BadInput("a score sheet is one game, so it is reviewed alone and whole")
    sheet = read_sheet(args.paths[0])
    if not sheet.deals:
        raise BadInput("\n".join(sheet.refused or [f"{sheet.path} holds no deals"]))
    game = sheet.judged()
    _keep(args.positions, [game])
    (totals,) = totals_by_bot([game]).values()
    cases = [case for case in cases_in([game]) if args.habit in (None, case.judgement.habit)]
    mistakes = [sheet.as_mistake(case) for case in worst_cases(cases)]
    costs = costs_of(game.bot, totals, explained=0)
    for habit in costs.habits:
        habit.worst = next((each for each in mistakes if each.habit is habit.habit), habit.worst)
    if args.json:
        sizes = {"games": 1, "games_in_log": 1, "sampled": False, "deals": game.deals}
        found = {"bots": [costs], "costliest": mistakes, "warnings": sheet.warnings}
        print_json({"judge": "champion", **sizes, **found})
    else:
        print_sheet_review(sheet, costs, mistakes)
    repeat_warnings(sheet.warnings, shown=not args.json)
    return 0


def main(args: Namespace) -> int:
    if any(path.suffix.lower() in SUFFIXES for path in args.paths):
        return _review_sheet(args)
    judged, games, total = _judge_logs(args)
    _keep(args.positions, judged)
    if args.habit:
        _list_habit(args, judged, games)
        return 0
    by_bot = totals_by_bot(judged)
    explained = len(Habit) if args.json else 0
    costs = [costs_of(bot, totals, explained) for bot, totals in sorted(by_bot.items())]
    costs.sort(key=lambda each: (not each.finished, each.total))
    is_by_habit = games > 1 and not args.json
    if is_by_habit:
        worst = _explain(worst_of_each_habit(by_bot.values(), _LISTED), args.jobs)
    else:
        worst = _explain(worst_cases(cases_in(judged), _LISTED), args.jobs)
    if args.json:
        sizes = {"games": games, "games_in_log": total, "sampled": games < total}
        print_json({"judge": "champion", **sizes, "bots": costs, "costliest": worst})
        return 0
    reviewed = plural(games, "game")
    if games < total:
        reviewed = f"a sample of {reviewed} from {total:,}; --sample N changes that"
    say(f"Reviewed {reviewed}.")
    print_judge(any(each.judgement.against_champion for each in cases_in(judged)))
    print()
    print_costs(costs)
    if not worst:
        print("The judge would have chosen no better.")
        return 0
    print(
        "The costliest decisions, one for each habit" if is_by_habit else "The costliest decisions"
    )
    for each in worst:
        print_mistake(each)
    if is_by_habit:
        print("\nTo list all the decisions behind a habit, add --habit and its name.")
    return 0
