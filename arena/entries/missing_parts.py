"""Find the parts that an entry needs and its copy lacks. None is ever downloaded."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from arena.config.ignored import is_scratch
from arena.config.textfiles import read_text
from arena.errors import BadInput
from arena.store.botfiles import walk
from referee.formats.problems import Problem
from referee.formats.text import excerpt
from referee.match.settings import PYTHON, BotSpec
from referee.processes.system import command_line

_LFS = b"version https://git-lfs.github.com/spec/"


def _name_some(names: Sequence[str]) -> str:
    more = f" and {len(names) - 8:,} more" if len(names) > 8 else ""
    return ", ".join(excerpt(name, 60) for name in names[:8]) + more


def _lines(file: Path) -> list[str]:
    with suppress(BadInput):
        if file.is_file() and not file.is_symlink():
            return read_text(file).replace("\\\n", " ").splitlines()
    return []


def _submodules(top: Path, copy: Path) -> Iterator[str]:
    """Yield the bot's submodules that have no files, as in a repository's download."""
    for folder in (top, *top.parents):
        if folder.is_relative_to(copy):
            for path in re.findall(
                r"(?m)^\s*path\s*=\s*(.+)", "\n".join(_lines(folder / ".gitmodules"))
            ):
                place = Path(os.path.normpath(folder / path.strip().replace("\0", "")))
                if place.is_relative_to(top) and not (os.path.isdir(place) and os.listdir(place)):
                    yield os.path.relpath(place, top)


def _is_pointer(file: Path) -> bool:
    small = not file.is_symlink() and file.stat().st_size < 1024
    return small and file.read_bytes().startswith(_LFS)


def is_installed(wanted: str) -> bool:
    """Return whether the arena's Python meets a requirement."""
    from packaging.requirements import Requirement  # slow to load, and seldom needed

    requirement = Requirement(wanted)
    try:
        return requirement.specifier.contains(metadata.version(requirement.name), prereleases=True)
    except metadata.PackageNotFoundError:
        return False


def unmet_requirements(*bots: BotSpec) -> tuple[list[str], list[str]]:
    """Return the packages in `requirements.txt` that our Python lacks, and any odd lines."""
    packages: list[str] = []
    others: list[str] = []
    python_bots = (b for b in bots if b.has_files and any(PYTHON in w for w in (*b.run, *b.build)))
    for line in (line for bot in python_bots for line in _lines(Path(bot.dir, "requirements.txt"))):
        if not (line := re.sub(r"(^|\s)#.*|\s--hash.*", "", line).strip()):
            continue
        from packaging.requirements import InvalidRequirement, Requirement

        try:
            needed = Requirement(line)
            if needed.marker and not needed.marker.evaluate():
                continue
        except (InvalidRequirement, ValueError, RecursionError):
            others.append(line)
            continue
        if not is_installed(wanted := f"{needed.name}{needed.specifier}"):
            # To pip, a name that ends like a file's is one.
            by_name = not (needed.url or re.search(r"\.(whl|zip|tar|t?[gbx]z2?)$", needed.name))
            (packages if by_name else others).append(wanted if by_name else line)
    return packages, others


def install_command(packages: Sequence[str]) -> str:
    return command_line(sys.executable, "-m", "pip", "install", *packages)


def missing_from(bot: BotSpec, copy: Path, submodules: Iterable[str] = ()) -> list[Problem]:
    """List the parts that a copied bot, or either of a pair, needs and lacks."""
    copy = copy.resolve()
    left_out = [copy / name for name in submodules]
    members = (member for member in bot.members if member.has_files)
    return [part for member in members for part in _missing_parts(member, copy, left_out)]


def _missing_parts(bot: BotSpec, copy: Path, submodules: Sequence[Path]) -> list[Problem]:
    top = Path(bot.dir)
    found = []
    listed = (os.path.relpath(path, top) for path in submodules if path.is_relative_to(top))
    if names := sorted({*_submodules(top, copy), *listed}):
        cause = (
            f"The files of its git submodule {_name_some(names)} are missing: none is ever fetched."
        )
        found.append(Problem(cause, "Commit those files themselves, or hand in a zip with them."))
    if names := [os.path.relpath(file, top) for file in walk(top, is_scratch) if _is_pointer(file)]:
        cause = f"{_name_some(names)} is a Git LFS pointer, and the file's content is missing."
        found.append(Problem(cause, "Commit the file without LFS, or hand in a zip with it."))
    program = bot.run[0].removeprefix("./")
    if re.fullmatch(r"[^/]*env[^/]*/(bin|Scripts)/.*", program) and not (top / program).exists():
        cause = f"It is started by {excerpt(program)}, and virtual environments are left out."
        found.append(Problem(cause, f"Start it with {PYTHON}, and add a requirements.txt."))
    packages, others = unmet_requirements(bot)
    if packages:
        cause = (
            f"Its requirements.txt asks for {_name_some(packages)}, which the arena's Python lacks."
        )
        found.append(
            Problem(cause, "Have that installed, in a league by its organiser, or do without.")
        )
    if others:
        cause = f"Its requirements.txt has {len(others)} lines that name no package of an index."
        found.append(Problem(cause, "Nothing is fetched, so put such code in the bot's folder."))
    return found
