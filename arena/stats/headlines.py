"""This module writes every headline, by one rule.

A format says what its games show, as a `Finding`. The headline names a best only once every planned
match has games, says when the run is unfinished, and names any bot that was out.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from arena.stats.tally import Tally
from arena.store import Plan
from referee.formats import name_list

_NAMED = 3  # bots that were out


class RunProgress(NamedTuple):
    """This says how much of a run is still to be played. By default nothing is."""

    games_left: int = 0
    matches: int = 0  # that are planned
    empty_matches: int = 0  # of those

    @classmethod
    def of_matches(cls, games: Sequence[int], wanted: int) -> "RunProgress":
        """Return the extent of matches that have so many `games` each."""
        return cls(sum(max(wanted - each, 0) for each in games), len(games), games.count(0))

    @classmethod
    def of_plan(cls, plan: Plan, tallies: Iterable[Tally]) -> "RunProgress":
        """Return a run's extent. A duel has no planned length."""
        logged = {tally.path.name.removesuffix(".gz"): tally.logged for tally in tallies}
        if plan.tuned:
            return cls(max(plan.games // 2 * 2 - sum(logged.values()), 0))
        games = [logged.get(match.log, 0) for match in plan.matches]
        return cls() if plan.margin else cls.of_matches(games, plan.match_games)


FINISHED = RunProgress()


class Finding(NamedTuple):
    """A `Finding` says what some games show."""

    final: str  # if they are all that there will be
    so_far: str  # if there are more to come


def bots_out(tallies: Iterable[Tally]) -> list[str]:
    """Name the bots that lost games without playing them, after too many faults."""
    sides = (each for tally in tallies for each in tally.sides.items())
    return list(dict.fromkeys(bot for bot, side in sides if side.faults.times["out"]))


def headline(
    finding: Finding | None, extent: RunProgress = FINISHED, out: Sequence[str] = ()
) -> str:
    """Put a finding into a headline. There is none if there are no games."""
    if finding is None:
        return "No games have been played"
    if extent.empty_matches:
        has = "has" if extent.empty_matches == 1 else "have"
        text = f"Unfinished: {extent.empty_matches:,} of {extent.matches:,} matches {has} no games"
    elif extent.games_left:
        text = f"Unfinished: {finding.so_far}"
    else:
        text = finding.final
    if out:
        were = "was" if len(out) == 1 else "were"
        return f"{text}; {name_list(out, _NAMED)} {were} out after too many faults"
    return text


def lead_of(bot: str, is_clear: bool, clearly: str, narrowly: str = "leads") -> Finding:
    """Return the finding that a bot is ahead, either `clearly` or `narrowly`."""
    if is_clear:
        return Finding(f"{bot} {clearly}", f"{bot} leads so far")
    too_close = f"{bot} {narrowly}, but it is too close to call"
    return Finding(too_close, too_close)
