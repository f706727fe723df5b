"""Language models as entries."""

import csv
import json
import threading
import zipfile
from pathlib import Path

import pytest
from models import KEY, completion, failure, legal_move, serving, sound

from arena.config.config import read_config
from arena.entries.cached_copies import resolve
from arena.errors import BadInput
from support import league_config, start, wait_for, write_config

SHORT = "--games", 4, "--target", 15, "--seed", 1, "--out", "o"


@pytest.fixture
def server(monkeypatch):
    with serving() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("MODEL", raising=False)
        for name in ("terse", "long"):
            Path(f"{name}.txt").write_text(f"Be {name}.\n$position\n$task")
        yield server


def stored(folder):
    return "".join(f.read_text() for f in Path(folder).rglob("*") if f.is_file())


def bots_of(*entries):
    return read_config({"bots": [*entries, "greedy"]}, resolve=resolve).bots[:-1]


def test_lists_make_an_entry_of_each_combination_and_a_version_follows_what_is_asked(server):
    bots = bots_of({"model": ["a", "b"], "prompt": ["terse.txt", "long.txt"]}, "model:c/d:free")
    assert [bot.name for bot in bots] == ["a terse", "a long", "b terse", "b long", "c/d:free"]
    others = [
        {"params": {"seed": 1}},
        {"params": {"seed": "1"}},
        {"base_url": "http://127.0.0.1:1"},
    ]
    bots += [bots_of({"model": "a", "prompt": "terse.txt", **more})[0] for more in others]
    assert len({bot.model.version for bot in bots}) == 8
    (priced,) = bots_of({"model": "a", "prompt": "terse.txt", "budget": "$1,500"})
    assert (priced.model.version, priced.model.budget) == (bots[0].model.version, 1500)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"prompt": "absent.txt"}, "must name a file"),
        ({"prompt": "empty.txt"}, "so the model would not be told"),
        ({"base_url": "localhost:8080"}, "must be a server's address"),
        ({"key_env": KEY}, "and not the key$"),
        ({"price": {"input": 1}}, "needs `input` and `output`"),
        ({"budget": "lots"}, "an amount of money"),
        ({"params": {"stream": True}}, "cannot set `stream`"),
        ({"run": "./bot"}, "`run` does not go with"),
        ({"model": []}, "lists nothing"),
    ],
)
def test_a_bad_key_of_a_model_is_named(keys, cause):
    Path("empty.txt").touch()
    with pytest.raises(BadInput, match=cause):
        bots_of({"model": "a"} | keys)


def test_an_experiment_gives_one_table_and_a_record_without_credentials(server, arena, no_strays):
    def now_and_then_lost(call, prompt):
        is_lost = "Choose two" in prompt and server.asked[-1]["model"] == "b"
        return completion("<b>Hm</b>\n\n  so?") if is_lost else sound(call, prompt)

    server.answer = now_and_then_lost
    url = server.url.replace("//", "//me:hunter2secret@")
    entry = {"model": ["a", "b"], "prompt": ["terse.txt", "long.txt"], "base_url": url}
    entry |= {"params": {"temperature": 0.5}, "price": {"input": 1, "output": 10}}
    write_config([entry], "experiment.yaml", games=2, rules={"target": 15})
    printed = arena("rate", "experiment.yaml", "--out", "o", "--jobs", 1, "--csv").out
    rows = list(csv.DictReader(printed.splitlines()))
    assert printed == Path("o/ratings.csv").read_text()
    assert {row["bot"] for row in rows} == {"a terse", "a long", "b terse", "b long"}
    assert sum(int(row["input_tokens"]) for row in rows) == 100 * len(server.asked)
    assert sum(float(row["cost"]) for row in rows) == pytest.approx(0.0002 * len(server.asked))
    assert {row["bot"][0] for row in rows if float(row["random_share"])} == {"b"}
    said = " ".join(arena("rate", "--logs", "o").out.split())
    assert "random moves, which were not the model's" in said.partition("games. A rating")[0]
    assert "Strength and cost" in said
    assert "which were not the model's" in arena("standings", "o", "--json").json["headline"]

    record = json.loads(Path("o/models.json").read_text())[1]
    assert (record["model"], list(record["served"])) == ("a", ["mock-2026"])
    assert (record["server"], record["params"]) == (server.url, {"temperature": 0.5})
    assert record["prompt"] == Path("long.txt").read_text()
    page = Path("o/ratings.html").read_text()
    assert all(words in page for words in ('id="strength"', "Be long.", "mock-2026"))
    assert "<b>Hm" not in page
    assert KEY not in stored("o")
    assert "hunter2secret" not in stored("o")
    assert "      # <b>Hm</b>\n      #\n      #   so?" in (
        arena("replay", "o/b-long-vs-champion.jsonl", "--game", 1).out
    )


