"""What counts as on time, and the organiser's last word. No process is started, but for git."""

import csv
import io
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import trio

from arena.league.orders import Admit, send_order
from arena.league.upload_handler import Rejection, RejectReason
from leagues import (
    LEAGUE,
    contest_config,
    edit_config,
    hand_in,
    in_seconds,
    pass_the_deadline,
    rows,
    until,
    zipped,
)
from support import as_folder, as_repository, bot_files, git, need


@pytest.fixture
def contest(stand_in):
    contest_config(["ada"], ["random", "entries/*"], deadline=in_seconds(3600), final=6)
    return stand_in


def upload_late(contest, name):
    async def act(runner):
        with pytest.raises(Rejection, match="It is kept") as rejection:
            await hand_in(runner, name, zipped(note="late"))
        assert rejection.value.reason is RejectReason.LATE

    contest.running(act, watching=False)


def final_logs():
    return {str(log): log.read_bytes() for log in Path("league/logs").glob("final-*/*")}


def test_what_was_on_time_counts_though_it_is_checked_late_and_after_a_restart(contest):
    contest.upload("ada", "on time")
    as_folder("entries/dee", bot_files(note="on time too"))
    pass_the_deadline()
    os.utime(as_folder("entries/eve", bot_files(note="backdated")) / "bot.py", (1, 1))
    states = {"ada": "playing", "dee": "playing", "eve": "late", "random": "playing"}
    assert rows(contest.update()) == states

    counted = contest.entrant("dee").playing
    as_folder("entries/dee", bot_files(note="late"))
    assert contest.news() == ["dee late"]
    assert contest.entrant("dee").playing == counted
    edit_config(deadline=in_seconds(3600))
    assert contest.news() == ["dee updated", "eve joined", "reopened"]


def test_an_entry_that_needs_a_missing_tool_is_broken_and_the_contest_closes(contest):
    contest.upload("ada", "ada")
    as_folder("entries/cy", bot_files() | {"bot.yaml": "name: cy\nrun: no-such-ghc bot.py"})
    contest.update()
    assert "cy needs `no-such-ghc`, and is checked again once" in contest.said.err
    pass_the_deadline()
    figures = contest.update()
    assert (figures["phase"], rows(figures)["cy"]) == ("closed", "broken")
    assert "`no-such-ghc`" in rows(figures, "problem")["cy"]


@pytest.mark.parametrize("clutter", [".DS_Store", "__pycache__/bot.pyc", "data/Thumbs.db"])
def test_clutter_does_not_make_a_folder_late(contest, clutter):
    as_folder("entries/dee", bot_files() | {"data/weights": "1"})
    pass_the_deadline()
    as_folder("entries/dee", {clutter: "x"})
    assert rows(contest.update())["dee"] == "playing"


def commit(folder, note):
    as_folder(folder, bot_files(note=note))
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", note)
    return git(folder, "rev-parse", "HEAD")


@pytest.fixture(params=["files", "reftable", "worktree", "bare"])
def repository(request, contest, monkeypatch):
    """Gives what makes a commit in an entered repository, which has one already."""
    need(shutil.which("git"), "git")
    place = work = "dee"
    if request.param == "reftable":
        if new_git := os.environ.get("ARENA_TEST_NEW_GIT"):
            monkeypatch.setenv("PATH", new_git, prepend=os.pathsep)
        made = subprocess.run(["git", "init", "-q", "--ref-format=reftable", "dee"])
        need(made.returncode == 0, "git 2.45")
    elif request.param == "worktree":
        git(as_repository("main", bot_files()), "worktree", "add", "-q", "../dee")
    elif request.param == "bare":
        git(".", "clone", "-q", "--bare", as_repository(work := "home", bot_files()), place)
    else:
        as_repository("dee", bot_files())
    edit_config(bots=["random", {"name": "dee", "git": place}])

    def push(note):
        made = commit(work, note)
        if work != place:
            git(work, "push", "-q", "../dee", "HEAD")
        return made

    return push


def test_a_tag_does_not_make_a_repository_late(contest, repository):
    on_time = repository("on time")
    pass_the_deadline()
    git("dee", "tag", "handed-in")
    figures = contest.update()
    assert (rows(figures)["dee"], rows(figures, "commit")["dee"]) == ("playing", on_time)


