"""Keep the arena's own settings out of the environment that bots inherit."""

import os
import sys

_THREADS = "OPENBLAS_NUM_THREADS"
_IS_OURS = "ARENA_SET_THREADS"  # a worker inherits both


def tune_threads() -> None:
    """Set up a process that is the arena's own. More threads only slow NumPy's small products."""
    sys.setswitchinterval(0.0005)  # or a thread that feeds a worker would wait on one that works
    if _THREADS not in os.environ:
        os.environ[_THREADS] = os.environ[_IS_OURS] = "1"


def users_environment() -> dict[str, str]:
    ours = (_THREADS, _IS_OURS) if _IS_OURS in os.environ else ()
    return {name: value for name, value in os.environ.items() if name not in ours}