def test_the_starter_records_the_shells_model_and_keeps_it(server, arena, monkeypatch, no_strays):
    arena("new", "mine", "--lang", "llm")
    assert sorted(file.name for file in Path("mine").iterdir()) == ["bot.yaml", "prompt.txt"]
    assert "export MODEL" in arena("rate", "mine", *SHORT, status=2).err
    monkeypatch.setenv("MODEL", "first")
    monkeypatch.setenv("MAX_CALLS", "5")
    assert "it has made its 5 calls" in arena("rate", "mine", *SHORT, status=1).err
    monkeypatch.delenv("MAX_CALLS")
    monkeypatch.setenv("MODEL", "second")
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1")
    assert "began on the server" in arena("resume", "o", status=2).err
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    resumed = arena("resume", "o", "--json")
    assert "goes on with first" in resumed.err
    assert {body["model"] for body in server.asked} == {"first"}
    assert resumed.json["ratings"][0]["decisions"] == len(server.asked)


def test_a_budget_pauses_the_run_until_it_is_raised(server, arena, no_strays):
    server.answer = lambda call, prompt: completion(
        f"MOVE: {legal_move(prompt)}", usage={"cost": 1}
    )
    Path("mine").mkdir()
    yaml = "model: a\nkey_env: MINE\nenv: {MINE: a-key-in-the-file}\nbudget: %d"
    Path("mine/bot.yaml").write_text(yaml % 3)
    stopped = arena("rate", "mine", *SHORT, "--jobs", 1, status=1).err
    assert "it has spent 3 of its budget of 3" in stopped
    assert "so far: 3 calls, costing 3" in stopped
    Path("mine/bot.yaml").write_text(yaml % 5)
    assert "spent 5 of its budget" in arena("resume", "o", "--jobs", 1, status=1).err
    (rating,) = arena("resume", "o", "--budget", 999, "--json").json["ratings"]
    assert rating["numbers"]["cost"] == rating["decisions"] == len(server.asked)
    assert {body["key"] for body in server.asked} == {"Bearer a-key-in-the-file"}
    assert "a-key-in-the-file" not in stored("o")


def test_a_wait_is_shown_and_a_call_that_hangs_costs_no_other(server, arena, no_strays):
    quota = threading.Semaphore(4)
    answered = set()

    def four_are_answered(call, prompt):
        if prompt == server.asked[0]["messages"][0]["content"] or not quota.acquire(blocking=False):
            return failure(429, "daily quota")
        answered.add(prompt)
        return sound(call, prompt)

    server.answer = four_are_answered
    cards = "--games", 24, "--target", 5, "--seed", 1  # whose first batch has over four requests
    process = start("rate", "model:a", *cards, "--out", "o", "--jobs", 1)
    wait_for(lambda: "waiting for its server: daily quota" in process.stderr.readline(), 60)
    wait_for(lambda: stored("o/answers").count(" calls=1") == 4, 60)
    process.kill()
    process.communicate()
    server.asked.clear()
    server.answer = sound
    arena("resume", "o", "--jobs", 1)
    asked = {body["messages"][0]["content"] for body in server.asked}
    assert asked
    assert asked.isdisjoint(answered)


@pytest.mark.parametrize("bot", ["evil.zip", "others/*"])
def test_a_strangers_bot_yaml_cannot_name_a_model(server, arena, bot):
    yaml = f"model: a\nbase_url: {server.url}"
    with zipfile.ZipFile("evil.zip", "w") as archive:
        archive.writestr("evil/bot.yaml", yaml)
    Path("others/evil").mkdir(parents=True)
    Path("others/evil/bot.yaml").write_text(yaml)
    assert "`model` is refused" in arena("rate", bot, "--no-sandbox", *SHORT, status=2).err
    league_config(["greedy", "evil.zip", {"dir": "others/evil", "name": "typed"}], games=2)
    entries = arena("league", "league.yaml", "--out", "l", "--json", status=None).json["entries"]
    assert sum("`model` is refused" in str(each["problem"]) for each in entries) == 2
    assert server.asked == []


def test_an_organisers_model_plays_in_a_league_and_an_outage_costs_it_no_game(server, arena):
    server.answer = lambda call, prompt: failure(401, "bad key")
    league_config(["greedy", "random", {"model": "a"}], games=2, move_time="1s")
    stopped = arena("league", "league.yaml", "--out", "l", "--json", status=None)
    assert "bad key" in stopped.err
    assert {row["bot"] for row in stopped.json["standings"]} == {"greedy", "random"}
    server.answer = sound
    rows = arena("league", "league.yaml", "--out", "l", "--json").json["standings"]
    assert {(row["games"], row["forfeits"]) for row in rows} == {(4, 0)}
    assert KEY not in "".join(f.read_text() for f in Path("l").rglob("*.json*"))


def test_a_model_passes_the_check_and_is_compared(server, arena, no_strays):
    arena("check", "model:a")
    assert arena("compare", "model:a", "greedy", "--games", 2, "--json").json["unanswered"] == 0
