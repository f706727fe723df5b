"""Write every headline, by one rule.

A format says what its games show, as a `Finding`. The headline names a best only once every planned
match has games, says when the run is unfinished, and names any bot that was out and any model
that made random moves.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from arena.stats.tally import Tally
from arena.store.plan import Plan
from referee.formats.text import name_list

_NAMED = 3  # bots that were out


class RunProgress(NamedTuple):
    """How much of a run is still to be played. By default nothing is."""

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
    """What some games show."""

    final: str  # if they are all that there will be
    so_far: str  # if there are more to come


def bots_out(tallies: Iterable[Tally]) -> list[str]:
    """Name the bots that lost games without playing them, after too many faults."""
    sides = (each for tally in tallies for each in tally.sides.items())
    return list(dict.fromkeys(bot for bot, side in sides if side.faults.times["out"]))


def random_share(numbers: Mapping[str, float]) -> float | None:
    """Return the share of a model's moves that were made at random, for want of a legal answer."""
    if not {"calls", "illegal_answers", "random_moves"} <= numbers.keys():
        return None
    own_moves = numbers["calls"] - numbers["illegal_answers"]
    return numbers["random_moves"] / max(own_moves + numbers["random_moves"], 1)


def _random_moves(tallies: Iterable[Tally]) -> str:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for tally in tallies:
        for bot, side in tally.sides.items():
            totals[bot].update(side.numbers)
    shares = {bot: share for bot, each in totals.items() if (share := random_share(each))}
    if not shares:
        return ""
    most = sorted(shares, key=lambda bot: -shares[bot])
    named = [f"{100 * shares[bot]:.3g}% for {bot}" for bot in most]
    return f"; the share of random moves, which were not the model's, is {name_list(named, _NAMED)}"


def headline(
    finding: Finding | None,
    extent: RunProgress = FINISHED,
    out: Sequence[str] = (),
    tallies: Iterable[Tally] = (),
) -> str:
    """Put a finding into a headline. There is none if there are no games.

    The `tallies` say how many of any models' moves were not their own.
    """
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
        text += f"; {name_list(out, _NAMED)} {were} out after too many faults"
    return text + _random_moves(tallies)


def lead_of(bot: str, is_clear: bool, clearly: str, narrowly: str = "leads") -> Finding:
    """Return the finding that a bot is ahead, either `clearly` or `narrowly`."""
    if is_clear:
        return Finding(f"{bot} {clearly}", f"{bot} leads so far")
    too_close = f"{bot} {narrowly}, but it is too close to call"
    return Finding(too_close, too_close)
