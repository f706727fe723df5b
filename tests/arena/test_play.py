"""A person at a real pseudo-terminal."""

import os
import re
import select
import signal
import subprocess
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

import pytest

from support import QUICK_ARENA, start

pytestmark = pytest.mark.usefixtures("no_strays")
PROMPT = re.compile(r"(help\):|go on\.|the show\.) $|--game 1\r\n|interrupted\r\n")


@contextmanager
def seated(*args, columns=80):
    import termios

    master, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, columns))
    modes = termios.tcgetattr(terminal)
    ends = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    env = os.environ | {"TERM": "xterm", "PYTHONUTF8": "1"}

    def screen_after(typed):
        os.write(master, typed.encode())
        shown = b""
        while not PROMPT.search(text := shown.decode(errors="replace")):
            assert select.select([master], [], [], 60)[0], text
            shown += os.read(master, 9999)
        return re.sub(r"\x1b\[[\d;]*[a-zA-Z]", "", text.rpartition("\x1b[2J")[2])

    command = "play", *args, "--out", "o", "--seed", 1
    with start(*command, program=QUICK_ARENA, env=env, **ends) as game:
        try:
            yield game, screen_after
            game.wait(20)
        finally:
            game.kill()
    assert termios.tcgetattr(master) == modes
    os.close(master)
    os.close(terminal)


@pytest.mark.parametrize(
    ("bots", "target"),
    [([], 25), (["greedy", "greedy"], 6), (["random", "greedy", "expert"], 6)],
)
def test_a_whole_game_with_slips_is_logged_and_reviewed(arena, bots, target):
    with seated(*bots, "--target", target) as (game, screen_after):
        assert "Each deal has three parts" in screen_after("")
        screen_after("\n")
        assert "is not a card" in screen_after("zz\n")
        assert "numbered 1 to" in screen_after("0\n")
        screen = screen_after("?\n")
        hint = re.search(r"Hint, by winning chance: (.*?) \(", screen)[1]
        screen = screen_after(f"{hint.lower()}\n")
        numbers = cycle("1234")
        while "See the game again" not in screen:
            assert len(screen.splitlines()) <= 24
            assert max(map(len, screen.splitlines())) <= 80
            screen = screen_after("1 2\n" if "Throw two" in screen else f"{next(numbers)}\n")
    assert game.returncode == 0
    assert "Review: you gave away" in screen
    assert "1 game verified, all by the rules" in arena("replay", "o", "--verify").out
    assert f"You throw {hint}" in arena("replay", "o", "--game", 1).out


@pytest.mark.parametrize("ending", ["Ctrl-C", "Ctrl-D"])
def test_leaving_in_the_middle_leaves_nothing_behind(ending):
    with seated("greedy") as (game, screen_after):
        screen_after("")
        screen_after("\n")
        if ending == "Ctrl-C":
            game.send_signal(2)
        assert "Traceback" not in screen_after("\x04" if ending == "Ctrl-D" else "")
    assert game.returncode == 130
    assert not Path("o").exists()


def test_a_game_that_is_left_can_be_resumed_and_a_move_can_be_taken_back(arena):
    def typing(lines, *command):
        with start(*command, stdin=subprocess.PIPE) as game:
            told = game.communicate(lines)[0]
        assert game.returncode == 0
        return " ".join(told.split())

    told = typing("\nundo\n1 6\nq\n", "play", "greedy", "--target", 21, "--seed", 1, "--out", "o")
    assert "You have not moved yet" in told
    assert re.search(
        r"Coach: .. .. gives away .*% of your winning chance.* on average.* Type undo", told
    )
    assert told.endswith("arena resume o")
    held = re.findall(r"You hold (?:\d:.. )+", told)
    told = typing("\nundo\n" + "1 2\n1\n2\n3\n4\n" * 50, "resume", "o")
    assert re.findall(r"You hold (?:\d:.. )+", told)[:2] == [held[-1], held[0]]
    assert "A move was taken back" in arena("replay", "o", "--game", 1).out
    assert "is over" in arena("resume", "o", status=2).err


def test_a_terminal_that_is_too_narrow_for_the_board_is_told_the_game_line_by_line():
    with seated("greedy", columns=50) as (game, screen_after):
        shown = screen_after("") + screen_after("\n")
        os.kill(game.pid, signal.SIGINT)
    assert "You hold 1:" in " ".join(shown.split())
    assert max(map(len, shown.splitlines()[:-1])) <= 50
