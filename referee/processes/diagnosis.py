"""Explain why a bot's command failed, from its own output and files alone."""

import os
import re
import shlex
import unicodedata
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from referee.formats.problems import Problem
from referee.formats.text import excerpt
from referee.formats.tracebacks import ErrorReport
from referee.match.settings import PYTHON, BotSpec

_SHELLS = "sh", "bash", "dash", "zsh"
_SHELL_SYNTAX = re.compile(r"[*?`|;<>&]|\$[\w({]|^~")
_SOURCE_FILE = re.compile(r"[^-].*\.(py|c|cc|cpp|js|mjs|cjs|ts|go|rs|java|jar|sh|rb|pl|awk)")
_MISSING_MODULE = re.compile(r"(?:No module named|Cannot find (?:module|package)) '([\w.@-]+)'")
_NO_NETWORK = re.compile(r"Network is unreachable|failure in name resolution|EAI_AGAIN|ENETUNREACH")
_LOOKALIKES = re.compile("[\xa0\u2000-\u2015\u2018-\u201f\u202f\u2060\u2212\ufeff]")


def _start_of(path: str) -> bytes:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return b""
    with open(path, "rb") as file:
        return file.read(4096)


def _crlf(name: str) -> Problem:
    return Problem(
        f"{excerpt(name)} has Windows line endings (CRLF), which a script cannot have here.",
        f"Save it with LF endings, or run: dos2unix {excerpt(shlex.quote(name))}",
    )


def unrunnable_script(path: str, name: str) -> Problem | None:
    """Return what is wrong with the `#!` line of a file that is to be run as a program."""
    first = _start_of(path).partition(b"\n")[0]
    if first.startswith(b"\xef\xbb\xbf#!"):
        cause = f"{excerpt(name)} has a byte-order mark before its `#!` line."
        return Problem(cause, "Save it as UTF-8 without one.")
    if first.startswith(b"#!") and first.endswith(b"\r"):
        return _crlf(name)
    interpreter = re.match(rb"#! *(/[!-~]+)", first)
    if interpreter and not os.path.exists(interpreter[1]):
        cause = f"The `#!` line of {excerpt(name)} names {excerpt(interpreter[1].decode())}."
        return Problem(f"{cause} There is no such program here.", "Name one that there is.")
    return None


def needs_a_shell(command: Sequence[str], word: str) -> Problem:
    words = (w if _SHELL_SYNTAX.search(w) or w == PYTHON else shlex.quote(w) for w in command)
    return Problem(
        f"No shell is used for a bot's commands, so `{excerpt(word, 40)}` was taken as it stands.",
        f"Write it as: {excerpt(shlex.join(['sh', '-c', ' '.join(words)]), 400)}",
    )


def odd_character(word: str) -> Problem | None:
    """Report a character that only looks like a space, a dash, a quote or a slash."""
    if os.sep == "/" and re.search(r"\\[\w.]", word):
        return Problem(
            f"The path {excerpt(word)} has a backslash, which parts folders only on Windows.",
            "Write it with forward slashes, which work on every system.",
        )
    if not (odd := _LOOKALIKES.search(word)):
        return None
    name = f"U+{ord(odd[0]):04X} ({unicodedata.name(odd[0]).lower()})"
    return Problem(f"The command holds the character {name}.", "Type it again in plain ASCII.")


def _missing_file(folder: str, name: str) -> Problem:
    there = {each.casefold(): each for each in os.listdir(folder)}
    near = [there[each] for each in get_close_matches(name.casefold(), there, 3, 0.4)]
    alike = [each for each in near if os.path.splitext(name)[1] in each.casefold()]
    has = f" It has {excerpt(alike[0])}." if alike else ""
    return Problem(
        f"A file is missing: the command names {excerpt(name)}, which the folder lacks.{has}",
        "Rename the file, or change the command in bot.yaml.",
    )


def _in_the_command(folder: str, command: Sequence[str], output: str) -> Iterator[Problem | None]:
    """Yield what is wrong with a command that has failed with no error in any source file."""
    is_shell = os.path.basename(command[0]) in _SHELLS
    for word in command[1:]:
        named = [os.path.join(folder, each) for each in word.split()]
        for path in named if is_shell else ():
            if path.endswith(".sh") or len(named) == 1:
                yield _crlf(os.path.relpath(path, folder)) if b"\r\n" in _start_of(path) else None
        if is_shell and word == "-c":
            command = command[:1]
    for word in command[1:]:
        if not (word in output or repr(word)[1:-1] in output) or os.path.exists(
            os.path.join(folder, word)
        ):
            continue
        yield odd_character(word)
        if _SHELL_SYNTAX.search(word) and len(word.split()) == 1:
            yield needs_a_shell(command, word)
        if _SOURCE_FILE.fullmatch(word):
            yield _missing_file(folder, word)


def problem_of_error(error: ErrorReport) -> Problem:
    name = str(error)
    article = "an" if name[0] in "AEIOUaeiou" else "a"
    if missing := _MISSING_MODULE.search(error.message):
        return Problem(
            f"It has {article} {excerpt(name, 300)}: it imports the module `{missing[1]}`, which"
            " its interpreter does not have.",
            f"For the kit, start the bot with {PYTHON}, which is the arena's own Python."
            if missing[1].partition(".")[0] in ("bots", "referee")
            else "Install it for that interpreter, or put it in the bot's folder.",
        )
    where = f"line {error.line} of {excerpt(error.file)}"
    return Problem(f"It has {article} {excerpt(name, 300)}.", f"Mend the error at {where}.")


def _file_beside(bot: BotSpec, message: str) -> str | None:
    """Return a file or a module in the bot's folder that an error's message names in quotes."""
    for name in re.findall(r"['\"]([\w./-]+)['\"]", message):
        for file in (name, f"{name}.py", f"{name}.js"):
            if os.path.exists(os.path.join(bot.dir, file)) and file not in (*bot.run, *bot.build):
                return file
    return None


def explain(
    bot: BotSpec, command: Sequence[str], output: str, error: ErrorReport | None, sandboxed: bool
) -> Problem | None:
    """Return why a command failed, given its `output` and any `error` that was found in that."""
    where = f" That gave {excerpt(str(error), 300)}." if error else ""
    said = error.message if error and error.message else output[-1000:]
    if sandboxed and re.search("(?i)read-only file system", said):
        return Problem(
            f"It tried to write a file, and in the sandbox its own folder is read-only.{where}"
            if command == bot.run
            else f"Its build tried to write outside its own folder, which is read-only.{where}",
            "Write such files under /tmp, which is not.",
        )
    if sandboxed and _NO_NETWORK.search(said):
        cause = f"It tried to use the network, and the sandbox has none.{where}"
        return Problem(cause, "Put all that it needs in its own folder.")
    if sandboxed and bot.shares_dir and (file := _file_beside(bot, said)):
        return Problem(
            f"It needs {excerpt(file)}, and the sandbox shows only the files that its command"
            " names.",
            "Give it a folder of its own, and name that as its `dir`.",
        )
    if error and not error.file.startswith(("node:", "internal/", "<")):
        return problem_of_error(error)
    return next(filter(None, _in_the_command(bot.dir, command, output)), None)
