"""Bots that are slow, or that pay for each move."""

import contextlib
import json
import os
import random
import re
import sys
import time
from collections import Counter
from pathlib import Path

import psutil
import pytest

from arena.parallel import pieces
from arena.tournament.sizing import BlockSizer
from referee.formats.replies import Replies
from referee.match.settings import BotSpec
from referee.processes.batch_times import BatchTimes, BlockTooLarge
from support import (
    FIXTURES,
    as_folder,
    family,
    games_in,
    league_config,
    script_bot,
    start,
    wait_for,
    write_config,
)

pytestmark = pytest.mark.usefixtures("no_strays")
SHORT = {"target": 41}
OTHER = script_bot(name="other")
KILLS = int(os.environ.get("ARENA_TEST_KILLS", 3))


def paid(*options, bill="bill"):
    run = [sys.executable, "-S", "-E", str(FIXTURES / "paid.py"), f"bill={bill}", *options]
    return BotSpec("paid", run, os.getcwd())


def billed(bill="bill"):
    lines = Path(bill).read_text().splitlines() if Path(bill).exists() else []
    return [line.rpartition(" more=") for line in lines]


def asked_twice():
    return sum(times - 1 for times in Counter(request for request, _, _ in billed()).values())


def unbroken(arena, *options, games):
    write_config([paid(*options, bill="whole-bill"), OTHER], "whole.yaml", games=games, rules=SHORT)
    arena("run", "whole.yaml", "--out", "whole")
    return games_in("whole")


def test_a_bot_that_offers_tables_has_full_batches_from_its_first(arena):
    write_config([paid("seconds=0.01"), OTHER], games=200, rules=SHORT)
    arena("run", "run.yaml")
    assert int(billed()[0][2]) > 20
    assert sum(more == "0" for _, _, more in billed()) < 150


def test_a_slow_bot_that_answers_one_by_one_soon_has_games_logged():
    write_config([paid("each=0.02"), OTHER], games=1000, rules=SHORT)
    with start("run", "run.yaml", "--out", "o", "--jobs", 1) as run:
        wait_for(Path("o/paid-vs-other.jsonl").exists)
        run.kill()
    assert len(billed()) < 256


def test_a_first_batch_that_is_too_much_for_the_clock_costs_the_bot_nothing(arena):
    as_folder(
        "sums",
        {
            "bot.yaml": "run: '{python} bot.py'",
            "bot.py": """
import time
from bots.kit import Bot, run
class Sums(Bot):
    def batch(self, requests):
        time.sleep(60 * (len(requests) > 32))
        return [r.legal[0] if hasattr(r, "legal") else r.hand[:2] for r in requests]
run(Sums)
""",
        },
    )
    write_config(["./sums", OTHER], games=128, rules=SHORT, move_time=1)
    rows = arena("run", "run.yaml", "--json").json["standings"]
    assert [(row["games"], row["restarts"], row["forfeits"]) for row in rows] == [(128, 0, 0)] * 2


def test_a_stateless_bot_is_never_asked_twice_for_a_malformed_reply(arena):
    write_config([paid("stateless", "bad=40"), OTHER], games=40, rules=SHORT)
    figures = arena("run", "run.yaml", "--out", "o", "--json").json
    assert 3 < figures["faults"][0]["games"] < 30
    assert figures["faults"][0]["reply"] == "I would rather not"
    assert asked_twice() == 0
    (one_by_one,) = unbroken(arena, "bad=40", "tables=1", games=40).values()
    (together,) = games_in("o").values()
    assert [game["deals"] for game in together] == [game["deals"] for game in one_by_one]


