"""A contest goes from the list that a course system exports to the marks that it imports."""

import os
import subprocess
from pathlib import Path

import pytest

from arena.config.grading import Grading
from arena.config.league import read_league_config
from arena.errors import BadInput
from leagues import LEAGUE, edit_config, in_seconds, pass_the_deadline, table_of
from support import ARENA, league_config

# Each has a list, and then the file to import once Ada has handed in and Zoë has not.
SYSTEMS = {
    "Canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Bots (81),Current Score\n"
        "    Points Possible,,,,,10,100,(read only)\n"
        '"Quill, Ada",41,U1,ada,A,9,,90\n"Brontë, Zoë",42,U2,zb,A,3,,30\n',
        "Student,ID,SIS User ID,SIS Login ID,Section,Bots (81)\n"
        '"Quill, Ada",41,U1,ada,A,72.5\n"Brontë, Zoë",42,U2,zb,A,0.0\n',
    ),
    "Canvas's groups": (
        "name,canvas_user_id,user_id,login_id,sections\nAda Quill,41,,ada,A\nZoë Brontë,42,,zb,A\n",
        "Student,ID,SIS User ID,SIS Login ID,Section,Bots\n"
        "Ada Quill,41,,ada,A,72.5\nZoë Brontë,42,,zb,A,0.0\n",
    ),
    "Moodle's worksheet": (
        "Identifier,Full name,Email address,Grade,Last modified (grade),Feedback comments\n"
        'Participant 7,Ada Quill,ada@x.org,,-,\nParticipant 9,Zoë Brontë,z@x.org,"7,50",May 1,Hm\n',
        "Identifier,Full name,Grade,Last modified (grade)\n"
        'Participant 7,Ada Quill,"72,5",-\nParticipant 9,Zoë Brontë,"0,0",May 1\n',
    ),
    "Brightspace, with namesakes": (
        "OrgDefinedId,Last Name,First Name,Quiz Points Grade <Numeric>,End-of-Line Indicator\n"
        "#ada,Wang,Wei,9,#\n#0042,Wang,Wei,3,#\n",
        "OrgDefinedId,Bots Points Grade,End-of-Line Indicator\n#ada,72.5,#\n#0042,0.0,#\n",
    ),
    "Blackboard, saved again with semicolons": (
        "Last Name;First Name;Username;Student ID;Last Access;Quiz |7;Bots [Total Pts: 100] |81\n"
        "Quill;Ada;ada;;;7,5;\nBrontë;Zoë;zb;;;;\n",
        '"Last Name","First Name","Username","Bots [Total Pts: 100] |81"\n'
        '"Quill","Ada","ada","72.5"\n"Brontë","Zoë","zb","0.0"\n',
    ),
    "any other": (
        "Name;Vorname;E-Mail;Klausur;Bonus\nQuill;Ada;ada@x.org;7,5;-2\nBrontë;Zoë;z@x.org;-;=1+1\n",
        "Name;Vorname;E-Mail;Bots\nQuill;Ada;ada@x.org;72,5\nBrontë;Zoë;z@x.org;0,0\n",
    ),
}
GRADE = {"name": "Bots", "scale": {"10%": 50, "20%": 72.5}}


def hold_contest(stand_in, text, **keys):
    Path("class.csv").write_text(text)
    keys = {"yardstick": "random", "grade": GRADE, "final": 12} | keys
    keys = {key: value for key, value in keys.items() if value}
    league_config([], entrants="class.csv", deadline=in_seconds(3600), **keys)
    stand_in.upload("#ada" if "#ada" in text else "ada", "expert")


def gradebook(stand_in, status=0):
    return stand_in.arena("standings", "league", "--gradebook", status=status)


def close(stand_in):
    pass_the_deadline()
    stand_in.update()


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_gradebook_has_that_systems_keys_and_the_one_mark(stand_in, system):
    exported, imported = SYSTEMS[system]
    hold_contest(stand_in, exported)
    close(stand_in)
    assert gradebook(stand_in).out == imported


def test_before_the_close_the_csv_says_that_it_is_not_final_and_there_is_no_gradebook(stand_in):
    hold_contest(stand_in, SYSTEMS["Canvas"][0])
    said = stand_in.arena("standings", "league", "--csv")
    assert {(row["phase"], row["grade"]) for row in table_of(said.out)} == {("open", "")}
    assert "not final" in said.err
    refused = gradebook(stand_in, status=2)
    assert (refused.out, "has not closed" in refused.err) == ("", True)


def test_the_csv_keeps_the_lists_separator_its_decimal_mark_and_its_numbers(stand_in):
    hold_contest(stand_in, SYSTEMS["any other"][0])
    close(stand_in)
    _, ada, zoe = stand_in.arena("standings", "league", "--csv").out.splitlines()
    assert ada.endswith(";72,5;closed;Quill;Ada;ada@x.org;7,5;-2")
    assert zoe.endswith(";0,0;closed;Brontë;Zoë;z@x.org;-;'=1+1")


def test_the_scale_can_change_after_the_close_and_one_who_has_left_is_left_out(stand_in):
    hold_contest(stand_in, "name\nada\nben\n", grade=None)
    stand_in.upload("ben", "greedy")
    close(stand_in)
    rate = stand_in.said.json["entries"][0]["yardstick_win_rate"]
    assert f"name,Cribbage\nada,{round(100 * rate, 2)}\nben," in gradebook(stand_in).out
    edit_config(grade=GRADE)
    Path("class.csv").write_text("name\nada\n")
    assert stand_in.update()["played"] == 0
    said = gradebook(stand_in)
    assert (said.out, "not in the list: ben" in said.err) == ("name,Bots\nada,72.5\n", True)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"yardstick": None, "grade": None}, "against a `yardstick`, and the final had none"),
        ({"grade": {"name": "Bots Final Score"}}, "Canvas skips a column with `Final Score`"),
    ],
)
def test_a_gradebook_that_would_import_nothing_is_refused(stand_in, keys, cause):
    hold_contest(stand_in, SYSTEMS["Canvas"][0], **keys)
    close(stand_in)
    assert cause in gradebook(stand_in, status=2).err


def test_a_mark_is_read_off_the_line_and_held_at_its_ends():
    grading = Grading(scale=[(30, 60), (45, 100), (50, 110)])
    assert list(map(grading.mark, (0, 0.3, 0.36, 0.475, 0.9))) == [60, 60, 76, 105, 110]
    assert Grading().mark(0.41237) == 41.24


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("grade: {name: x}", "against a `yardstick`"),
        ("grade: {scale: {0.3: 60}}\nyardstick: expert", "such as 45%, not `0.3`"),
        ("grade: {scale: {30%: A}}\nyardstick: expert", "such as 60 or 7.5, not `A`"),
        ("grade: {scale: {30%: 1, 30.0%: 2}}\nyardstick: expert", "has 30% twice"),
    ],
)
def test_a_grade_that_makes_no_sense_is_refused_with_its_line(keys, cause):
    Path("c.yaml").write_text(f"bots: [greedy]\n{keys}\ndeadline: 2999-01-01T12:00Z")
    with pytest.raises(BadInput, match=f"line 2: .*{cause}"):
        read_league_config(Path("c.yaml"))


def test_a_csv_is_utf8_in_any_locale():
    Path("class.csv").write_text("name\nZoë\n")
    league_config([], entrants="class.csv")
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    printed = subprocess.check_output([*ARENA, *LEAGUE, "--links"], env=os.environ | plain)
    assert "\nZoë,".encode() in printed
