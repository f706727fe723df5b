"""Read `entrants`: names that are typed there, or a class list in a file."""

import codecs
import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from arena.config.layouts import ID_HEADINGS, NEVER_PEOPLE, SUMMARIES, TEAMS, folded, layout_of
from arena.config.naming import MAX_NAME
from arena.config.sheets import CsvStyle, Sheet, SheetRow, normalise_cell, read_sheet
from arena.config.yamlfile import Node, read_field
from arena.errors import BadInput, suggest
from referee.formats.text import excerpt, name_list, printable

_KEYS = "file", "name", "id", "team", "encoding"


@dataclass(frozen=True)
class ListedPerson:
    name: str
    place: str  # file and line
    id: str = ""  # in a form that a spreadsheet does not change
    team: str = ""
    columns: dict[str, str] = field(default_factory=dict)  # its whole row, by heading
    known_as: list[str] = field(default_factory=list)  # the cells of that row that identify them
    former_key: str = ""  # by which versions before 0.4.0 knew it, if that is not its name


@dataclass(frozen=True)
class ClassList:
    people: list[ListedPerson] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)  # that it came from, unless it was typed
    name_heading: str = ""  # of the one column that has whole names, if one has
    notes: list[str] = field(default_factory=list)  # on how the file was read
    key_headings: list[str] = field(default_factory=list)  # of its names and its ids
    style: CsvStyle = field(default_factory=CsvStyle)

    @property
    def is_private(self) -> bool:
        """Return whether it is personal data.

        Names that are typed in the config are meant to be shown.
        """
        return bool(self.files)


def plain_id(text: str) -> str:
    """Normalise an id for comparison, since a spreadsheet drops a number's leading zeros."""
    text = normalise_cell(text).casefold()
    return str(int(text)) if re.fullmatch(r"[0-9]{1,100}", text) else text


def _name(text: str, place: str, what: str = "an entrant's name") -> str:
    if not 0 < len(name := printable(normalise_cell(text))) <= MAX_NAME:
        raise BadInput(f"{place}: {what} must have 1 to {MAX_NAME} characters")
    return name


def _encoding(text: str) -> str:
    try:
        "".encode(text)
    except LookupError:
        raise ValueError(f"must be such as utf-8 or cp1250, not `{excerpt(text, 40)}`") from None
    return codecs.lookup(text).name


