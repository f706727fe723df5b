"""`arena check` and a league give a cause only if it is true."""

import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest

from arena.config.inplace import from_argument
from referee.formats.tracebacks import find_crash
from referee.processes.child import start_child
from referee.processes.sandbox import sandbox_fault
from referee.processes.usage import uses_over
from support import as_folder, bot_files, league_config, need, write_config

pytestmark = pytest.mark.usefixtures("no_strays")
UNTRUE = "batch", "flush", "Keep reading", "empty list", "by position", "named above", "likely"

# The tool, the source file, the line that opens `play`, a line that fails once in a thousand
# requests with the kind of that failure, and the kind of error for a line of nonsense.
LANGUAGES = {
    "python": (
        "sh",
        "bot.py",
        "def play(",
        "        1 / (request.random % 1000)",
        "ZeroDivisionError",
        "SyntaxError",
    ),
    "c": (
        "cc",
        "bot.c",
        "int choose_play(",
        'if (atol(field(request, "random")) % 1000 == 0) *(volatile int *)8 = 1;',
        "runtime error|SEGV",
        "syntax error",
    ),
    "javascript": (
        "node",
        "bot.js",
        "function choosePlay(",
        "if (request.random % 1000 === 0) misspelt();",
        "ReferenceError",
        "SyntaxError",
    ),
    "go": (
        "go",
        "bot.go",
        "func choosePlay(",
        '_ = 1 / (request.Int("random") % 1000)',
        "panic",
        "syntax error",
    ),
    "rust": (
        "rustc",
        "bot.rs",
        "fn choose_play(",
        'assert!(request.0["random"].parse::<u64>().unwrap() % 1000 != 0);',
        "panic",
        "syntax error",
    ),
    "java": (
        "javac",
        "Bot.java",
        "choosePlay(Map",
        'int rare = 1 / (Integer.parseInt(request.get("random")) % 1000);',
        "ArithmeticException",
        "syntax error|compile error",
    ),
}
EACH_LANGUAGE = list(LANGUAGES)


def starter_with(arena, language, line, folder="mine"):
    """A starter with this line at the top of its `play`. Gives the line's place."""
    tool, file, opening, *_ = LANGUAGES[language]
    need(shutil.which(tool), f"the toolchain for {language}")
    arena("new", folder, "--lang", language)
    lines = Path(folder, file).read_text().splitlines()
    number = next(n for n, text in enumerate(lines, 1) if opening in text)
    Path(folder, file).write_text("\n".join([*lines[:number], line, *lines[number:], ""]))
    return f"in {file}, line {number + 1}"


def verdict(arena, *args):
    """The cause and the fix that `arena check` gives, and all that it prints."""
    out = arena("check", *args, status=1).out
    return " ".join(out.partition("Cause:")[2].partition("\n\n")[0].split()), out


@pytest.mark.parametrize("language", EACH_LANGUAGE)
def test_a_rare_exception_is_given_with_its_kind_place_and_request(arena, language):
    *_, line, kinds, _ = LANGUAGES[language]
    place = starter_with(arena, language, line)
    said, out = verdict(arena, "mine")
    assert any(f"{kind} {place}" in said for kind in kinds.split("|")), out
    assert [advice for advice in UNTRUE if advice in said] == []
    _, request = out.partition("paste:\n")[2].splitlines()
    assert request.startswith("play ")
    assert int(request.partition(" random=")[2].split()[0]) % 1000 == 0


@pytest.mark.parametrize("language", EACH_LANGUAGE)
def test_a_syntax_error_is_given_with_its_kind_and_place(arena, language):
    place = starter_with(arena, language, '        rank("secret" 1);')
    said, out = verdict(arena, "mine")
    kinds = [*LANGUAGES[language][-1].split("|")]
    assert any(f"{kind} {place}" in said for kind in kinds), out
    assert [advice for advice in UNTRUE if advice in said] == []


def test_a_misspelt_function_is_a_name_error_in_the_check_and_in_a_run(arena):
    place = starter_with(arena, "python", "        peging_points()")
    said, _ = verdict(arena, "mine")
    assert f"NameError {place}" in said
    assert [advice for advice in UNTRUE if advice in said] == []
    figures = arena("run", write_config(["./mine", "random"], max_faults=1), "--json").json
    assert f"NameError {place}" in figures["faults"][0]["detail"]


def test_a_failure_that_takes_many_requests_is_not_put_down_to_batches(arena):
    counted = "        self.n = getattr(self, 'n', 0) + 1; assert self.n % 1500"
    place = starter_with(arena, "python", counted)
    said, out = verdict(arena, "mine")
    assert f"AssertionError {place}" in said
    assert [advice for advice in UNTRUE if advice in said] == []
    assert "only after the" in out


def test_an_error_that_was_survived_is_not_the_cause_of_a_later_exit():
    survived = (
        'Traceback (most recent call last):\n  File "/b/x.py", line 3, in f\n    g()\nKeyError: 1\n'
    )
    assert str(find_crash(survived, "/b", 1)) == "KeyError in x.py, line 3"
    assert find_crash(survived, "/b", -11) is None


