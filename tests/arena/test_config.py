import random
from pathlib import Path

import pytest

from arena.config.config import read_config
from arena.errors import BadInput
from support import ROOT, damaged

SAMPLE = """\
games: 10000
seed: 007
rules: {players: 2, target: 61, points: [1, 2, 3]}
move_time: 500ms
memory: 512MB
bots:
  - greedy
  - name: no
    run: ./deep --plies 3 'a b'
    env: {DEPTH: 010}
  - {name: 007, run: expert}
"""


def read(data):
    Path("c.yaml").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_config(Path("c.yaml"))


def test_values_mean_what_was_written():
    config = read(SAMPLE)
    assert (config.games, config.seed, config.settings.move_time) == (10000, "007", 0.5)
    assert config.settings.rules.points == (1, 2, 3)
    assert [bot.name for bot in config.bots] == ["greedy", "no", "007"]
    deep = config.bots[1]
    assert deep.run == ["./deep", "--plies", "3", "a b"]
    assert (deep.env, deep.limits.memory, deep.dir) == (
        {"DEPTH": "010"},
        512 << 20,
        str(Path.cwd()),
    )


@pytest.mark.parametrize(
    "saved",
    [
        *(SAMPLE.encode(codec) for codec in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")),
        (SAMPLE + "# café\n").encode("cp1252"),
        SAMPLE.replace("\n", "\r\n"),
        SAMPLE.replace("  ", "\xa0\xa0"),
        f"---\n{SAMPLE}---\n",
        *(SAMPLE.replace("move_time", key) for key in ("move-time", "Move Time", "moveTime")),
        SAMPLE.replace("bots", "BOTS").replace("name", "Name"),
        *(SAMPLE.replace("10000", games) for games in ("10,000", "1e4", "10_000", "'10 000'")),
        *(SAMPLE.replace("500ms", time) for time in ("0.5", "0.5 s", "500 MS")),
    ],
    ids=lambda _: "",
)
def test_a_config_means_the_same_however_it_is_saved(saved):
    assert read(saved) == read(SAMPLE)


@pytest.mark.parametrize("run", ["{python} a.py", '"{python} a.py"', "[{python}, a.py]"])
def test_the_python_placeholder_needs_no_quotes(run):
    assert read(f"bots:\n- greedy\n- run: {run}\n").bots[1].run == ["{python}", "a.py"]


def test_paths_are_relative_to_the_file_that_holds_them():
    Path("team/mine").mkdir(parents=True)
    Path("team/mine/bot.yaml").write_text("run: ./go\n")
    Path("team/c.yaml").write_text("bots: [./mine, {name: again, dir: mine, memory: 1GB}]")
    first, second = read_config(Path("team/c.yaml")).bots
    assert first.dir == second.dir == str(Path("team/mine").resolve())
    assert (first.name, second.name, second.limits.memory) == ("mine", "again", 1 << 30)


def test_anchors_and_merges_work():
    bots = read("bots:\n- &a {name: a, run: ./x}\n- {<<: *a, name: b}\n").bots
    assert [(bot.name, bot.run) for bot in bots] == [("a", ["./x"]), ("b", ["./x"])]


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("bots:\n\t- greedy\n", "line 2: a tab"),
        ("games: 1\nGames: 2\n", "line 2: the key `games` is repeated; it is also on line 1"),
        (
            "bots: []\ngmaes: 2\n",
            "line 2: unknown key `gmaes` in the config. Did you mean `games`?",
        ),
        ("players: 3\n", "line 1: unknown key `players` here: it belongs under `rules`"),
        ("bots: [greedy, expret]", "Did you mean `expert`?"),
        ("bots: [greedy]", "at least 2 bots"),
        ("bots:\n- greedy\n- {name: GREEDY, run: x}", "line 3: two bots are named"),
        ("bots: [greedy, {name: x}]", "needs `run`"),
        ("bots: [greedy, {run: a && b}]", "no shell is used"),
        ("bots: [greedy, expert]\ngames: 10.000", "line 2: `games` is `10.000`, which can be read"),
        ("bots: [greedy, expert]\ngames: -1", "whole number"),
        ("bots: [greedy, expert]\nmemory: 512", "with its unit"),
        ("bots: [greedy, expert]\nrules: {players: 5}", "from 2 to 4"),
        ("bots: [greedy, expert]\ngauntlet: [gredy]", "Did you mean `greedy`?"),
        ("", "empty"),
        ("#" * (2 << 20), "limit of 1 MB"),
        ("bots: " + "[" * 50 + "]" * 50, "20 levels"),
        (BOMB, "200,000 values"),
        ("a: &a x\nb: [" + "*a, " * 1001 + "]", "1,000 aliases"),
        ("bots: [" + "x, " * 201 + "]", "at most 200 bots"),
    ],
    ids=lambda _: "",
)
def test_a_wrong_config_gets_the_file_the_line_and_the_cause(text, message):
    with pytest.raises(BadInput, match=r"^c\.yaml") as raised:
        read(text)
    assert message in str(raised.value)


def test_damaged_configs_give_results_or_our_own_errors():
    rng, read_well = random.Random(1), 0
    for _ in range(1500):
        try:
            read_well += len(read(damaged(SAMPLE.encode(), rng)).bots) >= 2
        except BadInput as error:
            assert str(error).startswith("c.yaml")
    assert 0 < read_well < 1500


def test_the_shipped_configs_cover_each_table_size():
    configs = [
        read_config(path) for path in (ROOT / "configs").glob("*.yaml") if path.stem != "league"
    ]
    assert sorted(config.settings.rules.players for config in configs) == [2, 3, 4]


@pytest.mark.parametrize("name", ["Zoë", "Søren", "Müller"])
def test_a_name_in_windows_1252_is_read(name):
    config = read(f"# Peña\nbots: [greedy, {{name: {name}, run: random}}]".encode("cp1252"))
    assert config.bots[1].name == name


@pytest.mark.parametrize(("name", "codec"), [("Paweł Żak", "cp1250"), ("Ада", "cp1251")])
def test_a_name_in_another_code_page_is_never_garbled(name, codec):
    with pytest.raises(BadInput, match=r"line 3: the file is not UTF-8.*Save it as UTF-8"):
        read(f"bots:\n- greedy\n- name: {name}\n  run: random\n".encode(codec))


def test_an_empty_file_gets_our_message_and_no_other(arena, caplog):
    Path("empty").touch()
    assert arena("run", "empty", status=2).err == "arena: empty: the file is empty\n"
    assert len(arena("check", "greedy", "--positions", "empty", status=2).err.splitlines()) == 1
    assert caplog.records == []
