"""Other machines than this one, and projects that move."""

import json
import shutil
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest

from arena.config.inplace import from_argument
from arena.store.versions import version_of
from referee.processes.system import quotas
from referee.processes.watchdog import MARK, _marked_by_psutil
from support import FIXTURES, as_folder, bot_files, write_config

pytestmark = pytest.mark.usefixtures("no_strays")


@pytest.mark.parametrize("first_release", [False, True])
def test_a_project_that_is_moved_with_its_runs_resumes(arena, monkeypatch, first_release):
    as_folder("old/mine", bot_files())
    script = shutil.copy(FIXTURES / "bot.py", Path("old").resolve())
    write_config(["./mine", {"name": "b", "run": ["{python}", "-S", script]}], "old/run.yaml")
    arena("run", "old/run.yaml", "--out", "old/runs/1")
    if first_release:
        plan = json.loads(Path("old/runs/1/run.json").read_text())
        Path("old/runs/1/run.json").write_text(json.dumps(plan | {"home": None}))
    Path("far").mkdir()
    Path("old").rename("far/new")
    figures = arena("resume", "far/new/runs/1", "--games", 8, "--json").json
    assert (figures["games"], figures["warnings"]) == (8, [])


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, [2]),
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "300000 100000"}, [3]),
        ("3:cpu,cpuacct:/x\n2:memory:/", {"cpu/cpu.cfs_quota_us": "50000"}, [1]),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1"}, []),
    ],
)
def test_quotas_are_found_in_either_kind_of_control_group(groups, files, cores):
    as_folder("proc/self", {"cgroup": groups})
    as_folder("sys/fs/cgroup", files | {"cpu/cpu.cfs_period_us": "100000\n"})
    assert list(quotas(Path())) == cores


def test_processes_whose_variables_cannot_be_read_are_passed_over(monkeypatch):
    answers = OSError(), SystemError(), psutil.AccessDenied(), [{}], [{MARK: "ours.1"}]
    processes = [Mock(pid=n, environ=Mock(side_effect=each)) for n, each in enumerate(answers)]
    with monkeypatch.context() as patch:
        patch.setattr(psutil, "process_iter", lambda: processes)
        assert _marked_by_psutil("ours") == [4]


def test_a_big_file_is_not_read_whole_and_a_change_behind_a_link_is_seen():
    as_folder("weights", {"table": "1"})
    as_folder("bot", bot_files()).joinpath("models").symlink_to("../weights")
    with open("bot/huge", "wb") as file:
        file.truncate(1 << 40)  # it has no blocks, and could never be read
    before = version_of(from_argument("bot"))
    as_folder("weights", {"table": "22"})
    assert version_of(from_argument("bot")) != before
