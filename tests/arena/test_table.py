"""The table's server: what it sends, what it keeps, and what it refuses."""

import json
import re
from pathlib import Path

import pytest

from arena.analysis.card_input import read_typed
from arena.store.logfile import LogFile
from referee.cribbage.events import Dealt, Played, Shown, StarterTurned
from referee.match.replay import Replay
from support import QUICK_ARENA
from tables import Table

pytestmark = pytest.mark.usefixtures("no_strays")
CARD = re.compile(r"\b(?:10|[A2-9TJQK])(?:[♣♦♥♠]|[CDHS]\b)")
BOT = """
import os, time
from bots.house.greedy import Greedy
from bots.kit import run
if os.path.exists(os.environ["ARENA_TEST"] + "/broken"):
    raise SystemExit("half edited")
class Mine(Greedy):
    thrown = set()
    def discard(self, request):
        self.thrown.add((request.game, request.deal))
        request.comment = " ".join(request.hand)
        return super().discard(request)
    def play(self, request):
        assert (request.game, request.deal) in self.thrown
        %s
        return super().play(request)
run(Mine())
"""


def own_bot(line="pass"):
    Path("mine.py").write_text(BOT % line)
    return "mine.py"


def visible_by_step(log):
    """The cards of its deal that seat 0 may know at each step, and those of all deals so far."""
    ever = now = set()
    for event in Replay(log.header.rules, log.game(1)).events():
        now = set(event.hands[0]) if isinstance(event, Dealt) else now
        now = now | {event.card} if isinstance(event, Played | StarterTurned) else now
        now = now | set(event.cards) if isinstance(event, Shown) else now
        ever = ever | now
        yield now, ever


@pytest.mark.parametrize("others", [[], ["random"], ["random", "greedy"]])
def test_the_server_sends_no_card_before_the_seat_could_see_it(others):
    places = []  # for each reply, the last step that the person had been shown
    options = "--count", "--target", 29, "--seed", "s3cret", "--out", "o"
    with Table(own_bot(), *others, *options, program=QUICK_ARENA) as table:
        table.ask(""), table.ask("position")
        assert not CARD.search("".join(table.sent))
        table.sent.clear()
        state = {"version": "", "prompt": None}
        while not state["prompt"] or state["prompt"]["kind"] != "over":
            state = table.ask(f"state?seen={state['version']}")[1]
            if (prompt := state["prompt"]) and prompt["kind"] != "over":
                table.ask(f"hint?prompt={prompt['name']}")
                assert table.answer(prompt) == 200
            if prompt and prompt["kind"] == "count":
                assert (prompt["step"]["points"], prompt["step"]["combinations"]) == (0, [])
                assert prompt["step"]["scores"] == state["steps"][-1]["scores"]
            last = state["first"] + len(state["steps"]) - 1 + bool(prompt and "step" in prompt)
            places += [last] * (len(table.sent) - len(places))
    visible, named = list(visible_by_step(log := LogFile(Path("o/game.jsonl")))), 0
    for text, place in zip(table.sent, places, strict=True):
        cards = set(read_typed(" ".join(CARD.findall(text))))
        assert cards <= visible[place]['"ending"' in text]
        assert "s3cret" not in text
        assert log.game(1).chance not in text
        named += len(cards)
    assert named > 100
    assert "You counted 2" in "".join(table.sent)


def test_a_restart_loses_nothing_and_an_answer_is_taken_once(arena):
    command = own_bot(), "--target", 41, "--seed", 1
    with Table(*command, "--out", "whole") as table:
        table.play_until("over")
    before = None
    for kind in ("costly", "play", "shown", "over"):
        with Table(*command) as table:
            if before:
                assert table.state() | {"version": ""} == before | {"version": ""}
                assert [table.answer(before["prompt"]) for _ in "ab"] == [200, 409]
            before = table.play_until(kind)
            assert table.answer(before["prompt"] | {"name": "old"}) == 409
    (folder,) = Path("runs").iterdir()
    games = [LogFile(path / "game.jsonl").game(1) for path in (folder, Path("whole"))]
    assert bytes(games[0].deals) == bytes(games[1].deals)
    assert not games[0].fault
    ending = before["prompt"]["ending"]
    in_all = ending["start"] + sum(dict(ending["shares"]).values())
    assert in_all == pytest.approx(int(ending["won"]))
    assert arena("standings", folder, "--json").json["games"] == 1
    assert json.loads((folder / "game.jsonl").read_text().splitlines()[0])["version"] == 1


