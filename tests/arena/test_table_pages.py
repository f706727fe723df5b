"""The table in real browsers."""

import shutil
import sys
from contextlib import closing
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import pytest

from arena.analysis.advice import Adviser
from arena.sitting.drills import Drills
from arena.store.logfile import LogFile
from browsers import chromium, cut_numbers, playwright
from support import lay_out_recorded, need
from tables import Firefox, Table, by_keyboard, by_pointer, prompt_of, sit_down

AXE = Path(sys.prefix, "node_modules/axe-core/axe.min.js")
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 660}
by_finger = partial(by_pointer, press="tap")


@pytest.fixture(scope="module")
def browser():
    with playwright() as started:
        yield chromium(started)


@pytest.fixture
def new_page(browser):
    pages, errors = [], []

    def open_one(viewport=DESKTOP, **options):
        pages.append(browser.new_page(viewport=viewport, reduced_motion="reduce", **options))
        pages[-1].on("pageerror", lambda error: errors.append(error))
        return pages[-1]

    yield open_one
    for page in pages:
        page.close()
    assert errors == []


def serious_findings(page):
    need(AXE.exists(), "axe-core: npm install --no-save --prefix .venv axe-core")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    return [
        (f["id"], f["nodes"][0]["html"]) for f in found if f["impact"] in ("serious", "critical")
    ]


def play_through(arena, page, act, look=None):
    """Play to the end, and hold the page to the log. Each new kind of prompt gets a `look`."""
    kinds = set()
    for _ in range(150):
        if (kind := prompt_of(page)) not in kinds and look:
            look()
        kinds.add(kind)
        if kind == "over":
            break
        act(page, kind)
    assert kind == "over"
    log = LogFile(Path("o/game.jsonl"))
    scores = page.evaluate("[...document.querySelectorAll('#scores b')].map((b) => +b.innerText)")
    assert scores == log.game(1).scores[: log.header.rules.sides]
    assert "all by the rules" in arena("replay", "o", "--verify").out
    return kinds


@pytest.mark.parametrize(
    ("bots", "viewport", "act"),
    [
        (["champion"], DESKTOP, by_pointer),
        (["greedy"], PHONE, by_keyboard),
        (["greedy", "expert"], DESKTOP, by_keyboard),
        (["greedy", "expert"], PHONE, by_finger),
        (["greedy", "expert", "random"], DESKTOP, by_pointer),
        (["greedy", "expert", "random"], PHONE, by_keyboard),
    ],
)
def test_a_whole_game_ends_on_its_logs_score(arena, new_page, bots, viewport, act):
    page = new_page(viewport, has_touch=act is by_finger)
    elsewhere = []

    def fits():
        assert page.evaluate("document.documentElement.scrollWidth") == viewport["width"]
        controls = page.locator("#actions").bounding_box()
        assert controls["y"] + controls["height"] <= viewport["height"]

    with Table(*bots, "--count", "--target", 41, "--seed", 1, "--out", "o") as table:
        page.on("request", lambda r: r.url.startswith(table.address) or elsewhere.append(r.url))
        sit_down(page, table)
        kinds = play_through(arena, page, act, fits)
    assert kinds == {"throw", "costly", "play", "before show", "count", "shown", "over"}
    assert elsewhere == []


@pytest.mark.parametrize(("scheme", "viewport"), [("light", DESKTOP), ("dark", PHONE)])
def test_no_screen_cuts_a_number_or_has_what_axe_finds_serious(arena, new_page, scheme, viewport):
    page, findings = new_page(viewport, color_scheme=scheme), []

    def look():
        findings.extend(serious_findings(page) + cut_numbers(page))

    with Table("greedy", "--count", "--target", 31, "--seed", 1, "--out", "o") as table:
        sit_down(page, table)
        play_through(arena, page, by_pointer, look)
        page.goto(table.address + "position")
        page.click("#shuffle")
        page.wait_for_selector("#moves li")
        look()
        assert findings == []
        page.evaluate("document.querySelector('#clear').textContent = ''")
        assert serious_findings(page)


