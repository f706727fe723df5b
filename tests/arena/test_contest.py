"""A contest's server, as entrants, a browser and a proxy use it."""

import csv
import io
import os
import random
import re
import shutil
import socket
import subprocess
import threading
import time
import zipfile
from datetime import UTC, datetime
from http.client import HTTPException
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from arena.league.leaderboard import LeagueStatus
from arena.ui import web
from browsers import browser_page, cut_numbers
from leagues import Server, contest_config, in_seconds, links, zipped
from support import (
    as_folder,
    as_zip,
    bot_files,
    fenced,
    league_config,
    need,
    wait_for,
)

pytestmark = pytest.mark.usefixtures("no_strays")
PHONE, DESKTOP = {"width": 390, "height": 800}, {"width": 1280, "height": 900}


def test_what_cannot_count_is_refused_and_a_link_opens_only_its_own_page():
    contest_config(["ada", "<i>ben"], [], upload_size="1MB")
    ada, ben = links().values()
    with Server() as server:
        assert server.ask("/").status == 200
        assert "Received at" in server.upload(ada, zipped(), "<b>x.zip").text
        for status, words, answer in (
            (413, "over the limit of 1 MB", server.upload(ada, os.urandom(3 << 20))),
            (422, "is empty", server.upload(ada, b"", "bot.py")),
            (422, "not a whole zip", server.upload(ada, b"%PDF", "essay.pdf")),
            (
                422,
                "has no bot.yaml",
                server.upload(ada, as_zip("a.zip", {"a.txt": ""}).read_bytes()),
            ),
            (400, "form field `bot`", server.upload(ada, zipped(), field="file")),
            (400, "form field `bot`", server.ask(ada, b"raw")),
            (404, "nobody's", server.upload(ada[:-1], zipped())),
            (403, "another site", server.upload(ada, zipped(), Origin="http://example.org")),
            (403, "does not go by", server.ask(ada, headers={"Host": "example.org"})),
        ):
            assert (answer.status, words in answer.text) == (status, True), answer.text
        server.upload(ben, b"private_words = (", "ben.py")
        assert "private_words" in server.wait_for(ben, "SyntaxError in ben.py, line 1")
        page = server.wait_for(ada, "Version 1 counts")
        assert server.ask(ada).headers["Referrer-Policy"] == "no-referrer"
        assert "<i>" not in server.wait_for("/", "It crashed in its check")
        assert len(list(Path("league/uploads").glob("*/*"))) == 2

        (renewed,) = links("--new-link", "ADA").values()
        assert (server.ask(ada).status, server.ask(renewed).status) == (404, 200)
        for path in ("/../league.json", "/%2e%2e/links.json", "/bots/", "/entry/"):
            assert server.ask(path).status == 404
    public = [file for top in ("site", "logs") for file in Path("league", top).rglob("*.*")]
    secrets = "private_words", ben.rpartition("/")[2], renewed.rpartition("/")[2], os.getcwd()
    for text in (page, *map(Path.read_text, public)):
        assert [secret for secret in secrets if secret in text] == []
    assert secrets[1] not in server.output.read_text()


