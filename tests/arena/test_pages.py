"""The report and the viewer, in headless Chromium."""

import shutil
from importlib.util import find_spec
from pathlib import Path

from arena.store import LogFile
from bots.house import house_bot
from bots.house.greedy import Greedy
from support import need, write_log

NAME = "</script><img src=x onerror=alert(1)>"
COMMENT = "<b id=injected>bold</b><!--"


class Talker(Greedy):
    def discard(self, request):
        request.comment = COMMENT
        return super().discard(request)


def watch_game(page, record):
    def scores():
        return list(map(int, page.locator("#scores b").all_inner_texts()))

    assert not any(scores())
    page.click("#next")
    page.keyboard.press("ArrowRight")
    assert page.input_value("#slider") == "2"
    seen = page.evaluate("""() => {
        const seen = [];
        for (let step = 0; step < slider.max; step++) {
            document.getElementById("next").click();
            const lit = [...document.querySelectorAll(".lit")].map((card) => card.dataset.card);
            seen.push([document.getElementById("words").innerText, lit.length]);
        }
        return seen;
    }""")
    assert scores() == record.scores[: len(scores())]
    assert any(COMMENT in words for words, _ in seen)
    assert all(lit >= 2 for words, lit in seen if "fifteen" in words)

    page.locator("#slider").fill("0")
    page.select_option("#view", "1")
    held = page.locator("#seats .group").nth(1).locator("[data-card]").count()
    assert held == page.locator("[data-card]").count() >= 5


def test_pages_play_games_to_their_logged_end_alone_and_with_text_kept_as_text(arena):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    need(chromium and find_spec("playwright"), "Chromium with Playwright")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-gpu"]
        page = playwright.chromium.launch(executable_path=chromium, args=quiet).new_page()
        complaints, requests = [], []
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: complaints.append(what))
        page.on("request", lambda request: requests.append(request.url))
        for players in (2, 3, 4):
            movers = {NAME: Talker(), "b": house_bot("random")}
            movers |= {"c": house_bot("greedy")} if players == 3 else {}
            log = write_log(f"{players}.jsonl", movers, 6, players, target=41)
            arena("replay", log, "--game", 2, "--html", "game.html")
            page.goto(Path("game.html").resolve().as_uri())
            watch_game(page, LogFile(log).game(2))
            assert page.locator("#chart").is_visible() == (players == 2)

            arena("report", log, "--out", "report.html")
            page.goto(Path("report.html").resolve().as_uri())
            assert NAME in page.locator("table").first.inner_text()
            page.click("text=Best hand")
            page.click("#last")
            assert " wins 41 to " in page.inner_text("#caption")
            assert page.locator("img, #injected").count() == 0
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert complaints == []
    assert len(requests) == 6
