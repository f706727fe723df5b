"""The errors that a user is told about, without a traceback."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

INTERRUPTED = 130  # an exit status


class ArenaError(Exception):
    """A check failed, a bot could not start, or the run could not go on."""

    status = 1


class BadInput(ArenaError):
    """A config, an argument or a file is not what it must be."""

    status = 2


def suggest(word: str, choices: Iterable[str]) -> str:
    """Return a sentence that offers the nearest choice, or nothing if none is near."""
    choices = list(choices)
    word = word[:100]
    nearest = get_close_matches(word, choices, 1, 0.7)
    nearest += [each for each in choices if each in re.split("[_ -]", word)]  # as in `num_games`
    return f" Did you mean `{nearest[0]}`?" if nearest else ""


def first_cause(error: BaseException) -> BaseException:
    """Return the first error in a group, such as a nursery raises."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


@contextmanager
def ungrouped() -> Iterator[None]:
    """Raise the first error of a nursery by itself, so that callers can catch it as usual."""
    try:
        yield
    except BaseExceptionGroup as group:
        error = first_cause(group)
        raise error from error.__cause__


def describe(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