@pytest.mark.slow
def test_a_slow_build_holds_up_nobody_and_a_later_fault_reaches_only_its_author():
    as_folder("entries/slow", bot_files() | {"bot.yaml": "build: sleep 100\nrun: ./bot"})
    contest_config(bots=["entries/*"], games=60, rules={"target": 121})
    ada, ben = links().values()
    late = "    assert min(map(int, fields['scores'].split(','))) < 100, 'private words'"
    files = bot_files("single")
    files["bot.py"] = files["bot.py"].replace("    unlucky =", f"{late}\n    unlucky =")
    # Its check has games to the end too, so the fault waits for a file that only this test makes.
    files["bot.py"] = files["bot.py"].replace(
        "assert min", f"assert not os.path.exists('{os.getcwd()}/go') or min"
    )
    with Server("--jobs", 2) as server:
        server.upload(ada, as_zip("a.zip", files).read_bytes())
        server.wait_for(ada, "Version 1 counts")
        Path("go").touch()
        server.upload(ben, zipped())
        assert "private words" in server.wait_for(ada, "It has forfeited")
        board = server.wait_for("/", "Version 1 of ada has forfeited")
        assert re.search("slow</a></b> is building", board)
        own, theirs = (
            zipfile.ZipFile(io.BytesIO(server.ask(f"{link}?logs").body)) for link in (ada, ben)
        )
        assert b"private words" in own.read(own.namelist()[0])
        for text in (theirs.read(theirs.namelist()[0]).decode(), board, server.ask(ben).text):
            assert "private words" not in text
        wait_for(lambda: "slow is still building" in server.output.read_text())
    assert "ada has begun to forfeit" in server.output.read_text()


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_whole_contest_in_the_browser(arena, viewport):
    def hand_in(file):
        page.set_input_files("input[type=file]", file)
        page.click("text=Upload >> visible=true")

    def fits():
        assert cut_numbers(page) == []
        return page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    keys = {"title": "Autumn <cup>", "games": 20, "final": 8}
    contest_config(**keys, deadline="2999-01-01T12:00+00:00")
    with (
        browser_page(viewport=viewport, timezone_id="Asia/Tokyo", locale="en-GB") as page,
        Server() as server,
    ):
        page.set_default_timeout(90_000)
        page.goto(server.url(links()["ada"]))
        page.locator("#deadline", has_text="21:00").wait_for()
        hand_in(as_folder(".", {"ada.py": "print(1 +"}) / "ada.py")
        page.locator("#submissions", has_text="SyntaxError in ada.py, line 1").wait_for()
        assert fits()
        for number in (2, 3):
            hand_in(as_zip("ada.zip", bot_files(note=number)))
            page.locator("#counts", has_text=f"Version {number} counts").wait_for()
            page.locator("#counts", has_text="of 20 games").wait_for()
        page.locator("#counts", has_text="version 2: ").wait_for()
        page.click("text=Go back to version 2")
        page.locator("#counts", has_text="Version 2 counts").wait_for()

        contest_config(**keys, deadline=in_seconds(1))
        page.locator("#deadline", has_text="The contest is closed").wait_for()
        assert not page.is_visible("#hand-in")
        assert server.upload(links()["ben"], zipped()).status == 403
        page.click("text=The leaderboard")
        page.locator("#phase", has_text="closed").wait_for()
        assert (page.inner_text("h1"), fits()) == ("Autumn <cup>", True)
        board = page.inner_text("#standings")
        page.click("#standings >> text=ada")
        page.click("text=Why?")
        page.locator("#watch a").first.wait_for()
        assert fits()
        page.locator("#watch a").first.click()
        page.click("#last")
        assert " wins 21 to " in page.inner_text("#caption")
    rows = list(csv.DictReader(io.StringIO(arena("standings", "league", "--csv").out)))
    grades = {row["bot"]: (row["games"], row["state"]) for row in rows}
    assert grades == {"ada": ("8", "playing"), "ben": ("0", "late")}
    assert f"{float(rows[0]['win_rate']):.1%}" in board


@pytest.mark.slow
def test_kill_9_loses_no_acknowledged_upload_and_lets_no_late_one_count(arena):
    rng, kills = random.Random(1), int(os.environ.get("ARENA_TEST_KILLS", 5))
    names, acknowledged, sent_late = [f"e{n}" for n in range(4)], {}, set()
    contest_config(names, deadline=in_seconds(3600), games=2)
    own, deadline = links(), None
    for kill in range(kills):
        server = Server("--jobs", 1)
        server.ask("/")
        if kill == kills - 2:  # it falls among this server's uploads, and is past for the next
            contest_config(names, deadline=(moment := in_seconds(1.5)), games=2)
            deadline = datetime.fromisoformat(moment)
        threading.Timer(
            rng.uniform(1.6, 2) if deadline else rng.random(), server.process.kill
        ).start()
        for number in range(40):
            name, note = names[number % 4], f"{kill}-{number}"
            sent_late |= {note} if deadline and datetime.now(UTC) >= deadline else set()
            try:
                if server.upload(own[name], zipped(note=note), f"{note}.zip").status == 200:
                    acknowledged[note] = name
            except (OSError, HTTPException):
                break
            time.sleep(rng.random() / 10)
        server.process.wait()
    assert arena("league", "league.yaml", "--out", "league", "--json").json["phase"] == "closed"
    entrants = LeagueStatus.read(Path("league")).entrants
    kept = {each.file[:-4]: entrant.name for entrant in entrants for each in entrant.on_time}
    assert acknowledged.items() <= kept.items()
    assert sent_late
    assert sent_late.isdisjoint(kept)
    for entrant in entrants:
        assert entrant.playing == entrant.on_time[-1].version