def test_a_killed_run_asks_again_only_what_was_in_flight(arena):
    write_config([paid("stateless", "each=0.006"), OTHER], games=60, rules=SHORT)
    rng = random.Random(1)
    for kill in range(KILLS):
        calls = len(billed()) + rng.randrange(1, 400 // KILLS)
        command = ("resume", "o") if kill else ("run", "run.yaml", "--out", "o")
        with start(*command, "--jobs", 2) as run:
            wait_for(lambda calls=calls: len(billed()) > calls)
            time.sleep(rng.random() * 0.01)
            for process in family():
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
            run.kill()
        wait_for(lambda: not family(), 10)
    arena("resume", "o")
    assert asked_twice() <= 4 * KILLS  # for each job, one in hand and one on its way
    assert games_in("o") == unbroken(arena, games=60)
    assert not Path("o/answers").exists()


@pytest.mark.parametrize("kind", ["stateless", "tables=1"])
def test_a_pause_stops_the_run_scores_nothing_and_is_resumed(arena, kind):
    Path("budget").write_text("150")
    write_config([paid(kind, "budget=budget"), OTHER], games=30, rules=SHORT)
    stopped = arena("run", "run.yaml", "--out", "o", "--json", status=1)
    assert "paid has paused: out of credit" in stopped.err
    assert "arena resume o" in stopped.err
    assert stopped.json["faults"] == []
    Path("budget").unlink()
    arena("resume", "o")
    assert games_in("o") == unbroken(arena, games=30)
    assert asked_twice() <= (0 if kind == "stateless" else 40)


def test_saved_answers_of_another_version_are_said_to_be(arena):
    files = {"bot.py": (FIXTURES / "paid.py").read_text()}
    files["bot.yaml"] = "run: '{python} bot.py stateless bill=../bill budget=../budget'"
    as_folder("mine", files)
    Path("budget").write_text("20")
    write_config(["./mine", OTHER], games=10, rules=SHORT)
    arena("run", "run.yaml", "--out", "o", status=1)
    Path("budget").unlink()
    Path("mine/prompt.txt").write_text("another")
    assert "mine has changed" in arena("resume", "o").err


def test_in_a_league_a_pause_is_a_fault(arena):
    source = (FIXTURES / "paid.py").read_text()
    source = source.replace("if is_spent():", "if fields['scores'].startswith('17,'):")
    as_folder("entries/dodger", {"bot.py": source, "bot.yaml": "run: '{python} bot.py'"})
    league_config(["entries/*", "random"], games=40)
    figures = arena("league", "league.yaml", "--out", "o", "--json", status=None).json
    assert "pause" in json.dumps(figures)
    assert "dodger has paused" not in json.dumps(figures)


def test_resume_plays_the_games_that_a_bot_missed_while_it_was_out(arena):
    Path("budget").write_text("100")
    write_config(
        [paid("tables=1", "exits", "budget=budget"), OTHER], games=60, rules=SHORT, max_faults=3
    )
    first = arena("run", "run.yaml", "--out", "o", "--json")
    kinds = {fault["kind"]: fault["games"] for fault in first.json["faults"]}
    assert kinds["crash"] == 3
    assert kinds["out"] > 40
    assert "arena resume o` plays the games that it missed" in first.err
    Path("budget").unlink()
    second = arena("resume", "o", "--json").json
    assert second["games"] == 60
    assert [(fault["kind"], fault["games"]) for fault in second["faults"]] == [("crash", 3)]
    assert arena("standings", "o", "--json").json["standings"] == second["standings"]
    arena("replay", "o", "--verify")


def test_comments_and_numbers_are_kept_totalled_shown_and_exported(arena):
    write_config([paid("talks"), OTHER], games=4, rules=SHORT)
    assert re.search(r"tokens +cost\npaid", arena("run", "run.yaml", "--out", "o").out)
    moves = len(billed())
    rows = arena("standings", "o", "--json").json["standings"]
    totals = {row["bot"]: row["numbers"] for row in rows}
    assert totals == {"paid": {"tokens": 3 * moves, "cost": moves / 4}, "other": {}}
    assert "total_tokens" in arena("standings", "o", "--csv").out
    assert "so, the end" in " ".join(arena("replay", "o", "--game", 1).out.split())
    examples = list(
        map(json.loads, arena("export", "o", "--bot", "paid", "--out", "-").out.splitlines())
    )
    assert [each["comment"] for each in examples] == [f"{'so, ' * 600}the end"] * moves
    assert [each["numbers"] for each in examples] == [{"tokens": 3, "cost": 0.25}] * moves


def test_a_key_in_a_bots_variables_is_never_stored(arena, monkeypatch):
    entry = {"run": OTHER.run, "env": {"MY_API_KEY": "sk-very-secret", "MAX_TOKENS": "7"}}
    write_config([entry | {"name": "keyed"}, OTHER])
    arena("run", "run.yaml", "--out", "o")
    stored = "".join(file.read_text() for file in Path("o").iterdir())
    assert "sk-very-secret" not in stored
    assert '"MAX_TOKENS": "7"' in stored
    assert "needs MY_API_KEY" in arena("resume", "o", "--games", 6, status=2).err
    monkeypatch.setenv("MY_API_KEY", "sk-very-secret")
    assert arena("resume", "o", "--games", 6).err == ""


@pytest.mark.parametrize(
    ("entry", "keys", "move_ms"),
    [("mine/a", {}, 60_000), ("mine/a", {"move_time": 3}, 3000), ("mine/*", {}, 2000)],
)
def test_only_a_bot_that_is_named_may_ask_for_time(arena, entry, keys, move_ms):
    as_folder("mine/a", {"bot.yaml": json.dumps({"run": OTHER.run, "move_time": "1m"})})
    arena("run", write_config([entry, OTHER], games=2, **keys), "--out", "o")
    assert f'"move_ms":{move_ms},' in Path("o/a-vs-other.jsonl").read_text()


def test_a_stateless_bot_that_wears_out_forfeits_nothing(arena):
    write_config([paid("stateless", "wears=100"), OTHER], games=40, rules=SHORT)
    assert arena("run", "run.yaml", "--out", "o", "--json").json["faults"] == []
    assert sum(more == "0" for _, _, more in billed()) < len(billed()) / 4
    (whole,) = unbroken(arena, games=40).values()
    (worn,) = games_in("o").values()
    assert [game["deals"] for game in worn] == [game["deals"] for game in whole]


def test_a_crash_that_repeats_on_one_request_still_loses_that_game(arena):
    write_config([paid("stateless", "dies=200"), OTHER], games=20, rules=SHORT)
    (fault,) = arena("run", "run.yaml", "--out", "o", "--json").json["faults"]
    assert 0 < fault["games"] < 10
    (games,) = games_in("o").values()
    requests = [game["fault"]["request"] for game in games if game.get("fault")]
    assert all(int(re.search(r"random=(\d+)", each)[1]) % 200 == 0 for each in requests)


def test_a_block_has_few_games_where_their_comments_are_long():
    times = BatchTimes()
    replies = Replies(["play 5H"] * 256, comments=dict.fromkeys(range(256), "x" * 20_000))
    times.add(replies, 256)
    with pytest.raises(BlockTooLarge) as raised:
        times.weigh_comments(replies, games=256)
    sizer = BlockSizer(round_size=2)
    sizer.rounds = 128
    sizer.fit(2 * raised.value.game_bytes)
    assert 1 <= sizer.rounds <= 12
    assert [len(piece) for piece in pieces(["x" * 300_000] * 5, 1000, len)] == [2, 2, 1]


def test_a_comment_keeps_its_lines_and_is_kept_before_an_illegal_move(arena):
    source = """
import sys
for line in sys.stdin:
    if line.startswith("hello"):
        print("ready", flush=True)
    elif line.startswith("discard"):
        print("# First.\\n#\\n#   - indented\\ndiscard " + " ".join(
            line.split("hand=")[1].split()[0].split(",")[:2]), flush=True)
    elif line.startswith("play"):
        starter = line.split("starter=")[1][:2]
        print("# I hold a card\\n# that I do not.\\nplay", starter, flush=True)
"""
    as_folder("talker", {"bot.yaml": "run: '{python} bot.py'", "bot.py": source})
    write_config(["./talker", OTHER], games=2, rules=SHORT)
    arena("run", "run.yaml", "--out", "o")
    shown = arena("replay", "o", "--game", 1).out
    assert re.search(r"# First\.\n +#\n +#   - indented\n", shown)
    assert re.search(r"# I hold a card\n +# that I do not\.", shown)
    (games,) = games_in("o").values()
    assert games[0]["fault"]["comment"] == "I hold a card\nthat I do not."
