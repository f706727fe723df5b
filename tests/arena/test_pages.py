"""The report and the viewer, in headless Chromium."""

import random
import re
import shlex
from itertools import pairwise, permutations
from pathlib import Path

import pytest
from msgspec import structs

from arena.analysis.card_input import read_typed
from arena.store.matchlog import append_to_log
from bots.house import house_bot
from bots.house.greedy import Greedy
from browsers import browser_page, cut_numbers, visit
from referee.cribbage.events import Dealt, Played, Shown, StarterTurned, Threw, Won
from referee.cribbage.rules import Rules
from referee.formats.log import FaultRecord, encode_lines, new_header
from referee.match.replay import Replay
from support import (
    at_table,
    finish,
    outcomes,
    script_bot,
    staged,
    tables,
    wait_for,
    write_config,
    write_log,
)

NAME = "</script><img src=x onerror=alert(1)>"
COMMENT = "<b id=injected>bold</b><!--"
LONG = [f"cribbage-club-mcts-2024-v{number}" for number in range(1, 13)]

# All that can be read at each step, pressing → from wherever the focus is.
WALK = """() => {
    const seen = [];
    while (seen.at(-1)?.at !== +slider.value) {
        const box = (id) => document.getElementById(id).getBoundingClientRect();
        seen.push({
            at: +slider.value,
            most: +slider.max,
            next: box("next").top + scrollY,
            text: document.querySelector("main").innerText,
            cards: [...document.querySelectorAll("[data-card]")].map((card) => card.dataset.card),
            scores: [...document.querySelectorAll("#scores b")].map((score) => +score.innerText),
            points: [...document.querySelectorAll("#chart polyline")].map((l) => l.points.length),
            span: box("caption").bottom - box("board").top,
            lit: document.querySelectorAll(".lit").length,
        });
        const key = { key: "ArrowRight", bubbles: true, cancelable: true };
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", key));
    }
    return seen;
}"""


class Talker(Greedy):
    def discard(self, request):
        request.comment = f"{COMMENT} {request.hand[0]}"
        return super().discard(request)


@pytest.fixture(scope="module")
def browser():
    with browser_page(reduced_motion="reduce") as page:
        yield page


@pytest.fixture
def page(browser):
    browser.set_viewport_size({"width": 1280, "height": 720})
    return browser


def with_a_forfeit(players, names, target=41):
    """Its second game ends early, on an illegal play by seat 1."""
    rules, rng = Rules(players, target), random.Random(1)
    whole, cut = tables(rules, names, b"pages", range(1, 2))[:2]
    game = cut.game
    while not (
        (game.past or players == 4) and game.turn == 1 and game.deal.pile and len(game.legal) > 1
    ):
        cut.move(rng.choice(game.legal_moves()), f"holding {game.deal.hands[game.turn][-1]}")
    fault = FaultRecord(1, "illegal", f"{game.deal.hands[1][0]} is wrong", cut.request(), "play")
    cut.forfeit(1)
    records = [finish(whole, rng).record(), structs.replace(cut.record(), fault=fault)]
    append_to_log(
        log := Path(f"{players}.jsonl"), new_header(names, rules, 0), encode_lines(records)
    )
    return log, rules, records