class _ListReader:
    """Reads by the columns that the config names, or else by the list's layout."""

    def __init__(self, fields: dict[str, Node], base: Path) -> None:
        self._fields = fields
        self._written = fields["file"].read("file", str)
        self._file = base / os.path.expanduser(self._written)
        self._named = self._named_columns()
        encoding = read_field(fields, "encoding", _encoding, None)
        self._sheet: Sheet = read_sheet(self._file, self._are_headings, encoding)
        self._headings = list(map(folded, self._sheet.headings))
        self._layout = layout_of(self._sheet.headings)

    def _named_columns(self) -> list[str]:
        if not (node := self._fields.get("name")) or node.blank:
            return []
        parts = node.value if isinstance(node.value, list) else [node]
        return [part.read("name", str) for part in parts]

    def _are_headings(self, cells: Sequence[str]) -> bool:
        if self._named:
            return set(map(folded, cells)).issuperset(map(folded, self._named))
        return layout_of(cells) is not None

    def _line_to_write(self, keys: str) -> str:
        return f"entrants: {{file: {json.dumps(self._written, ensure_ascii=False)}, {keys}}}"

    def _ambiguity_error(self, problem: str, keys: str = "name: HEADING") -> BadInput:
        headings = name_list(
            [f"`{excerpt(each, 40)}`" for each in self._sheet.headings if each], 20
        )
        return BadInput(
            f"{self._file}: {problem} Its headings are {headings}. Say which to use, by writing"
            f" this in the config:\n  {self._line_to_write(keys)}\nFor a name in two columns, write"
            " name: [FIRST, LAST]. A list needs a row of headings above its names."
        )

    def _column(self, heading: str, key: str) -> int:
        if (times := self._headings.count(folded(heading))) == 1:
            return self._headings.index(folded(heading))
        if times:
            raise self._ambiguity_error(
                f"two columns are headed `{heading}`, so one must be renamed."
            )
        hint = suggest(heading, self._sheet.headings)
        raise self._ambiguity_error(
            f"no column is headed `{excerpt(heading)}`.{hint}", f"{key}: HEADING"
        )

    def _name_columns(self) -> list[int]:
        if self._named:
            return [self._column(heading, "name") for heading in self._named]
        if not self._layout:
            raise self._ambiguity_error("it is not clear which column has the names.")
        columns = [self._column(heading, "name") for heading in self._layout.name]
        if "name" in self._headings and len(columns) > 1:
            whole = self._column("name", "name")
            parts = [column for column in columns if column != whole]
            rows = [row for row in self._sheet.rows if _cell(row, whole)]
            if rows and all(
                _cell(row, part) in _cell(row, whole) for row in rows for part in parts
            ):
                return [whole]
        return columns

    def _id_column(self, rows: list[SheetRow]) -> int | None:
        if node := self._fields.get("id"):
            return self._column(node.read("id", str), "id")
        for heading in self._layout.ids if self._layout else ():
            if heading in self._headings:
                column = self._headings.index(heading)
                ids = {plain_id(_cell(row, column)) for row in rows}
                if "" not in ids and len(ids) == len({tuple(row.cells) for row in rows}):
                    return column
        return None

    def _identifying_columns(self, rows: list[SheetRow], keys: list[int]) -> list[int]:
        """Find the columns of ids, logins and addresses, under whatever headings."""
        team = self._fields["team"].read("team", folded) if "team" in self._fields else None
        distinct = {tuple(row.cells): row for row in rows}.values()
        found = []
        for column, heading in enumerate(self._headings):
            cells = [cell for row in distinct if (cell := _cell(row, column))]
            is_unique = len(set(cells)) == len(cells) and 2 * len(cells) > len(distinct)
            has_marks = any(re.fullmatch(r"[-\d]{0,4}([.,]\d+)?\s*%?|..?", cell) for cell in cells)
            has_addresses = any("@" in cell for cell in cells)
            is_of_groups = heading == team or heading in (*TEAMS, "section", "sections")
            if column in keys or has_addresses or (is_unique and not (has_marks or is_of_groups)):
                found.append(column)
        return found

    def _is_person(self, row: SheetRow, names: list[int]) -> bool:
        name = folded(" ".join(_cell(row, column) for column in names))
        if not name or name in NEVER_PEOPLE or row.text.lstrip().startswith("```"):
            return False
        if list(map(folded, row.cells)) == self._headings:
            return False
        ids = [
            each for each in (self._layout.ids if self._layout else ()) if each in self._headings
        ]
        has_id = any(_cell(row, self._headings.index(heading)) for heading in ids)
        return name not in SUMMARIES or has_id

    def _person(
        self, row: SheetRow, names: list[int], id_column: int | None, identifying: list[int]
    ) -> ListedPerson:
        place = f"{self._file}, line {row.line}"
        headings = self._sheet.headings
        if any(cell.strip() for cell in row.cells[len(headings) :]):
            raise BadInput(
                f"{place}: this row has more cells than there are headings. If a name holds a"
                " comma, put it in quotes"
            )
        if any("\n" in cell.strip() for column, cell in enumerate(row.cells) if column in names):
            raise BadInput(f'{place}: a name runs over several lines, so a quote (") is not closed')
        own_id = "" if id_column is None else plain_id(_cell(row, id_column))
        if id_column is not None and not own_id:
            raise BadInput(f"{place}: its `{headings[id_column]}` is empty")
        if re.fullmatch(r"\d[.,]?\d*e\+\d+", own_id):
            raise BadInput(f"{place}: a spreadsheet has rounded the id {own_id}. Export it again")
        team_node = self._fields.get("team")
        team = _cell(row, self._column(team_node.read("team", str), "team")) if team_node else ""
        return ListedPerson(
            name=_name(" ".join(_cell(row, column) for column in names), place),
            place=place,
            id=own_id,
            team=team and _name(team, place, "a team's name"),
            columns=dict(self._columns(row)),
            known_as=[cell for column in identifying if (cell := _cell(row, column))],
            former_key=self._former_key(row),
        )

    def _columns(self, row: SheetRow) -> Iterator[tuple[str, str]]:
        headings = self._sheet.headings
        for column, heading in enumerate(headings):
            earlier = headings[:column].count(heading)
            if heading:
                yield f"{heading} ({earlier + 1})" if earlier else heading, _cell(row, column)

    def _former_key(self, row: SheetRow) -> str:
        if "name" not in self._headings:
            return ""
        name = _cell(row, self._headings.index("name"))
        if self._sheet.is_guess:
            name = normalise_cell(
                name.encode(self._sheet.encoding, "replace").decode("cp1252", "replace")
            )
        return "".join(
            each if each.isprintable() else ascii(each)[1:-1] for each in name
        ).casefold()

    def _notes(self, people: list[ListedPerson], left_out: list[SheetRow]) -> Iterator[str]:
        if left_out:
            rows = [f"line {row.line} ({excerpt(_first_cell(row), 30)})" for row in left_out]
            listed = name_list(rows, 12)
            yield f"{self._file}: these rows are not people, and are left out: {listed}."
        if self._sheet.is_guess:
            cells = (cell for each in people for cell in (each.name, *each.columns.values()))
            if example := next((cell for cell in cells if not cell.isascii()), None):
                yield (
                    f"{self._file} does not say its encoding. It is read as {self._sheet.encoding},"
                    f" which gives {excerpt(example, 60)}. If that is wrong, save it as CSV UTF-8,"
                    f" or write {self._line_to_write('encoding: cp1252')} with the right one."
                )
        teams = [each for each in self._sheet.headings if folded(each) in TEAMS]
        if teams and "team" not in self._fields:
            line = self._line_to_write(f"team: {json.dumps(teams[0], ensure_ascii=False)}")
            yield f"{self._file}: each person enters alone. For teams, write {line}."

    def read(self) -> ClassList:
        names = self._name_columns()
        rows = [row for row in self._sheet.rows if self._is_person(row, names)]
        id_column = self._id_column(rows)
        ids = [n for n, each in enumerate(self._headings) if each in ID_HEADINGS or n == id_column]
        identifying = self._identifying_columns(rows, ids)
        people = [self._person(row, names, id_column, identifying) for row in rows]
        if not people and self._sheet.rows:
            raise self._ambiguity_error("no row under its headings has a name.")
        kept = {row.line for row in rows}
        left_out = [row for row in self._sheet.rows if row.line not in kept]
        heading = self._sheet.headings[names[0]] if len(names) == 1 else ""
        notes = list(self._notes(people, left_out))
        keys = [self._sheet.headings[column] for column in sorted({*names, *ids})]
        files = [self._file.resolve()]
        return ClassList(_distinct(people), files, heading, notes, keys, self._sheet.style)


