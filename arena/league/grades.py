"""Work out a contest's ranks and marks."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean

from arena.league.core.entrants import Entrant
from arena.league.core.league import League
from arena.league.core.record import ContestPhase


def competitors(league: League) -> list[Entrant]:
    """List the entrants that are ranked and graded. A contest's other bots only give them games."""
    entrants = [each for each in league.current_and_retired() if not each.listing.yardstick]
    if any(each.listing.private for each in entrants):
        return [each for each in entrants if each.listing.private]
    if league.record.people or league.record.terms.deadline:
        return [each for each in entrants if not each.listing.house]
    return entrants


def ranks_among(
    league: League, places: Mapping[str, int], names: Mapping[str, str]
) -> dict[str, int]:
    """Rank the competitors by their places in the table, which has them under these `names`.

    Only the cards can part those that have the same version, so they share their mean place.
    """
    alike: dict[str | None, list[str]] = defaultdict(list)
    for entrant in competitors(league):
        if names[entrant.name] in places:
            key = entrant.name if entrant.listing.house else entrant.playing
            alike[key].append(names[entrant.name])
    shared = {bot: fmean(places[each] for each in bots) for bots in alike.values() for bot in bots}
    order = sorted(shared.values())
    return {bot: bisect_left(order, place) + 1 for bot, place in shared.items()}


def has_marks(league: League) -> bool:
    return league.phase is ContestPhase.CLOSED and bool(league.final and league.final.yardstick)


def mark_of(league: League, entrant: Entrant, win_rate: float | None) -> float | None:
    """Return an entrant's mark for its win rate against the yardstick, once there are marks."""
    if entrant.retired or entrant.listing.house or not has_marks(league):
        return None
    if not league.is_finalist(entrant):
        return 0.0
    return None if win_rate is None else league.record.grading.mark(win_rate)