def test_the_manuals_nginx_recipe_serves_it_under_a_sub_path_with_tls(tmp_path):
    need(nginx := shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin"), "nginx")
    need(shutil.which("curl") and shutil.which("openssl"), "curl with openssl")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    certify = "req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem"
    subprocess.run(
        ["openssl", *certify.split(), "-subj", "/CN=localhost"], check=True, capture_output=True
    )
    contest_config(url=f"https://localhost:{port}/cribbage")
    link = links()["ada"]
    assert link.startswith(f"https://localhost:{port}/cribbage/")
    with Server() as server:
        (recipe,) = fenced("docs/contests.md", "nginx")
        recipe = recipe.replace("listen 443", f"listen 127.0.0.1:{port}")
        recipe = recipe.replace("http://127.0.0.1:8000/", server.address)
        recipe = recipe.replace("/etc/letsencrypt/live/example.org", str(tmp_path))
        kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        scratch = "".join(f"{kind}_temp_path {tmp_path}/{kind};" for kind in kinds)
        top = f"daemon off; master_process off; pid {tmp_path}/pid; events {{}}"
        Path("nginx.conf").write_text(
            f"{top} http {{ {scratch} access_log {tmp_path}/access; {recipe} }}"
        )
        with subprocess.Popen(
            [nginx, "-e", tmp_path / "errors", "-c", tmp_path / "nginx.conf"]
        ) as proxy:
            try:
                wait_for(Path("pid").exists)
                as_zip("big.zip", bot_files() | {"net": os.urandom(2 << 20)})
                curl = [
                    "curl",
                    "-sS",
                    "--noproxy",
                    "*",
                    "--cacert",
                    "fullchain.pem",
                    "-F",
                    "bot=@big.zip",
                    link,
                ]
                assert "Received at" in subprocess.check_output(curl, text=True)
                with browser_page(ignore_https_errors=True) as page:
                    page.goto(link)
                    page.set_input_files("input[type=file]", as_zip("b.zip", bot_files(note=2)))
                    page.click("text=Upload >> visible=true")
                    page.locator("#counts", has_text="Version 2 counts").wait_for()
                    page.locator("#counts", has_text="of 4 games").wait_for()
                    page.click("text=The leaderboard")
                    page.click("#standings >> text=ada")
                    assert page.url.startswith(f"https://localhost:{port}/cribbage/bots/")
            finally:
                proxy.terminate()
    logged = "".join(file.read_text() for file in map(Path, ("access", "errors")) if file.exists())
    assert link.rpartition("/")[2] not in logged


class Caching(SimpleHTTPRequestHandler):
    """Serves `copy/`, and gives for ever whatever it first gave for an address."""

    def do_GET(self):
        file = Path(self.server.root, self.path.partition("?")[0].lstrip("/"))
        data = self.server.kept.setdefault(self.path, file.read_bytes())
        self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n" + data)

    def log_message(self, *_):
        pass


def test_a_copy_of_the_site_behind_a_cache_comes_up_to_date_and_keeps_the_readers_place(arena):
    def update():
        arena("league", league_config(["entries/*", "random"]), "--out", "league")
        shutil.rmtree("copy", ignore_errors=True)
        shutil.copytree("league/site", "copy")

    as_folder("entries/ada", bot_files())
    update()
    old_index = Path("copy/index.html").read_bytes()
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), Caching) as cache,
        browser_page(viewport=PHONE) as page,
    ):
        cache.root, cache.kept = os.path.abspath("copy"), {}
        threading.Thread(target=cache.serve_forever, args=[0.02], daemon=True).start()
        index = f"http://127.0.0.1:{cache.server_port}/index.html"
        page.goto(index)
        page.click("#standings >> text=ada")
        page.click("text=Why?")
        old_match_up = page.url
        page.goto("about:blank")
        as_folder("entries/ada", bot_files(note="new"))
        as_folder("entries/ben", bot_files())
        update()
        new_index = Path("copy/index.html").read_bytes()

        Path("copy/index.html").write_bytes(old_index)  # a copy that is half done
        page.goto(index)
        page.evaluate("scrollTo(0, 120)")
        page.wait_for_timeout(2000)
        Path("copy/index.html").write_bytes(new_index)
        page.locator("#standings", has_text="ben").wait_for()
        assert page.evaluate("scrollY") == 120
        assert page.locator(".folded #standings").count() == 1
        page.click("#standings >> text=ada")
        page.locator("#rivals", has_text="ben").wait_for()
        page.goto(old_match_up)
        page.locator("#outdated").wait_for()
        cache.shutdown()


def test_the_heat_maps_figures_can_be_read_in_both_schemes():
    def luminance(colour):
        parts = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour)
        return 0.05 + sum(
            weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), parts, strict=True)
        )

    for scheme in (
        Path(web.__file__)
        .with_name("templates")
        .joinpath("page.css")
        .read_text()
        .split("@media")[:2]
    ):
        found = re.findall(r"--(\w+): #(\w{6})", scheme)
        colours = {name: [byte / 255 for byte in bytes.fromhex(code)] for name, code in found}
        for heat in ("won", "lost"):
            cell = [
                0.75 * a + 0.25 * b for a, b in zip(colours[heat], colours["panel"], strict=True)
            ]
            darker, lighter = sorted(map(luminance, (cell, colours["ink"])))
            assert lighter / darker >= 4.5


def test_an_open_page_says_when_its_link_is_replaced_or_its_server_stops():
    contest_config(deadline=in_seconds(0))
    with browser_page(failing_requests=True) as page:
        with Server() as server:
            page.goto(server.url(links()["ada"]))
            page.click("text=Hand in late")
            page.set_input_files("input[type=file]", as_zip("ada.zip", bot_files()))
            page.click("text=Upload >> visible=true")
            page.locator("#late", has_text="It is kept").wait_for()
            assert "Refused" not in page.inner_text("main")
            contest_config(deadline=in_seconds(3600))
            page.locator("#counts", has_text="Version 1 counts").wait_for()
            assert (page.is_visible("#late"), page.is_visible("#hand-in")) == (False, True)
            links("--new-link", "ada")
            page.locator("#stale", has_text="This link no longer works").wait_for()
            page.click("text=The leaderboard")
            page.locator("#standings").wait_for()
            assert not page.is_visible("#stale")
        page.locator("#stale", has_text="The server does not answer").wait_for()
