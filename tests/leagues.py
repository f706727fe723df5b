"""What the tests of leagues and contests share."""

import contextlib
import csv
import io
import json
import re
import signal
import subprocess
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import trio

from arena.check import Problem
from arena.config import read_league_config
from arena.league import LeagueFolder, LeagueRunner
from arena.league.format import matches_of
from bots.house import house_bot
from support import ARENA, as_zip, bot_files, league_config, start, wait_for, write_log


class StandIn:
    """A league whose checks start no process, and fail the bots whose source says `broken`."""

    def __init__(self, monkeypatch):
        self.checked, self.news, self.held, self.problems = [], [], {}, {}
        monkeypatch.setattr("arena.league.judging.admit", self.admit)
        self.open()

    def open(self):
        self.league = LeagueFolder(Path("league"), read_league_config(Path("league.yaml")))
        self.runner = LeagueRunner(self.league, None, self.tell, jobs=2)
        self.intake, self.desk = self.runner.intake, self.runner.desk

    def tell(self, change):
        self.news.append(f"{change.bot} {getattr(change, 'kind', 'slow')}")

    async def admit(self, bot, settings):
        note = Path(bot.dir, "bot.py").read_text().splitlines()[-1][2:]
        self.checked.append(note)
        if note in self.held:
            await self.held[note].wait()
        broken = Problem("It fell over.", "A cause.", "A `fix`.") if "broken" in note else None
        return self.problems.get(note, broken)

    async def look(self, **how):
        """Take in all that there is, and give the news."""
        self.checked.clear()
        self.news.clear()
        self.league.use(read_league_config(Path("league.yaml")))
        async with trio.open_nursery() as nursery:
            await self.intake.look(nursery, **how)
        self.intake._nursery = None
        return sorted(self.news)

    async def upload(self, name, note):
        with as_zip("upload.zip", bot_files(note=note)).open("rb") as file:
            await self.desk.hand_in(self.entrant(name), "upload.zip", file)

    def entrant(self, name):
        return self.league.record.entrant(name)

    def log(self, games, final=False, **house_bots):
        """Write a match's log, in which these house bots play under the entrants' names."""
        record = self.league.record
        (match,) = (m for m in matches_of(record, final) if m.bots == list(house_bots))
        movers = {name: house_bot(bot) for name, bot in house_bots.items()}
        (path := self.league.logs / match.log).parent.mkdir(exist_ok=True)
        write_log(path, movers, games, record.rules.players, record.rules.target, match.log)
        header, _, rest = path.read_text().partition("\n")
        versions = {name: self.entrant(name).playing for name in house_bots}
        path.write_text(json.dumps(json.loads(header) | {"versions": versions}) + "\n" + rest)
        return path


def in_seconds(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


def contest_config(entrants=("ada", "ben"), bots=("random",), **keys):
    league_config(bots, entrants=list(entrants), **keys)


def links(*flags):
    command = [*ARENA, "league", "league.yaml", "--out", "league", *(flags or ["--links"])]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return {row["name"]: row["link"] for row in csv.DictReader(io.StringIO(printed))}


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
