"""Keep the arena's own settings out of the environment that bots inherit."""

import os

_THREADS = "OPENBLAS_NUM_THREADS"
_IS_OURS = "ARENA_SET_THREADS"  # a worker inherits both


def limit_numpy_threads() -> None:
    """Have NumPy load with one thread, since more only slow our small products."""
    if _THREADS not in os.environ:
        os.environ[_THREADS] = os.environ[_IS_OURS] = "1"


def users_environment() -> dict[str, str]:
    ours = (_THREADS, _IS_OURS) if _IS_OURS in os.environ else ()
    return {name: value for name, value in os.environ.items() if name not in ours}
