"""Lay out a closed contest's marks as the class list's own system imports them.

Each layout has the columns that the system finds a person by, and the one mark. Any other grade of
the list would overwrite a newer one.
"""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

from arena.config.layouts import ID_HEADINGS, folded
from arena.config.sheets import CsvStyle
from arena.errors import BadInput
from arena.league.core.league import League
from arena.league.core.record import ContestPhase
from arena.league.grades import has_marks
from arena.league.roll import Member, Roll
from referee.formats.text import name_list

Row: TypeAlias = dict[str, object]
_IGNORED_BY_CANVAS = "(Current|Final) (Score|Points|Grade)|Override (Score|Grade)"


class Gradebook(NamedTuple):
    rows: list[Row]
    style: CsvStyle
    quotes_all: bool
    notes: list[str]


def _cell(member: Member, *headings: str) -> str:
    """Return a person's cell under the first of these folded headings that the list has."""
    cells = {folded(heading): cell for heading, cell in member.columns.items()}
    return next((cells[heading] for heading in headings if heading in cells), "")


def _known_column(member: Member, name: str, ending: str) -> str:
    """Return the list's heading for the mark if it has one, since that holds the column's id."""
    own = re.compile(re.escape(name) + ending, re.IGNORECASE)
    return next(filter(own.fullmatch, member.columns), name)


def _canvas(member: Member, name: str) -> Row:
    if found := re.search(_IGNORED_BY_CANVAS, name):
        raise BadInput(
            f"Canvas skips a column with `{found[0]}` in it. Give `grade` another `name`"
        )
    return {
        "Student": member.name,
        "ID": _cell(member, "canvasuserid", "id"),
        "SIS User ID": _cell(member, "sisuserid", "userid"),
        "SIS Login ID": _cell(member, "sisloginid", "loginid"),
        "Section": _cell(member, "section", "sections"),
        _known_column(member, name, r" \(\d+\)"): member.entry.grade,
    }


def _moodle_worksheet(member: Member, name: str) -> Row:
    return {
        "Identifier": _cell(member, "identifier"),
        "Full name": member.name,
        "Grade": member.entry.grade,
        "Last modified (grade)": _cell(member, "lastmodifiedgrade") or "-",
    }


def _brightspace(member: Member, name: str) -> Row:
    headings = set(map(folded, member.columns))
    keys = (each for each in ("OrgDefinedId", "Username") if folded(each) in headings)
    row: Row = {key: _cell(member, folded(key)) for key in keys}
    return row | {f"{name} Points Grade": member.entry.grade, "End-of-Line Indicator": "#"}


def _blackboard(member: Member, name: str) -> Row:
    keys = "Last Name", "First Name", "Username"
    row: Row = {key: _cell(member, folded(key)) for key in keys}
    return row | {_known_column(member, name, r"( \[.*\])? ?\|\d+"): member.entry.grade}


class _Layout(NamedTuple):
    system: str
    signs: tuple[set[str], ...]  # sets of folded headings, any of which marks its export
    row_of: Callable[[Member, str], Row]
    delimiters: str  # that its import takes
    quotes_all: bool = False


_LAYOUTS = (
    _Layout(
        "Canvas",
        ({"id", "sisloginid"}, {"student", "id", "section"}, {"canvasuserid"}),
        _canvas,
        ",;",
    ),
    _Layout("Moodle's worksheet", ({"identifier", "fullname"},), _moodle_worksheet, ",;\t"),
    _Layout(
        "Brightspace", ({"orgdefinedid"}, {"username", "endoflineindicator"}), _brightspace, ",\t"
    ),
    _Layout(
        "Blackboard",
        ({"username", "lastaccess"}, {"username", "availability"}),
        _blackboard,
        ",\t",
        quotes_all=True,
    ),
)


def _plain_layout(key_headings: Iterable[str]) -> _Layout:
    keys = set(key_headings)

    def row_of(member: Member, name: str) -> Row:
        columns = member.columns.items()
        row: Row = {key: cell for key, cell in columns if key in keys or folded(key) in ID_HEADINGS}
        if not keys:  # the names were typed in the config, or kept by an older release
            row = {"name": member.name} | row
        return row | {name: member.entry.grade}

    return _Layout("any system", (), row_of, ",;\t")


def _refuse_without_marks(league: League) -> None:
    if not league.record.terms.deadline:
        raise BadInput(
            "marks come from a final, so the config needs a `deadline` and a `yardstick`"
        )
    if league.phase is not ContestPhase.CLOSED:
        raise BadInput(
            "the contest has not closed, so there are no marks yet. --csv shows who is in"
        )
    if not has_marks(league):
        raise BadInput(
            "marks come from games against a `yardstick`, and the final had none. Name one in the"
            " config, move the deadline a minute later, and run `arena league` again"
        )


def gradebook_of(league: League, roll: Roll) -> Gradebook:
    """Lay out the marks of those in the list. Raises `BadInput` unless every one is final."""
    _refuse_without_marks(league)
    members = [each for each in roll.members if each.is_listed] or roll.members
    if unmarked := [each.name for each in members if each.entry.grade is None]:
        raise BadInput(
            f"these have no mark, because they are withdrawn or their games against the yardstick"
            f" are missing: {name_list(unmarked, 8)}"
        )
    headings = {folded(heading) for member in members for heading in member.columns}
    fitting = (each for each in _LAYOUTS if any(map(headings.issuperset, each.signs)))
    layout = next(fitting, None) or _plain_layout(roll.key_headings)
    grading = league.record.grading
    scale = ", ".join(f"{mark:g} for {rate:g}%" for rate, mark in grading.scale)
    notes = [
        f"this file is for {layout.system}. Each mark is {scale or 'the win rate in per cent'}, as"
        " the config was when `arena league` last ran."
    ]
    left = [each.name for each in roll.members if each.entry.grade and not each.is_listed]
    if left and members is not roll.members:
        notes.append(f"these have a mark in --csv, but are not in the list: {name_list(left, 8)}.")
    rows = [layout.row_of(member, grading.name) for member in members]
    style = roll.style if roll.style.delimiter in layout.delimiters else CsvStyle()
    return Gradebook(rows, style, layout.quotes_all, notes)
