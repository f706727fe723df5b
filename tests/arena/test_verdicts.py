"""A figure claims only what the games show."""

import json
import math
import os
import random
import shlex
import shutil
import subprocess
from pathlib import Path
from statistics import fmean

import pytest

from arena.config.config import read_config
from arena.config.inplace import from_argument, from_arguments
from arena.stats.standings import summarise
from arena.stats.tally import Tally
from arena.store.versions import version_of
from bots.house import house_bot
from referee.cribbage.rules import Rules
from referee.formats.log import GameRecord, new_header
from referee.match.settings import BotSpec
from support import ARENA, outcomes, script_bot, write_config, write_log

A, B = (script_bot(name=name) for name in "ab")


def standings(arena, *paths):
    return arena("standings", *paths or ".", "--json").json


def order(figures):
    return [row["bot"] for row in figures["standings"]]


def report(arena):
    arena("report", ".")
    return Path("report.html").read_text()


def test_bots_that_met_different_opposition_are_ranked_by_rating(arena):
    outcomes("expert", "greedy", 20, 120, 60)
    outcomes("greedy", "random", 0, 4, 196)
    figures = standings(arena)
    assert (figures["ranked_by"], order(figures)) == ("elo", ["expert", "greedy", "random"])
    assert figures["standings"][0]["apart_from_next"]
    for text in (figures["warnings"][0], arena("standings", ".").out, report(arena)):
        assert "The schedule is uneven" in text
    assert "expert has the highest rating, but has not met every other bot" in report(arena)
    outcomes("expert", "random", 0, 4, 196)
    assert (standings(arena)["ranked_by"], standings(arena)["warnings"]) == ("match_points", [])


def test_the_mark_tests_the_gap_in_match_points_when_those_rank(arena):
    outcomes("a", "b", 60, 100, 40, loser_on=(100, 80))  # a wins less often, but always by a skunk
    figures = standings(arena)
    assert (order(figures), figures["standings"][0]["apart_from_next"]) == (["a", "b"], True)
    outcomes("a", "b", 96, 76, 28, loser_on=(100, 80))  # 268 points to 264, but far apart in wins
    assert standings(arena)["standings"][0]["apart_from_next"] is False
    assert "too close to call" in report(arena)


