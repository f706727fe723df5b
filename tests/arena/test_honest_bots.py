"""An honest bot never loses to the arena, and a fault costs only its own game."""

import os
import random
import shlex
from pathlib import Path

import pytest

from arena.ui.terminal.progress import ProgressDisplay
from support import flaky_bot, games_in, script_bot, write_config

pytestmark = pytest.mark.usefixtures("no_strays")
SEEDS = int(os.environ.get("ARENA_TEST_FAULTS", 3))
A, B = (script_bot(name=name) for name in "ab")


def rows_of(figures):
    return {row["bot"]: row for row in figures["standings"]}


@pytest.mark.parametrize("seed", range(SEEDS))
def test_injected_faults_cost_no_more_games_than_their_number(arena, seed):
    rng, players = random.Random(seed), 2 + seed % 3
    bots = [flaky_bot("a", "remembers"), flaky_bot("b"), flaky_bot("c", "remembers")]
    keys = {"tables": rng.choice((1, 2, 5, 256)), "games": 24, "move_time": 1}
    write_config(bots[: 3 if players == 3 else 2], rules={"players": players, "target": 61}, **keys)
    arena("run", "run.yaml", "--out", "clean")
    Path("results").unlink()
    Path(f"tickets/stall-{rng.randrange(1, 30)}").touch()
    for _ in range(4):
        Path(f"tickets/crash-{rng.randrange(1, 60)}-{rng.choice((0, 0, 1, 2))}").touch()
    Path("tickets/start-first").touch()
    status = arena("run", "run.yaml", "--out", "hit", "--jobs", 1 + seed % 2, status=None).status
    while status:  # several failed starts fell on one process, so the match could not begin
        status = arena("resume", "hit", status=None).status
    (games,), (clean,) = games_in("hit").values(), games_in("clean").values()
    injected = Path("injected").read_text().split()
    assert sum("fault" in game for game in games) <= len(injected) > 2
    assert all("fault" in game or game == same for game, same in zip(games, clean, strict=True))


def test_one_stall_is_reported_and_costs_a_bot_with_memory_one_game_at_most(arena):
    write_config([flaky_bot("keeper", "remembers"), A], games=60, move_time=1)
    Path("tickets/stall-300").touch()
    text = arena("run", "run.yaml", "--out", "o").out
    figures = arena("standings", "o", "--json").json
    assert rows_of(figures)["keeper"]["forfeits"] <= 1
    assert [(c["bot"], c["kind"], c["times"]) for c in figures["restart_causes"]] == [
        ("keeper", "timeout", 1)
    ]
    assert "keeper was restarted 1 time (timeout)" in text
    results = Path("results").read_text().splitlines()
    assert len(results) == len(set(results)) > 400


def test_starts_are_paced_and_tried_again_with_longer_to_answer(arena):
    # Its start takes longer with each other copy that is loading, and once takes far too long.
    Path("loading").mkdir()
    Path("bot.sh").write_text(
        "touch loading/$$; echo $(ls loading | wc -l) >> crowd; sleep 0.05; rm loading/$$\n"
        "[ $(wc -l < crowd) -lt 8 ] || [ $(wc -l < crowd) -gt 9 ] || sleep 1.2\n"
        f"exec {shlex.join(A.run)}"
    )
    bots = [{"name": name, "run": "sh bot.sh"} for name in "abc"]
    write_config(bots, rules={"players": 3}, games=6, start_time=1)
    rows = arena("run", "run.yaml", "--json").json["standings"]
    assert [(row["games"], row["forfeits"]) for row in rows] == [(6, 0)] * 3
    assert set(Path("crowd").read_text().split()[6:]) == {"1"}


def test_a_bot_that_cannot_run_beside_itself_is_told_so_before_any_game(arena):
    locks = script_bot("locks")
    checked = arena("check", shlex.join(locks.run), status=1).out
    assert "FAIL  two copies" in checked
    for text in (checked, arena("run", write_config([locks, A]), status=1).err):
        assert "holds a lock" in " ".join(text.split())
    assert not Path("runs").exists()


def test_a_match_that_cannot_begin_is_left_for_resume(arena):
    # It breaks once it has been greeted twice and has started for its first match.
    script = "echo >> starts; [ -e mended ] || [ $(wc -l < starts) -le 4 ] || exit 3\n"
    Path("bot.sh").write_text(f"{script}exec {shlex.join(A.run)}")
    write_config([{"name": "frail", "run": "sh bot.sh"}, A, B])
    run = arena("run", "run.yaml", "--out", "o", "--json", status=1)
    assert [match["bots"] for match in run.json["matches"]] == [["a", "b"], ["frail", "a"]]
    assert not any(row["forfeits"] for row in run.json["standings"])
    assert "frail v b is left unplayed, because frail could not start" in run.json["warnings"][-1]
    assert "arena resume o" in run.err
    assert "frail v b" in arena("standings", "o", "--json").json["warnings"][-1]
    Path("mended").touch()
    figures = arena("resume", "o", "--json").json
    assert (figures["games"], figures["warnings"]) == (12, [])


def test_resume_gives_a_bot_that_was_out_a_fresh_start(arena):
    Path("bot.sh").write_text(f"exec {shlex.join(A.run)} $(cat habit)")
    Path("habit").write_text("crashes")
    write_config([{"name": "frail", "run": "sh bot.sh"}, A], games=20, max_faults=2)
    arena("run", "run.yaml", "--out", "o")
    Path("habit").write_text("")
    frail = rows_of(arena("resume", "o", "--games", 40, "--json").json)["frail"]
    assert (frail["games"], frail["forfeits"]) == (40, 2)


def test_a_slow_bots_rounds_are_logged_one_by_one_and_its_time_is_given(arena):
    write_config([script_bot("dawdles single", "dawdles"), A], games=4)
    sizes = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            ProgressDisplay, "on_event", lambda self, event: sizes.append(vars(event).get("games"))
        )
        rows = rows_of(arena("run", "run.yaml", "--out", "o", "--json").json)
    assert sizes[:3] == [None, 0, 2]
    assert rows["dawdles"]["ms_per_move"] >= 2
    assert rows["a"]["ms_per_move"] > 0
    assert "ms_per_move" in arena("standings", "o", "--csv").out
