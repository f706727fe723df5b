"""Find the bot among an entry's files, however its author has packed it."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

import bots
from arena.config.botyaml import bot_yaml_in, from_folder
from arena.config.entry import SOURCE_LANGUAGES, Entry, Kind
from arena.entries.failures import InvalidEntry
from arena.errors import BadInput
from arena.store.botfiles import walk
from referee.formats.text import excerpt
from referee.match.settings import BotSpec

STARTERS = Path(bots.__file__).with_name("starters")
PAIRED = "first", "second"  # the folders of a pair's bots, in its copy
_BINARIES = b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"  # how their files begin
_NEW = "`arena new` makes a bot with one."


def _start_of(file: Path) -> bytes:
    with file.open("rb") as data:
        return data.read(4)


def is_binary(file: Path) -> bool:
    return _start_of(file).startswith(_BINARIES)


def is_executable(file: Path) -> bool:
    """Return whether a file begins as a program or a script does."""
    return not file.is_symlink() and _start_of(file).startswith((b"#!", *_BINARIES))


def _listed(paths: Sequence[Path], copy: Path) -> str:
    return excerpt(", ".join(os.path.relpath(path, copy) for path in paths[:8]), 400)


def _is_skipped(path: Path) -> bool:
    """Return whether a path is skipped when looking for a bot."""
    return path.name.startswith(".") or path.name == "node_modules" or path.is_symlink()


def _folders_with_a_bot(folder: Path) -> list[Path]:
    if bot_yaml_in(folder):
        return [folder]
    inner = (path for path in sorted(folder.iterdir()) if not _is_skipped(path) and path.is_dir())
    return [found for path in inner for found in _folders_with_a_bot(path)]


def _unwrapped(folder: Path) -> Path:
    """Return the folder inside any that only wrap it."""
    inside = [path for path in folder.iterdir() if not path.name.startswith(".")]
    only_wraps = len(inside) == 1 and inside[0].is_dir() and not inside[0].is_symlink()
    return _unwrapped(inside[0]) if only_wraps else folder


def top_of(entry: Entry, copy: Path) -> Path:
    """Return the bot's own folder in an entry's copy."""
    if entry.run:
        return _unwrapped(copy) if entry.kind is Kind.FILE else copy
    found = _folders_with_a_bot(copy)
    if len(found) > 1:
        raise InvalidEntry(
            f"it holds {len(found)} bots, each with a bot.yaml: {_listed(found, copy)}",
            "Hand in just one, or choose one with `path` if this is a repository.",
        )
    return found[0] if found else _unwrapped(copy)


def name_for_source(file: Path) -> str:
    """Return the name under which a lone source file can be built and run."""
    suffix = file.suffix.lower()
    if suffix == ".java":
        public = re.search(rb"(?m)^public\s+(?:final\s+)?class\s+(\w{1,100})", file.read_bytes())
        own = re.search(rb"(?m)^(?:final\s+)?class\s+(Bot|Main)\b", file.read_bytes())
        if found := public or own:
            return f"{found[1].decode()}.java"
    taken = file.stem in ("bots", "referee", *sys.stdlib_module_names) and suffix == ".py"
    plain = re.fullmatch(r"[A-Za-z]\w*", file.stem, re.ASCII) and not file.stem.endswith("_test")
    return f"{file.stem if plain and not taken else 'bot'}{suffix}"


def _by_starter(top: Path, copy: Path) -> BotSpec:
    """Describe a bot that has no bot.yaml, using the commands of its language's starter."""
    files = list(walk(top, _is_skipped))
    if near := [f for f in files if re.fullmatch(r"(?i)bot.*\.?(ya?ml|ymal).*|bot\.txt", f.name)]:
        raise InvalidEntry(
            f"it has no bot.yaml, and {_listed(near[:1], copy)} is likely meant for it",
            "Rename that to bot.yaml. Windows may be hiding the end of its name.",
        )
    sources = [file for file in files if file.suffix in SOURCE_LANGUAGES]
    mains = [file for file in sources if file.stem.lower() in ("bot", "main")] or sources
    if len(mains) != 1 or mains[0].parent != top:
        among = f" Its source files are {_listed(sources, copy)}." if sources else ""
        raise InvalidEntry(
            "it has no bot.yaml, which says how to start it", f"Add one. {_NEW}{among}"
        )
    (main,) = mains
    starter = from_folder(STARTERS / SOURCE_LANGUAGES[main.suffix])
    name = f"./{main.name}" if main.name.startswith("-") else main.name

    def renamed(word: str) -> str:
        if word.endswith(main.suffix):
            return name
        return main.stem if word == "Bot" else word  # Java's class

    run = list(map(renamed, starter.run))
    build = list(map(renamed, starter.build))
    return replace(starter, run=run, build=build, dir=str(top))


def own_bot(top: Path, copy: Path) -> BotSpec:
    """Return how the author of the bot in `top` would build and run it."""
    if not (file := bot_yaml_in(top)):
        return _by_starter(top, copy)
    if not file.resolve().is_relative_to(top) or not file.is_file():
        raise InvalidEntry("its bot.yaml is a link that leads outside its own folder")
    try:
        return from_folder(top)
    except BadInput as error:
        raise InvalidEntry(str(error).replace(f"{top}{os.sep}", "")) from None
