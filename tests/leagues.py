"""What the tests of leagues and contests share."""

import contextlib
import csv
import io
import json
import re
import signal
import subprocess
import time
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import trio

from arena.check.steps import LeagueCheck, check_for_league
from arena.config.league import read_league_config
from arena.league.folder import LeagueFolder, is_league
from arena.league.leaderboard import Leaderboard, LeagueStatus
from arena.league.names import organisers_names
from arena.league.order_handler import entrant_named
from arena.league.runner import LeagueRunner, Published
from arena.tournament.work import BlockResult
from arena.ui.web.contest import _Routes
from arena.ui.web.site import publish
from arena.workers import Workers
from bots.house import house_bot
from referee.formats.log import encode_lines
from referee.formats.problems import Problem
from referee.processes.programs import CannotStart, find_program
from support import ARENA, as_zip, bot_files, league_config, play_out, start, tables, wait_for

LEAGUE = "league", "league.yaml", "--out", "league"


class PoolHere:
    """Plays blocks in this process. A bot whose source names a house bot plays as that one."""

    jobs = 1

    def __init__(self, unstartable):
        self.unstartable = unstartable

    def play(self, job, block):
        for bot in block.bots:
            if note_of(bot) in self.unstartable:
                return BlockResult(cannot_begin=(bot.name, f"{bot.name} could not start"))
        movers = {}
        for bot in block.bots:
            named = (name for name in ("expert", "greedy") if name in note_of(bot))
            movers[bot.name] = house_bot(next(named, "random"))
        played = tables(block.settings.rules, list(movers), block.key, block.numbers)
        games = encode_lines(play_out(played, movers))
        return BlockResult(block.rounds, games, play_seconds=0.001)

    def prepare(self, order):
        return BlockResult()

    def recount(self, useful):
        pass

    def drop(self, job):
        pass

    def close(self):
        pass


def note_of(bot):
    """A house bot's name, or the comment on the last line of a bot's source."""
    if bot.kind == "house":
        return bot.run[-1]
    return Path(bot.dir, "bot.py").read_text().splitlines()[-1][2:]


class StandIn:
    """`arena league` with no process. A check fails the bots whose source says `broken`."""

    def __init__(self, monkeypatch, arena):
        self.checked, self.held, self.problems, self.unstartable = [], {}, {}, set()
        self.arena, self.writes_pages = arena, False
        monkeypatch.setattr(Workers, "call", lambda _, *call: self.call(*call))
        monkeypatch.setattr("arena.league.player.open_pool", lambda *_: PoolHere(self.unstartable))

    async def call(self, function, *args):
        await trio.lowlevel.checkpoint()
        if function is check_for_league:
            return LeagueCheck(await self.check(*args), [])
        if function is publish and not self.writes_pages:
            table = Leaderboard(args[0])
            return Published(table.standings(), table.standings(public=True), True)
        return function(*args)

    async def check(self, bot, settings):
        self.checked.append(note := note_of(bot))
        if note in self.held:
            await self.held[note].wait()
        try:
            find_program(bot, bot.run)
        except CannotStart as error:
            return error.problem
        broken = Problem("A cause.", "A `fix`.", "It fell over.") if "broken" in note else None
        return self.problems.get(note, broken)

    def update(self, *flags, status=0):
        """Run the command, and give its figures."""
        self.checked.clear()
        self.said = self.arena(*LEAGUE, "--json", *flags, status=status)
        return self.said.json

    def news(self, *flags):
        """Run the command, and give the news."""
        known = len(self.league.record.news) if is_league(Path("league")) else 0
        self.update(*flags)
        news, names = self.league.record.news[known:], organisers_names(self.league)
        return sorted(f"{names.get(each.bot, '')} {each.kind}".strip() for each in news)

    def site(self, status=0):
        """Run the command, and give the text of each page by its name."""
        self.writes_pages = True
        self.update(status=status)
        self.writes_pages = False
        pages = Path("league/site").rglob("*.html")
        return {str(page.relative_to("league/site")): page.read_text() for page in pages}

    @property
    def league(self):
        return LeagueStatus.read(Path("league")).league

    def entrant(self, name):
        return entrant_named(self.league, name)

    def runner(self):
        folder = LeagueFolder(Path("league"), read_league_config(Path("league.yaml")))
        return LeagueRunner(folder, publish, lambda event: None, watching=True, jobs=2)

    def running(self, act, watching=True):
        """Give what `await act(runner)` does, while the league is watched or else only owned."""
        results = []

        async def main():
            async def act_then_stop():
                results.append(await act(runner))
                scope.cancel()

            if not watching:
                runner._work = lambda orders: trio.sleep_forever()
            with trio.fail_after(60), trio.CancelScope() as scope:
                await runner.run(serve=act_then_stop)

        runner = self.runner()
        with contextlib.closing(runner.folder):
            trio.run(main)
        return results[0]

    def upload(self, name, *notes):
        """Hand in a bot for each note, and check none of them."""

        async def act(runner):
            for note in notes:
                await hand_in(runner, name, zipped(note=note))

        self.running(act, watching=False)

    def links(self):
        self.said = self.arena(*LEAGUE, "--links")
        return {row["name"]: row["link"] for row in table_of(self.said.out)}

    def grades(self):
        return table_of(self.arena("standings", "league", "--csv").out)

    def own_page(self, name):
        secret = self.links()[name].rpartition("/")[2]

        async def act(runner):
            await until(lambda: runner.status_of(secret).standings)
            return _Routes(runner, "")._page(runner.status_of(secret)).body.decode()

        return " ".join(self.running(act).split())


