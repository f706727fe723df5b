"""Class lists as their systems export them, and as spreadsheets save them again."""

import csv
import io
import json
from pathlib import Path

import pytest

from arena.config.league import read_league_config
from arena.errors import BadInput
from support import CANVAS

ADA, ZOE = "Ada Quill", "Zoë Brontë"
LAYOUTS = {
    "plain": ("name\nAda Quill\nZoë Brontë\n", [(ADA, ""), (ZOE, "")]),
    "Canvas": (
        "Student,ID,SIS Login ID,Section,Quiz (7)\n,,,,Manual Posting\n"
        '"    Points Possible",,,,10\n'
        '"Quill, Ada",0041,aq,A,9\n"Brontë, Zoë",42,zb,A,\n"Student, Test",99,5f1e,A,\n',
        [("Quill, Ada", "41"), ("Brontë, Zoë", "42")],
    ),
    "Canvas, with names apart": (
        "LastName,FirstName,ID,SIS Login ID,Section\n    Points Possible,,,,\n"
        "Quill,Ada,41,aq,A\nBrontë,Zoë,42,zb,A\nStudent,Test,99,5f1e,A\n",
        [(ADA, "41"), (ZOE, "42")],
    ),
    "Canvas groups": (
        "name,canvas_user_id,user_id,login_id,sections,group_name\n"
        "Ada Quill,41,,aq,A,Owls\nZoë Brontë,42,,zb,A,Owls\n",
        [(ADA, "41"), (ZOE, "42")],
    ),
    "Moodle": (
        "First name,Last name,Email address,Groups\nAda,Quill,A@x.org,G1\nZoë,Brontë,z@x.org,G1\n",
        [(ADA, "a@x.org"), (ZOE, "z@x.org")],
    ),
    "Moodle worksheet": (
        "Identifier,Full name,Status\nParticipant 7,Ada Quill,New\nParticipant 9,Zoë Brontë,New\n",
        [(ADA, "participant 7"), (ZOE, "participant 9")],
    ),
    "Google Classroom": (
        "Last Name,First Name,Email Address,Quiz\nDate,,,1 March\nPoints,,,10\n,,Points,10\n"
        "Quill,Ada,a@x.org,9\nDate,Masa,m@x.org,\nBrontë,Zoë,z@x.org,\n",
        [(ADA, "a@x.org"), ("Masa Date", "m@x.org"), (ZOE, "z@x.org")],
    ),
    "GitHub Classroom": (
        "identifier,github_username,github_id,name\nAda Quill,aq,7,Ada Q\nZoë Brontë,,,\n",
        [(ADA, ""), (ZOE, "")],
    ),
    "German": (
        "Name,Vorname,Matrikelnummer\nQuill,Ada,41\nBrontë,Zoë,42\nTotal,,2\n",
        [(ADA, "41"), (ZOE, "42")],
    ),
}


def saved(text, delimiter=",", above="", ending="\n", change=str, **options):
    rows = list(csv.reader(io.StringIO(text)))
    rows[0] = list(map(change, rows[0]))
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, lineterminator=ending, **options).writerows(rows)
    return above + file.getvalue()


WAYS = {
    "as it is": lambda text: text.encode(),
    "Excel's UTF-8": lambda text: saved(text, ending="\r\n").encode("utf-8-sig"),
    "Excel's semicolons": lambda text: saved(text, ";", ending="\r\n").encode("cp1252"),
    "Excel's Unicode text": lambda text: saved(text, "\t", ending="\r\n").encode("utf-16"),
    "a Mac's": lambda text: saved(text, ending="\r").encode("mac_roman"),
    "all in quotes": lambda text: saved(text, quoting=csv.QUOTE_ALL).encode(),
    "under a title": lambda text: saved(text, ";", "sep=;\nGames 101;;\n;;\n\n").encode(),
    "in capitals": lambda text: saved(text, change=lambda cell: f" {cell.upper()} ").encode(),
    "with accents apart": lambda text: text.replace("ë", "e\u0308").encode(),
    "in a code fence": lambda text: f"```csv\n{text}\n```\n".encode(),
}


