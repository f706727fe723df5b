"""Start a bot's program or its build, in or out of the sandbox."""

import errno
import os
import re
import shlex
import shutil
import tempfile
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path

import trio
from msgspec.structs import replace

from referee.formats.faults import Fault
from referee.formats.problems import Problem, ProblemKind
from referee.formats.text import printable
from referee.formats.tracebacks import find_compile_error
from referee.match.credentials import without_credentials
from referee.match.settings import BotSpec, MatchSettings, Sandbox
from referee.processes.child import Child, start_child
from referee.processes.diagnosis import explain
from referee.processes.environment import users_environment
from referee.processes.limits import BuildFolder, LimitMonitor, problem_of_limit
from referee.processes.programs import CannotStart, find_program, machine_fault, missing_tool
from referee.processes.sandbox import confine, notes_on_hidden_files, settings_files
from referee.processes.system import (
    MACHINE_ERRORS,
    RUNS_SCRIPTS,
    describe_exit,
    lock_folder,
    remove_folder,
)

BUILD_SECONDS = 600
_BUILT = ".arena-built"  # it is hidden, so it is not shipped to a cluster
_LOW_DISK = 256 << 20  # bytes
_BUILD_OUTPUT = 6000  # bytes kept from the start and again from the end
_UNEXPLAINED = Problem(
    "Its build failed, with output that names no file and line.",
    "Run that command in the bot's folder to see it again.",
)


def launch(bot: BotSpec, sandbox: Sandbox | None, building: bool = False) -> Child:
    argv = find_program(bot, bot.build if building else bot.run)
    program = argv[0]
    env = users_environment()
    # A bot that forgets to flush must fail here just as it will on the organiser's machine.
    env.pop("PYTHONUNBUFFERED", None)
    env |= bot.env
    if bot.kind == "house":  # one job is one core
        env |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    try:
        if not sandbox:
            return start_child(argv, bot.dir, env)
        with settings_files() as files:
            command = confine(bot, argv, env, sandbox, building, files)
            return start_child(command, bot.dir, {}, list(files.values()))
    except OSError as error:
        hint = (
            "; a script needs a `#!` line" if RUNS_SCRIPTS and error.errno == errno.ENOEXEC else ""
        )
        problem = f"{printable(program)} would not run: {error.strerror}{hint}"
        if error.errno in MACHINE_ERRORS:
            finding = machine_fault("This machine could not start it.", "Free what has run out.")
            raise CannotStart(problem, finding) from None
        raise CannotStart(problem) from None


def _is_disk_full(folder: str) -> bool:
    """Return whether the folder's disk or quota is full. A build's own message is no proof."""
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(os.urandom(1 << 20))
    except OSError as error:
        return error.errno in MACHINE_ERRORS
    return shutil.disk_usage(folder).free < _LOW_DISK


def _failed_build(bot: BotSpec, status: int | None, output: str, sandboxed: bool) -> CannotStart:
    ending = f"took over {BUILD_SECONDS} s" if status is None else describe_exit(status)
    command = without_credentials(shlex.join(bot.build), bot)
    lines = [f"its build `{command}` {ending}:", *output.expandtabs().splitlines()]
    seen = "\n".join(map(printable, [*lines, *(notes_on_hidden_files(bot) if sandboxed else [])]))
    if re.search("(?i)No space left on device|quota exceeded", output) and _is_disk_full(bot.dir):
        return CannotStart(seen, machine_fault("The disk is full.", "Free some space."))
    unfound = r"([\w+]+): (?:No such file or directory|(?:command )?not found)"
    for tool in re.findall(unfound, output):
        if finding := missing_tool(tool):
            return CannotStart(seen, finding)
    error = find_compile_error(output, bot.dir)
    finding = explain(bot, bot.build, output, error, sandboxed) or _UNEXPLAINED
    return CannotStart(seen, replace(finding, kind=ProblemKind.BUILD))


async def build(bot: BotSpec, settings: MatchSettings) -> None:
    """Run the bot's `build`, if it has one. A failure includes the compiler's output."""
    sandbox = settings.sandbox_for(bot)
    if bot.build and bot.origin:
        await _build_once(bot, sandbox)
    elif bot.build:
        await _build(bot, sandbox)


async def _build_once(bot: BotSpec, sandbox: Sandbox | None) -> None:
    """Build a kept copy, unless this command or another has."""
    mark = os.path.join(bot.dir, _BUILT)
    while not (unlock := lock_folder(Path(bot.dir))):
        await trio.sleep(0.1)
    try:
        if not os.path.lexists(mark):
            await _build(bot, sandbox)
            with suppress(FileExistsError):
                os.mkdir(mark)
    except CannotStart:
        if bot.origin and bot.origin.foreign:
            remove_folder(Path(bot.dir))  # it is copied in again when it is next wanted
        raise
    finally:
        unlock()


async def _build(bot: BotSpec, sandbox: Sandbox | None) -> None:
    folder = await trio.to_thread.run_sync(BuildFolder, bot.dir) if sandbox else None
    child = launch(bot, sandbox, building=True)
    limits = bot.limits.in_force(bool(sandbox), building=True)
    watch = LimitMonitor(child, limits, bool(sandbox), folder)
    output = bytearray()
    fault: Fault | None = None

    def take() -> bool:
        chunks = [child.read_output() or b"", child.read_errors() or b""]
        output.extend(b"".join(chunks))
        if len(output) > 2 * _BUILD_OUTPUT:
            output[_BUILD_OUTPUT:-_BUILD_OUTPUT] = b"\n...\n"
        return any(chunks)

    with ExitStack() as stack:
        stack.callback(child.close_pipes)
        child.end_input()
        try:
            with watch.turns or nullcontext(), trio.move_on_after(BUILD_SECONDS):
                while child.status() is None and not fault:
                    await trio.sleep(0 if take() else 0.02)
                    fault = await trio.to_thread.run_sync(watch.check)
            status = child.status()
        finally:
            child.kill()
        take()
    said = without_credentials(output.decode(errors="replace").replace("\r\n", "\n"), bot)
    fault = fault or await trio.to_thread.run_sync(watch.check)
    if status and not fault and not _is_disk_full(bot.dir):
        fault = watch.kernel_refusal_in(said[-_BUILD_OUTPUT // 4 :])
    if fault:
        raise CannotStart(fault.detail, problem_of_limit(fault))
    if status != 0:
        raise _failed_build(bot, status, said, bool(sandbox))
