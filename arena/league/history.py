"""Figures for an entrant's page: each of its versions, and each of its rivals."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import NamedTuple

from arena.league.format import label
from arena.league.record import Entrant
from arena.stats import Match, Rounds, Tally, estimate, groups_of, rate, totals


class Rating(NamedTuple):
    games: int
    elo: float
    low: float
    high: float


class Rival(NamedTuple):
    won: int
    lost: int
    interval: tuple[float, float]


def ratings_by_version(
    entrants: Sequence[Entrant], tallies: Iterable[Tally]
) -> dict[str, dict[str, Rating]]:
    """Each version's rating, from one fit over all games, in which the playing ones average 0.

    A version that no chain of matches joins to those has no rating."""
    matches = [
        Match(
            tally, [label(bot, min(side.versions, default="")) for bot, side in tally.sides.items()]
        )
        for tally in tallies
        if tally.games
    ]
    playing = {label(entrant.name, entrant.playing) for entrant in entrants if entrant.in_table}
    joined = (group for group in groups_of(matches) if any(playing & {*m.bots} for m in group))
    games: Counter[str] = Counter()
    group: list[Match] = max(joined, key=len, default=[])
    for match in group:
        games.update(dict.fromkeys(match.bots, match.tally.games))
    found: dict[str, dict[str, Rating]] = defaultdict(dict)
    if fitted := rate(list(games), group):
        fitted = fitted.centred_on([n for n, bot in enumerate(games) if bot in playing])
        for index, bot in enumerate(games):
            name, _, version = bot.rpartition("@")
            elo, half_width = fitted.elo[index], fitted.half_width(index)
            found[name][version] = Rating(games[bot], elo, elo - half_width, elo + half_width)
    return found


def rivals(tallies: Iterable[Tally]) -> dict[str, dict[str, Rival]]:
    """Each bot's share of the games that it or the other won."""
    met: dict[tuple[str, str], list[Rounds]] = defaultdict(list)
    for match in map(Match, tallies):
        for pair in permutations(match.bots, 2):
            if rounds := match.rounds_against(*pair):
                met[pair[0], pair[1]].append(rounds)
    found: dict[str, dict[str, Rival]] = defaultdict(dict)
    for (bot, other), matches in met.items():
        _, won, games = totals(item for match in matches for item in match.items())
        found[bot][other] = Rival(won, games - won, estimate(matches).interval())
    return found
