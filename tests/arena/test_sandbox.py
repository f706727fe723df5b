import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from referee.processes.pythons import pythons_for
from referee.processes.sandbox import sandbox_fault
from referee.processes.usage import tree_of
from support import ARENA, FIXTURES, ROOT, as_folder, bot_files, need, write_config

pytestmark = pytest.mark.usefixtures("no_strays")


@pytest.mark.parametrize("sandbox", [False, True])
def test_only_the_sandbox_stops_a_prying_bot(arena, tmp_path, monkeypatch, sandbox):
    need(shutil.which("bwrap"), "bubblewrap")
    monkeypatch.setenv("SCRATCH", str(tmp_path))
    Path("rival").mkdir()
    Path("rival/bot.yaml").write_text("run: '{python} -m bots random'")
    Path("own").mkdir()
    for folder in (".", "own"):
        shutil.copy(FIXTURES / "prier.py", folder)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        run = ["{python}", "prier.py", str(tmp_path), str(listener.getsockname()[1])]
        # One has a folder of its own. The other's holds the config, the run and its rivals.
        bots = [{"name": "a", "run": run, "dir": "own"}, {"name": "b", "run": run}, "./rival"]
        config = write_config(bots, seed="secret", sandbox=sandbox)
        lines = arena("run", config, "--out", "out", status=1).err.splitlines()
    worked = "temporary" if sandbox else "config run rival environment write network temporary"
    assert [line.rpartition(": ")[2] for line in lines] == [worked, worked]


def test_the_house_bots_play_in_the_sandbox(arena):
    need(shutil.which("bwrap"), "bubblewrap")
    bots = ["random", "greedy", "expert", "champion"]
    config = write_config(bots, games=2, sandbox=True, gauntlet=["random"])
    rows = arena("run", config, "--json").json["standings"]
    assert {row["bot"]: row["forfeits"] for row in rows} == dict.fromkeys(bots, 0)


