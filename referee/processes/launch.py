"""Start a bot's program or its build, in or out of the sandbox."""

import errno
import os
import re
import shlex
import shutil
from contextlib import suppress

import trio

from referee.formats import find_compile_error, printable
from referee.match import BotSpec, Sandbox
from referee.processes.findings import Finding, explain
from referee.processes.process_tree import Child
from referee.processes.programs import CannotStart, find_program, missing_tool
from referee.processes.sandbox import confine, settings_files, unseen_links
from referee.processes.system import MACHINE_ERRORS, describe_exit, try_lock

BUILD_SECONDS = 600
_BUILT = ".arena-built"  # it is hidden, so it is not shipped to a cluster
_LOW_DISK = 256 << 20  # bytes
_BUILD_OUTPUT = 6000  # bytes kept from the start and again from the end


def launch(bot: BotSpec, sandbox: Sandbox | None, building: bool = False) -> Child:
    argv = find_program(bot, bot.build if building else bot.run)
    program = argv[0]
    # A bot that forgets to flush must fail here just as it will on the organiser's machine.
    env = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    env |= bot.env
    if bot.kind == "house":  # one job is one core
        env |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    try:
        if not sandbox:
            return Child(argv, bot.dir, env)
        with settings_files() as files:
            command = confine(bot, argv, env, sandbox, building, files)
            return Child(command, bot.dir, {}, list(files.values()))
    except OSError as error:
        hint = "; a script needs a `#!` line" if error.errno == errno.ENOEXEC else ""
        problem = f"{printable(program)} would not run: {error.strerror}{hint}"
        raise CannotStart(problem, ours=error.errno in MACHINE_ERRORS) from None


def _failed_build(bot: BotSpec, status: int | None, output: str, sandboxed: bool) -> CannotStart:
    ending = f"took over {BUILD_SECONDS} s" if status is None else describe_exit(status)
    lines = [f"its build `{shlex.join(bot.build)}` {ending}:", *output.expandtabs().splitlines()]
    seen = "\n".join(map(printable, [*lines, *(unseen_links(bot) if sandboxed else [])]))
    # In the sandbox it may only have filled its own /tmp.
    full = re.search("(?i)No space left on device|Disk quota exceeded", output)
    if full and (not sandboxed or "uota" in full[0] or shutil.disk_usage(bot.dir).free < _LOW_DISK):
        return CannotStart(
            seen, finding=Finding("The disk is full.", "Free some space."), ours=True
        )
    for tool in re.findall(
        r"([\w+]+): (?:No such file or directory|(?:command )?not found)", output
    ):
        if finding := missing_tool(tool):
            return CannotStart(seen, finding=finding, ours=True)
    error = find_compile_error(output, bot.dir)
    return CannotStart(seen, finding=explain(bot, bot.build, output, error, sandboxed))


async def build(bot: BotSpec, sandbox: Sandbox | None) -> None:
    """Run the bot's `build`, if it has one. A failure carries the compiler's own words."""
    if bot.build and bot.origin:
        await _build_once(bot, sandbox)
    elif bot.build:
        await _build(bot, sandbox)


async def _build_once(bot: BotSpec, sandbox: Sandbox | None) -> None:
    """Build a kept copy, unless this command or another has."""
    folder, mark = os.open(bot.dir, os.O_RDONLY), os.path.join(bot.dir, _BUILT)
    try:
        while not try_lock(folder):
            await trio.sleep(0.1)
        if not os.path.lexists(mark):
            await _build(bot, sandbox)
            with suppress(FileExistsError):
                os.mkdir(mark)
    finally:
        os.close(folder)


async def _build(bot: BotSpec, sandbox: Sandbox | None) -> None:
    child = launch(bot, sandbox, building=True)
    output = bytearray()

    def take() -> bool:
        chunks = [pipe.read(1 << 16) or b"" for pipe in (child.stdout, child.stderr)]
        output.extend(b"".join(chunks))
        if len(output) > 2 * _BUILD_OUTPUT:
            output[_BUILD_OUTPUT:-_BUILD_OUTPUT] = b"\n...\n"
        return any(chunks)

    with child.stdin, child.stdout, child.stderr:
        child.stdin.close()
        try:
            with trio.move_on_after(BUILD_SECONDS):
                while child.status() is None:
                    await trio.sleep(0 if take() else 0.02)
            status = child.status()
        finally:
            child.kill()
        take()
    if status != 0:
        raise _failed_build(bot, status, output.decode(errors="replace"), bool(sandbox))
