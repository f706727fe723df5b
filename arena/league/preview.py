"""This module works out what a config would make of a league, without changing the league."""

from pathlib import Path
from typing import NamedTuple

from arena.config import LeagueConfig
from arena.league.cache import Cache
from arena.league.core import League, NewsKind, Person, Phase
from arena.league.folder import read_record
from arena.league.forecast import forecast
from arena.league.listings import read_listings
from arena.league.notices import for_the_organiser
from arena.league.owner import now


class Preview(NamedTuple):
    league: League
    people: list[Person]  # in the order of the config's list
    notices: list[str]
    forecast: str | None


def preview(config: LeagueConfig, folder: Path, jobs: int) -> Preview:
    league = League(read_record(folder))
    loaded = read_listings(config, league, folder).event
    retired = {news.bot for news in league.apply(loaded, now()) if news.kind is NewsKind.RETIRED}
    notices = [
        f"{each.listing.name} has handed in, and this config takes it out. Its work is kept, and"
        " counts again if it is put back."
        for each in league.record.entrants
        if each.name in retired and each.submissions
    ]
    is_to_come = config.deadline and league.phase is not Phase.CLOSED
    tallies = (tally for _, tally in Cache(folder).each_tally()) if is_to_come else ()
    notices += for_the_organiser(league)
    return Preview(league, loaded.people, notices, forecast(league, tallies, jobs))