def test_a_league_names_each_errors_kind_and_place_and_its_site_only_the_kind(arena):
    places = [
        starter_with(arena, each, '        rank("secret" 1);', f"entries/{each}")
        for each in ("python", "c")
    ]
    arena("new", "entries/misnamed")
    Path("entries/misnamed/bot.py").rename("entries/misnamed/mybot.py")
    entries = arena("league", league_config(), "--out", "league", "--json").json["entries"]
    problems = " ".join(entry["problem"] for entry in entries)
    page = Path("league/site/index.html").read_text()
    for words in (
        f"SyntaxError {places[0]}",
        f"syntax error {places[1]}",
        "names bot.py",
        "has mybot.py",
    ):
        assert (words in problems, words in page) == (True, False)
    assert ("Its build failed" in page, "secret" in page) == (True, False)


def test_a_bot_whose_first_start_is_slow_passes(arena):
    slow_once = (
        "import os, time\nif not os.path.exists('warm'): open('warm', 'w'); time.sleep(1.5)\n"
    )
    as_folder("mine", bot_files() | {"bot.py": slow_once + bot_files()["bot.py"]})
    arena("check", "mine")
    Path("mine/warm").unlink()
    said, _ = verdict(arena, "mine", "--start-time", 0.7)
    assert "did not greet within `start_time`" in said
    assert "flush" not in said


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (
            {"bot.yaml": "run: ./run.sh", "run.sh": "#!/bin/sh\r\nexec true\r\n"},
            "run.sh has Windows line endings",
        ),
        (
            {"bot.yaml": "build: sh b.sh\nrun: ./x", "b.sh": "cd .\r\nfalse\r\n"},
            "b.sh has Windows line endings",
        ),
        ({"bot.yaml": "build: cat *.java\nrun: ./x"}, "Write it as: sh -c 'cat *.java'"),
        ({"bot.yaml": "build: CC=gcc make\nrun: ./x"}, "Write it as: sh -c 'CC=gcc make'"),
        ({"bot.yaml": 'build: sh -c "true && false"\nrun: ./x'}, "`sh -c 'true && false'`"),
        ({"bot.yaml": 'run: ["{python}\xa0bot.py"]'}, "U+00A0 (no-break space)"),
        (
            bot_files() | {"bot.py": "open('bot.log', 'w')"},
            "its own folder is read-only. That gave OSError in bot.py, line 1. Fix: Write"
            " such files under /tmp",
        ),
    ],
    ids=lambda each: each[:30] if isinstance(each, str) else "",
)
def test_a_command_that_cannot_work_is_explained_in_the_sandbox(arena, files, words):
    need(shutil.which("bwrap"), "bubblewrap")
    for file in as_folder("mine", files).iterdir():
        file.chmod(0o755)
    assert words in " ".join(verdict(arena, "--sandbox", "mine")[1].split())


def test_a_no_break_space_parts_the_words_of_a_command():
    as_folder("mine", {"bot.yaml": "run: node\xa0bot.js 'a\xa0b'"})
    assert from_argument("mine").run == ["node", "bot.js", "a\xa0b"]


def test_in_the_sandbox_a_build_finds_tools_in_a_home_folder_and_localhost_resolves(
    arena, monkeypatch, tmp_path
):
    need(shutil.which("bwrap"), "bubblewrap")
    as_folder("home/.cargo/bin", {"rustup": '#!/bin/sh\ncat "$RUSTUP_HOME/bot.py"'}).joinpath(
        "rustup"
    ).chmod(0o755)
    Path("home/.cargo/bin/cargo").symlink_to("rustup")
    looks_up = (
        "import socket as s\ns.getaddrinfo('localhost', 1)\ns.gethostbyname(s.gethostname())\n"
    )
    as_folder("home/.rustup", {"bot.py": looks_up + bot_files()["bot.py"]})
    monkeypatch.setenv("RUSTUP_HOME", f"{tmp_path}/home/.rustup")
    monkeypatch.setenv("PATH", f"{tmp_path}/home/.cargo/bin", prepend=":")
    as_folder("mine", {"bot.yaml": "build: sh -c 'cargo > bot.py'\nrun: '{python} bot.py'"})
    arena("run", write_config(["./mine", "random"], sandbox=True))


def test_resident_memory_counts_where_shares_of_it_may_not_be_read(monkeypatch):
    monkeypatch.setattr(psutil.Process, "memory_full_info", Mock(side_effect=psutil.AccessDenied))
    child = start_child([sys.executable, "-c", "print(flush=True); input()"], ".", {})
    try:
        assert child.read_output(milliseconds=60_000)
        assert [uses_over(child.pids(), size) for size in (1 << 20, 1 << 30)] == [True, False]
    finally:
        child.kill()
        child.close_pipes()


def test_the_advice_for_a_container_names_its_masked_proc(monkeypatch):
    refusal = subprocess.CompletedProcess([], 1, b"", "bwrap: Can't mount proc on /newroot/proc")
    monkeypatch.setattr("referee.processes.sandbox._isolation_flags", lambda _: [])
    monkeypatch.setattr("referee.processes.sandbox._APPARMOR", Path("none"))
    monkeypatch.setattr(shutil, "which", lambda name: name)
    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "run", lambda *_, **__: refusal)
        fault = sandbox_fault()
    assert "/proc" in fault.advice
    assert "systempaths=unconfined" in fault.advice