async def hand_in(runner, name, data):
    return await runner.uploads.hand_in(
        entrant_named(runner.league, name), "bot.zip", io.BytesIO(data)
    )


async def until(condition):
    while not condition():
        await trio.sleep(0.01)


def edit_config(**keys):
    config = json.loads(Path("league.yaml").read_text())
    Path("league.yaml").write_text(json.dumps(config | keys))


def pass_the_deadline():
    """Set the deadline to now, clear of the ticks of the file system's clock on either side."""
    time.sleep(0.03)
    edit_config(deadline=(deadline := in_seconds(0)))
    time.sleep(0.03)
    return deadline


def table_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def rows(figures, key="state"):
    return {entry["bot"]: entry[key] for entry in figures["entries"]}


def page_of(pages, start):
    (text,) = (text for name, text in pages.items() if name.startswith(start))
    return text


def in_seconds(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


def contest_config(entrants=("ada", "ben"), bots=("random",), **keys):
    league_config(bots, entrants=list(entrants), **keys)


def links(*flags):
    command = [*ARENA, "league", "league.yaml", "--out", "league", *(flags or ["--links"])]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return {row["name"]: row["link"] for row in table_of(printed)}


def zipped(habit="", note=""):
    return as_zip("upload.zip", bot_files(habit, note)).read_bytes()


class Server:
    """`arena league --serve`, as its clients see it."""

    def __init__(self, *flags):
        self.output = Path("server.txt")
        with self.output.open("w") as output:
            command = "league", "league.yaml", "--out", "league", "--serve", 0, *flags
            self.process = start(*command, stdout=output, stderr=output)
        self.address = wait_for(lambda: re.search("Serving (.*)\n", self.output.read_text()))[1]

    def url(self, link):
        return self.address + urlsplit(link).path.lstrip("/")

    def ask(self, link, body=None, headers=()):
        with contextlib.closing(
            HTTPConnection(urlsplit(self.address).netloc, timeout=60)
        ) as server:
            target = re.sub("^http://[^/]+", "", link)
            server.request("GET" if body is None else "POST", target, body, dict(headers))
            answer = server.getresponse()
            answer.body = answer.read()
            answer.text = answer.body.decode(errors="replace")
            return answer

    def upload(self, link, data, name="bot.zip", field="bot", **headers):
        head = (
            f'--B0UND\r\nContent-Disposition: form-data; name="{field}"; filename="{name}"\r\n\r\n'
        )
        headers["Content-Type"] = "multipart/form-data; boundary=B0UND"
        return self.ask(link, head.encode() + data + b"\r\n--B0UND--\r\n", headers)

    def wait_for(self, link, words):
        return wait_for(lambda: words in (page := self.ask(link).text) and page, 120)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()
        assert 'Traceback (most recent call last):\n  File "/' not in self.output.read_text()
