import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from support import as_folder, bot_files, need, script_bot

pytestmark = pytest.mark.usefixtures("no_strays")


def check(arena, habit, status):
    return arena("check", shlex.join(script_bot(habit).run), "--start-time", 3, status=status).out


@pytest.mark.parametrize(
    ("habit", "step", "cause"),
    [
        ("never-flushes", "greeting", "does not flush"),
        ("echoes", "greeting", "echoes its input"),
        ("debugs", "discards", "debugging"),
        ("throws-too-few", "discards", "too few cards"),
        ("omits-game", "discards", "omits `game=`"),
        ("answers-result", "discards", "answers `result`"),
        ("crashes", "discards", "The bot stopped"),
        ("plays-thrown", "plays", "a card that it threw"),
        ("passes-31", "plays", "passes 31"),
        ("splits-empty", "empty lists", "one empty card"),
        ("by-position", "unknown fields", "by position"),
        ("dies-in-batch", "batches", "does not answer a batch"),
        ("ignores-quit", "quit", "does not exit on `quit`"),
        ("ignores-eof", "end of input", "does not exit at the end of input"),
    ],
)
def test_check_names_the_cause(arena, habit, step, cause):
    text = check(arena, habit, 1)
    assert f"FAIL  {step}\n" in text
    assert cause in " ".join(text.partition("Cause:")[2].partition("Fix:")[0].split())
    assert "paste:\nhello protocol=1" in text


def test_the_lines_to_paste_bring_the_fault_back(arena):
    lines = check(arena, "splits-empty", 1).partition("paste:\n")[2]
    again = subprocess.run(
        script_bot("splits-empty").run, input=lines, capture_output=True, text=True
    )
    assert "IndexError" in again.stderr


def test_a_file_that_is_not_executable_is_named(arena):
    Path("bot.sh").write_text("#!/bin/sh\n")
    assert "chmod +x" in " ".join(arena("check", "./bot.sh", status=1).out.split())


def test_a_sound_bot_passes_and_may_refuse_some_tables(arena):
    text = check(arena, "two-only results single comments", 0)
    assert "3 players       refused: not for me" in text
    assert "decisions a second" in text


def test_a_bot_that_lacks_a_module_is_told_so(arena):
    as_folder("lacking", bot_files() | {"bot.py": "import no_such_module"})
    said = " ".join(arena("check", "lacking", status=1).out.split())
    assert "imports the module `no_such_module`" in said


def test_a_bot_that_reads_ahead_is_told_so(arena):
    need(shutil.which("mawk"), "mawk")
    Path("bot.awk").write_text('/^hello/ { print "ready"; fflush() }')
    assert (
        "mawk -W interactive" in arena("check", "mawk -f bot.awk", "--start-time", 1, status=1).out
    )