def test_a_commit_that_came_after_the_deadline_does_not_count(contest, repository, monkeypatch):
    on_time = repository("on time")
    contest.update()
    pass_the_deadline()
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00Z")
    repository("backdated")
    figures = contest.update()
    assert rows(figures, "commit")["dee"] == on_time
    assert rows(figures, "late")["dee"]


def test_of_two_pushes_that_it_never_saw_the_late_one_does_not_play(contest, repository):
    on_time = repository("on time")
    pass_the_deadline()
    repository("late")
    figures = contest.update()
    assert "late" not in contest.checked
    assert "For another of its commits, pass --admit dee@COMMIT" in contest.said.err
    if rows(figures)["dee"] == "late":  # nothing on this machine could vouch for the first
        figures = contest.update("--admit", f"dee@{on_time[:8]}")
    assert (rows(figures)["dee"], rows(figures, "commit")["dee"]) == ("playing", on_time)


def test_a_closed_contest_does_not_change_and_says_so(contest):
    contest.upload("ada", "ada")
    pass_the_deadline()
    closed, logs = contest.update(), final_logs()
    edit_config(games=20, final=40, bots=["random", "expert"])
    figures = contest.update()
    assert (figures["played"], figures["standings"]) == (0, closed["standings"])
    assert final_logs() == logs
    assert "not applied: `games`, `final`, the entry expert." in contest.said.err


def test_an_extension_that_is_taken_back_leaves_the_same_final(contest):
    contest.upload("ada", "ada")
    deadline = pass_the_deadline()
    closed, logs = contest.update(), final_logs()
    edit_config(deadline=in_seconds(3600))
    assert contest.update()["phase"] == "open"
    edit_config(deadline=deadline)
    figures = contest.update()
    assert (figures["phase"], figures["standings"]) == ("closed", closed["standings"])
    assert final_logs() == logs


def test_an_extension_that_passes_while_it_is_stopped_gives_a_whole_new_final(contest):
    contest.upload("ada", "ada")
    as_folder("entries/dee", bot_files(note="first"))
    pass_the_deadline()
    contest.update()
    logs = final_logs()
    as_folder("entries/dee", bot_files(note="second"))
    pass_the_deadline()
    figures = contest.update()
    assert (figures["phase"], figures["played"]) == ("closed", 18)
    assert final_logs().items() > logs.items()
    assert len(list(Path("league/logs/final-2").iterdir())) == 3


def test_a_late_attempt_is_on_its_page_and_in_the_grades_and_can_be_admitted(contest, arena):
    def grade():
        grades = csv.DictReader(io.StringIO(arena("standings", "league", "--csv").out))
        (row,) = (row for row in grades if row["bot"] == "ada")
        return row["state"], bool(row["late"]), row["admitted"], row["games"]

    pass_the_deadline()
    upload_late(contest, "ada")
    contest.update()
    assert "pass --admit ada" in contest.said.err
    assert "Your last submission came after the deadline" in contest.own_page("ada")
    assert grade() == ("late", True, "", "0")
    assert "Did you mean `ada`" in arena(*LEAGUE, "--admit", "adda", status=2).err
    assert "ada admitted" in contest.news("--admit", "Ada")
    assert grade() == ("playing", False, "yes", "6")


def test_an_order_reaches_a_league_that_is_running(contest):
    pass_the_deadline()
    upload_late(contest, "ada")

    async def act(runner):
        answer = await trio.to_thread.run_sync(send_order, Path("league"), Admit("ada"))
        await until(lambda: runner.league.entrants["ada"].playing)
        return answer

    assert "ada's entry is admitted" in contest.running(act)


def test_a_folder_that_is_moved_away_after_the_close_stays_until_it_is_withdrawn(contest):
    contest.upload("ada", "ada")
    as_folder("entries/dee", bot_files(note="dee"))
    pass_the_deadline()
    contest.update()
    assert "Move its files away first" in contest.arena(*LEAGUE, "--withdraw", "dee", status=2).err
    shutil.move("entries/dee", "dee")
    assert rows(contest.update())["dee"] == "playing"
    assert "To withdraw it, pass --withdraw dee." in contest.said.err
    figures = contest.update("--withdraw", "dee")
    assert (rows(figures)["dee"], figures["games"], figures["played"]) == ("retired", 6, 0)