def known_to(seat, rules, record):
    """By step, the cards that the seat has seen in that deal, and in the whole game."""
    earlier, now = set(), set()
    for event in Replay(rules, record).events():
        if isinstance(event, Dealt):
            earlier, now = earlier | now, set(event.hands[seat])
        elif isinstance(event, Played | StarterTurned):
            now = now | {event.card}
        elif isinstance(event, Shown):
            now = now | set(event.cards)
        yield now, earlier | now, event


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_seats_view_never_shows_what_the_seat_could_not_know(arena, page, players):
    log, rules, records = with_a_forfeit(players, LONG[: Rules(players).sides])
    page.set_viewport_size({"width": 390, "height": 720})
    for record in records:
        arena("replay", log, "--game", record.game, "--html", "game.html")
        for seat in range(players):
            visit(page, "game.html")
            page.select_option("#view", str(seat))
            page.focus("#view")
            for key in ("ArrowDown", "ArrowUp", "ArrowUp", "PageUp", "Home"):
                page.keyboard.press(key)
            assert page.input_value("#view") == str(seat)
            scores, moves = [0] * rules.sides, 0
            walked = page.evaluate(WALK)
            assert len({shown["next"] for shown in walked}) == 1
            steps = zip(walked, known_to(seat, rules, record), strict=True)
            for number, (shown, (now, ever, event)) in enumerate(steps):
                side = rules.side_of(getattr(event, "seat", getattr(event, "side", 0)))
                points = 41 if isinstance(event, Won) else getattr(event, "points", 0)
                scores[side] = min(scores[side] + points, 41)
                moves += isinstance(event, Threw | Played) and event.seat == seat
                named = re.findall(r"\b(?:10|[A2-9TJQK])(?:[♣♦♥♠]|[CDHS]\b)", shown["text"])
                assert (shown["at"], shown["scores"]) == (number, scores)
                assert shown["most"] == number + 30  # so the slider does not give the end away
                assert set(shown["cards"]) <= now
                assert set(read_typed(" ".join(named))) <= ever
                assert len(shown["points"]) <= 1
                assert sum(shown["points"]) <= moves
                assert shown["span"] < 640  # the board, the controls and the caption, on a phone
    assert page.locator("#middle .pile .card").count() > 0
    page.keyboard.press("ArrowLeft")
    assert all(0 <= page.locator(part).bounding_box()["y"] < 690 for part in ("#board", "#caption"))


