"""A league's site. It is static, and holds no seed, no source and no path of this machine."""

import os
import re
import shutil
from collections.abc import Iterator
from hashlib import blake2b
from itertools import chain
from pathlib import Path

import msgspec

from arena.league import Entrant, GameToWatch, LeagueFigures, LeagueStandings, LeagueView, Snapshot
from arena.parallel import map_on_cores
from arena.store import LogFile
from arena.ui.terminal import MEASURES
from arena.ui.web.games import Opening, write_game
from arena.ui.web.rendering import render, write_page
from arena.ui.web.report import headline
from referee.formats import GameRecord, encode, printable, read_deals

_CHANGES = 20


class Redaction:
    """Takes the seed and this machine's paths out of a text. Of a path it leaves the last name."""

    def __init__(self, view: LeagueView) -> None:
        self._folders = sorted(view.private_paths - {os.sep}, key=len, reverse=True)
        self._seed = view.seed

    def __call__(self, text: str) -> str:
        for folder in self._folders:  # these may have spaces in them
            text = text.replace(folder, "/…")
        text = re.sub(r"\w+://\S+|(?<![\w<.…])(?:/[^\s/'\"`<>]+)+/(?=[^\s/])|/…", "…/", text)
        return text.replace(self._seed, "…") if len(self._seed) > 5 else text

    def game(self, record: GameRecord) -> GameRecord:
        change = msgspec.structs.replace
        deals = read_deals(record)
        for deal in deals:
            deal.comments = {cards: self(said) for cards, said in (deal.comments or {}).items()}
        if fault := record.fault:
            fault = change(fault, detail=self(fault.detail), reply=None, stderr="")
        return change(record, deals=msgspec.Raw(encode(deals)), fault=fault, restart_causes=None)


def _page_of(entry: Entrant) -> str:
    return f"{entry.folder}.html"


def _pages(view: LeagueView, stamp: str) -> Iterator[tuple[str, str]]:
    """The entrants' pages, and last the leaderboard."""
    summary = view.standings
    common = {"summary": summary, "rules": view.rules, "stamp": stamp, "redact": Redaction(view)}
    places = {row.bot: (place, row) for place, row in enumerate(summary.standings, 1)}
    beside = {entry.name: _page_of(entry) for entry in view.entrants}
    for entry in view.entrants:
        place, row = places.get(entry.name, (None, None))
        page = render(
            "entrant.html",
            **common,
            title=printable(entry.name),
            top="../",
            pages=beside,
            entry=entry,
            place=place,
            row=row,
            ratings=view.ratings.get(entry.name, {}),
            rivals=view.rivals.get(entry.name, {}),
            report=view.reports.get(entry.name),
        )
        yield f"bots/{_page_of(entry)}", page
    page = render(
        "leaderboard.html",
        **common,
        title=printable(view.title),
        top="",
        pages={name: f"bots/{page}" for name, page in beside.items()},
        headline=headline(summary, "is in front") if summary.standings else "",
        rows=summary.standings,
        measure=MEASURES[summary.ranked_by],
        wins=summary.head_to_head(),
        entries=view.entrants,
        changes=view.changes[::-1][:_CHANGES],
    )
    yield "index.html", page


def _write_replay(job: tuple[Path, Path, GameToWatch, Redaction]) -> None:
    page, logs, game, redact = job
    log = LogFile(logs / game.log)
    record = redact.game(log.game(game.game))
    opening = Opening(game.deal, game.shown, bool(record.fault))
    write_game(page, log.header.rules, record, opening, home="../index.html")


def publish(snapshot: Snapshot) -> LeagueStandings:
    """Write a league's site, and give its table."""
    view = LeagueFigures(snapshot).view()
    draft = snapshot.folder / "scratch" / "site"
    shutil.rmtree(draft, ignore_errors=True)
    _write_site(view, snapshot.folder / "site", draft)
    return view.standings


def _write_site(view: LeagueView, site: Path, draft: Path) -> None:
    """Make the pages in `draft`, and move them in whole.

    Each is in place before any that links to it can be reached, and the stamp that tells open pages
    to reload goes last.
    """
    games = {f"games/{g.page}": g for report in view.reports.values() for g in report.games}
    redact, new = Redaction(view), [name for name in games if not (site / name).exists()]
    jobs = ((draft / name, view.logs, games[name], redact) for name in new)
    list(map_on_cores(_write_replay, jobs))
    stamp = blake2b(encode([view.standings, view.entrants, list(games)]), digest_size=8).hexdigest()
    pages = []
    for name, page in chain(_pages(view, stamp), [("stamp.txt", stamp)]):
        write_page(draft / name, page)
        pages.append(name)
    if not site.exists():
        draft.rename(site)
        return
    for name in [*new, *sorted(pages, key=lambda name: "/" not in name or (site / name).exists())]:
        (site / name).parent.mkdir(exist_ok=True)
        (draft / name).replace(site / name)
    for page_file in [*site.glob("games/*.html"), *site.glob("bots/*.html")]:
        name = page_file.relative_to(site).as_posix()
        if name not in games and name not in pages:
            page_file.unlink()
    shutil.rmtree(draft)
