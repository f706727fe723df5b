"""Map entrants' names in the logs to those that the organiser and the public see."""

from collections.abc import Callable, Collection, Iterable, Mapping

from arena.league.core.entrants import Entrant
from arena.league.core.league import League
from arena.store.plan import slug
from arena.store.versions import short_digest


def _distinct(entrants: Iterable[Entrant], name_of: Callable[[Entrant], str]) -> dict[str, str]:
    names: dict[str, str] = {}
    taken: set[str] = set()
    for entrant in sorted(entrants, key=lambda each: each.retired):
        name = name_of(entrant)
        while name.casefold() in taken:
            name += " (earlier)"
        taken.add(name.casefold())
        names[entrant.name] = name
    return names


def organisers_names(league: League) -> dict[str, str]:
    return _distinct(league.record.entrants, lambda entrant: entrant.listing.name)


def public_names(league: League) -> dict[str, str]:
    return _distinct(league.record.entrants, lambda entrant: entrant.public_name)


def public_log_name(
    league: League, entrants: Mapping[str, Entrant], log: str, bots: Collection[str]
) -> str:
    """Return a log's name for a page or a download. No other set of games has ever had it."""
    name = log.removesuffix(".jsonl")
    safe = [e.handle if (e := entrants.get(bot)) and e.listing.private else bot for bot in bots]
    if safe != list(bots):  # they were enrolled before their names were private
        folder = log.rpartition("/")[0]
        stem = "-vs-".join(map(slug, safe))
        name = f"{folder}/{stem}-{short_digest([league.record.seed, log])}".removeprefix("/")
    replay = league.record.replays.get(log)
    return name.replace("/", "-") + (f"-r{replay}" if replay else "")
