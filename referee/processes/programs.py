"""Find the program that a bot's command names."""

import os
import re
import shutil
import sys
from pathlib import Path

from msgspec.structs import replace

from referee.formats.faults import Fault
from referee.formats.problems import Blame, Problem, ProblemError, ProblemKind
from referee.formats.text import printable
from referee.match.settings import PYTHON, BotSpec
from referee.processes.diagnosis import needs_a_shell, odd_character, unrunnable_script
from referee.processes.system import RUNS_SCRIPTS, is_executable, is_path, program_at

_TOOLCHAINS = {
    "cc": "a C compiler (Debian or Ubuntu: apt install gcc; macOS: xcode-select --install)",
    "go": "Go (Debian or Ubuntu: apt install golang-go; or from go.dev)",
    "java": "a Java development kit (Debian or Ubuntu: apt install default-jdk)",
    "node": "Node.js (Debian or Ubuntu: apt install nodejs; or from nodejs.org)",
    "rustc": "Rust (Debian or Ubuntu: apt install rustc; or from rustup.rs)",
}
_TOOLCHAINS |= {
    "gcc": _TOOLCHAINS["cc"],
    "javac": _TOOLCHAINS["java"],
    "cargo": _TOOLCHAINS["rustc"],
}
_TOOLCHAINS |= {
    name: f"{name} (Debian or Ubuntu: apt install {name})"
    for name in ("make", "cmake", "g++", "clang", "npm", "ruby", "ghc")
}
TOOLS = tuple(_TOOLCHAINS)
_SHELL_WORDS = "cd", "source", ".", "export", "exec"


class CannotStart(ProblemError):
    """A bot could not be built, started or greeted. The message says why."""

    def __init__(
        self, seen: str, finding: Problem | None = None, fault: Fault | None = None
    ) -> None:
        """Describe what was `seen`. Any `finding` has the cause and the fix."""
        cause = f"Its command cannot be run: {seen.splitlines()[0]}."
        problem = finding or Problem(cause, "Mend that, or the command that names it.")
        kind = ProblemKind.START if problem.kind is ProblemKind.OTHER else problem.kind
        message = f"{seen}\n{finding.advice}" if finding else seen
        super().__init__(replace(problem, seen=seen, kind=kind), message)
        self.fault = fault  # if it ran, but failed its greeting


def machine_fault(cause: str, fix: str) -> Problem:
    return Problem(cause, fix, blame=Blame.MACHINE)


def how_to_install(tool: str) -> str:
    """Return how to install a well-known compiler or interpreter, or "" for any other program."""
    return f"Install {_TOOLCHAINS[tool]}." if tool in _TOOLCHAINS else ""


def missing_tool(program: str, path: str | None = None) -> Problem | None:
    """Say what to install, if this is a well-known compiler or interpreter that is not here."""
    if program not in _TOOLCHAINS or shutil.which(program, path=path):
        return None
    cause = f"This machine has no `{program}`."
    return Problem(cause, how_to_install(program), kind=ProblemKind.TOOL, tool=program)


def find_program(bot: BotSpec, command: list[str]) -> list[str]:
    """Return `command` with its program's path, as a shell in the bot's folder would find it."""
    program, *arguments = (word.replace(PYTHON, sys.executable) for word in command)
    if not os.path.isdir(bot.dir):
        raise CannotStart(f"its folder {printable(bot.dir)} does not exist")
    local = program_at(os.path.join(bot.dir, program))
    if is_path(program) and os.path.isfile(local):
        if RUNS_SCRIPTS and (finding := unrunnable_script(local, program)):
            raise CannotStart(f"{printable(program)} would not run", finding=finding)
        if not is_executable(local):
            fix = "Run `chmod +x` on it, or name" if RUNS_SCRIPTS else "Name"
            raise CannotStart(
                f"{printable(program)} is not executable. {fix} its interpreter before it"
            )
        return [str(Path(local)), *arguments]
    if not is_path(program) and (found := shutil.which(program, path=bot.env.get("PATH"))):
        return [os.path.abspath(found), *arguments]
    problem = printable(f"the program `{program}` was not found")
    if finding := missing_tool(program, bot.env.get("PATH")):
        raise CannotStart(problem, finding=finding)
    if program in _SHELL_WORDS or re.match(r"\w+=|[~$]", program):
        raise CannotStart(problem, finding=needs_a_shell(command, program))
    if finding := odd_character(program):
        raise CannotStart(problem, finding=finding)
    if is_path(program):
        raise CannotStart(f"there is no program {printable(os.path.normpath(local))}")
    if os.path.isfile(local):
        raise CannotStart(f"{problem} on the PATH. For the file, write ./{printable(program)}")
    if program in ("python", "python3", "py"):
        raise CannotStart(f"{problem}. Write {PYTHON} for the arena's own interpreter")
    cause = printable(f"This machine has no program `{program}`.")
    fix = "Check how it is spelt, or have it installed."
    finding = Problem(cause, fix, kind=ProblemKind.TOOL, tool=program)
    raise CannotStart(f"{problem} on the PATH", finding)
