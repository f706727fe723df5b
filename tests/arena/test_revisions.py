"""Revisions, archives and repositories as bots of a run, and the gate."""

import random
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

from arena.stats.sequential import SequentialTest
from support import as_folder, as_repository, as_zip, bot_files, git, write_config

pytestmark = pytest.mark.usefixtures("no_strays")
QUICK = "--target", 15, "--seed", 1


@pytest.fixture
def commits():
    """A bot in a repository's subfolder. It counts its builds, and its work tree is broken."""
    files = {f"mine/{name}": text for name, text in bot_files().items()}
    files["mine/bot.yaml"] += f"\nbuild: [sh, -c, 'echo built >> {Path.cwd()}/builds']"
    as_repository("repo", files)
    as_repository("repo", {"mine/bot.py": bot_files(note="second")["bot.py"]})
    as_folder("repo", {"mine/bot.py": "half written"})
    return git("repo", "rev-list", "HEAD").split()


def test_revisions_play_from_kept_builds_and_leave_the_work_tree_alone(arena, commits):
    before = git("repo", "status", "--porcelain"), git("repo", "reflog")
    for out in ("first", "second"):
        words = "repo/mine@HEAD", "repo/mine@HEAD~1", "--no-worse", "--out", out
        duel = arena("duel", *words, *QUICK, "--json").json
        assert Path("builds").read_text().count("built") == 2
    assert (duel["verdict"], duel["games"] < 200) == ("no worse", True)
    assert duel["commits"] == dict(zip(("mine@HEAD", "mine@HEAD~1"), commits, strict=True))
    assert (git("repo", "status", "--porcelain"), git("repo", "reflog")) == before
    arena("report", "first")
    assert commits[1][:10] in Path("first/report.html").read_text()


def test_a_run_goes_on_with_its_commit_when_the_branch_has_moved_and_the_copy_gone(arena, commits):
    arena("run", write_config(["repo/mine@HEAD", "random"], rules={"target": 15}), "--out", "run")
    git("repo", "commit", "-qam", "broken")
    shutil.rmtree(".cache")
    figures = arena("resume", "run", "--games", 8, "--json").json
    assert (figures["games"], figures["faults"], figures["warnings"]) == (8, [], [])
    assert figures["commits"] == {"mine@HEAD": commits[0]}


@pytest.mark.parametrize(
    ("bot", "words"), [("repo/mine@nope", "no revision `nope`"), ("HEAD~1", "FOLDER@REVISION")]
)
def test_a_revision_that_does_not_exist_is_refused_before_play(arena, commits, bot, words):
    assert words in arena("duel", "greedy", bot, status=2).err
    assert not Path("runs").exists()


def test_a_zip_a_repository_and_a_folder_named_like_a_revision_are_bots(arena):
    as_zip("packed.zip", bot_files())
    as_repository("repo", bot_files())
    as_folder("repo@HEAD", {"bot.yaml": bot_files()["bot.yaml"].replace(": me", ": real")})
    as_folder("repo@HEAD", {"bot.py": bot_files()["bot.py"]})
    bots = [word for bot in ("packed.zip", "{git: ./repo}", "repo@HEAD") for word in ("--bot", bot)]
    figures = arena("run", *bots, "--games", 2, *QUICK, "--json").json
    assert {row["bot"] for row in figures["standings"]} == {"packed", "repo", "real"}
    assert list(figures["commits"]) == ["repo"]


def test_the_gate_fails_a_worse_bot(arena):
    duel = arena("duel", "random", "greedy", "--no-worse", "--seed", 1, "--json", status=1).json
    assert duel["verdict"] == "worse"


@pytest.mark.slow
def test_the_gate_is_right_at_least_94_times_in_100():
    for gap, right in (0, "no worse"), (0.02, "worse"):
        rng, verdicts = random.Random(1), Counter()
        for split in [0.69, 0.9] * 1000:
            weights = (1 - split) / 2 + gap, split, (1 - split) / 2 - gap
            test = SequentialTest(2, no_worse=True)
            while not test.decided:
                for wins in rng.choices(range(3), weights, k=50):
                    test.add(wins)
            verdicts[test.verdict] += 1
        assert verdicts[right] >= 0.94 * 2000


@pytest.mark.parametrize(
    ("flag", "words"),
    [("--depth=1", "shallow clone.*--unshallow"), ("--filter=blob:none", "partial clone.*fetch")],
)
def test_a_clone_that_lacks_a_revision_is_called_shallow_or_partial(arena, commits, flag, words):
    git("repo", "config", "uploadpack.allowFilter", "true")
    git(".", "clone", "-q", flag, Path("repo").resolve().as_uri(), "clone")
    said = arena("duel", "greedy", "clone/mine@HEAD~1", status=2).err
    assert re.search(words, " ".join(said.split()))