def test_a_whole_game_in_firefox(arena):
    need(program := shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox")
    need(find_spec("marionette_driver"), "marionette_driver")
    with (
        Table("greedy", "--target", 31, "--seed", 1, "--out", "o") as table,
        closing(Firefox(program, table)) as page,
    ):
        assert "shown" in play_through(arena, page, Firefox.by_pointer)


def test_the_coach_two_tabs_and_trying_a_mistake_again(arena, new_page):
    page, second = new_page(), new_page()
    with Table("greedy", "--target", 31, "--seed", 1, "--out", "o") as table:
        sit_down(page, table), sit_down(second, table)
        assert prompt_of(page) == prompt_of(second) == "throw"
        assert "Keep four cards" in page.inner_text("#lesson")
        assert " of " in page.inner_text("#said")
        page.keyboard.press("h")
        assert "on average" in page.wait_for_selector("#coach p").inner_text()
        assert page.locator("#hand .lit").count() == 2
        by_pointer(page, "throw")
        second.wait_for_selector("#stand")
        page.reload()
        assert "gives away" in page.wait_for_selector("#coach .lead").inner_text()
        page.dblclick("#stand")
        assert prompt_of(page) == "play"
        page.locator("#hand button").first.dblclick()
        prompt_of(page)
        assert len(table.state()["steps"][-1]["hands"][0]) >= 3

        table.play_until("before show")
        table.answer(table.state()["prompt"])
        while not (step := table.play_until("shown")["steps"][-1])["combinations"]:
            table.answer(table.state()["prompt"])
        page.wait_for_selector(
            f"#caption:has-text('{step['kind']} '):has-text('scores {step['points']}')"
        )
        page.locator("#combinations button").first.hover()
        lit = page.locator("#middle .lit").evaluate_all("all => all.map((c) => c.dataset.card)")
        assert set(lit) == set(step["combinations"][0]["cards"])

        mistake = table.play_until("over")["prompt"]["ending"]["mistakes"][0]
        shown = page.locator("#mistakes li").first
        shown.wait_for()
        assert mistake["why"] not in shown.inner_text()
        for cards, words in ((mistake["move"], "Try another"), (mistake["best"], "Yes")):
            page.reload()
            for card in cards:
                shown.locator(f"button[data-card='{card}']").click()
            shown.get_by_text(words).wait_for()
        assert mistake["why"] in shown.inner_text()
    page.wait_for_selector("#offline")
    with Table("greedy", "--target", 31, "--out", "o", port=table.port):
        page.wait_for_selector("#offline", state="hidden")
        page.click("text=Play another game")
        page.wait_for_selector("#hand button")
        assert page.locator("#lesson").is_hidden()


def test_the_position_page_says_what_advise_says(arena, new_page):
    page = new_page(PHONE)
    rest = "--pone --scores 111-0 --starter 7C --played 4C KH --json"
    best = arena("advise", "4C 8D AS 2H", *rest.split()).json["moves"][0]
    with Table("greedy") as table:
        page.goto(table.address + "position")
        page.select_option("#decision", "play")
        page.select_option("#crib", "theirs")
        page.fill("#mine", "111")
        for card in ("4C", "8D", "AS", "2H", "7C", "4C"):
            page.click(f"#deck [data-card='{card}']")
        page.wait_for_selector("text=it is the opponent's turn")
        page.click("#deck [data-card='KH']")
        page.reload()
        assert f"wins {best['win_chance']:.1%}" in page.wait_for_selector(".best").inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_the_position_page_follows_its_decision_and_its_address(new_page):
    page = new_page()
    with Table("--drill") as table:
        page.goto(f"{table.address}position#hand=2C-5H-9D-TD-JS-KH")
        assert "Throw" in page.wait_for_selector(".best").inner_text()
        page.select_option("#decision", "play")
        page.click("#deck [data-card='7C']")
        assert "starter=7C" in page.url
        assert page.locator("[data-place=hand] .card").count() == 4
        page.select_option("#decision", "throw")
        assert page.locator("[data-place=hand] .card").count() == 6
        page.evaluate("location.hash = 'hand=5C-5D-5H-JS-8D-KC'")
        page.wait_for_selector(".best:has-text('Throw 8')")


def is_in_sight(element):
    box = element.bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= PHONE["height"]


def test_a_whole_deal_is_tapped_in_on_a_phone_and_becomes_a_drill(arena, new_page):
    page = new_page(PHONE)
    with Table("--drill") as table:
        page.goto(f"{table.address}position#decision=deal&crib=theirs&mine=40&theirs=44")
        page.fill("#target", "61")
        for card in "5C 5D 6H 9S JD KC  5C 5D  7H  6H 9C JD".split():  # noqa: SIM905
            page.click(f"#deck [data-card='{card}']")
        page.wait_for_selector("#moves li:nth-child(3)")
        assert "mistake" in page.inner_text("#brief")
        assert is_in_sight(page.locator("#brief"))
        assert serious_findings(page) + cut_numbers(page) == []
        page.click("#add")
        page.click("#added >> text=drills")
        page.wait_for_selector("text=A mistake from your own games")
        assert page.locator("#position .label", has_text="Your hand").is_visible()
    (sheet,) = Path("runs").glob("*.yaml")
    worst = arena("review", sheet, "--json").json["costliest"][0]
    assert (worst["move"], worst["target"]) == (["5C", "5D"], 61)

    for card in page.locator("#position button").all()[:2]:
        card.click()
    page.click("#primary")
    assert is_in_sight(page.wait_for_selector("#outcome >> text=The table is closed"))
    with Table("--drill", port=table.port):
        page.click("text=Try again")
        assert "Not this time" in page.wait_for_selector("#outcome .lead").inner_text()


def test_a_move_while_the_server_is_down_says_so_in_sight(new_page):
    page = new_page(PHONE)
    with Table("greedy") as table:
        sit_down(page, table)
        assert prompt_of(page) == "throw"
    by_pointer(page, "throw")
    assert is_in_sight(page.wait_for_selector("#coach >> text=The table is closed"))


def test_it_plays_where_site_data_is_blocked_and_leaves_time_to_read_a_score(new_page):
    page = new_page()
    refuse = "get() { throw new DOMException('blocked', 'SecurityError'); }"
    page.add_init_script(f"Object.defineProperty(window, 'localStorage', {{ {refuse} }})")
    with Table("greedy") as table:
        page.goto(table.address)
        assert prompt_of(page) == "throw"
        assert page.evaluate("timeToRead({ kind: 'play', points: 2 })") > 2000


def answer_drill(page, cards):
    for card in cards:
        page.click(f"#position button[data-card='{card}']")
    page.click("#primary")
    return page.wait_for_selector("#outcome .lead").inner_text()


def test_two_games_the_progress_page_and_a_drill_wrong_and_then_right_across_a_restart(new_page):
    lay_out_recorded("released-3", "sitting")
    Path("runs/torn").mkdir()
    Path("runs/torn/game.jsonl").write_text("<b>no log</b>\n")
    page = new_page(PHONE)
    with Table("--target", 21, "--seed", 1) as table:
        sit_down(page, table)
        for game in (1, 2):
            while (kind := prompt_of(page)) != "over":
                by_pointer(page, kind)
            if game == 1:
                page.click("text=Play another game")
        result = page.inner_text("#result")
        page.click("nav >> text=Progress")
        rating = page.wait_for_selector("#rating").inner_text()
        assert "your 4 games" in page.inner_text("#pegs")
        assert "runs/torn/game.jsonl" in rating
        assert page.locator("#habits li").count()
        assert serious_findings(page) + cut_numbers(page) == []

        page.click("nav >> text=Drill")
        page.wait_for_selector("text=A mistake from your own games")
        assert serious_findings(page) + cut_numbers(page) == []
        first = Drills(Path("runs"), " ".join).next_drill().view
        assert "Not this time" in answer_drill(page, Adviser(first).ranked[-1])
    with Table("--target", 21, "--seed", 1) as table:
        sit_down(page, table)
        assert (prompt_of(page), page.inner_text("#result")) == ("over", result)
    with Table("--drill") as table:
        page.goto(table.address)
        page.wait_for_selector("text=once more")
        again = Drills(Path("runs"), " ".join).next_drill().view
        assert [card[0] for card in again.hand] == [card[0] for card in first.hand]
        assert again.hand != first.hand
        assert "Right" in answer_drill(page, Adviser(again).ranked[0])
        page.click("#next")
        page.wait_for_selector("text=A mistake from your own games, in other suits")
