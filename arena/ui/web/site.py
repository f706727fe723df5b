"""Write a league's site, which is static and holds no seed, source or local path.

Each page stands alone, so no mix of old and new files can garble one. A class's site holds only the
pages of the present state, so that a former name is gone. Any other keeps its old pages, so that a
link in a page that a cache has kept still leads somewhere.
"""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from arena.analysis.judge import BLUNDER, COSTLY
from arena.league.core.news import News, NewsKind
from arena.league.leaderboard import LeagueStatus
from arena.league.owner import now
from arena.league.reports import GameToWatch
from arena.league.runner import Published
from arena.league.view import LeagueView, MatchUp
from arena.parallel import map_on_cores
from arena.stats.matches import Match
from arena.stats.per_deal import gains
from arena.stats.standings import summarise
from arena.store.logfile import LogFile
from arena.store.versions import short_digest
from arena.ui.web.games import Commentary, Opening, write_game
from arena.ui.web.redaction import Redaction
from arena.ui.web.rendering import render, write_page
from referee.processes.system import replace_file

_CHANGES = 30
_EDITION = 2  # sites of the first showed what bots wrote


class _Replay(NamedTuple):
    page: Path
    log: Path
    game: GameToWatch
    match_up: str
    names: dict[str, str]
    members: dict[str, list[str]]
    redact: Redaction
    commentary: Commentary


def _write_replay(job: _Replay) -> None:
    log = LogFile(job.log, job.names)
    record = job.redact.game(log.game(job.game.game))
    opening = Opening(job.game.deal, job.game.shown, bool(record.fault), job.game.move)
    links = {"The match-up": f"../matches/{job.match_up}.html", "The leaderboard": "../index.html"}
    write_game(job.page, log, record, opening, None, links, job.members, job.commentary)


