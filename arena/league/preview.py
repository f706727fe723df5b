"""Work out what a config would make of a league, without changing the league."""

from pathlib import Path
from typing import NamedTuple

from arena.config.league import LeagueConfig
from arena.league.cache import Cache
from arena.league.core.entrants import Person
from arena.league.core.league import League
from arena.league.core.news import NewsKind
from arena.league.core.record import ContestPhase, LeagueRecord
from arena.league.forecast import forecast
from arena.league.listings import read_listings
from arena.league.names import organisers_names
from arena.league.notices import for_the_organiser
from arena.league.owner import now


class Preview(NamedTuple):
    league: League
    people: list[Person]  # in the order of the config's list
    notices: list[str]
    forecast: str | None


def preview(config: LeagueConfig, folder: Path, jobs: int) -> Preview:
    league = League(LeagueRecord.read(folder))
    loaded = read_listings(config, league, folder).event
    news = league.apply(loaded, now())
    retired = {each.bot for each in news if each.kind is NewsKind.RETIRED}
    notices = [
        f"{each.listing.name} has handed in, and this config takes it out. Its work is kept, and"
        " counts again if it is put back."
        for each in league.record.entrants
        if each.name in retired and each.submissions
    ]
    names = organisers_names(league)
    notices += [f"{names[n.bot]} {n.words}." for n in news if n.kind is NewsKind.REGROUPED]
    is_to_come = config.deadline and league.phase is not ContestPhase.CLOSED
    tallies = (tally for _, tally in Cache(folder).each_tally()) if is_to_come else ()
    notices += for_the_organiser(league)
    return Preview(league, loaded.people, notices, forecast(league, tallies, jobs))
