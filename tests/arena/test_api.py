"""`arena.api`, and formats of one's own."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import trio

from arena import api
from support import (
    family,
    fenced,
    games_in,
    logged_bytes,
    script_bot,
    untimed,
    wait_for,
    write_config,
)

pytestmark = pytest.mark.usefixtures("no_strays")
A, B = (script_bot(name=name) for name in "ab")
CONFIG = {"seed": 1, "games": 4, "bots": [{"name": bot.name, "run": bot.run} for bot in (A, B)]}


def figures(found):
    matches = [match | {"log": Path(match["log"]).name} for match in found["matches"]]
    return found | {"standings": untimed(found["standings"]), "matches": matches}


def on_a_thread(call):
    with ThreadPoolExecutor() as pool:
        return pool.submit(call).result()


def in_asyncio(call):
    async def cell():
        asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, print)
        return call()

    return asyncio.run(cell())


@pytest.mark.filterwarnings("error")
def test_run_gives_the_commands_figures_and_prints_nothing_wherever_it_is_called(arena, capfd):
    printed = arena("run", write_config([A, B]), "--json").json
    for caller, config in (
        (lambda call: call(), "run.yaml"),
        (on_a_thread, CONFIG),
        (in_asyncio, CONFIG),
    ):
        result = caller(lambda config=config: api.run(config, jobs=1))
        assert figures(result.to_dict()) == figures(printed)
        assert capfd.readouterr() == ("", "")
    assert result.to_dict() == arena("standings", result.folder, "--json").json
    assert (result.games, result.standings[0].wins) == (4, 2)


def test_duel_gives_the_commands_verdict(arena):
    result = api.duel("greedy", "random", "api", 1, seed=1, margin=10, target=31)
    flags = "--seed", 1, "--margin", 10, "--target", 31, "--json"
    assert figures(result.to_dict()) == figures(arena("duel", "greedy", "random", *flags).json)
    assert (result.verdict, result.folder) == ("stronger", Path("api"))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: api.run("none.yaml"), "none.yaml: No such file"),
        (lambda: api.run(7), "`config` must be text or a path"),
        (lambda: api.run(CONFIG | {"games": -1}), r"config\['games'\]: `games` must be a whole"),
        (lambda: api.run({"bots": ["greedy", "gredy"]}), r"config\['bots'\]\[1\].*Did you mean"),
        (lambda: api.run(CONFIG, jobs=0), "`jobs` must be a whole number"),
        (lambda: api.run(CONFIG, out=__file__), "is a file"),
        (lambda: api.run({"bots": ["greedy", "false now"]}), "false cannot play"),
        (lambda: api.duel("greedy", "random", margin=80), "`margin` must be in points"),
        (lambda: api.duel("greedy", "random", players=3), "must be 2 or 4"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_bad_input_raises_arena_error_and_leaves_no_folder(call, cause):
    with pytest.raises(api.ArenaError, match=cause):
        call()
    assert not Path("runs").exists()


async def test_two_runs_go_at_once_and_a_cancelled_one_leaves_no_process_and_resumes(arena):
    async with trio.open_nursery() as nursery:
        nursery.start_soon(api.run_async, CONFIG | {"games": 10**6}, "long", 1)
        while not logged_bytes("long"):
            await trio.sleep(0.01)
        assert (await api.run_async(CONFIG, "short", 1)).games == 4
        nursery.cancel_scope.cancel()
    assert [each for each in family() if "watchdog.py" not in str(each.cmdline())] == []
    (before,) = games_in("long").values()
    more = ["resume", "long", "--games", str(len(before) + 2)]
    subprocess.run([sys.executable, "-m", "arena", *more], check=True, capture_output=True)
    (after,) = games_in("long").values()
    assert (after[:-2], after[:4]) == (before, (*games_in("short").values(),)[0][: len(after)])


def test_ctrl_c_stops_a_run_before_it_is_raised():
    def interrupt():
        wait_for(lambda: logged_bytes("o"))
        os.kill(os.getpid(), signal.SIGINT)

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            api.run(CONFIG | {"games": 10**6}, "o", 1)
    finally:
        signal.signal(signal.SIGINT, usual)
    assert "arena" not in [thread.name for thread in threading.enumerate()]
    assert json.loads(Path("o/run.json").read_text())["games"] == 10**6


def test_the_manuals_example_of_the_api_holds():
    (example,) = fenced("docs/api.md", "python")
    assert "assert" in example
    exec(example, {})


def test_the_format_that_the_architecture_page_shows_plays():
    (example,) = fenced("docs/architecture.md", "python")
    exec(example, {})
    assert sorted(games_in(".")) == ["1-random-greedy.jsonl", "2-greedy-expert.jsonl"]