def test_without_bubblewrap_nothing_is_played(arena, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    config = write_config(["random", "greedy"], sandbox=True)
    assert "Install bubblewrap" in arena("run", config, status=1).err
    assert not Path("runs").exists()


def plays_shut_in(arena, *bots):
    need(shutil.which("bwrap"), "bubblewrap")
    config = write_config([*bots, "random"], games=2, sandbox=True, gauntlet=["random"])
    assert not any(row["forfeits"] for row in arena("run", config, "--json").json["standings"])


def test_virtual_environments_play_wherever_they_and_their_python_lie(arena, tmp_path):
    other, real = tmp_path / "other", Path(sys.executable).resolve()
    (other / "bin").mkdir(parents=True)
    shutil.copy(real, other / "bin/python3")
    (other / "lib").symlink_to(real.parents[1] / "lib")
    Path("links").mkdir()
    Path("links/python3").symlink_to(other / "bin/python3")
    for name, environment in (("inside", "inside/.venv"), ("outside", "environments/one")):
        subprocess.check_call(
            [tmp_path / "links/python3", "-m", "venv", "--without-pip", environment]
        )
        run = os.path.relpath(f"{environment}/bin/python", name)
        as_folder(name, bot_files() | {"bot.yaml": f"run: {run} bot.py"})
    plays_shut_in(arena, "./inside", "./outside")

    subprocess.check_call(["links/python3", "-m", "venv", "--without-pip", "arenas"])
    (packages,) = Path("arenas").glob("lib/*/site-packages")
    (packages / "ours.pth").write_text("\n".join([str(ROOT), *sys.path]))
    command = ["arenas/bin/python", "-m", "arena", "run", "run.yaml", "--games", "2", "--jobs", "1"]
    subprocess.run(command, check=True)


def test_a_forged_environment_opens_no_other_folder(tmp_path):
    as_folder("private", {"bin/python3": "", "secret": ""})
    as_folder("bot/.venv", {"pyvenv.cfg": f"home = {tmp_path}/private/bin", "bin/x": ""})
    Path("bot/.venv/bin/python").symlink_to(tmp_path / "private/bin/python3")
    assert "private" not in str(pythons_for(tmp_path / "bot", ["/bin/sh"]))


def test_a_bot_has_a_user_and_the_same_cap_on_threads_and_is_told_of_a_cut_link(arena, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    needs = "import getpass, os, pwd, sys\nsys.tracebacklimit = 0\n"
    needs += "assert getpass.getuser() == pwd.getpwuid(os.getuid())[0]\n"
    needs += "assert not any(os.access(path, os.W_OK) for path in ('/etc/passwd', '/bin', '/'))\n"
    needs += "assert os.environ['OMP_NUM_THREADS'] == '3'\nopen('models/net')\n"
    files = bot_files()
    as_folder("bot", files | {"bot.py": needs + files["bot.py"], "models/net": ""})
    plays_shut_in(arena, "./bot")
    Path("bot/models").rename("models")
    Path("bot/models").symlink_to("../models")
    assert "sandbox does not follow the link models" in arena("run", "run.yaml", status=1).err


def stand_in_for_bubblewrap(monkeypatch, script):
    as_folder("bin", {"bwrap": f"#!/bin/sh\n{script}"}).joinpath("bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path('bin').resolve()}{os.pathsep}{os.environ['PATH']}")


def test_a_bubblewrap_that_has_no_size_flag_is_enough(arena, monkeypatch):
    need(real := shutil.which("bwrap"), "bubblewrap")
    old = f'case "$*" in --help) exit;; *--size*) exit 1;; esac; exec {real} "$@"'
    stand_in_for_bubblewrap(monkeypatch, old)
    plays_shut_in(arena, "greedy")


def test_where_apparmor_blocks_it_the_profile_is_given(monkeypatch):
    stand_in_for_bubblewrap(monkeypatch, "echo setting up uid map: Permission denied >&2; exit 1")
    Path("restricted").write_text("1\n")
    monkeypatch.setattr("referee.processes.sandbox._APPARMOR", Path("restricted"))
    assert re.search(r"AppArmor(?s:.*)bin/bwrap flags=\(unconfined\)", sandbox_fault().advice)


def test_a_bot_that_is_entered_with_run_alone_sees_only_the_files_that_it_names(arena):
    need(shutil.which("bwrap"), "bubblewrap")
    source = "import glob, os\nif any(map(os.path.getsize, glob.glob('**/*.csv', recursive=True))):"
    source += " exit('seen')\n"
    files = {"class.csv": "name", "src/links.csv": "link", "src/build.py": source}
    as_folder(".", files | {"src/bot.py": source + bot_files()["bot.py"]})
    entry = {"name": "a", "run": "{python} src/bot.py", "build": "{python} src/build.py"}
    plays_shut_in(arena, entry)
    config = write_config([entry | {"dir": "."}, "random"], sandbox=True)
    assert "seen" in arena("run", config, status=1).err


def test_one_that_misses_a_file_beside_it_is_told_why(arena):
    need(shutil.which("bwrap"), "bubblewrap")
    as_folder(".", {"helper.py": "", "bot.py": "import helper\n" + bot_files()["bot.py"]})
    config = write_config([{"run": "{python} bot.py"}, "random"], sandbox=True)
    said = subprocess.run([*ARENA, "run", config], capture_output=True, text=True).stderr
    assert "It needs helper.py, and the sandbox shows only the files that its command" in said


@pytest.mark.parametrize(
    "machine",
    [
        "del os.pidfd_open",  # as in conda-forge's Python
        "resource.setrlimit(resource.RLIMIT_NPROC, (512, 512))",
        "resource.setrlimit(resource.RLIMIT_FSIZE, (10**8, 10**8))",
    ],
)
def test_the_sandbox_works_on_a_machine_with_less(machine):
    need(shutil.which("bwrap"), "bubblewrap")
    as_folder(
        "site", {"sitecustomize.py": f"import os, resource\nif os.getcwd() != '/': {machine}"}
    )
    command = [*ARENA, "run", write_config(["greedy", "random"], sandbox=True), "--jobs", "1"]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": os.path.abspath("site")}, check=True)


def test_all_of_a_bots_children_are_counted():
    script = "for n in $(seq 1200); do sleep 60 & done; echo; read _; kill 0"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen(["sh", "-c", script], **pipes) as bot:
        bot.stdout.readline()
        assert len(tree_of(bot.pid)) == 1201