class _Pages:
    def __init__(self, view: LeagueView, site: Path) -> None:
        self._view = view
        self._site = site
        status = view.status
        self.stamp = str(time.time_ns() // 1000)
        shown = (entrant for entrant in status.entrants if entrant.is_public)
        self._entrants = sorted(shown, key=lambda each: view.names[each.name].casefold())
        self._files = {view.names[each.name]: f"bots/{each.page}.html" for each in self._entrants}
        self._common = {
            "view": view,
            "summary": view.standings,
            "rules": status.league.rules,
            "league": status.title,
            "rows_of": {row.bot: row for row in view.standings.entries},
            "members": {
                view.names[entrant.name]: version.members
                for entrant in self._entrants
                if (version := entrant.version(entrant.playing)) and not entrant.listing.private
            },
            "names": view.names,
            "contest": status.league,
            "stamp": self.stamp,
            "written": now(),
            "redact": Redaction(status),
        }
        self._inner = {"top": "../", "pages": {n: f"../{file}" for n, file in self._files.items()}}

    def match_ups(self) -> Iterator[tuple[str, str]]:
        """Yield the pages of the match-ups that have changed."""
        view = self._view
        known = self._view.leaderboard.cache.pages
        for each in view.match_ups:
            name = f"matches/{each.name}.html"
            reported = each.report and (each.report.games, each.report.is_reviewed)
            facts = [each.tally.games, reported, each.current, each.members, view.status.title]
            facts += each.names.values()
            facts.append(view.status.league.record.final if each.final else None)
            if known.get(each.name) != short_digest(facts) or not (self._site / name).exists():
                known[each.name] = short_digest(facts)
                yield name, self._match_up(each)

    def _match_up(self, match_up: MatchUp) -> str:
        bots = list(match_up.versions)
        rows = {row.bot: row for row in summarise([match_up.tally]).standings}
        return render(
            "matchup.html",
            **self._common | self._inner | {"members": match_up.members},
            title=" v ".join(bots),
            match_up=match_up,
            rows=[rows[bot] for bot in bots],
            gains=gains([Match(match_up.tally)], *bots) if len(bots) == 2 else (None, None),
        )

    def entrants(self) -> Iterator[tuple[str, str]]:
        view = self._view
        rows = {row.bot: row for row in view.standings.standings}
        for entrant in self._entrants:
            name = view.names[entrant.name]
            values = {"title": name, "me": name, "entrant": entrant, "row": rows.get(name)}
            page = render("entrant.html", **self._common | self._inner | values)
            yield self._files[name], page

    def current_files(self) -> Iterator[str]:
        yield from self._files.values()
        for each in self._view.match_ups:
            yield f"matches/{each.name}.html"
            yield from (f"games/{each.page_of(game)}" for game in each.with_pages)

    def _news(self) -> list[News]:
        """Return the latest news first. Of a private entrant it says only which version plays."""
        entrants = {each.name: each for each in self._entrants}
        found = []
        for news in reversed(self._view.status.league.record.news):
            entrant = entrants.get(news.bot)
            if not news.bot:
                found.append(news)
            elif entrant and not entrant.listing.private:
                found.append(replace(news, bot=self._view.names[news.bot]))
            elif entrant and news.kind in (NewsKind.JOINED, NewsKind.UPDATED):
                found.append(replace(news, bot=self._view.names[news.bot], origin=""))
        return found[:_CHANGES]

    def leaderboard(self) -> str:
        summary = self._view.standings
        status = self._view.status
        return render(
            "leaderboard.html",
            **self._common,
            title=status.title,
            top="",
            pages=self._files,
            rows=summary.standings,
            wins=summary.head_to_head(),
            entrants=self._entrants,
            turned_away={} if status.is_class else status.league.record.turned_away,
            changes=self._news(),
        )


def _replays(view: LeagueView, site: Path, draft: Path) -> Iterator[_Replay]:
    redact = Redaction(view.status)
    commentary = Commentary(BLUNDER, most=2) if view.is_large else Commentary(COSTLY, most=6)
    for each in view.match_ups:
        for game in each.with_pages:
            if not (site / (name := f"games/{each.page_of(game)}")).exists():
                about = each.name, each.names, each.members
                is_reviewed = each.report and each.report.is_reviewed
                told = commentary if is_reviewed and not game.move else Commentary(most=0)
                yield _Replay(draft / name, each.tally.path, game, *about, redact, told)


def _edition(status: LeagueStatus) -> str:
    """Return a mark that changes when something that the site may have shown becomes private."""
    entrants = status.league.record.entrants
    once_named = [e.handle for e in entrants if e.listing.private and e.handle != e.name]
    return short_digest([_EDITION, once_named])


def publish(status: LeagueStatus, seconds: float) -> Published:
    """Write a league's site, with so many `seconds` for new reviews.

    Pages are made in a draft, and moved in whole. Each is in place before any that links to it can
    be reached, and the stamp that tells open pages to refresh goes last.
    """
    view = LeagueView(status, seconds)
    site = status.folder / "site"
    draft = status.folder / "scratch" / "site"
    shutil.rmtree(draft, ignore_errors=True)
    mark = site / "edition.txt"
    edition = _edition(status)
    if not (mark.exists() and mark.read_text() == edition):
        shutil.rmtree(site, ignore_errors=True)
    list(map_on_cores(_write_replay, _replays(view, site, draft)))
    pages = _Pages(view, site)
    for some in (pages.match_ups(), pages.entrants()):
        for name, page in some:
            write_page(draft / name, page)
    inner = [str(file.relative_to(draft)) for file in draft.glob("*/*")]
    write_page(draft / "index.html", pages.leaderboard())
    write_page(draft / "stamp.txt", pages.stamp)
    write_page(draft / "edition.txt", edition)
    if site.exists():
        for file in [*sorted(inner, key=lambda f: (site / f).exists()), "index.html", "stamp.txt"]:
            (site / file).parent.mkdir(exist_ok=True)
            replace_file(draft / file, site / file)
        shutil.rmtree(draft)
    else:
        draft.rename(site)
    if status.is_class:
        for stale in set(site.glob("*/*.html")) - {site / name for name in pages.current_files()}:
            stale.unlink()
    standings = view.leaderboard.standings()
    view.leaderboard.cache.save()
    return Published(standings, view.standings, view.is_complete)
