"""A folder holds only what is plainly no secret, and a run resumes all the same."""

import json
import shutil
from pathlib import Path

import pytest

from arena.store.withheld import is_safe
from support import (
    PYTHON_BOT,
    as_folder,
    as_repository,
    bot_files,
    league_config,
    write_config,
)

pytestmark = pytest.mark.usefixtures("no_strays")
ENV = {
    "OPENAI_KEY": "sk-one",
    "HF_AUTH": "hf_two",
    "DB_PASS": "492817",
    "SERVER": "https://me:four4@example.org/v1",
    "X": "fivefold",
}
WORDS = "--api-key", "sixsix", "--token=seven7", "-peight8"
SECRETS = "sk-one", "hf_two", "492817", "four4", "fivefold", "sixsix", "seven7", "eight8"
NOTING = """import json, os, sys
json.dump([sys.argv[1:], dict(os.environ)], open(os.environ["ARENA_TEST"] + "/seen.log", "w"))
"""


def noting_bot(folder=".", **keys):
    """A bot that writes down its arguments and variables."""
    files = {"bot.py": NOTING + bot_files()["bot.py"]}
    return as_folder(folder, files | {"bot.yaml": json.dumps({"run": PYTHON_BOT, **keys})})


def seen():
    words, env = json.loads(Path("seen.log").read_text())
    Path("seen.log").unlink()
    return tuple(words), env


def secrets_in(folder, printed=""):
    files = [file for file in Path(folder).rglob("*") if file.is_file()]
    assert files
    text = printed + "".join(f"{file}\n{file.read_text('latin-1')}" for file in files)
    return [secret for secret in SECRETS if secret in text]


@pytest.mark.parametrize("text", ["", "7", "20000", "-0.25", "True", "-O2", "--plies=3", "bot.py"])
def test_numbers_flags_and_files_are_safe(text):
    assert is_safe(text, str(noting_bot()))


@pytest.mark.parametrize("text", ["hunter", "4829", "-phunter", "--key=a", "no.py", "http://a/b"])
def test_nothing_else_is(text):
    assert not is_safe(text, str(noting_bot()))


def test_a_run_stores_no_secret_and_resumes_with_them_all(arena):
    noting_bot()
    config = write_config([{"run": [*PYTHON_BOT, *WORDS], "env": ENV}, "random"])
    printed = arena("run", config, "--out", "o", "--wire", "--json").out
    Path(config).unlink()
    seen()
    resumed = arena("resume", "o", "--games", 6)
    words, env = seen()
    assert (words, ENV.items() <= env.items(), "changed" in resumed.err) == (WORDS, True, False)
    arena("report", "o")
    assert secrets_in("o", printed + resumed.out) == []
    assert {file.stat().st_mode & 0o77 for file in Path(".state").rglob("withheld/*")} == {0}


def test_on_another_machine_what_is_missing_is_named(arena, monkeypatch):
    noting_bot()
    for out, entry in ("a", {"env": {"STYLE": "bold"}}), ("b", {"run": [*PYTHON_BOT, "bold"]}):
        arena("run", write_config([{"run": PYTHON_BOT} | entry, "random"]), "--out", out)
    shutil.rmtree(".state")
    assert "bot needs STYLE" in arena("resume", "a", "--games", 6, status=2).err
    assert "Copy the folder" in arena("resume", "b", "--games", 6, status=2).err
    monkeypatch.setenv("STYLE", "bold")
    assert arena("resume", "a", "--games", 6, "--json").json["warnings"] == []


def test_no_name_and_no_fault_repeats_a_key(arena):
    files = bot_files()
    crash = "if 'b' in sys.argv: sys.exit(f'{sys.argv} {os.environ[\"HF_AUTH\"]}')\n        misb"
    as_folder(".", {"bot.py": files["bot.py"].replace("        misb", f"        {crash}", 1)})
    first = {"run": [*PYTHON_BOT, "a", "--api-key", "seven7"], "env": {"HF_AUTH": "sk-one"}}
    second = {"run": [*PYTHON_BOT, "b", "--api-key", "sixsix"], "env": {"HF_AUTH": "hf_two"}}
    said = arena("run", write_config([first, second]), "--out", "o", "--wire", "--json")
    assert [row["bot"] for row in said.json["standings"]] == ["bot-a", "bot-b"]
    assert "(withheld)" in said.json["faults"][0]["stderr"]
    assert secrets_in("o", said.out) == []


def test_a_password_in_a_repositorys_address_is_not_stored(arena, monkeypatch, tmp_path):
    as_repository("theirs", bot_files())
    url = "https://me:four4@example.org/"
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv("GIT_CONFIG_KEY_0", f"url.file://{tmp_path}/.insteadOf")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", url)
    bots = [{"git": f"{url}theirs"}, "random"]
    arena("run", write_config(bots, sandbox=False), "--out", "o")
    shutil.rmtree(".cache")
    arena("resume", "o", "--games", 6)
    arena("league", league_config([*bots, {"git": f"{url}absent"}]), "--out", "o/league")
    assert secrets_in("o") == []


def test_a_league_stores_no_secret_of_its_config_and_can_move_to_another_machine(arena):
    noting_bot("mine")
    entry = {"dir": "mine", "run": [*PYTHON_BOT, *WORDS], "env": ENV}
    arena("league", league_config([entry, "random"]), "--out", "o")
    seen()
    shutil.rmtree(".state")
    said = arena("league", league_config([entry, "random"], games=6), "--out", "o", "--json")
    words, env = seen()
    assert (said.json["played"], words, ENV.items() <= env.items()) == (2, WORDS, True)
    assert secrets_in("o", said.out) == []


def test_a_mended_bot_yaml_is_used_and_the_change_is_said_first(arena):
    noting_bot("mine", env={"MAX_CALLS": "5", "OPENAI_KEY": "sk-one", "PLIES": "1", "OLD": "1"})
    config = write_config([{"dir": "mine", "env": {"PLIES": "3"}}, "random"])
    arena("run", config, "--out", "o")
    assert "changed" not in arena("resume", "o", "--games", 6).err
    noting_bot("mine", env={"MAX_CALLS": "500", "OPENAI_KEY": "hf_two", "PLIES": "2", "NEW": "1"})
    said = arena("resume", "o", "--games", 8).err
    assert said.startswith("arena: mine has changed.")
    assert "sets these variables: PLIES." in said
    _, env = seen()
    names = "MAX_CALLS", "OPENAI_KEY", "PLIES", "NEW", "OLD"
    assert list(map(env.get, names)) == ["500", "hf_two", "3", "1", None]
    assert secrets_in("o") == []


def test_a_swept_variable_does_not_follow_the_bot_yaml(arena):
    noting_bot("mine", env={"STYLE": "bold"})
    config = write_config([{"dir": "mine", "sweep": {"STYLE": ["bold"]}}, "random"])
    arena("run", config, "--out", "o")
    noting_bot("mine", env={"STYLE": "shy"})
    arena("resume", "o", "--games", 6)
    assert seen()[1]["STYLE"] == "bold"
