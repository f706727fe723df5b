"""Kept positions: what `arena review` writes, and `arena check` asks."""

from pathlib import Path

import pytest

from bots.house import house_bot
from support import write_log

pytestmark = pytest.mark.usefixtures("no_strays")
THROW = "> discard seat=0 dealer=1 scores=0,0 hand=5C,5D,5H,JS,2C,9D\n"


def test_a_review_keeps_blunders_that_their_bot_fails_and_the_champion_passes(arena):
    log = write_log("log.jsonl", {name: house_bot(name) for name in ("greedy", "expert")}, 4)
    review = "review", log, "--bot", "greedy", "--positions", "kept.txt"
    assert "Added 20 positions" in arena(*review).err
    assert "Added 0 positions" in arena(*review).err
    assert "in 0 of 20" in arena("check", "greedy", "--positions", "kept.txt", status=1).out
    assert "in 20 of 20" in arena("check", "champion", "--positions", "kept.txt").out


def test_any_accepted_reply_passes_and_a_miss_names_its_line(arena):
    Path("kept.txt").write_text(f"# fives\n{THROW}< discard 5C 5D\n< discard 9D 2C\n")
    arena("check", "greedy", "--positions", "kept.txt")
    Path("kept.txt").write_text(f"# fives\n{THROW}< discard 5C 5D\n")
    shown = arena("check", "greedy", "--positions", "kept.txt", status=1).out
    assert "kept.txt, line 2" in shown
    assert "It chose 2C 9D. Accepted: 5C 5D." in shown


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (THROW, "line 1: no accepted reply"),
        ("< play 5C\n", "line 1: this reply has no request"),
        (f"{THROW}< discard 5C KS\n", "line 2: `discard 5C KS` is not a legal move"),
        (f"{THROW}discard 5C 5D\n", "line 2: a line starts with"),
        (THROW.replace("5D", "ZZ") + "< discard 2C 9D\n", "line 1: "),
    ],
)
def test_a_bad_line_is_refused_with_its_place(arena, text, words):
    Path("kept.txt").write_text(text)
    assert f"kept.txt, {words}" in arena("check", "false", "--positions", "kept.txt", status=2).err
