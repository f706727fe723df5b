import json
import os
import re
import shutil
import socket
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest
from models import serving, sound

from support import (
    FIXTURES,
    as_folder,
    bot_files,
    games_in,
    logged_bytes,
    need,
    start,
    wait_for,
    workers,
    write_config,
)

pytestmark = pytest.mark.usefixtures("no_strays")
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": "dask"}


def test_a_cluster_plays_the_same_games_even_if_a_worker_is_killed(arena, tmp_path):
    need(find_spec("distributed"), "Dask")
    from distributed import LocalCluster

    Path("mine").mkdir()
    shutil.copy(FIXTURES / "bot.py", "mine/source.py")
    build = f"sh -c 'cp source.py bot.py; pwd >> {tmp_path}/builds'"
    Path("mine/bot.yaml").write_text(f"build: {build}\nrun: '{{python}} bot.py leaves-children'")
    write_config(["./mine", "random"], games=600)
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=50, **LOOPBACK) as cluster,
        start("run", "run.yaml", "--out", "far", "--cluster", cluster.scheduler_address) as run,
    ):
        wait_for(lambda: logged_bytes("far") or run.poll() is not None)
        builds = Path("builds").read_text().splitlines()
        psutil.Process(workers()[0].ppid()).kill()
        assert run.poll() is None
        _, err = run.communicate()
        assert run.returncode == 0, err
        wait_for(lambda: not workers(), 10)
    assert len(builds) == len(set(builds)) == 2
    assert not Path("mine/bot.py").exists()
    arena("run", "run.yaml", "--out", "near")
    assert games_in("far") == games_in("near")


def test_an_address_that_does_not_answer_is_named(arena, monkeypatch):
    need(find_spec("distributed"), "Dask")
    monkeypatch.setattr("arena.tournament.cluster._CONNECT_SECONDS", 1)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        outcome = arena("run", write_config(["greedy", "random"]), "--cluster", address, status=2)
    assert address in outcome.err
    assert not Path("runs").exists()


def test_without_the_extra_it_says_what_to_install(arena, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    outcome = arena("run", write_config(["greedy", "random"]), "--cluster", "unused", status=2)
    assert "[cluster]" in outcome.err


def test_an_empty_cluster_is_waited_for_and_a_worker_that_joins_gets_work(arena, tmp_path):
    need(find_spec("distributed"), "Dask")
    from distributed import LocalCluster

    as_folder("mine", bot_files())
    start_up = f"echo $PWD >> {tmp_path}/starts; exec {sys.executable} -S bot.py"
    Path("mine/bot.yaml").write_text(json.dumps({"run": ["sh", "-c", start_up]}))
    write_config(["./mine", {"name": "b", "dir": "mine"}], games=10**6)
    with (
        LocalCluster(n_workers=0, threads_per_worker=1, silence_logs=50, **LOOPBACK) as cluster,
        start("run", "run.yaml", "--out", "far", "--cluster", cluster.scheduler_address) as run,
    ):
        try:
            wait_for(lambda: cluster.scheduler.tasks)  # the demand that an adaptive one answers
            cluster.scale(1)
            wait_for(lambda: logged_bytes("far"))
            cluster.scale(2)
            wait_for(lambda: len(set(Path("starts").read_text().split())) == 2)
        finally:
            run.send_signal(2)
        assert "are safe" in run.communicate()[1]


@pytest.mark.parametrize(
    "file",
    ["bots/champion/net.py", "bots/champion/net.pxd", "referee/fast/game.pyx", "arena/workers.py"],
)
def test_any_difference_in_the_code_that_plays_is_another_release(file):
    need(find_spec("distributed"), "Dask")
    code = "from arena.tournament.release import describer; print(describer()())"
    top = file.partition("/")[0]
    shutil.copytree(Path(find_spec(top).origin).parent, top)
    before = subprocess.check_output([sys.executable, "-c", code])
    with open(file, "a") as source:
        source.write("# another release\n")
    assert subprocess.check_output([sys.executable, "-c", code]) != before


def test_a_cluster_with_other_bots_or_another_dask_is_refused(arena, monkeypatch):
    need(find_spec("distributed"), "Dask")
    import distributed

    shutil.copytree(Path(find_spec("bots").origin).parent, "other/bots")
    with open("other/bots/house/expert.py", "a") as source:
        source.write("# another release\n")
    with distributed.LocalCluster(
        n_workers=1, processes=False, protocol="tcp://", **LOOPBACK
    ) as cluster:
        command = "run", write_config(["greedy", "random"]), "--cluster", cluster.scheduler_address
        with start(*command, env=os.environ | {"PYTHONPATH": os.path.abspath("other")}) as run:
            assert len(set(re.findall(r"\(code (\w+)", run.communicate()[1]))) == 2
        monkeypatch.setattr("importlib.metadata.version", lambda _: "2001.1")
        said = arena(*command, status=1).err
    assert f"has Dask {distributed.__version__}, but this machine has Dask 2001.1" in said
    assert not Path("runs").exists()


def test_a_model_that_is_stopped_on_a_cluster_pays_for_nothing_twice(arena, monkeypatch):
    need(find_spec("distributed"), "Dask")
    from distributed import LocalCluster

    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with (
        serving() as server,
        LocalCluster(n_workers=1, threads_per_worker=1, silence_logs=50, **LOOPBACK) as cluster,
    ):
        model = {"model": "a", "base_url": server.url, "price": {"input": 1e4, "output": 0}}
        write_config([model | {"budget": 6}, "greedy"], rules={"target": 21})
        far = "--cluster", cluster.scheduler_address
        assert "6 calls" in arena("run", "run.yaml", "--out", "o", *far, status=1).err
        assert list(Path("o/answers").glob("*/*.jsonl"))
        assert "spent 9 of" in arena("resume", "o", "--budget", 9, *far, status=1).err
        rows = arena("resume", "o", "--budget", 999, "--json").json["standings"]
    assert sum(row["numbers"].get("calls", 0) for row in rows) == len(server.asked) > 9


def test_a_worker_that_has_left_is_not_asked_for_its_answers(arena, monkeypatch):
    need(find_spec("distributed"), "Dask")
    from distributed import Client, LocalCluster

    asked = set()
    run_on_workers = Client.run

    def run(*args, **options):
        asked.update(options.get("workers", ()))
        return run_on_workers(*args, **options)

    def answer(call, prompt):
        if call == 0:
            idle = next(each for each in cluster.scheduler.workers.values() if not each.processing)
            cluster.sync(cluster.scale_down, [idle.name])
            asked.clear()
        return sound(call, prompt)

    monkeypatch.setattr(Client, "run", run)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with (
        serving(answer) as server,
        LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=50, **LOOPBACK) as cluster,
    ):
        model = {"model": "a", "base_url": server.url, "price": {"input": 1e4, "output": 0}}
        write_config([model | {"budget": 6}, "greedy"], games=2, rules={"target": 21})
        far = "--cluster", cluster.scheduler_address
        assert "6 calls" in arena("run", "run.yaml", "--out", "o", *far, status=1).err
        (survivor,) = cluster.scheduler.workers
    assert asked == {survivor}
    assert list(Path("o/answers").glob("*/*.jsonl"))
