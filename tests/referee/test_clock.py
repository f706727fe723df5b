"""The rules of a fair clock and of turns, on a made-up scheduler."""

import signal

import pytest

from referee.processes import clock, restraint
from referee.processes.usage import Scheduling


class Machine:
    """A bot that has this share of a core, and waits for one for that share of the time."""

    def __init__(self, monkeypatch, running, waiting):
        self.now, self.running, self.waiting = 0.0, running, waiting
        monkeypatch.setattr(clock, "monotonic", lambda: self.now)
        monkeypatch.setattr(clock, "scheduling_of", self.scheduling)
        monkeypatch.setattr(clock, "HAS_PROC", True)

    def scheduling(self, pid):
        wants_a_core = self.running + self.waiting >= 1
        return Scheduling(
            self.now, self.now * self.running, {1: self.now * self.waiting}, wants_a_core
        )


@pytest.mark.parametrize(
    ("running", "waiting", "clocks"),
    [
        pytest.param(1, 0, 1, id="too slow"),
        pytest.param(0, 0, 1, id="asleep"),
        pytest.param(1, 15, 1, id="crowded by its own threads"),
        pytest.param(4, 0, 1, id="on four cores"),
        pytest.param(0.25, 0.75, 4, id="kept from a core"),
        pytest.param(0.1, 0.4, 1 / 0.6, id="half asleep, and kept from a core"),
        pytest.param(0, 1, 50, id="never given a core"),
    ],
)
def test_only_time_that_others_take_is_given_back(monkeypatch, running, waiting, clocks):
    machine, reply = Machine(monkeypatch, running, waiting), clock.Clock(pid=1)
    reply.start(2)
    while not reply.has_run_out():
        machine.now += reply.next_wait
        reply.advance()
    assert machine.now / 2 == pytest.approx(clocks, rel=0.03)


@pytest.fixture
def bot(monkeypatch):
    """Gives what takes a bot through ticks of (seconds in turn, seconds on a core)."""
    now, used, signals, tree = [0.0], [0.0], [], {1: [1], 2: [2]}
    monkeypatch.setattr(restraint, "monotonic", lambda: now[0])
    monkeypatch.setattr(restraint, "tree_of", lambda pid: tree)
    monkeypatch.setattr(restraint, "current_core", lambda: 0)
    monkeypatch.setattr(restraint.CpuRestraint, "_pin", lambda *_: None)
    monkeypatch.setattr(
        restraint.CpuRestraint, "_signal", lambda _, tree, number: signals.append(number)
    )
    own = restraint.CpuRestraint(1)

    def take(ticks):
        for in_turn, on_a_core in ticks:
            with own:
                now[0] += in_turn
            now[0] += 0.1 - in_turn
            used[0] += on_a_core
            if not own.review(tree, used[0]):
                return "killed"
        return "stopped" if signals[-1:] == [signal.SIGSTOP] else "free"

    return take


@pytest.mark.parametrize(
    ("ticks", "state"),
    [
        pytest.param([(0.1, 0.1)] * 100, "free", id="works in its turns"),
        pytest.param([(0.01, 0.013)] * 100, "free", id="tidies up after them"),
        pytest.param([(0, 0.1)], "stopped", id="works between them"),
        pytest.param([(0.1, 0)] * 100 + [(0, 0.1)], "stopped", id="cannot save up its turns"),
        pytest.param([(0.1, 0.2)] + [(0.1, 0.1)] * 100, "stopped", id="uses two cores once"),
        pytest.param([(0.1, 0.2)] * 100, "killed", id="breaks free"),
    ],
)
def test_a_bot_that_uses_more_than_its_turns_is_restrained(bot, ticks, state):
    assert bot(ticks) == state
