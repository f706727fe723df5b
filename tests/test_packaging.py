"""What is shipped, and what works on a system that is not POSIX."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from importlib.util import find_spec
from pathlib import Path

from bots.house import house_bot
from support import ARENA, ROOT, as_repository, need, write_log

WITHOUT_POSIX = """
import json, sys
sys.modules.update(resource=None, fcntl=None, termios=None)
import arena.api
from arena.cli import main
print(json.dumps([main(words.split()) for words in sys.argv[1:]]))
"""


def test_without_posix_the_commands_that_start_no_bot_work_and_the_others_say_why():
    write_log("a.jsonl", {name: house_bot(name) for name in ("greedy", "random")}, 2, target=31)
    working = [
        *("score 5C 5D 5H JS 5S", "advise 2C 5H 9D TD JS KH --dealer", "new mine", "bots"),
        *(f"{command} a.jsonl" for command in ("standings", "replay", "report", "review")),
        *("replay a.jsonl --verify", "export a.jsonl --out examples.jsonl"),
    ]
    refused = ["run", "duel a b", "league c --out d", "resume d", "check a", "compare a b", "play"]
    refused.append("tune a B=0..1 --against c --games 1000")
    command = [sys.executable, "-c", WITHOUT_POSIX, *working, *refused]
    done = subprocess.run(command, capture_output=True, text=True)
    assert json.loads(done.stdout.splitlines()[-1]) == [0] * len(working) + [1] * len(refused)
    assert done.stderr.count("use WSL") == len(refused)


def test_a_failed_build_installs_the_sources_and_the_version_gives_the_compilers_error():
    need(find_spec("hatchling") and find_spec("Cython"), "hatchling with Cython")
    shutil.copytree(ROOT / "referee", "referee", ignore=shutil.ignore_patterns("*.so"))
    project = (ROOT / "pyproject.toml").read_text()
    project = re.sub(r"(?s)Og = \[.*?\n\n", 'O1 = ["referee/fast/built.pyx"]\n\n', project)
    Path("pyproject.toml").write_text(project)
    for name in ("README.md", "protocol.md"):
        Path(name).touch()
    Path("cc").write_text("#!/bin/sh\necho 'error: unknown flag -fsomething' >&2; exit 1\n")
    Path("cc").chmod(0o755)
    env = os.environ | {"CC": str(Path("cc").resolve()), "ARENA_PLAIN": ""}
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel"]
    assert "unknown flag" in subprocess.check_output(
        build, env=env, stderr=subprocess.STDOUT, text=True
    )
    (wheel,) = Path("dist").glob("*-none-any.whl")
    shutil.unpack_archive(wheel, "installed", "zip")
    said = subprocess.run(
        [*ARENA, "--version"], cwd="installed", env=env, capture_output=True, text=True
    )
    assert said.stdout.endswith("0.5.0 plain\n")
    assert "error: unknown flag -fsomething" in said.stderr


def test_the_sdist_holds_only_tracked_files():
    need(find_spec("hatchling"), "hatchling")
    from hatchling.builders.sdist import SdistBuilder

    tracked = {name: (ROOT / name).read_text() for name in ("pyproject.toml", ".ci/sdist.py")}
    as_repository("checkout", tracked | {"README.md": "", "arena/api.py": ""})
    for secret in ("league.json", "arena/league.json"):
        Path("checkout", secret).write_text("a seed")
    (made,) = SdistBuilder(str(Path("checkout").resolve())).build(directory=".")
    with tarfile.open(made) as sdist:
        names = {name.partition("/")[2] for name in sdist.getnames()}
    assert names - {".gitignore"} == {*tracked, "README.md", "arena/api.py", "PKG-INFO"}


def test_every_package_says_that_it_is_typed():
    assert [
        top for top in ("arena", "bots", "referee") if not (ROOT / top / "py.typed").exists()
    ] == []