def test_three_player_ratings_allow_for_uneven_schedules_and_cover_the_truth():
    rng, covered = random.Random(1), 0
    strength = {"a": 1.3, "b": 1.1, "c": 1, "d": 0.4}
    middle = fmean(400 * math.log10(each) for each in strength.values())
    for _ in range(150):
        tallies = []
        for bots in (["a", "b", "c"], ["b", "c", "d"]):
            tallies.append(tally := Tally(Path(bots[0]), new_header(bots, Rules(3), 1)))
            for game, seat in enumerate(rng.choices(range(3), map(strength.get, bots), k=240)):
                scores, points = [100 + 21 * (n == seat) for n in range(3)], [(0,) * 7] * 3
                tally.add(GameRecord(game + 1, game // 6 + 1, bots, b"[]", scores, seat, points))
        for row in summarise(tallies).standings:
            covered += (
                row.elo_ci[0] <= 400 * math.log10(strength[row.bot]) - middle <= row.elo_ci[1]
            )
    assert 0.92 <= covered / 600 <= 0.98


def test_bots_that_no_chain_of_matches_joins_are_separate_groups(arena):
    outcomes("a", "b", 10, 20, 30)
    outcomes("c", "d", 0, 0, 60)
    figures = standings(arena)
    assert [(row["bot"], row["group"], row["apart_from_next"]) for row in figures["standings"]] == [
        *(("a", 1, True), ("b", 1, None), ("c", 2, True), ("d", 2, None))
    ]
    assert "2 separate groups" in figures["warnings"][0]
    assert "Group 2, by" in arena("standings", ".").out
    assert "finishes first" not in report(arena)


def test_a_game_is_its_cards_seats_and_moves(arena):
    class Talker(type(house_bot("random"))):
        def play(self, request):
            request.comment = "hm"
            return super().play(request)

    plain = house_bot("random")
    header, *games = write_log("1.jsonl", {"a": plain, "b": plain}, 10).read_text().splitlines()
    write_log("2.jsonl", {"b": plain, "a": Talker()}, 12)
    lines = [header, *reversed(games)]
    Path("3.jsonl").write_text("\n".join(json.dumps(json.loads(line)) for line in lines))
    figures = standings(arena)
    assert figures["games"] == 12
    assert figures["standings"] == standings(arena, "2.jsonl")["standings"]
    assert ["count once" in warning for warning in figures["warnings"]] == [True, True]
    write_log("4.jsonl", {"a": house_bot("greedy"), "b": plain}, 10)
    assert standings(arena)["games"] == 22


def test_a_bot_that_changed_between_runs_or_during_one_is_named(arena):
    Path("mine").mkdir()
    Path("mine/bot.yaml").write_text(f"run: {A.run}")
    Path("data").mkdir()
    Path("mine/linked").symlink_to("../data")
    write_config(["./mine", B])
    for seed in (1, 2):
        arena("run", "run.yaml", "--seed", seed, "--out", seed)
    assert standings(arena, 1, 2)["warnings"] == []
    Path("data/weights").write_text("new")
    arena("run", "run.yaml", "--seed", 3, "--out", 3)
    assert [warning[:16] for warning in standings(arena, 1, 3)["warnings"]] == ["mine has changed"]

    meddler = {"name": "c", "run": ["sh", "-c", f"echo >> data/weights; exec {shlex.join(A.run)}"]}
    arena("run", write_config(["./mine", B, meddler], games=20), "--out", 4)
    assert [warning[:16] for warning in standings(arena, 4)["warnings"]] == ["mine has changed"]


def test_a_big_file_is_not_read_whole_and_a_change_to_it_still_shows():
    Path("big").touch()
    os.truncate("big", 1 << 40)
    bot = BotSpec("a", ["./a"], os.getcwd(), kind="folder")
    before = version_of(bot)
    assert version_of(bot) == before
    os.utime("big", (1, 1))
    assert version_of(bot) != before


@pytest.mark.parametrize("new", ["only-greets", ""])
def test_no_verdict_rests_on_games_that_were_never_played(arena, new):
    bots = (shlex.join(script_bot(habit).run) for habit in (new, "only-greets again"))
    duel = arena("duel", *bots, "--json", status=1).json
    assert duel["verdict"] != "stronger"
    assert duel["games"] <= 20
    assert "no verdict" in duel["warnings"][-1]


def test_a_duel_is_ranked_by_what_it_tests_and_gives_its_gains_intervals(arena):
    duel = arena("duel", "greedy", "random", "--seed", 1, "--out", "o", "--json").json
    assert duel["ranked_by"] == standings(arena, "o")["ranked_by"] == "win_rate"
    low, high = duel["gain_per_deal_ci"]["hand"]
    assert 2 < low < duel["gain_per_deal"]["hand"] < high < 5
    assert f"±{(high - low) / 2:.2f} in hand" in arena("resume", "o").out


def test_intervals_of_points_per_deal_cover_the_truth():
    rng, covered = random.Random(2), 0
    for _ in range(400):
        tally = Tally(Path("log"), new_header(["a", "b"], Rules(), 1))
        for number in range(1, 21):
            luck, deals = rng.randrange(-3, 4), rng.randint(3, 5)  # both games share the cards
            for game, seats in enumerate((["a", "b"], ["b", "a"]), 2 * number):
                points = [(deals, 0, deals * (8 + luck) + rng.randint(-2, 2), 0, 1, 0, 0)] * 2
                tally.add(GameRecord(game, number, seats, b"[]", [121, 99], 0, points))
        low, high = summarise([tally]).standings[0].points_per_deal_ci.dealer_hand
        covered += low <= 8 <= high
    assert 0.92 <= covered / 400 <= 0.98


@pytest.mark.parametrize("ending", ["| true", ">&-", "2>&- <&- | head -1"])
def test_a_lost_duel_never_exits_0_whoever_reads_it(ending):
    duel = shlex.join([*ARENA, "duel", "random", "greedy", "--jobs", "1", "--margin", "40"])
    script = f"{duel} {ending}; exit ${{PIPESTATUS[0]}}"
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")


def test_with_three_players_an_unplayed_game_says_nothing_of_the_other_two(arena):
    write_config([A, B, script_bot("crashes")], rules={"players": 3}, games=60, max_faults=3)
    figures = arena("run", "run.yaml", "--out", "o", "--json").json
    assert [
        (row["bot"], row["games"], row["wins"], row["avg_pegs"]) for row in figures["standings"]
    ] == [*(("a", 0, 0, None), ("b", 0, 0, None), ("crashes", 60, 0, None))]
    assert "57 of its games were not played" in figures["warnings"][0]
    arena("report", "o")
    assert "Standings" in arena("standings", "o").out


def test_a_copy_of_a_new_bot_goes_by_its_own_folder(arena):
    arena("new", "v1")
    shutil.copytree("v1", "v3")
    assert from_argument("v3").name == "v3"


@pytest.mark.parametrize(
    ("texts", "names"),
    [
        (["python3 t.py", "python3 t.py high"], ["t", "t-high"]),
        (["sh t.py --depth 1", "sh t.py --depth 2"], ["t-1", "t-2"]),
        (["v2/bot", "v1/bot"], ["v2/bot", "v1/bot"]),
        (["sh v2/t.py", "sh v1/t.py"], ["v2/t", "v1/t"]),
        (["greedy", "greedy"], ["greedy", "greedy-2"]),
    ],
)
def test_default_names_tell_bots_apart_by_what_differs(texts, names):
    for folder in ("v1", "v2"):
        Path(folder, "bot").mkdir(parents=True)
        Path(folder, "bot/bot.yaml").write_text("run: ./it")
        Path(folder, "t.py").touch()
    Path("t.py").touch()
    assert [bot.name for bot in from_arguments(texts)] == names
    assert [bot.name for bot in read_config(Path(write_config(["random"])), texts).bots][
        1:
    ] == names