def _cell(row: SheetRow, column: int) -> str:
    return normalise_cell(row.cells[column]) if column < len(row.cells) else ""


def _first_cell(row: SheetRow) -> str:
    return next(filter(None, map(normalise_cell, row.cells)), "")


def _distinct(people: Sequence[ListedPerson]) -> list[ListedPerson]:
    """Refuse two people who cannot be told apart. One who has an id may be listed twice."""
    found: dict[str, ListedPerson] = {}
    for person in people:
        first = found.setdefault(person.id or person.name.casefold(), person)
        if first is person or (
            person.id and (first.name, first.team) == (person.name, person.team)
        ):
            continue
        other = first.place.rpartition(", ")[2]
        if person.id:
            raise BadInput(f"{person.place}: the id {excerpt(person.id)} is also on {other}")
        raise BadInput(
            f"{person.place}: two entrants are named `{excerpt(person.name)}`; the other is on"
            f" {other}. Tell them apart, by their names or by a column of ids"
        )
    return list(found.values())


def read_entrants(node: Node, base: Path) -> ClassList:
    if isinstance(node.value, list):
        typed = ((each.read("entrants", str), each.place) for each in node.value)
        return ClassList(_distinct([ListedPerson(_name(*each), each[1]) for each in typed]))
    fields = {"file": node} if isinstance(node.value, str) else node.fields("`entrants`", _KEYS)
    if "file" not in fields:
        raise node.error("`entrants` needs `file`, the path of the class list")
    return _ListReader(fields, base).read()
