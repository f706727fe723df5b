"""A YAML file as a tree of text that remembers its lines.

Nothing is guessed to be a number or a truth value here, so `no` and `007` stay as written.
"""

import codecs
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import yaml

from arena._errors import BadInput, suggest
from referee._text import excerpt

MAX_BYTES = 1 << 20
MAX_DEPTH = 20
MAX_ALIASES = 1000
MAX_VALUES = 200_000  # with every alias written out

_T = TypeVar("_T")
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass(frozen=True, eq=False)
class Node:
    place: str  # file and line
    value: "str | list[Node] | dict[Node, Node]"
    blank: bool = False  # nothing, `~` or `null`
    size: int = 1

    def error(self, problem: str) -> BadInput:
        return BadInput(f"{self.place}: {problem}")

    def read(self, what: str, parse: Callable[[str], _T]) -> _T:
        """A single value. `parse` raises `ValueError` with the rest of a sentence."""
        if not isinstance(self.value, str):
            raise self.error(f"`{what}` must be a single value, not a list or keys")
        if "\0" in self.value:
            raise self.error(f"`{what}` holds a NUL character")
        try:
            return parse(self.value)
        except ValueError as error:
            raise self.error(f"`{what}` {error}") from None

    def items(self, what: str) -> "list[Node]":
        if not isinstance(self.value, list):
            raise self.error(f"`{what}` must be a list, with `- ` before each entry")
        return self.value

    def pairs(self, what: str, fold: Callable[[str], str] = str) -> "dict[str, tuple[Node, Node]]":
        """Each key, folded, with its own node and its value's."""
        if not isinstance(self.value, dict):
            raise self.error(f"{what} must be `key: value` lines, with a space after each colon")
        merged: dict[str, tuple[Node, Node]] = {}
        own: dict[str, tuple[Node, Node]] = {}
        for key, value in self.value.items():
            name = key.read("a key", fold)
            if name == "<<":
                for base in value.value if isinstance(value.value, list) else [value]:
                    merged = base.pairs("what `<<` merges", fold) | merged
            elif name in own:
                first = own[name][0].place.rpartition(", ")[2]
                raise key.error(f"the key `{excerpt(name)}` is repeated; it is also on {first}")
            else:
                own[name] = key, value
        return merged | own

    def fields(self, what: str, keys: Sequence[str]) -> "dict[str, Node]":
        """The values of known keys, however their case and dashes were typed."""
        found = {}
        for name, (key, value) in self.pairs(what, _fold_key).items():
            if name not in keys:
                raise key.error(
                    f"unknown key `{excerpt(str(key.value), 40)}` in {what}."
                    f"{suggest(name, keys, 0)} The keys are {', '.join(keys)}"
                )
            if not value.blank or name == "name":
                found[name] = value
        return found


def _fold_key(key: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|[-\s]+", "_", key.strip()).lower()


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16")
    if b"\0" in data[:2]:
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252")


class _Builder:
    def __init__(self, path: Path, events: Iterator[yaml.Event]) -> None:
        self._path, self._events = path, events
        self._anchors: dict[str, Node] = {}
        self._aliases = 0

    def documents(self) -> Iterator[Node]:
        for event in self._events:
            if isinstance(event, yaml.NodeEvent) and not (node := self._node(event, 1)).blank:
                yield node

    def _node(self, event: yaml.NodeEvent, depth: int) -> Node:
        place = f"{self._path}, line {event.start_mark.line + 1 if event.start_mark else 1}"
        if isinstance(event, yaml.AliasEvent):
            self._aliases += 1
            if self._aliases > MAX_ALIASES:
                raise BadInput(f"{place}: a file may use at most {MAX_ALIASES:,} aliases")
            if event.anchor not in self._anchors:
                raise BadInput(f"{place}: the alias `*{event.anchor}` has no anchor before it")
            return self._anchors[event.anchor]
        if isinstance(event, yaml.ScalarEvent):
            blank = not event.style and event.value.lower() in ("", "~", "null")
            node = Node(place, event.value, blank)
        else:
            if depth > MAX_DEPTH:
                raise BadInput(f"{place}: a file may nest at most {MAX_DEPTH} levels deep")
            parts = []
            while isinstance(inner := next(self._events), yaml.NodeEvent):
                parts.append(self._node(inner, depth + 1))
            size = 1 + sum(part.size for part in parts)
            if size > MAX_VALUES:
                raise BadInput(f"{place}: with its aliases, this is over {MAX_VALUES:,} values")
            if isinstance(event, yaml.MappingStartEvent):
                node = Node(place, dict(zip(parts[::2], parts[1::2], strict=True)), size=size)
            else:
                node = Node(place, parts, size=size)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node


def _syntax_error(path: Path, text: str, error: yaml.YAMLError) -> BadInput:
    if not isinstance(error, yaml.MarkedYAMLError) or not error.problem_mark:
        odd = re.search(r"[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]", text)
        number = text.count("\n", 0, odd.start()) + 1 if odd else 1
        return BadInput(f"{path}, line {number}: a control character; is this a text file?")
    number = error.problem_mark.line + 1
    line = "".join(text.split("\n")[number - 1 : number])
    problem = f"this is not valid YAML: {error.problem}"
    if error.context_mark and error.context_mark.line + 1 != number:
        problem += f" ({error.context} that starts on line {error.context_mark.line + 1})"
    if "\t" in line[: error.problem_mark.column + 1]:
        problem = "a tab; YAML needs spaces here"
    return BadInput(f"{path}, line {number}: {problem}\n    {excerpt(line.expandtabs(), 70)}")


def read_yaml(path: Path) -> Node:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise BadInput(f"{path}: the file is over the limit of {MAX_BYTES >> 20} MB")
        text = re.sub(r"\r\n?", "\n", _decode(data)).rstrip("\x1a")
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    except UnicodeError:
        raise BadInput(f"{path}: this is not text; save it as UTF-8") from None
    # Pasted from a web page, indentation is often made of no-break spaces.
    text = re.sub(r"(?m)^[ \xa0]+|(?<=[:-])\xa0", lambda gap: " " * len(gap[0]), text)
    # YAML would take a command that starts with `{python}` for a set of keys.
    text = re.sub(
        r"(?m)^( *(?:- +)?(?:\w+: +)?)(\{python\}.*?)(?: +#.*)?$",
        lambda found: found[1] + "'" + found[2].strip().replace("'", "''") + "'",
        text,
    )
    try:
        documents = list(_Builder(path, iter(yaml.parse(text, _LOADER))).documents())
    except yaml.YAMLError as error:
        raise _syntax_error(path, text, error) from None
    if not documents:
        raise BadInput(f"{path}: the file is empty")
    if len(documents) > 1:
        raise documents[1].error("a second document starts here; remove the `---` above it")
    return documents[0]
