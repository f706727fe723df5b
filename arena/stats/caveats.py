"""The warnings that a reader needs before trusting the standings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from arena.stats.headlines import RunProgress
from arena.stats.matches import Match
from arena.stats.ranking import Measure, is_even
from arena.stats.tally import Tally
from arena.store.plan import Plan
from referee.formats.text import name_list
from referee.processes.system import command_line

_LISTED = 6


def _name_some(names: Sequence[str]) -> str:
    return name_list(names, _LISTED)


def schedule_caveats(
    groups: Sequence[Sequence[Match]], measure: Measure, is_sweep: bool
) -> Iterator[str]:
    if len(groups) > 1:
        members = (sorted({bot for match in group for bot in match.bots}) for group in groups)
        yield (
            f"These bots fall into {len(groups)} separate groups that never met:"
            f" {_name_some([f'({_name_some(bots)})' for bots in members])}."
            " Each group is ranked by itself, and no figure compares one with another."
        )
    if measure is Measure.ELO and not is_sweep and not all(map(is_even, groups)):
        yield (
            "The schedule is uneven: the bots did not all meet the same opposition. They are"
            " ranked by Elo rating, because their win rates and match points cannot be compared."
        )
    if len({match.tally.rules for group in groups for match in group}) > 1:
        yield "These logs were played under different rules, and are added up all the same."


def bot_caveats(tallies: Iterable[Tally]) -> Iterator[str]:
    versions: dict[str, set[str]] = defaultdict(set)
    conceded: Counter[tuple[str, int]] = Counter()
    for tally in tallies:
        for bot, side in tally.sides.items():
            versions[bot] |= side.versions
            conceded[bot, tally.rules.sides] += side.faults.times["out"]
    for bot, seen in versions.items():
        if len(seen) > 1:
            yield f"{bot} has changed between these games, so its figures mix its versions."
    for (bot, sides), games in (+conceded).items():
        others = "as wins for its opponent" if sides == 2 else "not at all for the other two"
        yield (
            f"{bot} was out after too many faults, so {games:,} of its games were not played."
            f" They count as its losses and {others}, and are left out of average pegs."
        )


def plan_caveats(plan: Plan, folder: Path, tallies: Iterable[Tally]) -> Iterator[str]:
    """Yield what a run's bots lack, and what it has yet to play. A duel has no planned length."""
    for bot in plan.members:
        yield from (f"{bot.name}: {note}" for note in (bot.origin.notes if bot.origin else ()))
    if plan.renamed:
        yield (
            "This run was begun before version 0.3.0, so the arena cannot tell whether these bots"
            f" were edited before it was resumed: {_name_some(list(plan.renamed))}."
        )
    tallies = list(tallies)
    resume = command_line("arena", "resume", folder)
    sides = (side for tally in tallies for side in tally.sides.values())
    if any(side.faults.times["out"] for side in sides) and not (plan.margin or plan.tuned):
        yield f"Once a bot that was out is mended, `{resume}` plays the games that it missed."
    if games := RunProgress.of_plan(plan, tallies).games_left:
        logged = {tally.path.name.removesuffix(".gz"): tally.logged for tally in tallies}
        short = [match for match in plan.matches if logged.get(match.log, 0) < plan.match_games]
        names = [" v ".join(match.bots) for match in short]
        where = f", in these matches: {_name_some(names)}" if names else ""
        yield f"{games:,} planned games are not played yet{where}. `{resume}` plays them."


def commits_of(plan: Plan) -> dict[str, str]:
    """Return the commit of each bot that came from a repository."""
    return {bot.name: bot.origin.commit for bot in plan.members if bot.origin and bot.origin.commit}
