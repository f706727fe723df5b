import json
import os
from contextlib import suppress
from dataclasses import dataclass

import psutil
import pytest

from arena.cli import main
from arena.workers import Workers
from leagues import StandIn
from support import IS_POSIX, family, use_few_worlds, wait_for

if IS_POSIX:
    from referee.processes.posix_child import _watchdog
    from warm_workers import WarmProcess, start_server

collect_ignore = ["windows"] if IS_POSIX else []  # `.ci/windows` runs those
os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ.pop("COLUMNS", None)  # output is to be as in a pipe, whatever the terminal
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # the tests start hundreds of Python processes


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not os.environ.get("ARENA_TEST_ALL"):
        pytest.skip("slow, so it runs only with ARENA_TEST_ALL=1, as in CI")


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    """Each test runs in its own folder, and marks the processes that it starts."""
    if IS_POSIX:
        _watchdog()  # these live as long as pytest, so no test is to count them
        start_server()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ARENA_TEST", os.getcwd())
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / ".state"))


@pytest.fixture
def no_strays():
    yield
    try:
        wait_for(lambda: not family(), 10)
    finally:
        for process in family():
            with suppress(psutil.NoSuchProcess):
                process.kill()


@pytest.fixture
def arena(capfd, monkeypatch):
    """Runs the command in this process; its workers and bots are real processes."""
    # The other cores are busy with other tests, so it takes `--jobs` to start more workers.
    monkeypatch.setattr("arena.tournament.pool.usable_cores", lambda: 1)
    monkeypatch.setattr("arena.parallel.usable_cores", lambda: 1)
    if IS_POSIX:
        monkeypatch.setattr(Workers, "launch", WarmProcess)
    use_few_worlds(monkeypatch.setattr)

    def run(*args, status=0):
        capfd.readouterr()
        try:
            code = main([str(arg) for arg in args])
        except SystemExit as stop:
            code = stop.code
        outcome = Outcome(code, *capfd.readouterr())
        assert "Traceback" not in outcome.err
        assert status in (None, code), outcome.out + outcome.err
        return outcome

    return run


@pytest.fixture
def stand_in(monkeypatch, arena):
    return StandIn(monkeypatch, arena)
