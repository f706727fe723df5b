"""The figures for an entrant's page: its versions and its rivals."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import Literal, NamedTuple

from msgspec import Struct

from arena.league.core.entrants import Entrant
from arena.league.core.matches import label
from arena.stats.intervals import Rounds, estimate, totals
from arena.stats.matches import Match
from arena.stats.ranking import groups_of, rate
from arena.stats.tally import Tally

_MOST_RATED = 1000  # versions


class VersionElo(NamedTuple):
    games: int
    elo: float
    low: float
    high: float


class VersionChange(Struct):
    """How an entrant's playing version compares with the one that played before it."""

    since: int  # the number of that one
    elo: float
    elo_ci: tuple[float, float]
    verdict: Literal["stronger", "weaker", "undecided"]


class Rival(NamedTuple):
    won: int
    lost: int
    interval: tuple[float, float]


def version_in(tally: Tally, bot: str) -> str:
    return min(tally.sides[bot].versions, default="")


def _recent(entrant: Entrant, entrants: int) -> list[str | None]:
    """Return the versions that are rated. The fit's cost grows with the cube of their number."""
    handed_in = (each.version for each in reversed(entrant.submissions))
    worked = dict.fromkeys([entrant.playing, *filter(entrant.has_worked, handed_in)])
    return list(worked)[: max(_MOST_RATED // entrants, 2)]


class VersionRatings:
    """Every version's Elo, by one fit over all games, in which the playing ones average 0.

    A version that no chain of matches joins to those has no rating.
    """

    def __init__(self, entrants: Sequence[Entrant], tallies: Iterable[Tally]) -> None:
        matches = [Match(t, [label(bot, version_in(t, bot)) for bot in t.sides]) for t in tallies]
        recent = {label(e.name, each) for e in entrants for each in _recent(e, len(entrants))}
        matches = [match for match in matches if recent.issuperset(match.bots)]
        playing = {label(each.name, each.playing) for each in entrants if each.in_table}
        joined = (group for group in groups_of(matches) if any(playing & {*m.bots} for m in group))
        group: list[Match] = max(joined, key=len, default=[])
        self._games: Counter[str] = Counter()
        for match in group:
            self._games.update(dict.fromkeys(match.bots, match.tally.games))
        self._places = {bot: place for place, bot in enumerate(self._games)}
        fitted = rate(list(self._games), group)
        centre = [place for bot, place in self._places.items() if bot in playing]
        self._fitted = fitted.centred_on(centre) if fitted else None

    def of(self, entrant: Entrant, version: str) -> VersionElo | None:
        bot = label(entrant.name, version)
        if not self._fitted or (place := self._places.get(bot)) is None:
            return None
        elo = self._fitted.elo[place]
        half_width = self._fitted.half_width(place)
        return VersionElo(self._games[bot], elo, elo - half_width, elo + half_width)

    def change(self, entrant: Entrant) -> VersionChange | None:
        versions = (each.version for each in reversed(entrant.on_time) if each.version)
        rated = (each for each in versions if each != entrant.playing and self.of(entrant, each))
        last = next(rated, None)
        if not (self._fitted and last and entrant.playing and self.of(entrant, entrant.playing)):
            return None
        new, old = (self._places[label(entrant.name, each)] for each in (entrant.playing, last))
        gap, half_width = self._fitted.gap(new, old)
        apart = self._fitted.apart(new, old)
        direction: Literal["stronger", "weaker"] = "stronger" if gap > 0 else "weaker"
        return VersionChange(
            since=entrant.number_of(last) or 0,
            elo=round(gap, 2),
            elo_ci=(round(gap - half_width, 2), round(gap + half_width, 2)),
            verdict=direction if apart else "undecided",
        )


def rivals(tallies: Iterable[Tally]) -> dict[str, dict[str, Rival]]:
    """Return each bot's record against each rival, over the games that one of the two won."""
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