@pytest.mark.parametrize(("kind", "action"), [("costly", "take back"), ("shown", "undo")])
def test_a_game_with_a_move_taken_back_is_marked_and_is_in_no_standings(arena, kind, action):
    with Table(own_bot(), "--target", 31, "--seed", 1, "--out", "o") as table:
        while (state := table.state())["prompt"]["kind"] != kind:
            if "legal" in state["prompt"]:
                chosen_at = state
            table.answer(state["prompt"])
        assert table.answer(state["prompt"], action) == 200
        assert (table.state()["steps"], table.state()["taken_back"]) == (chosen_at["steps"], True)
        assert table.answer(chosen_at["prompt"]) == 409
        over = table.play_until("over")["prompt"]
        assert arena("standings", "o", "--json").json["headline"] == "No games have been played"
        assert "A move was taken back" in arena("report", "o", status=2).err
        table.answer(over, "new game")
        table.ask("options", {"coach": False, "counts": False})
        assert table.play_until("over", "costly")["prompt"]["kind"] == "over"
    assert "2 games verified, all by the rules" in arena("replay", "o", "--verify").out
    assert arena("replay", "o").out.count("with a move taken back") == 1
    assert "forfeit" not in arena("replay", "o").out
    standings = arena("standings", "o", "--json").json
    assert standings["games"] == 1
    assert "A move was taken back in 1 of the games" in standings["warnings"][0]
    assert arena("review", "o", "--json").json["games"] == 2
    assert json.loads(Path("o/game.jsonl").read_text().splitlines()[0])["version"] == 2


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("raise ValueError(request.hand)", "mine crashed."),
        ("time.sleep(9)", "mine ran out of time."),
    ],
)
def test_an_opponents_fault_is_told_and_another_game_is_offered(line, said):
    with Table(own_bot(line), "--seed", 1) as table:
        over = table.play_until("over")["prompt"]
        assert (over["ending"]["fault"], over["ending"]["won"]) == (said, True)
        assert "ValueError" not in "".join(table.sent)
        Path("broken").touch()
        table.answer(over, "new game")
        trouble = table.state()["prompt"]
        assert "half edited" in trouble["words"]
        Path("broken").unlink()
        table.answer(trouble, "go on")
        assert (table.state()["number"], table.state()["prompt"]["kind"]) == (2, "throw")


def test_bad_requests_and_other_sites_are_refused(arena):
    with Table("greedy", "--seed", 1, "--out", "o") as table:
        prompt = table.state()["prompt"]
        for cards in ([], prompt["legal"][:1] * 2, ["ZZ", "5H"], prompt["legal"][:3]):
            assert table.answer(prompt, cards=cards) == 400
        assert table.answer(prompt, "undo") == table.ask("answer", ["?"])[0] == 400
        move = {"prompt": prompt["name"], "action": "move", "cards": prompt["legal"][:2]}
        assert table.ask("answer", move, origin="http://example.org")[0] == 403
        assert table.ask("answer", move, **{"content-type": "text/plain"})[0] == 415
        assert table.ask("state", host="example.org")[0] == 403
        assert table.state()["prompt"] == prompt

        six = {"dealing": True, "scores": [98, 90], "hand": ["2C", "5H", "9D", "TD", "JS", "KH"]}
        advised = arena("advise", *six["hand"], "--dealer", "--scores", "98-90", "--json").json
        for asked, told in zip(
            table.ask("advice", six)[1]["moves"], advised["throws"], strict=True
        ):
            assert asked | {"why": ""} == told | {"why": ""}
        for wrong in ({"scores": [121, 0]}, {"hand": ["2C"] * 6}, {"starter": ["3C"]}):
            assert table.ask("advice", six | wrong)[0] == 400
        assert "in use" in arena("play", "greedy", "--out", "o", status=2).err
        assert "cannot listen" in arena("play", "--web", table.port, status=2).err
    assert "holds a game to 121 with greedy" in arena("play", "--out", "o", status=2).err
    saved = json.loads((file := Path("o/sitting.json")).read_text())
    saved["game"]["moves"] = [["ZZ", ""]]
    file.write_text(json.dumps(saved))
    assert "saved move 1" in arena("play", "greedy", "--out", "o", status=2).err
