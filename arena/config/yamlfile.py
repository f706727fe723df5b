"""Read a YAML file as a tree of text that remembers its line numbers.

Nothing is guessed to be a number or a truth value here, so `no` and `007` stay as written.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

import yaml

from arena.config.textfiles import read_text
from arena.errors import BadInput, suggest
from referee.formats.text import excerpt

MAX_DEPTH = 20
MAX_ALIASES = 1000
MAX_VALUES = 200_000  # with every alias written out

_T = TypeVar("_T")
_PARSER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # libyaml allows a tab after a colon


@dataclass(frozen=True, eq=False)
class Node:
    place: str  # file and line
    value: "str | list[Node] | dict[Node, Node]"
    blank: bool = False  # nothing, `~` or `null`
    size: int = 1
    is_quoted: bool = False  # so that it is text, whatever it looks like

    @property
    def keys(self) -> list[str]:
        """Return its normalised keys, which are none unless it is a mapping."""
        return list(self.pairs("it", _fold_key)) if isinstance(self.value, dict) else []

    def field(self, key: str) -> "Node":
        """Return the value of one of its `keys`."""
        return self.pairs("it", _fold_key)[key][1]

    def error(self, problem: str) -> BadInput:
        return BadInput(f"{self.place}: {problem}")

    def read(self, what: str, parse: Callable[[str], _T]) -> _T:
        """Parse a single value. `parse` raises `ValueError` with the end of a sentence."""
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
        """Return each key, passed through `fold`, with its own node and its value's node."""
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
        """Return the values of known keys, however their case and dashes were typed."""
        found = {}
        for name, (key, value) in self.pairs(what, _fold_key).items():
            if name not in keys:
                raise key.error(
                    f"unknown key `{excerpt(str(key.value), 40)}` in {what}."
                    f"{suggest(name, keys)} The keys are {', '.join(keys)}"
                )
            if not value.blank or name == "name":
                found[name] = value
        return found


def read_field(fields: dict[str, Node], key: str, parse: Callable[[str], _T], default: _T) -> _T:
    return fields[key].read(key, parse) if key in fields else default


def node_of(value: object, place: str, depth: int = 0) -> Node:
    """Convert Python's own mappings, lists and values, as if they had been read from a file."""
    if depth > MAX_DEPTH:
        raise BadInput(f"{place}: a config may nest at most {MAX_DEPTH} levels deep")
    if isinstance(value, Mapping):
        inner = ((key, f"{place}[{key!r}]") for key in value)
        return Node(
            place, {Node(at, str(key)): node_of(value[key], at, depth + 1) for key, at in inner}
        )
    if isinstance(value, Iterable) and not isinstance(value, str):
        items = enumerate(islice(value, MAX_VALUES))
        return Node(place, [node_of(item, f"{place}[{n}]", depth + 1) for n, item in items])
    return Node(
        place, "" if value is None else str(value), value is None, is_quoted=isinstance(value, str)
    )


def _fold_key(key: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|[-\s]+", "_", key.strip()).lower()


class _Composer(yaml.composer.Composer, yaml.resolver.BaseResolver):
    """PyYAML's composer, held to our limits, and giving our own `Node`s."""

    def __init__(self, path: Path, text: str) -> None:
        yaml.composer.Composer.__init__(self)
        yaml.resolver.BaseResolver.__init__(self)
        parser = _PARSER(text)
        self.check_event = parser.check_event
        self.peek_event = parser.peek_event
        self.get_event = parser.get_event
        self._path = path
        self._made: dict[yaml.Node, Node] = {}
        self._depth = self._aliases = 0

    def documents(self) -> Iterator[Node]:
        while self.check_node():
            if (node := self.get_node()) and not self._made[node].blank:
                yield self._made[node]

    def compose_node(self, parent: yaml.Node | None, index: Any) -> yaml.Node:
        event = self.peek_event()
        place = f"{self._path}, line {event.start_mark.line + 1}"
        if isinstance(event, yaml.AliasEvent):
            self._aliases += 1
            if self._aliases > MAX_ALIASES:
                raise BadInput(f"{place}: a file may use at most {MAX_ALIASES:,} aliases")
            if event.anchor not in self.anchors or self.anchors[event.anchor] not in self._made:
                raise BadInput(f"{place}: the alias `*{event.anchor}` has no anchor before it")
            return super().compose_node(parent, index)
        if self._depth >= MAX_DEPTH and not isinstance(event, yaml.ScalarEvent):
            raise BadInput(f"{place}: a file may nest at most {MAX_DEPTH} levels deep")
        self.anchors.pop(event.anchor, None)  # YAML lets an anchor be set again; PyYAML does not
        self._depth += 1
        node = super().compose_node(parent, index)
        self._depth -= 1
        self._made[node] = self._convert(node, place)
        return node

    def _convert(self, node: yaml.Node, place: str) -> Node:
        if isinstance(node, yaml.ScalarNode):
            is_blank = not node.style and node.value.lower() in ("", "~", "null")
            return Node(place, node.value, is_blank, is_quoted=bool(node.style))
        mapping = isinstance(node, yaml.MappingNode)
        parts = [self._made[part] for part in (chain(*node.value) if mapping else node.value)]
        size = 1 + sum(part.size for part in parts)
        if size > MAX_VALUES:
            raise BadInput(f"{place}: with its aliases, this is over {MAX_VALUES:,} values")
        value = dict(zip(parts[::2], parts[1::2], strict=True)) if mapping else parts
        return Node(place, value, size=size)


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
    return parse_yaml(read_text(path), path)


def parse_yaml(text: str, path: Path) -> Node:
    # Pasted from a web page, indentation is often made of no-break spaces.
    text = re.sub(r"(?m)^[ \xa0]+|(?<=[:-])\xa0", lambda gap: " " * len(gap[0]), text)
    # YAML would take a command that starts with `{python}` for a set of keys.
    text = re.sub(
        r"(?m)^( *(?:- +)?(?:\w+: +)?)(\{python\}.*?)(?: +#.*)?$",
        lambda found: found[1] + "'" + found[2].strip().replace("'", "''") + "'",
        text,
    )
    try:
        documents = list(_Composer(path, text).documents())
    except yaml.YAMLError as error:
        raise _syntax_error(path, text, error) from None
    if not documents:
        raise BadInput(f"{path}: the file is empty")
    if len(documents) > 1:
        raise documents[1].error("a second document starts here; remove the `---` above it")
    return documents[0]
