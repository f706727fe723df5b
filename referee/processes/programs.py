"""Finding the program that a bot's command names."""

import os
import shutil
import sys

from referee.formats import Fault, printable
from referee.match import PYTHON, BotSpec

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


class CannotStart(Exception):
    """A bot could not be built, started or greeted. The message says why, line by line."""

    def __init__(self, message: str, fault: Fault | None = None) -> None:
        super().__init__(message)
        self.fault = fault  # if it ran, but failed its greeting


def find_program(bot: BotSpec, command: list[str]) -> list[str]:
    """`command` with its program found, as a shell in the bot's folder would find it."""
    program, *arguments = (word.replace(PYTHON, sys.executable) for word in command)
    if not os.path.isdir(bot.dir):
        raise CannotStart(f"its folder {printable(bot.dir)} does not exist")
    local = os.path.join(bot.dir, program)
    if os.sep in program:
        if not os.path.isfile(local):
            raise CannotStart(f"there is no program {printable(os.path.normpath(local))}")
        if not os.access(local, os.X_OK):
            raise CannotStart(
                f"{printable(program)} is not executable."
                f" Run `chmod +x` on it, or name its interpreter before it"
            )
        return [local, *arguments]
    found = shutil.which(program, path=bot.env.get("PATH"))
    if found:
        return [os.path.abspath(found), *arguments]
    problem = printable(f"the program `{program}` was not found")
    if program in _TOOLCHAINS:
        raise CannotStart(f"{problem}. Install {_TOOLCHAINS[program]}")
    if os.path.isfile(local):
        raise CannotStart(f"{problem} on the PATH. For the file, write ./{printable(program)}")
    if program in ("python", "python3"):
        raise CannotStart(f"{problem}. Write {PYTHON} for the arena's own interpreter")
    raise CannotStart(f"{problem} on the PATH")
