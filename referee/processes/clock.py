"""Time a bot's reply, without charging it for time that others have taken."""

from time import monotonic

from referee.processes.usage import HAS_PROC, Scheduling, scheduling_of

TICK = 0.1  # seconds between looks at the clock, the exit status and the limits
SHORT_WAIT = 0.01  # seconds; most replies come sooner, and then nothing is measured
_MOST_CLOCKS = 50  # after so many by the wall, a reply is late however busy the machine is


class Clock:
    """Runs in ticks, so a stalled referee costs the bot one tick at most.

    A bot is owed one core. Time counts as taken from it only while it wanted a core and had less
    than one, so neither sleeping nor competing with its own threads stops the clock.
    """

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self.start(0)

    def start(self, seconds: float) -> None:
        """Start timing a reply."""
        self.seconds = seconds
        self.tick = TICK if seconds > 4 * TICK else seconds / 4
        self.now = monotonic()
        self.spent = 0.0
        self._starvation: _Starvation | None = None

    def advance(self) -> None:
        before = self.now
        self.now = monotonic()
        step = self.now - before
        self.spent += step if step < self.tick else self.tick

    @property
    def next_wait(self) -> float:
        """Return the seconds until the clock should be looked at again."""
        tick = self.tick if self._starvation else min(self.tick, SHORT_WAIT)
        return min(tick, max(self.seconds - self.spent, self.tick / 10))

    def has_run_out(self) -> bool:
        """Return whether the time is up, after refunding any spent waiting for a core."""
        if not HAS_PROC or self.spent < min(SHORT_WAIT, self.tick):
            return self.spent >= self.seconds
        if not (starvation := self._starvation):
            self.spent = min(self.spent, 3 * SHORT_WAIT)  # any more was the referee's own delay
            self._starvation = _Starvation(self._pid, self.spent)
        elif self.now - starvation.last.time >= SHORT_WAIT or self.spent >= self.seconds:
            self.spent = min(self.spent, starvation.fair_time())
            if self.now - starvation.first.time > _MOST_CLOCKS * max(self.seconds, TICK):
                return starvation.last.wants_a_core or self.spent >= self.seconds
        return self.spent >= self.seconds


class _Starvation:
    """For how long a bot has been kept from a core."""

    def __init__(self, pid: int, spent: float) -> None:
        self._pid = pid
        self._spent_before = spent
        self.first = self.last = scheduling_of(pid)
        self._waited = 0.0

    def fair_time(self) -> float:
        """Return the time that the bot has had, less the time for which it was kept from a core."""
        before = self.last
        self.last = scheduling_of(self._pid)
        self._waited += _waiting_between(before, self.last)
        elapsed = self.last.time - self.first.time
        on_a_core = min(self.last.seconds - self.first.seconds, elapsed)
        return self._spent_before + max(on_a_core, elapsed - self._waited)


def _waiting_between(before: Scheduling, after: Scheduling) -> float:
    interval = after.time - before.time
    if after.wants_a_core:  # the kernel counts a wait only once it is over
        return interval
    waits = (wait - before.waits.get(thread, 0) for thread, wait in after.waits.items())
    return min(sum(waits), interval)
