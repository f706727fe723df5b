"""Play tournaments and duels from Python. Nothing here prints, or handles a signal."""

import os
import threading
from collections.abc import Awaitable, Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeAlias, TypeVar

import msgspec
import trio
from msgspec.structs import asdict

from arena.analysis.games import judge_games
from arena.analysis.rating import Ratings
from arena.config.config import (
    DUEL_GAMES,
    DUEL_MARGIN,
    Config,
    Overrides,
    config_of_duel,
    config_of_rating,
    read_config,
)
from arena.config.inplace import from_arguments
from arena.config.values import MAX_JOBS, margin_points, seconds, whole_number
from arena.entries.cached_copies import resolve
from arena.errors import ArenaError, BadInput, describe
from arena.ratings import GamesToRate
from arena.stats.duel import Duel
from arena.stats.standings import Standings
from arena.tournament.run import begin
from referee.cribbage.rules import MAX_TARGET

__all__ = [
    "ArenaError",
    "DuelResult",
    "RatingResult",
    "RunResult",
    "duel",
    "duel_async",
    "rate",
    "rate_async",
    "run",
    "run_async",
]

_T = TypeVar("_T")
_P = ParamSpec("_P")
_Path: TypeAlias = str | os.PathLike[str]


class RunResult(Standings):
    """The keys of `arena run --json` as attributes, and the run's `folder`."""

    folder: Path

    def to_dict(self) -> dict[str, Any]:
        """Return what `arena run --json` prints."""
        return _figures(self)


class DuelResult(Duel):
    """The keys of `arena duel --json` as attributes, and the duel's `folder`."""

    folder: Path

    def to_dict(self) -> dict[str, Any]:
        """Return what `arena duel --json` prints."""
        return _figures(self)


class RatingResult(Ratings):
    """The keys of `arena rate --json` as attributes, and the rating's `folder`."""

    folder: Path | None  # None if it rated logs

    def to_dict(self) -> dict[str, Any]:
        """Return what `arena rate --json` prints."""
        return _figures(self)


def _figures(result: Standings | Ratings) -> dict[str, Any]:
    figures = {name: value for name, value in asdict(result).items() if name != "folder"}
    return msgspec.json.decode(msgspec.json.encode(figures), type=dict[str, Any])


def _argument(name: str, value: object, parse: Callable[[str], _T]) -> _T:
    """Parse an argument by the same rules as its flag."""
    try:
        return parse(str(value))
    except ValueError as error:
        raise BadInput(f"`{name}` {error}") from None


def _optional(name: str, value: object, parse: Callable[[str], _T]) -> _T | None:
    return None if value is None else _argument(name, value, parse)


def _text(name: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike) or "\0" in str(value):
        raise BadInput(f"`{name}` must be text or a path, not {value!r:.40}")
    return str(os.fspath(value))


async def _resolving(read: Callable[[], _T]) -> _T:
    """Read bots on a thread, since one may have to be fetched."""
    try:
        return await trio.to_thread.run_sync(read)
    except OSError as error:
        raise ArenaError(describe(error)) from error


async def _rate(source: GamesToRate, jobs: int | None) -> Ratings:
    """Rate games on a thread, which gives up after its next game if it is cancelled."""

    def work() -> Ratings:
        judged = judge_games(source.games, lambda _: trio.from_thread.check_cancelled(), jobs)
        return source.ratings(judged)

    return await trio.to_thread.run_sync(work)


async def _play(
    config: Config, out: _Path | None, jobs: int | None, cluster: str | None
) -> dict[str, Any]:
    """Play a new run to its end, and return the fields of its result."""
    jobs = _optional("jobs", jobs, partial(whole_number, most=MAX_JOBS))
    try:
        with begin(config, None if out is None else Path(_text("out", out))) as new:
            again = f"`arena resume {new.folder.path}` goes on with it."
            try:
                await new.play(jobs, cluster)
            except ArenaError as error:
                raise ArenaError(f"{error}\n{again}") if new.started else error from None
            if new.halts:
                raise ArenaError("\n".join([*new.halts, again]))
            figures = (
                await _rate(GamesToRate.of_run(new), jobs) if config.rated else new.standings()
            )
            return {**asdict(figures), "folder": new.folder.path}
    except OSError as error:
        raise ArenaError(describe(error)) from error


async def run_async(
    config: _Path | Mapping[str, Any],
    out: _Path | None = None,
    jobs: int | None = None,
    *,
    cluster: str | None = None,
) -> RunResult:
    """Play a config, given as its path or as a mapping, as `arena run` does.

    Raises `ArenaError`. If it is cancelled or interrupted, `arena resume` finishes it.
    """
    source = config if isinstance(config, Mapping) else Path(_text("config", config))
    read = await _resolving(partial(read_config, source, resolve=resolve))
    return RunResult(**await _play(read, out, jobs, cluster))


