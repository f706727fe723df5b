"""Draw the live view of a run, on standard error and only on a terminal."""

import math
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from arena.stats.sequential import SequentialTest
from arena.store.logfile import LogFile, is_gzipped, size_of
from arena.tournament.events import GamesLogged, Preparing, RunnerEvent, Scheduled, Tick
from arena.tournament.models import ModelCalls
from arena.ui.terminal.duel import gauge
from arena.ui.terminal.printing import warn, width
from arena.ui.wording.figures import amount
from referee.fast import HOW_TO_COMPILE
from referee.formats.text import plural, printable

if TYPE_CHECKING:
    from rich.console import RenderableType


_LONG_RUN = 5.0  # seconds
_TOLD_SECONDS = 30.0  # between lines on the models' calls, where there is no terminal


def spending_text(models: ModelCalls) -> str:
    """Say how many calls the models have made, and what those have cost."""
    journals = [journal for _, journal in models.journals()]
    if not (calls := sum(journal.calls for journal in journals)):
        return ""
    if not any(journal.priced_calls for journal in journals):
        return plural(calls, "call")
    return f"{plural(calls, 'call')}, costing {amount(sum(each.cost for each in journals))}"


class ProgressDisplay:
    """A runner's progress or, for a duel, the evidence of its `test`."""

    def __init__(
        self,
        test: SequentialTest | None = None,
        whole: tuple[int, int] | None = None,
        saved_answers: Callable[[], int] = int,
        models: ModelCalls | None = None,
    ) -> None:
        """Set up the display.

        `whole` has the games so far and in all, if a format asks for a part at a time.
        """
        self._test = test
        self._whole = whole
        self._saved_answers = saved_answers
        self._models = models
        self._spending = ""
        self._server_waits: list[str] = []
        self._last_told = -math.inf
        self._told_waits = False  # in the last lines that were printed
        self._began: float | None = None
        self._games = self._planned = self._played = self._forfeits = 0
        self._waiting_for = ""
        self._advice = HOW_TO_COMPILE
        self._live = None
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.live import Live

            console = Console(stderr=True, markup=False, highlight=False)
            self._live = Live(
                get_renderable=self._draw, console=console, transient=True, redirect_stdout=False
            )

    def __enter__(self) -> "ProgressDisplay":
        if self._live:
            self._live.start(refresh=True)
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Take it off the screen while something is printed."""
        self.__exit__()
        yield
        sys.stdout.flush()
        self.__enter__()

    def on_event(self, event: RunnerEvent) -> None:
        if isinstance(event, Preparing):
            self._waiting_for = "Building and greeting the bots..."
        elif isinstance(event, Scheduled) and self._whole:
            if not self._began:
                self._began = time.monotonic()
                (self._games, self._planned) = self._whole
        elif isinstance(event, Scheduled):
            if self._games >= self._planned:  # it was idle, so its pace is measured afresh
                self._began = time.monotonic()
                self._played = 0
            self._games = event.games
            self._planned = event.planned
            self._waiting_for = ""
        elif isinstance(event, GamesLogged):
            self._games += event.games
            self._played += event.games
            self._forfeits += event.forfeits
        elif isinstance(event, Tick) and self._models:
            self._follow(self._models)
        if self._advice and self._began and time.monotonic() - self._began > _LONG_RUN:
            warn(f"this is the plain engine. To play many times faster, {self._advice}")
            self._advice = ""

    def _follow(self, models: ModelCalls) -> None:
        """Take in the models' calls. With no terminal to draw on, say how they go now and then."""
        self._spending = spending_text(models)
        self._server_waits = [
            printable(f"{bot} is waiting for its server: {journal.waiting_for}")
            for bot, journal in models.journals()
            if journal.waiting_for
        ]
        now = time.monotonic()
        is_news = self._server_waits and not self._told_waits
        if not self._live and now - self._last_told > (_LONG_RUN if is_news else _TOLD_SECONDS):
            for line in filter(None, [self._spending, *self._server_waits]):
                warn(line)
                self._last_told = now
            self._told_waits = bool(self._server_waits)

    def _draw(self) -> "RenderableType":
        from rich.console import Group

        return Group(self._draw_games(), *filter(None, [self._spending, *self._server_waits]))

    def _draw_games(self) -> "RenderableType":
        from rich.progress_bar import ProgressBar
        from rich.table import Table

        if not self._began or self._games >= self._planned:
            return self._waiting_for
        games = self._games
        total = self._planned
        forfeits = self._forfeits
        rate = self._played / max(time.monotonic() - self._began, 1e-3)
        pace = f"{rate:,.{0 if rate >= 10 else 1}f} games/s"
        faults = f"  {forfeits:,} forfeits" if forfeits else ""
        if moves := self._saved_answers():
            pace = f"{moves:,} moves of games in progress"
        if self._test:
            drawn = gauge(self._test.evidence, self._test.no_worse)
            return f"{drawn}\n{games:,} games  {pace}{faults}"
        left = ""
        if rate:
            minutes, seconds = divmod(round(max(total - games, 0) / rate), 60)
            hours = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
            left = f"  {hours}:{seconds:02} left"
        line = Table.grid(padding=(0, 2))
        figures = f"{games:,}/{total:,}  {pace}{left}{faults}"
        line.add_row(ProgressBar(total, games, width=max(width() - 4 - len(figures), 10)), figures)
        return line


@contextmanager
def progress_bar(what: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Show a bar for work other than play, and yield the function that advances it."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich import console, progress

    with progress.Progress(
        console=console.Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        yield partial(bar.advance, bar.add_task(what, total=total))


def logged_size(logs: Sequence[LogFile]) -> int | None:
    """Return the logs' bytes as the total of a bar, or None if any is gzipped."""
    paths = [log.path for log in logs]
    return None if any(map(is_gzipped, paths)) else sum(map(size_of, paths))
