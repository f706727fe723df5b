"""Find an error's kind, file and line in a compiler's output or a traceback."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class ErrorReport:
    kind: str  # such as "NameError" or "compile error"
    file: str  # from the bot's folder, if it lies there
    line: int
    message: str = ""  # which may quote source

    def __str__(self) -> str:
        return f"{self.kind} in {self.file}, line {self.line}"


_Place = tuple[str, str]
_PYTHON = re.compile(
    r'(?m)^  File "(.+)", line (\d{1,9}).*\n(?:  .*\n)*(?=[^ ])([\w.]+)(?:: (.*))?$'
)
_PYTHON_FRAME = re.compile(r'(?m)^  File "(.+)", line (\d{1,9})')
_NODE = re.compile(r"(?m)^([\w$]+)(?: \[\w+\])?(?:: (.*))?\n(?:.*\n){0,20}?((?:    at .*\n)+)")
_NODE_FRAME = re.compile(r"(?m)^    at (?:.*? \()?(?:file://)?(.+?):(\d{1,9}):\d+\)?(?: \{)?$")
_NODE_SOURCE = re.compile(r"(?m)^(?:file://)?(\S.*):(\d{1,9})\n.*\n[ \t]*\^*\n")
_JAVA = re.compile(r'(?m)^(?:Exception in thread ".*?"|Caused by:) ([\w.$]+)(?:: (.*))?$')
_JAVA_FRAME = re.compile(r"(?m)^\tat (?!java\.|jdk\.|sun\.)\S+\((\S+):(\d{1,9})\)")
_GO = re.compile(r"(?m)^(panic|fatal error): (.*)")
_GO_FRAME = re.compile(r"(?m)^\t(.+\.go):(\d{1,9})")
_RUST = re.compile(r"(?m)^thread '.*? panicked at (?:'(.*)', )?(.+?):(\d{1,9}):\d+:?\n(.*)")
_ASSERTION = re.compile(r"(?m)^(?:.+?: )?([^:\n]+):(\d{1,9}): .*(Assertion .* failed)")
_BSD_ASSERTION = re.compile(r"(?m)^(Assertion failed: .*), function .*, file (.+), line (\d{1,9})")
_UNDEFINED = re.compile(r"(?m)^(.+?):(\d{1,9}):\d+: runtime error: (.*)")
_SANITIZER = re.compile(r"ERROR: AddressSanitizer: ([\w-]+)")
_SANITIZER_FRAME = re.compile(r"(?m)^ +#\d+ \S+ in \S+ (.+?):(\d{1,9})(?::\d+)?$")
_COMPILER = re.compile(
    r"(?m)^(?:(\S[^:\n]*):(\d{1,9})(?::\d+)?: (?:fatal )?error: (.*)"  # C, C++ and Java
    r"|(\S[^:\n]*\.go):(\d{1,9})(?::\d+)?: (.*)"
    r"|error(?:\[\w+\])?: (.*)\n +--> (.+?):(\d{1,9}):\d+)"  # Rust
)
_FOREIGN = re.compile(r"^(/|[A-Za-z]:/|<|node:|internal/|\.\./)|-packages/")
_LINKER = re.compile(r"undefined reference to [`'\u2018](\w+)")


def _first_own_place(places: Iterable[_Place], folder: str) -> tuple[str, int] | None:
    """Return the first of these places that is in the bot's own files, or else the first of all."""
    top = folder.replace("\\", "/")
    slashed = ((file.replace("\\", "/"), int(line)) for file, line in places)
    named = [(file.removeprefix(f"{top}/").removeprefix("./"), line) for file, line in slashed]
    own = (place for place in named if not _FOREIGN.search(place[0]))
    return next(own, named[0] if named else None)


def _crashes(text: str) -> Iterator[tuple[int, str, str, Iterable[_Place]]]:
    """Yield each crash report's usual exit status, kind, message and places."""
    for found in [*_PYTHON.finditer(text)][-1:]:
        start = max(text.rfind("Traceback (most recent", 0, found.start()), 0)
        frames = _PYTHON_FRAME.findall(text, start, found.end())
        yield 1, found[3].rpartition(".")[2], found[4], reversed(frames)
    for found in [*_JAVA.finditer(text)][-1:]:
        yield 1, found[1].rpartition(".")[2], found[2], _JAVA_FRAME.findall(text, found.end())
    for source in [*_NODE_SOURCE.finditer(text)][-1:]:
        if thrown := _NODE.search(text, source.end()):
            yield 1, thrown[1], thrown[2], [(source[1], source[2]), *_NODE_FRAME.findall(thrown[3])]
        else:
            yield 1, "uncaught exception", "", [(source[1], source[2])]
    for found in [*_GO.finditer(text)][-1:]:
        yield 2, found[1], found[2], _GO_FRAME.findall(text, found.end())
    for found in [*_RUST.finditer(text)][-1:]:
        yield 101, "panic", found[1] or found[4], [(found[2], found[3])]
    for file, line, said in _ASSERTION.findall(text)[-1:]:
        yield -6, "failed assertion", said, [(file, line)]
    for said, file, line in _BSD_ASSERTION.findall(text)[-1:]:
        yield -6, "failed assertion", said, [(file, line)]
    for file, line, said in _UNDEFINED.findall(text)[-1:]:
        yield 1, "runtime error", said, [(file, line)]
    for found in [*_SANITIZER.finditer(text)][:1]:
        yield 1, found[1], "", _SANITIZER_FRAME.findall(text, found.end())


def _clean(text: str) -> str:
    """Remove colours, and shorten the lines so that every pattern matches quickly."""
    lines = re.sub(r"\x1b\[[\d;]*[mK]", "", text).splitlines()
    return "".join(f"{line[:500]}\n" for line in lines)


def find_crash(stderr: str, folder: str, status: int | None) -> ErrorReport | None:
    """Return the error that ended a program with this exit `status`, if it said.

    A report that does not go with the status is of an error that the program had survived.
    """
    for usual, kind, message, places in _crashes(_clean(stderr)):
        fits = status in (usual, 128 - usual) or (usual == 101 and status in (-6, 134))
        if fits and (place := _first_own_place(places, folder)):
            return ErrorReport(kind[:60], place[0][-200:], place[1], message or "")
    return None


def find_compile_error(output: str, folder: str) -> ErrorReport | None:
    """Return the first error in a build's output."""
    output = _clean(output)
    if found := _COMPILER.search(output):
        parts = [part for part in found.groups() if part is not None]
        file, line, message = [*parts[1:], parts[0]] if found[8] else parts
        syntax = re.search(r"syntax error|^expected .*(before|one of|found `)|' expected", message)
        place = _first_own_place([(file, line)], folder)
        assert place
        return ErrorReport("syntax error" if syntax else "compile error", *place, message)
    if missing := _LINKER.search(output):  # the compiler's warning has the line that it lacks
        warning = rf"(?m)^(\S[^:\n]*):(\d{{1,9}}):\d+: warning: implicit .*\b{missing[1]}\b"
        if place := _first_own_place(re.findall(warning, output), folder):
            return ErrorReport("link error", *place, missing[0] + "'")
    return find_crash(output, folder, 1)