async def duel_async(
    new: _Path,
    old: _Path,
    out: _Path | None = None,
    jobs: int | None = None,
    *,
    margin: float = DUEL_MARGIN,
    no_worse: bool = False,
    max_games: int = DUEL_GAMES,
    seed: int | str | None = None,
    players: int = 2,
    target: int = 121,
    move_time: float | str | None = None,
    sandbox: bool | None = None,
    cluster: str | None = None,
) -> DuelResult:
    """Play until it is clear whether `new` is stronger than `old`, as `arena duel` does.

    Raises `ArenaError`. If it is cancelled or interrupted, `arena resume` finishes it.
    """
    if players not in (2, 4):
        raise BadInput(f"a duel has two sides, so `players` must be 2 or 4, not {players!r:.40}")
    overrides = Overrides(
        players=int(players),
        target=_argument("target", target, partial(whole_number, most=MAX_TARGET)),
        move_time=_optional("move_time", move_time, seconds),
        sandbox=sandbox,
    )
    config = config_of_duel(
        await _resolving(
            partial(from_arguments, [_text("new", new), _text("old", old)], resolve=resolve)
        ),
        overrides,
        margin=_argument("margin", margin, margin_points),
        no_worse=no_worse,
        max_games=_argument("max_games", max_games, whole_number),
        seed=_optional("seed", seed, str),
    )
    return DuelResult(**await _play(config, out, jobs, cluster))


def _texts(name: str, values: _Path | Sequence[_Path]) -> list[str]:
    many = values if isinstance(values, list | tuple) else [values]
    return [_text(name, value) for value in many]


async def rate_async(
    bots: _Path | Sequence[_Path] = (),
    out: _Path | None = None,
    jobs: int | None = None,
    *,
    logs: _Path | Sequence[_Path] = (),
    games: int | None = None,
    seed: int | str | None = None,
    target: int = 121,
    move_time: float | str | None = None,
    sandbox: bool | None = None,
    cluster: str | None = None,
) -> RatingResult:
    """Estimate win rates against champion from `bots` or from `logs`, as `arena rate` does.

    Raises `ArenaError`. If it is cancelled or interrupted, `arena resume` finishes it.
    """
    if bool(bots) == bool(logs):
        raise BadInput("give either `bots` to rate, or the `logs` of games against champion")
    games = _optional("games", games, whole_number)
    if logs:
        if any(each is not None for each in (seed, move_time, sandbox, cluster)):
            raise BadInput("with `logs` no games are played, so give no settings for them")
        jobs = _optional("jobs", jobs, partial(whole_number, most=MAX_JOBS))
        paths = list(map(Path, _texts("logs", logs)))
        ratings = await _rate(await _resolving(partial(GamesToRate.at, paths, games)), jobs)
        if not ratings.ratings:
            raise BadInput("\n".join(["the logs hold no game to rate", *ratings.warnings]))
        return RatingResult(**asdict(ratings), folder=None)
    overrides = Overrides(
        target=_argument("target", target, partial(whole_number, most=MAX_TARGET)),
        move_time=_optional("move_time", move_time, seconds),
        sandbox=sandbox,
    )
    terms = games, _optional("seed", seed, str)
    read = partial(config_of_rating, _texts("bots", bots), overrides, resolve, *terms)
    return RatingResult(**await _play(await _resolving(read), out, jobs, cluster))


def _wait_for(work: Callable[[], Awaitable[_T]]) -> _T:
    """Do async work on a thread of its own, since the caller's may be running an event loop.

    If the caller is interrupted, the work is cancelled, and has cleaned up before this raises.
    """
    outcome: Future[_T] = Future()
    token: Future[trio.lowlevel.TrioToken] = Future()
    scope = trio.CancelScope()
    ended = threading.Event()

    async def main() -> None:
        token.set_result(trio.lowlevel.current_trio_token())
        with scope:
            outcome.set_result(await work())

    def run_loop() -> None:
        try:
            trio.run(main)
        except BaseException as error:
            outcome.set_exception(error)
        finally:
            ended.set()

    threading.Thread(target=run_loop, name="arena").start()
    try:
        return outcome.result()
    finally:
        if not outcome.done():
            with suppress(trio.RunFinishedError):
                token.result().run_sync_soon(scope.cancel)
        ended.wait()


def _blocking(function: Callable[_P, Awaitable[_T]]) -> Callable[_P, _T]:
    """Return a function that does the same as this async one, and waits for the result."""

    @wraps(function)
    def wait(*args: _P.args, **kwargs: _P.kwargs) -> _T:
        return _wait_for(partial(function, *args, **kwargs))

    wait.__name__ = wait.__qualname__ = function.__name__.removesuffix("_async")
    return wait


run = _blocking(run_async)
duel = _blocking(duel_async)
rate = _blocking(rate_async)
