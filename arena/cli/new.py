"""`arena new` starts a bot in a new folder."""

import os
import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from arena.config.entry import SOURCE_LANGUAGES
from arena.config.inplace import from_argument
from arena.config.naming import MAX_NAME
from arena.entries.layout import STARTERS
from arena.entries.missing_parts import install_command, is_installed
from arena.errors import BadInput
from arena.ui.terminal.printing import warn
from arena.ui.wording.results import command
from bots.house import HOUSE
from referee.formats.text import printable
from referee.processes.programs import CannotStart, find_program
from referee.processes.system import is_valid_name

EXAMPLE = "arena new mybot --lang python"
_BUILT = {
    "python": "__pycache__/",
    "javascript": "/node_modules/",
    "java": "/classes/",
}


def _protocol() -> Path:
    """Find `protocol.md`, which a wheel has in the package and a checkout has beside it."""
    package = Path(__file__).parents[1]
    return next(filter(Path.exists, [package / "protocol.md"]), package.with_name("protocol.md"))


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("name", type=Path, metavar="NAME")
    languages = [*SOURCE_LANGUAGES.values(), "llm"]
    parser.add_argument("--lang", type=str.lower, choices=languages, default="python")


def _print_llm_steps(path: str) -> None:
    prompt = printable(os.path.join(path, "prompt.txt"))
    print(f"Made a bot that asks a language model. Its prompt is in {prompt}.\n")
    if not is_installed("openai"):
        print(f"  {install_command(['openai'])}")
    print("  export OPENAI_BASE_URL=https://api.openai.com/v1 OPENAI_API_KEY=... MODEL=...")
    print(f"  {command('rate', path, '--games', 100)}")
    print("\nA game takes about 35 calls. Ctrl-C loses only those in flight.")


def main(args: Namespace) -> int:
    folder: Path = args.name
    if not is_valid_name(folder.name):
        raise BadInput(f"this system does not allow a folder to be named `{folder.name}`")
    if os.path.lexists(folder):
        raise BadInput(f"{folder} already exists, and is never overwritten. Choose another name")
    if folder.name.casefold() in HOUSE or not 0 < len(folder.name.strip()) <= MAX_NAME:
        raise BadInput(f"a bot's name has up to {MAX_NAME} characters, and is not a house bot's")
    folder.mkdir(parents=True)
    sources = list((STARTERS / args.lang).glob("*.*"))
    if args.lang != "llm":  # whose every move is paid for
        sources.append(STARTERS / "roundrobin.yaml")
    for source in sources:
        shutil.copyfile(source, folder / source.name)

    path = str(folder) if not str(folder).startswith("-") else f"./{folder}"
    if args.lang == "llm":
        _print_llm_steps(path)
        return 0
    ignored = ["/runs/", _BUILT.get(args.lang, "/bot\n/bot.exe")]
    (folder / ".gitignore").write_text(
        "".join(f"{line}\n" for line in ignored), "utf-8", newline="\n"
    )
    code = next(folder / source.name for source in sources if source.suffix != ".yaml")
    print(f"Made {printable(str(code))}. It plays as greedy does, until you improve it.\n")
    print(f"  {command('check', path)}")
    print(f"  {command('run', os.path.join(path, 'roundrobin.yaml'))}")
    print(f"  {command('duel', path, 'greedy')}")
    print(f"\nThe protocol is in {printable(str(_protocol()))}")
    bot = from_argument(str(folder.absolute()))
    try:
        find_program(bot, bot.build or bot.run)
    except CannotStart as error:
        warn(error.problem.advice)
    return 0
