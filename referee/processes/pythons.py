"""Find the Python installations that a sandboxed bot needs.

A stranger writes the links and the `pyvenv.cfg` that are followed here. So nothing is given but
virtual environments and what really is an installation of Python.
"""

import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

_MOST_LINKS = 10


@dataclass
class Pythons:
    shown: list[Path] = field(default_factory=list)
    links: dict[Path, Path] = field(default_factory=dict)  # on the way to an interpreter

    def add(self, program: Path) -> None:
        """Add a program's installation, if it is a Python or lies in a virtual environment."""
        settings = program.parent.parent / "pyvenv.cfg"
        if not os.path.isfile(settings):
            self._add_interpreter(program)
            return
        self.shown += [settings.parent, settings.parent.resolve()]
        self._add_interpreter(program.with_name("python"))
        if home := re.search(r"(?m)^home *= *(/.*)$", _start_of(settings)):
            self._add_interpreter(Path(home[1].strip(), "python3"))

    def _add_interpreter(self, program: Path) -> None:
        real = Path(os.path.realpath(program))
        if not real.name.startswith("python") or not _installation(real):
            return
        self.shown += _installation(real)
        for _ in range(_MOST_LINKS):
            self.shown += _installation(program)
            if not program.is_symlink():
                break
            self.links[program] = real
            program = Path(os.path.normpath(program.parent / program.readlink()))


def _installation(interpreter: Path) -> list[Path]:
    prefix = interpreter.parent.parent
    if not any(prefix.glob("lib*/python3*/os.py")) or prefix == prefix.parent:
        return []
    if Path.home().is_relative_to(prefix) or prefix.name == ".local":  # it holds much else
        return [interpreter, *prefix.glob("lib*/*python3*")]
    return [prefix]


def _start_of(file: Path) -> str:
    if not os.path.isfile(file) or not os.access(file, os.R_OK):
        return ""
    with file.open(errors="replace") as text:
        return text.read(2000).partition("\0")[0]


@cache
def _arena_pythons() -> Pythons:
    """Return the arena's own Python, which every bot is shown."""
    pythons = Pythons()
    with suppress(OSError, RuntimeError):
        pythons.add(Path(os.path.normpath(sys.executable)))
    return pythons


def pythons_for(folder: Path, argv: Sequence[str]) -> Pythons:
    programs = [word for word in argv if os.sep in word and word != sys.executable]
    programs += re.findall(r"\A#! *(/\S+)", _start_of(Path(argv[0])))
    programs += [str(settings.with_name("bin") / "python") for settings in _venv_configs(folder)]
    pythons = Pythons(list(_arena_pythons().shown), dict(_arena_pythons().links))
    for program in programs:
        with suppress(OSError, RuntimeError):  # such as a loop of links
            pythons.add(Path(os.path.normpath(folder / program)))
    return pythons


def _venv_configs(folder: Path) -> list[Path]:
    return [] if folder == folder.parent else list(folder.glob("*/pyvenv.cfg"))