def test_pages_stand_alone_and_keep_text_as_text(arena, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    log = write_log("a.jsonl", {NAME: Talker(), "b": house_bot("random")}, 6, players=4, target=41)
    arena("replay", log, "--game", 2, "--html", "game.html")
    visit(page, "game.html")
    steps = page.evaluate(WALK)
    assert any(COMMENT in step["text"] for step in steps)
    assert all(step["lit"] >= 2 for step in steps if "fifteen two" in step["text"])
    assert re.match(r"The partnership of .*/\d and .*/\d wins 41", page.inner_text("#caption"))
    arena("report", log, "--out", "report.html")
    visit(page, "report.html")
    assert NAME in page.inner_text("#standings")
    assert page.locator("img, #injected").count() == 0
    assert len(requests) == 2


def test_a_page_opens_on_one_seat_and_at_one_deal(arena, page):
    log, _, (record, _) = with_a_forfeit(2, ["a", "b"], 121)
    arena("replay", log, "--game", 1, "--html", "game.html", "--seat", 1, "--deal", 3)
    visit(page, "game.html")
    assert page.inner_text("#caption").startswith("Deal 3")
    assert page.locator("#view option").all_inner_texts() == [f"As {record.seats[1]}"]
    assert (
        "no deal 30" in arena("replay", log, "--game", 1, "--html", "x", "--deal", 30, status=2).err
    )

    arena("report", log, "--out", "report.html")
    visit(page, "report.html", "#seat=0")
    for tab in page.locator("#tabs button").all():
        tab.click()
        assert page.inner_text("#view option:checked") == "As a"
        assert re.fullmatch(r"(Game \d of . v .\s*)+", page.inner_text("#tabs"))
        assert page.input_value("#slider") == "0"


def test_the_seat_and_the_step_live_in_the_address(arena, page):
    log, _, _ = with_a_forfeit(2, ["a", "b"])
    arena("replay", log, "--game", 1, "--html", "game.html")
    visit(page, "game.html")
    hands = page.locator("#seats [data-card]")
    assert hands.count() == 12
    page.evaluate("location.hash = 'seat=1'")
    page.wait_for_function("() => view.value == '1'")
    assert hands.count() == 6
    page.select_option("#view", "0")
    page.click("#next"), page.keyboard.press("ArrowRight")
    before = page.inner_text("main")
    page.reload()
    assert (page.inner_text("main"), page.url.partition("#")[2]) == (before, "seat=0&step=2")
    for seat in ("2", "", "-1", "constructor"):
        visit(page, "game.html", f"#seat={seat}")
        page.keyboard.press("End"), page.reload()
        assert page.locator("[data-card]").count() == 0
        assert "no cards are shown" in page.inner_text("main")
    page.select_option("#view", "1")
    assert hands.count() == 6


def test_a_partner_keeps_its_side_from_one_highlight_to_the_next(arena, page):
    log, _, _ = with_a_forfeit(4, ["a", "b"])
    arena("report", log, "--out", "report.html")
    visit(page, "report.html")
    page.select_option("#view", "2")
    side = page.inner_text("#view option:checked").partition("/")[0]
    for tab in page.locator("#tabs button").all():
        tab.click()
        page.reload()
        assert page.inner_text("#view option:checked").partition("/")[0] == side
        assert page.input_value("#view") in ("2", "3")
        assert tab.get_attribute("aria-pressed") == "true"


@pytest.mark.parametrize(("width", "height"), [(375, 553), (667, 375)])
def test_on_a_phone_next_stays_put_and_a_blunders_better_move_is_in_sight(
    arena, page, width, height
):
    log = write_log("a.jsonl", {"a": house_bot("random"), "b": house_bot("random")}, 2, target=41)
    arena("replay", log, "--game", 1, "--html", "game.html")
    page.set_viewport_size({"width": width, "height": height})
    visit(page, "game.html")
    for button in page.locator("#blunders button").all()[:3]:
        button.click()
        box = page.locator("#verdict", has_text="was better").bounding_box()
        assert 0 <= box["y"] < box["y"] + box["height"] <= height
    page.click("#first")
    tops = """(next) => Array.from({length: 80}, () => {
        next.click();
        return next.getBoundingClientRect().top;
    })"""
    assert len(set(page.locator("#next").evaluate(tops))) == 1


def test_a_reports_replay_line_runs_as_given_and_unplayed_games_are_noted(arena, page):
    config = write_config([script_bot("throws-too-few", "bad"), "greedy"], games=30)
    arena("run", config, "--out", "my runs/a")
    arena("report", "my runs/a")
    visit(page, "my runs/a/report.html")
    line = page.text_content("details pre").splitlines()[-1]
    assert "forfeit" in arena(*shlex.split(line)[1:]).out
    unplayed = arena("standings", "my runs/a", "--json").json["faults"][-1]["games"]
    assert f"lost 30, of which {unplayed} were not played" in page.inner_text(".multiples")


def test_a_highlight_opens_at_its_moment_and_blunders_and_scrolling_are_in_reach(arena, page):
    table = at_table(staged(["4C 4D 5H 6S", "KC QD 9H 8S"], "6D", scores=[0, 0], target=23))
    rules = table.game.rules
    record = finish(table, random.Random(1)).record()
    append_to_log(Path("a.jsonl"), new_header(["a", "b"], rules, 0), encode_lines([record]))
    other = write_log("b.jsonl", {"a": house_bot("random"), "b": house_bot("random")}, 2)
    arena("report", "a.jsonl", other)
    visit(page, "report.html")
    page.click("text=Best hand")
    assert "24 points for a\nGame 1 of a v b" in page.inner_text("#tabs")
    assert "scores 24" in page.inner_text("#caption")

    arena("report", other)
    visit(page, "b.html")
    page.locator("#blunders button").first.click()
    first = int(page.input_value("#slider"))
    page.keyboard.press("b")
    assert "A blunder" in page.inner_text("#verdict")
    assert (second := int(page.input_value("#slider"))) > first
    page.keyboard.press("Home")
    page.wait_for_function("() => scrollY == 0")
    assert int(page.input_value("#slider")) == second


@pytest.mark.parametrize("width", [390, 1280])
def test_long_names_are_told_apart_and_a_short_boards_labels_stand_clear(arena, page, width):
    for pair in pairwise(LONG):
        outcomes(*pair, 2, 3, 4)
    assert "#1 " in (text := arena("standings", ".").out)
    assert "v 1" not in text
    arena("report", ".")
    page.set_viewport_size({"width": width, "height": 720})
    visit(page, "report.html")
    cut = "e => e.filter((each) => each.scrollWidth > each.clientWidth + 1).length"
    assert page.locator("th.bot, th.bot span, figcaption").evaluate_all(cut) == 0
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert cut_numbers(page) == []
    page.evaluate("removeEventListener('resize', fitTables)")  # so that the check is seen to fail
    assert bool(cut_numbers(page)) == (width == 1280)
    page.reload()
    assert {row.split()[-1] for row in page.locator("#standings tbody th").all_inner_texts()} == {
        *LONG
    }

    log, _, _ = with_a_forfeit(2, LONG[:2], 61)
    assert "-2024-v2 deals" in arena("replay", log, "--game", 1).out
    arena("replay", log, "--game", 1, "--html", "game.html")
    visit(page, "game.html")
    assert cut_numbers(page) == []
    labels = {
        text.text_content(): text.bounding_box() for text in page.locator("#board text").all()
    }
    assert {"61", "skunk", "20", "50"} <= set(labels) and "double skunk" not in labels
    for a, b in permutations(labels.values(), 2):
        assert abs(a["y"] - b["y"]) > 5 or not a["x"] <= b["x"] < a["x"] + a["width"]


def test_a_duels_report_gives_its_verdict_and_its_evidence(arena, page):
    duel = arena("duel", "random", "greedy", "--margin", 10, "--out", "d", "--json", status=1).json
    assert arena("standings", "d", "--json").json == duel
    arena("report", "d")
    visit(page, "d/report.html")
    assert page.inner_text("h1") == "random is weaker than greedy"
    for words in ("random was on trial", "margin of 10 points", f"{duel['llr']:+.2f}", "±2.94"):
        assert words in page.inner_text("#duel")


def test_a_ratings_figure_leads_to_the_decision_behind_it(arena, page):
    write_log("a.jsonl", {name: house_bot(name) for name in ("random", "champion")}, 2, target=61)
    arena("rate", "--logs", "a.jsonl", "--out", "o")
    worst = arena("review", "a.jsonl", "--json").json["costliest"][0]
    visit(page, "o/ratings.html")
    verdicts = []
    for link in page.locator("#costs a").all():
        link.click()
        page.wait_for_timeout(100)
        wait_for(lambda: page.locator("#verdict").bounding_box()["y"] < 720)
        verdicts.append(page.inner_text("#verdict"))
    assert len(set(verdicts)) == 3
    assert any(f"was better by {worst['cost']:.1%}" in each for each in verdicts)


def test_a_long_comment_is_read_whole_on_a_phone_and_page_down_scrolls_it(arena, page):
    class Rambler(Greedy):
        def discard(self, request):
            request.comment = "I wonder about this. " * 150
            return super().discard(request)

    log = write_log("a.jsonl", {"a": Rambler(), "b": Rambler()}, 2, target=11)
    arena("replay", log, "--game", 1, "--html", "game.html")
    page.set_viewport_size({"width": 360, "height": 660})
    visit(page, "game.html")
    page.click("#next")
    assert page.evaluate(
        "comment.scrollHeight == comment.clientHeight && comment.clientHeight > 660"
    )
    page.keyboard.press("PageDown")
    wait_for(lambda: page.evaluate("scrollY") > 300)
    assert page.input_value("#slider") == "1"
