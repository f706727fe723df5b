"""The steps of a check, from the easiest to the hardest."""

import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from typing import NamedTuple

import trio
from msgspec.structs import replace

from arena.check.diagnosis import diagnose_greeting
from arena.check.experiments import Experimenter
from arena.check.moves import moves_of
from arena.check.trial_games import TrialGames
from referee.cribbage.rules import Rules
from referee.cribbage.view import Phase, View
from referee.formats.faults import Fault, Refused
from referee.formats.problems import Problem, ProblemError, ProblemKind
from referee.formats.protocol import hello
from referee.match.settings import BotSpec, MatchSettings
from referee.processes.launch import build
from referee.processes.limits import problem_of_limit
from referee.processes.preparing import ONE_COPY_ONLY

_OUT_OF_TURN = (
    "It works out of turn, while nothing is asked of it. The sandbox stops such a bot between its"
    " requests, and keeps it to one core."
)
_STEP_SECONDS = 2.0  # a slow bot is given fewer games
_EXIT_SECONDS = 10.0  # or `start_time`, if that is less
_LONG_SECONDS = 5.0
_LONG_DECISIONS = 16_000  # enough to meet what goes wrong once in a thousand


class _Check:
    """What the steps share: the bot, and the process that is greeted first."""

    games: TrialGames  # on that process, under the first rules that the bot accepts

    def __init__(
        self, nursery: trio.Nursery, bot: BotSpec, settings: MatchSettings, rules: Sequence[Rules]
    ) -> None:
        self.bot = bot
        self.settings = settings
        self.rules = rules
        self.refusals: dict[int, str] = {}  # by the number of players
        self.processes = ExitStack()
        self.nursery = nursery

    async def start(self, rules: Rules | None = None) -> TrialGames:
        """Start and greet another process. Raises `Refused` or a `ProblemError`."""
        experimenter = Experimenter(
            self.nursery, self.bot, replace(self.settings, rules=rules or self.games.rules)
        )
        process = self.processes.enter_context(closing(experimenter.start()))
        try:
            await process.greet(experimenter.greeting, self.settings.start_time)
        except Fault as fault:
            raise ProblemError(await diagnose_greeting(experimenter, process, fault)) from None
        return TrialGames(process, experimenter)


def _for_a_while(times: int) -> Iterator[int]:
    began = time.monotonic()
    for number in range(times):
        if number and time.monotonic() - began > _STEP_SECONDS:
            return
        yield number


def _first_throw(view: View) -> bool:
    return view.deal == 1 and view.phase is Phase.THROW


def _until_it_leads(view: View) -> bool:
    return _first_throw(view) or bool(view.pile)


def _in_time() -> Callable[[View], bool]:
    """Return a predicate that holds through a game's first deal, and then until time is up."""
    deadline = time.monotonic() + _STEP_SECONDS
    return lambda view: view.deal == 1 or time.monotonic() < deadline


async def _play(games: TrialGames, times: int, together: int = 1, add_fields: bool = False) -> None:
    in_time = _in_time()
    for number in _for_a_while(times):
        await games.play(bool(number % 2), in_time, together, add_fields)


async def _build(check: _Check) -> None:
    await build(check.bot, check.settings)


async def _greeting(check: _Check) -> str:
    for rules in check.rules:
        try:
            check.games = await check.start(rules)
        except Refused as reason:
            check.refusals[rules.players] = f"refused: {reason}"
            check.processes.close()
            continue
        ready = check.games.process.ready
        note = f"tables={ready.tables} results={'yes' if ready.results else 'no'}"
        return f"{note} stateless=yes" if ready.stateless else note
    raise ProblemError(_refusal(check))


def _refusal(check: _Check) -> Problem:
    first = check.rules[0]
    if len(check.rules) > 1:
        seen = "It refused them all."
        cause = "The bot accepts no table size."
        fix = "Answer `ready` to at least one of players=2, 3 and 4."
    else:
        seen = f"It {check.refusals[first.players]}"
        cause = "The bot refuses these rules."
        fix = f"Answer `ready` to a `hello` with players={first.players}."
    lines = [hello(first, check.settings.move_ms)]
    return Problem(cause, fix, seen, ProblemKind.REFUSED, lines=lines)


async def _discards(check: _Check) -> None:
    for dealing in (True, False):
        await check.games.play(dealing, _first_throw)


async def _plays(check: _Check) -> None:
    for _ in _for_a_while(150):
        await check.games.play(True, _until_it_leads)


async def _empty_lists(check: _Check) -> None:
    await _play(check.games, 4)


async def _unknown_fields(check: _Check) -> None:
    await _play(check.games, 1, add_fields=True)


async def _batches(check: _Check) -> str:
    tables = min(check.games.process.ready.tables, check.settings.tables)
    if tables == 1:
        return "not asked for; `ready tables=256` is faster"
    await _play(check.games, 1, min(tables, 4))
    return ""


async def _idling(check: _Check) -> str:
    process = check.games.process
    is_working = await process.works_out_of_turn()
    if (fault := process.check_limits()) and (problem := problem_of_limit(fault)):
        raise ProblemError(replace(problem, seen=f"{fault.kind}: {fault.detail}"))
    return _OUT_OF_TURN if is_working else ""


async def _moves(check: _Check) -> str:
    return await moves_of(check.nursery, check.bot, check.settings, check.games.process)


