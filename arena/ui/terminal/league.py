"""Print a league's standings, its news, and what only its organiser is told."""

import sys
from datetime import datetime, timedelta
from pathlib import Path

from arena.league.checker import SlowEntry
from arena.league.core.news import News, NewsKind, in_words
from arena.league.leaderboard import EntryRow, LeagueStandings
from arena.league.owner import now
from arena.league.runner import LeagueEvent, Notice, Published
from arena.ui.tables.standings import BOT, rankings
from arena.ui.tables.table import Cell, Column, DataTable
from arena.ui.terminal.printing import say, warn, wrapped
from arena.ui.terminal.progress import ProgressDisplay
from arena.ui.terminal.standings import print_warnings
from arena.ui.terminal.tables import print_ranked, print_table
from arena.ui.wording.figures import percent, span
from referee.formats.text import name_list, plural, printable

_LISTS = {
    "absent": "Has handed in nothing",
    "waiting": "Waiting to be checked",
    "late": "Handed in only after the deadline",
}


def _against_yardstick(entry: EntryRow) -> Cell:
    return Cell(percent(entry.yardstick_win_rate), span(entry.yardstick_win_rate_ci or (0, 1)))


def print_entries(league: LeagueStandings) -> None:
    """Print who is broken, who has handed in nothing, and what is playing."""
    in_table = {row.bot for row in league.standings}
    for entry in league.entries:
        if entry.problem:
            stays = " Its last working version stays in the table." if entry.bot in in_table else ""
            say(f"{entry.bot} is broken.{stays}")
            for line in entry.problem.splitlines():
                print(wrapped(printable(line), "  ", "    "))
            print()
    for entry in league.entries:
        if entry.commit and entry.bot in in_table:
            branch = f"branch {entry.branch}, " if entry.branch else ""
            say(f"{entry.bot} plays {branch}commit {entry.commit[:10]}.")
        for note in entry.notes if not entry.problem else ():
            say(f"{entry.bot}: {note}", "Note: ")
    for state, heading in _LISTS.items():
        if names := [entry.bot for entry in league.entries if entry.state == state]:
            say(f"{heading}: {name_list(names)}.")
    if names := [e.bot for e in league.entries if e.state == "playing" and e.bot not in in_table]:
        say(f"Playing, with no games yet: {name_list(names)}.")
    if graded := [each for each in league.entries if each.yardstick_win_rate_ci]:
        graded.sort(key=lambda each: -(each.yardstick_win_rate or 0))
        rate: Column[EntryRow] = Column("Win rate", _against_yardstick, has_interval=True)
        print_table(DataTable("Against the yardstick", [BOT, rate], graded))
    if league.forecast and league.phase == "open":
        say(league.forecast)
    for sentence in league.waiting_for:
        say(sentence, "Waiting: ")
    if league.phase == "closed":
        say("The contest is closed, and this is the table of its final.")


def print_league(league: LeagueStandings, site: Path | None) -> None:
    say(f"{league.headline}.")
    say(f"{plural(league.played, 'game')} played now; {league.games:,} are in the table.")
    print()
    if league.games:
        print_ranked(rankings(league))
    print_warnings(league.warnings)
    print_entries(league)
    if league.phase == "open" and any(entry.problem for entry in league.entries):
        say("A broken entry is checked again when it or the limits change, or with --retry.")
    if site:
        print(f"The site is {printable(str(site / 'index.html'))}")


def deadline_sentence(deadline: datetime) -> str:
    """Say a deadline back in words, so that a mistyped one is seen."""
    left = deadline - now()
    if left <= timedelta(0):
        return f"The deadline was {in_words(deadline)}."
    minutes = left // timedelta(minutes=1)
    hours = plural(minutes // 60, "hour") if minutes >= 120 else plural(minutes, "minute")
    span = plural(left.days, "day") if left.days >= 2 else hours
    return f"The deadline is {in_words(deadline)}, in {span if minutes else 'under a minute'}."


class LeagueNews:
    """Prints a league's events. While it is watched, nothing unchanged is said twice."""

    def __init__(self, progress: ProgressDisplay, site: Path, watching: bool, quiet: bool) -> None:
        self._progress = progress
        self._site = site
        self._watching = watching
        self._quiet = quiet
        self._printed: set[str] = set()
        self._last: LeagueStandings | None = None
        self._forfeiting: set[tuple[str, str | None]] = set()

    def on_event(self, event: LeagueEvent) -> None:
        if isinstance(event, News):
            words = f"{event.bot} {event.words}."
            if event.kind is NewsKind.RETIRED:
                words += " Its work is kept, and counts again if it is put back."
            print(printable(words.strip()), file=sys.stderr)
        elif isinstance(event, SlowEntry):
            print(printable(f"{event.bot} is still {event.activity}."), file=sys.stderr)
        elif isinstance(event, Notice):
            warn(event.words)
        elif not isinstance(event, Published):
            self._progress.on_event(event)
        elif self._watching and event.standings != self._last:
            self._last = event.standings
            with self._progress.paused():
                if not self._quiet:
                    print_league(event.standings, self._site)
                self._warn_of_forfeits(event.standings)
                self.print_notices(event.standings)

    def _warn_of_forfeits(self, league: LeagueStandings) -> None:
        versions = {entry.bot: entry.version for entry in league.entries}
        for fault in league.faults:
            if (version := (fault.bot, versions.get(fault.bot))) not in self._forfeiting:
                self._forfeiting.add(version)
                warn(f"{fault.bot} has begun to forfeit games ({fault.kind}): {fault.detail}")

    def print_notices(self, league: LeagueStandings) -> None:
        sentences = [*league.notices, *(league.waiting_for if self._quiet else ())]
        for sentence in sentences:
            if sentence not in self._printed:
                warn(sentence)
        self._printed = set(sentences)
