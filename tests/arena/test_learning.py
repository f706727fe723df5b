"""A player's record, progress and drills."""

import io
import json
import random
import shutil
from pathlib import Path

import pytest
import trio

from arena.analysis.advice import Adviser
from arena.config.inplace import from_arguments
from arena.sitting.drill_schedule import Attempt, DrillPosition, add_attempt, due_again
from arena.sitting.drills import Drills
from arena.sitting.folder import SittingFolder
from arena.sitting.player import TakeBack
from arena.sitting.progress import change_in, progress_of
from arena.sitting.record import read_record
from arena.sitting.sitting import Sitting
from ratings import made_up
from referee.cribbage.rules import Rules
from referee.cribbage.view import Phase
from support import lay_out_recorded

RUNS = Path("runs")
DAY = 24 * 3600


class Person:
    """Makes the worst throw, takes it back, asks for a hint on their first card, and plays well."""

    def __init__(self, sitting):
        self.sitting, self.choices = sitting, 0

    def begin(self, steps):
        pass

    async def see(self, step):
        pass

    async def pause(self, before_show):
        pass

    async def count(self, covered):
        return 19

    async def choose(self, view):
        self.choices += 1
        if self.choices == 2:
            raise TakeBack
        if self.choices == 4:
            self.sitting.note_hint()
        return Adviser(view).ranked[-1 if self.choices == 1 else 0]

    async def keeps(self, verdict):
        return True


def sit(out="runs/a", target=15):
    return Sitting(
        SittingFolder.open(Path(out), from_arguments(["champion"]), Rules(2, target), "1", False)
    )


def test_a_person_is_rated_on_first_choices_with_hints_set_apart(arena, no_strays):
    sitting = sit()
    sitting.folder.record.counts = True
    record = trio.run(sitting.play, Person(sitting))
    (request,) = record.first_choices
    assert (request[:7], len(record.hinted), record.taken_back) == ("discard", 1, 1)
    assert set(sitting.game.claims.values()) == {0}
    (rating,) = arena("rate", "--logs", "runs/a", "--json").json["ratings"]
    assert (rating["bot"], rating["hinted"], rating["won"]) == ("you", 1, None)
    worst = arena("review", "runs/a", "--json").json["costliest"][0]
    assert (worst["request"].startswith(request), worst["cost"] > 0.02) == (True, True)


def test_a_game_that_is_given_up_keeps_its_moves_in_the_record(no_strays):
    class Quitter(Person):
        async def choose(self, view):
            if self.choices:
                raise EOFError
            return await super().choose(view)

    sitting = sit(target=121)
    with pytest.raises(EOFError):
        trio.run(sitting.play, Quitter(sitting))
    sitting.next_game()
    (game,) = read_record(RUNS).games
    assert [each.cost > 0.02 for each in game.decisions] == [True]
    assert not Path("runs/a/game.jsonl").exists()
    assert progress_of(RUNS, " ".join).games == 0


def test_the_third_releases_games_count_once_and_what_is_damaged_is_named():
    lay_out_recorded("released-3", "sitting")
    (folder,) = RUNS.iterdir()
    shutil.copytree(folder, "runs/copy")
    Path("runs/copy/sitting.json").write_text("{}")
    Path("runs/other").mkdir()
    Path("runs/other/game.jsonl").write_text(
        (folder / "game.jsonl").read_text().replace("you", "bot")
    )
    found = progress_of(RUNS, " ".join)
    assert (found.games, "too few games" in found.why_unrated) == (2, True)
    notes = " ".join(found.notes)
    assert "runs/copy/sitting.json" in notes
    assert "runs/other/game.jsonl: these are not the games" in notes
    assert "taken back" in notes


def test_a_change_is_claimed_only_when_the_games_show_one():
    rng = random.Random(1)

    def games(*means):
        return made_up(
            "you",
            [[rng.gammavariate(3, mean / 3)] for mean in means for _ in range(20)],
            each_alone=True,
        )

    assert sum("no change yet" in change_in(games(0.2, 0.2)) for _ in range(200)) >= 196
    assert "improved" in change_in(games(0.3, 0.1))
    assert "slipped" in change_in(games(0.1, 0.3))


def test_what_is_got_wrong_comes_back_sooner():
    line = "discard seat=0 dealer=1 scores=0,{} hand=2C,5H,5S,9D,TD,JS"
    a, b, c = (DrillPosition(line.format(n), 121, True) for n in range(3))

    def due(answers, now=20, began=0):
        return list(due_again([Attempt(*each, 10) for each in answers], now, began))

    assert due([(a, False), (b, True)]) == []
    assert due([(a, False), (b, True)], began=15) == due([(a, False), (b, True), (c, True)]) == [a]
    assert due([(a, True), (a, True), (b, True), (c, False)], 2 * DAY, DAY) == [c, b]
    assert due([(a, True), (a, True)], 4 * DAY) == [a]


def test_with_no_mistakes_drills_are_fresh_with_one_clear_answer():
    drills, phases = Drills(RUNS, " ".join, "seed"), set()
    for _ in range(2):
        drill = drills.next_drill()
        phases.add(drill.view.phase)
        best, *others = Adviser(drill.view).ranked
        assert drill.introduction == "A fresh position."
        assert Adviser(drill.view).judge(others[-1]).is_mistake
        assert not drills.answer(drill, best).is_mistake
    assert phases == {Phase.THROW, Phase.PLAY}
    assert len(json.loads(Path("runs/drills.json").read_text())["attempts"]) == 2


def test_a_move_that_is_just_as_good_is_accepted():
    line = "discard seat=0 dealer=1 scores=0,0 hand=2C,5C,5D,5H,KD,KS"
    add_attempt(RUNS, Attempt(DrillPosition(line, 121, True), False, 0))
    drills = Drills(RUNS, " ".join)
    drill = drills.next_drill()
    assert drill.view.hand != drill.position.view.hand
    for king in ("KD", "KS"):
        assert not drills.answer(drill, drill.shown(["2C", king])).is_mistake
    assert drills.answer(drill, drill.shown(["5C", "5D"])).is_mistake


def test_drills_in_the_terminal_leave_a_damaged_file_alone(arena, monkeypatch):
    RUNS.mkdir()
    Path("runs/drills.json").write_text("{")
    monkeypatch.setattr("sys.stdin", io.StringIO("zz\n1 2\nq\n"))
    told = arena("play", "--drill", "--seed", 1)
    assert "is not a card" in told.out
    assert "of 1 right" in told.out
    assert "runs/drills.json" in told.err
    assert Path("runs/drills.json").read_text() == "{"