def read(data, **keys):
    Path("class.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    entrants = {"file": "class.csv", **keys} if keys else "class.csv"
    Path("league.yaml").write_text(json.dumps({"entrants": entrants}))
    return read_league_config(Path("league.yaml")).entrants


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_people_however_it_is_saved(layout):
    text, people = LAYOUTS[layout]
    for way, save in WAYS.items():
        assert [(each.name, each.id) for each in read(save(text)).people] == people, way


def test_whatever_is_left_out_is_said():
    (note,) = read(CANVAS).notes
    assert "line 2 (Manual Posting); line 3 (Points Possible); line 8 (Student, Test)" in note
    assert (
        'write entrants: {file: "class.csv", team: "Groups"}' in read(LAYOUTS["Moodle"][0]).notes[0]
    )


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["Łucja Wójcik", "Paweł Żak"], "cp1250"),
        (["Ада Иванова", "Борис Петров"], "cp1251"),
        (["Zoë Müller", "José García"], "mac_roman"),
    ],
)
def test_an_encoding_that_is_guessed_is_said_with_a_name_that_shows_it(names, encoding):
    data = "\r\n".join(["name", *names]).encode(encoding)
    guessed, given = read(data), read(data, encoding=encoding)
    assert [each.name for each in guessed.people] == [each.name for each in given.people] == names
    assert (f"which gives {names[0]}." in guessed.notes[0], given.notes) == (True, [])


def test_columns_can_be_named():
    text = "Nr,Ruf,Sippe,Tisch\n1,Ada,Quill,Owls\n2,Zoë,Brontë,\n"
    people = read(text, name=["ruf", "Sippe"], id="Nr", team="Tisch").people
    assert [(p.name, p.id, p.team) for p in people] == [(ADA, "1", "Owls"), (ZOE, "2", "")]


def test_a_million_empty_rows_below_the_list_change_nothing():
    assert read("name;id\nAda;1\n" + ";\n" * 1_000_000).people == read("name;id\nAda;1").people


def test_a_joiner_is_part_of_a_name():
    assert read("name\nශ්\u200dරී\n").people[0].name == "ශ්\u200dරී"


@pytest.mark.parametrize(
    ("text", "keys", "cause"),
    [
        (
            "Ruf;Sippe\nAda;Quill",
            {},
            r"are `Ruf`, `Sippe`(?s:.*)file: \"class.csv\", name: HEADING",
        ),
        ("name,name\nAda,Quill", {}, "two columns are headed `name`"),
        ("name,Team\nAda,x", {"team": "Taem"}, "no column is headed `Taem`. Did you mean `Team`"),
        ('name\nAda\n"Ben\nCy\nDee\n', {}, "line 3: a quote"),
        ('name,note\nAda,"good\nBen,x\nCy,"bad, too"\n', {}, "line 2: a quote"),
        ('name\n"Ada\nBen"\n', {}, "line 2: a name runs over several lines"),
        ("name,id\nQuill, Ada,41\n", {}, "line 2: this row has more cells"),
        ("name\nWei Wang\nAda\nWEI WANG\n", {}, "line 4: two entrants are named .* line 2"),
        ("name,nr\nAda,1\nBen,01\n", {"id": "nr"}, "line 3: the id 1 is also on line 2"),
        ("name,nr\nAda,1\nBen,\n", {"id": "nr"}, "line 3: its `nr` is empty"),
        ("name,id\nAda,1.23457E+11\n", {}, "line 2: a spreadsheet has rounded the id"),
        ("PK\x03\x04", {}, "this is a workbook"),
        ("\n", {}, "the file is empty"),
        pytest.param("name\n" + "a\n" * 7_000_000, {}, "over 20,000 rows", id="long"),
        pytest.param("name" + ",a" * 3000 + "\nAda", {}, "over 2,000 columns", id="wide"),
        ("name\nZoë", {"encoding": "ascii"}, "it is not ascii"),
    ],
)
def test_a_list_that_is_ambiguous_gets_its_cause_and_enrols_nobody(arena, text, keys, cause):
    with pytest.raises(BadInput, match=cause):
        read(text, **keys)
    arena("league", "league.yaml", "--out", "league", "--links", status=2)
    assert not Path("league").exists()
