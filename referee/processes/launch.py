"""Start a bot's program or its build, in or out of the sandbox."""

import errno
import os

import trio

from referee.formats import printable
from referee.match import BotSpec, Sandbox
from referee.processes.process_tree import Child
from referee.processes.programs import CannotStart, find_program
from referee.processes.sandbox import confine, unseen_links, user_list
from referee.processes.system import describe_exit

BUILD_SECONDS = 600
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
        with user_list() as users:
            command = confine(bot, argv, env, sandbox.hidden, building, users)
            return Child(command, bot.dir, {}, [users])
    except OSError as error:
        hint = {
            errno.ENOEXEC: "; a script needs a `#!` line",
            errno.ENOENT: "; check its `#!` line, which must not end in CRLF",
        }.get(error.errno or 0, "")
        raise CannotStart(f"{printable(program)} would not run: {error.strerror}{hint}") from None


async def build(bot: BotSpec, sandbox: Sandbox | None) -> None:
    """Run the bot's `build`, if it has one. A failure carries the compiler's own words."""
    if not bot.build:
        return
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
        ending = f"took over {BUILD_SECONDS} s" if status is None else describe_exit(status)
        lines = [f"its build `{' '.join(bot.build)}` {ending}:"]
        lines += output.decode(errors="replace").expandtabs().splitlines()
        lines += unseen_links(bot) if sandbox else []
        raise CannotStart("\n".join(map(printable, lines)))