async def _many_games(check: _Check) -> str:
    games = check.games
    games.decisions = 0
    games.seconds = 0
    together = min(games.process.ready.tables, 64 if games.slowest < 0.05 else 1)
    deadline = time.monotonic() + _LONG_SECONDS
    while games.decisions < _LONG_DECISIONS and time.monotonic() < deadline:
        await games.play_many(together, _in_time())
    return f"{games.decisions:,} decisions"


async def _table_size(players: int, check: _Check) -> str:
    check.processes.close()
    if players == check.games.rules.players or players in check.refusals:
        return check.refusals.get(players, "")
    with check.processes:
        try:
            await _play(await check.start(Rules(players)), 3)
        except Refused as reason:
            return f"refused: {reason}"
    return ""


async def _two_copies(check: _Check) -> None:
    async def start_and_throw() -> None:
        games = await check.start()
        await games.play(True, _first_throw)

    check.processes.close()
    with check.processes:
        await start_and_throw()
        try:
            return await start_and_throw()
        except ProblemError as error:
            beside = error.problem
    await start_and_throw()  # if it fails alone too, that is the problem
    seen = f"With one copy running, a second failed: {beside.seen}"
    fix = "Give each process its own files and ports, and only read what they share."
    raise ProblemError(replace(beside, seen=seen, cause=ONE_COPY_ONLY, fix=fix))


async def _exits(word: str | None, check: _Check) -> None:
    process = (await check.start()).process
    if word:
        process.tell(f"{word}\n")
        await process.flush(1)
    else:
        process.end_input()
    seconds = min(_EXIT_SECONDS, check.settings.start_time)
    if await process.exits_within(seconds):
        return
    when = "on `quit`" if word else "at the end of input"
    problem = Problem(
        cause=f"The bot does not exit {when}.",
        fix=f"Leave the loop {when if word else 'when a read gives nothing'}.",
        seen=f"It was still running after {seconds:g} s.",
        stderr=process.stderr(),
        lines=[hello(check.games.rules, check.settings.move_ms), word or "(then press Ctrl-D)"],
    )
    raise ProblemError(problem)


async def _speed(check: _Check) -> str:
    games = check.games
    rate = games.decisions / games.seconds
    return f"{rate:,.0f} decisions a second; the slowest took {1000 * games.slowest:,.1f} ms"


class CheckStep(NamedTuple):
    name: str
    run: Callable[[_Check], Awaitable[str | None]]  # gives a note, or raises a `ProblemError`
    in_league: bool = False  # whether a league takes this step
    in_full: bool = True  # whether `arena check` does


_BUILD = CheckStep("build", _build)
_STEPS = (
    CheckStep("greeting", _greeting, in_league=True),
    CheckStep("discards", _discards, in_league=True),
    CheckStep("plays", _plays, in_league=True),
    CheckStep("empty lists", _empty_lists, in_league=True),
    CheckStep("unknown fields", _unknown_fields),
    CheckStep("batches", _batches, in_league=True),
    CheckStep("idling", _idling, in_league=True),
    CheckStep("moves", _moves, in_league=True, in_full=False),
    CheckStep("many games", _many_games),
    *(CheckStep(f"{players} players", partial(_table_size, players)) for players in (2, 3, 4)),
    CheckStep("two copies", _two_copies, in_league=True),
    CheckStep("quit", partial(_exits, "quit")),
    CheckStep("end of input", partial(_exits, None)),
    CheckStep("speed", _speed),
)


class Failure(NamedTuple):
    step: str
    problem: Problem


async def _run_steps(
    steps: Sequence[CheckStep],
    bot: BotSpec,
    settings: MatchSettings,
    rules: Sequence[Rules],
    passed: Callable[[str, str], None] = lambda step, note: None,
) -> Failure | None:
    """Take a bot through some steps, under the first `rules` that it accepts, until one fails."""
    async with trio.open_nursery() as nursery:
        check = _Check(nursery, bot, settings, rules)
        with check.processes:
            for step in steps:
                try:
                    passed(step.name, await step.run(check) or "")
                except ProblemError as error:
                    return Failure(step.name, error.problem)
                except Refused as reason:
                    cause = "The bot refuses rules that it accepted before."
                    fix = "Answer the same `hello` in the same way each time."
                    seen = f"It refused: {reason}"
                    return Failure(step.name, Problem(cause, fix, seen, ProblemKind.REFUSED))
    return None


async def check_fully(
    bot: BotSpec, settings: MatchSettings, passed: Callable[[str, str], None]
) -> Failure | None:
    """Build a bot and take it through every step, at every table size."""
    steps = [step for step in _STEPS if step.in_full]
    if bot.build:
        steps.insert(0, _BUILD)
    return await _run_steps(steps, bot, settings, [Rules(2), Rules(3), Rules(4)], passed)


class LeagueCheck(NamedTuple):
    problem: Problem | None  # the first
    notes: list[str]  # for the bot's author
    moves: str = ""  # by which a copy is known


async def check_for_league(bot: BotSpec, settings: MatchSettings) -> LeagueCheck:
    """Run a league's steps on a built bot."""
    steps = [step for step in _STEPS if step.in_league]
    notes: dict[str, str] = {}  # by step
    failure = await _run_steps(steps, bot, settings, [settings.rules], notes.__setitem__)
    if failure:
        return LeagueCheck(failure.problem, [])
    return LeagueCheck(None, [notes["idling"]] if notes["idling"] else [], notes["moves"])
