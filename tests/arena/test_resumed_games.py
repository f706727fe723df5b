"""A person's game that is stopped and resumed ends as an unbroken one does."""

import json
import shutil
from pathlib import Path

import pytest
import trio

from arena.analysis.advice import Adviser
from arena.cli import play
from arena.sitting.drills import Drills
from arena.sitting.record import home_of
from arena.ui.seat import person
from arena.ui.web.table.browser import PromptAnswer
from arena.ui.web.table.routes import _TablePage
from support import FIXTURES, as_folder, essence, need

pytestmark = pytest.mark.usefixtures("no_strays")
OPTIONS = {
    "coach": ["paid"],
    "--no-coach": ["paid", "--no-coach"],
    "--count": ["paid", "--count", "--no-coach"],
    "--sandbox": ["paid", "--sandbox", "--no-coach"],
    "--no-sandbox": ["paid", "--no-sandbox", "--no-coach"],
    "three": ["paid", "paid", "--count", "--no-coach"],
    "four": ["paid", "paid", "paid", "--no-coach"],
}


@pytest.fixture(autouse=True)
def paid_bot():
    source = (FIXTURES / "paid.py").read_text().replace("bill.touch()", "")
    source = source.replace("cards[:2]", "cards[: len(cards) - 4]")
    as_folder("paid", {"bot.py": source, "bot.yaml": "run: '{python} -S -E bot.py talks'"})


class Person:
    """Plays the lowest cards, counts 3, and takes back their first card. They may leave."""

    def __init__(self, leaves):
        self.leaves = leaves
        self.has_moved = self.has_taken_back = self.is_over = False
        self.plays = 0

    def wants_to_leave(self):
        is_leaving = self.leaves and self.has_moved
        self.has_moved = False
        return is_leaving

    def takes_back(self):
        self.plays += 1
        self.has_moved = True
        return self.plays == 2

    def sit_at_terminal(self, monkeypatch):
        def ask(player, prompt, read, legal=None):
            if self.wants_to_leave():
                raise person.PlayerQuit
            if prompt.startswith("Play") and self.takes_back():
                raise person.TakeBack
            self.has_moved = not prompt.startswith("Press")
            if prompt.startswith("Throw"):
                return read("1 2" if "two" in prompt else "1")
            return read(legal[0] if legal else "3")

        def debrief(found):
            self.is_over = True

        monkeypatch.setattr(person.TerminalPlayer, "_ask", ask)
        monkeypatch.setattr(person.TerminalPlayer, "_help", lambda player: None)
        monkeypatch.setattr(play, "print_debrief", debrief)

    async def use_page(self, browser):
        while True:
            while not (prompt := browser.prompt):
                await browser.wait_for_change(browser.version)
            assert prompt.kind != "trouble", prompt.facts
            self.is_over = prompt.kind == "over"
            if self.is_over or self.wants_to_leave():
                return
            action = "undo" if prompt.kind == "play" and self.takes_back() else prompt.actions[0]
            self.has_moved = "show" not in prompt.kind
            cards = prompt.facts.get("legal", [])[: prompt.facts.get("size")]
            assert browser.answer(PromptAnswer(prompt.name, action, list(cards), 3))

    def sit_at_browser(self, monkeypatch):
        async def serve_table(folder, listener, warn):
            page = _TablePage(folder)
            with listener:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(page.host, warn, lambda: None)
                    await self.use_page(page._browser)
                    nursery.cancel_scope.cancel()

        monkeypatch.setattr("arena.ui.web.table.routes.serve_table", serve_table)
        monkeypatch.setattr(play, "_open_browser", lambda address: None)
        monkeypatch.setattr(play, "_USUAL_PORT", 0)


def whole_game(arena, monkeypatch, web, flags, leaves):
    """The game's record, what was saved at its end, and how often it was resumed."""
    player, out = Person(leaves), Path(f"leaves-{leaves}")
    (player.sit_at_browser if web else player.sit_at_terminal)(monkeypatch)
    arena("play", *flags, "--target", 21, "--seed", 3, "--out", out, *(["--web", 0] if web else []))
    resumed = 0
    while not player.is_over:
        arena("resume", out)
        resumed += 1
        assert resumed < 60
    game = essence(json.loads((out / "game.jsonl").read_text().splitlines()[1]))
    saved = json.loads((out / "sitting.json").read_text())
    options = [saved[key] for key in ("coach", "counts", "sandbox", "web")]
    return (game, saved["game"]["claims"], options), resumed


@pytest.mark.parametrize("web", [False, True], ids=["terminal", "browser"])
@pytest.mark.parametrize("option", OPTIONS)
def test_a_game_that_is_stopped_after_every_move_ends_the_same(arena, monkeypatch, option, web):
    need(option != "--sandbox" or shutil.which("bwrap"), "bubblewrap")
    unbroken, _ = whole_game(arena, monkeypatch, web, OPTIONS[option], leaves=False)
    broken, resumed = whole_game(arena, monkeypatch, web, OPTIONS[option], leaves=True)
    assert (broken, resumed > 4) == (unbroken, True)
    game, claims, _ = broken
    assert bool(claims) == ("--count" in OPTIONS[option])
    moves = sum(len(deal.get("numbers", ())) for deal in game["deals"])
    assert sum(each.get("tokens", 0) for each in game["numbers"]) >= 3 * moves > 0


def test_a_game_that_cannot_be_read_is_named_and_not_passed_over(arena):
    as_folder("runs/monday", {"sitting.json": '{"format": "cribbage-sitting", "vers'})
    said = arena("play", "greedy", "--web", 0, status=2).err
    assert "runs/monday/sitting.json" in said
    assert [folder.name for folder in Path("runs").iterdir()] == ["monday"]


def test_drills_are_one_record_in_all_of_a_players_folders():
    def practise(day):
        drills = Drills(home_of(Path("games", day)), " ".join, "seed")
        drill = drills.next_drill()
        drills.answer(drill, Adviser(drill.view).ranked[-1])
        return drill

    first, *again = map(practise, ["monday", "tuesday", "monday"])
    assert [(drill.position, drill.is_repeat) for drill in again] == [(first.position, True)] * 2
    saved = (json.loads(file.read_text()) for file in sorted(Path("games").glob("*/drills.json")))
    assert [len(each["attempts"]) for each in saved] == [2, 1]
