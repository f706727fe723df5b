"""Work belongs to people, whatever becomes of their teams, and nothing public says who they are."""

import re
from pathlib import Path

import pytest
from starlette.requests import Request

from arena.league.order_handler import entrant_named
from arena.league.upload_handler import Rejection
from arena.ui.web.contest import _Routes
from leagues import edit_config, in_seconds, pass_the_deadline, rows, zipped
from support import as_folder, as_zip, bot_files, league_config

PEOPLE = {
    "ann": "Ann Quill,aquill@school.example,70101",
    "bob": "Bob Okafor,bokafor@school.example,70102",
    "zoe": "Zoë Müller,zmueller@school.example,70103",
    "alan": "Alan Turing,aturing@school.example,70104",
    "grace": "Grace Hopper,ghopper@school.example,70105",
}


def write_list(without=(), **teams):
    lines = [f"{row},{teams.get(name, '')}" for name, row in PEOPLE.items() if name not in without]
    Path("class.csv").write_text("\n".join(["name,Kontakt,id,team", *lines]))


@pytest.fixture
def course(stand_in):
    write_list()
    entrants = {"file": "class.csv", "team": "team"}
    keys = {"deadline": in_seconds(3600), "final": 12, "yardstick": "random"}
    league_config(["greedy", "entries/*"], entrants=entrants, **keys)
    stand_in.update()
    return stand_in


def grades(course, *columns):
    found = {row["bot"].split()[0]: [row[key] for key in columns] for row in course.grades()}
    return {name: cells[0] if len(cells) == 1 else cells for name, cells in found.items()}


def playing(course):
    """The note in the entry of each listed person who has one."""
    course.update()
    league = course.league
    notes = {}
    for person in league.record.people:
        if (entrant := league.entrants_by_person().get(person.key)) and entrant.playing:
            source = Path("league", entrant.version(entrant.playing).bot.dir, "bot.py")
            notes[person.name.split()[0]] = source.read_text().splitlines()[-1][2:]
    return notes


def close(course):
    pass_the_deadline()
    assert course.update()["phase"] == "closed"


def choose_alias(course, name, alias):
    async def act(runner):
        await runner.uploads.choose_alias(entrant_named(runner.league, name), alias)

    course.running(act, watching=False)


def public_text():
    files = (file for file in Path("league/site").rglob("*") if file.is_file())
    return "".join(f"{file}\n{file.read_text()}" for file in files).casefold()


def test_one_whose_partner_drops_the_course_keeps_the_work_the_games_and_the_grade(course):
    write_list(ann="red", bob="red")
    course.upload("Bob Okafor", "expert")
    course.update()
    write_list(without=["ann"], bob="red")
    assert (playing(course), course.said.json["played"]) == ({"Bob": "expert"}, 0)
    close(course)
    state, grade = grades(course, "state", "grade")["Bob"]
    assert (state, float(grade) > 50) == ("playing", True)


def test_when_two_who_have_handed_in_are_put_together_the_later_upload_counts(course):
    course.upload("Bob Okafor", "earlier")
    course.upload("Ann Quill", "later")
    course.update()
    write_list(ann="red", bob="red")
    assert playing(course) == {"Ann": "later", "Bob": "later"}
    assert "Ann Quill" not in rows(course.said.json)
    write_list()
    assert playing(course) == {"Ann": "later", "Bob": "earlier"}


def test_after_a_split_each_keeps_what_came_while_they_were_in_the_team(course):
    write_list(ann="red", bob="red", zoe="red")
    course.upload("Ann Quill", "together")
    write_list(ann="red", bob="blue", zoe="red", alan="blue")
    course.links()
    told = "blue is now made up of Bob Okafor, Alan Turing, and the last that any of them handed in"
    assert told in course.said.err
    assert set(playing(course).values()) == {"together"}
    assert told in course.said.err
    course.upload("Ann Quill", "red only")
    write_list(bob="red")
    assert playing(course) == {"Ann": "red only", "Zoë": "red only", "Bob": "together"}
    assert "Alan Turing is now made up of Alan Turing, and none of them has" in course.said.err


def test_folders_go_with_their_people_and_the_one_that_changed_last_counts(course):
    for name in "70102", "70101":
        as_folder(f"entries/{name}", bot_files(note=name))
        course.update()
    write_list(ann="red", bob="red")
    assert playing(course) == {"Ann": "70101", "Bob": "70101"}
    as_folder("entries/70102", bot_files(note="joint"))
    assert playing(course) == {"Ann": "joint", "Bob": "joint"}
    write_list()
    assert playing(course) == {"Ann": "joint", "Bob": "joint"}


def test_what_came_within_a_team_mates_extension_stays_on_time(course):
    write_list(ann="red", bob="red")
    pass_the_deadline()
    edit_config(extensions={"aquill@school.example": in_seconds(3600)})
    course.upload("Bob Okafor", "extended")
    write_list(without=["ann"])
    assert playing(course) == {"Bob": "extended"}


def test_a_new_row_with_no_id_costs_nobody_their_work(course):
    Path("class.csv").write_text("name,id,email,team\nAnn Quill,70101,a@x.org,\n")
    course.upload("Ann Quill", "ann")
    Path("class.csv").write_text("name,id,email,team\nAnn Quill,70101,a@x.org,\nGus,,g@x.org,\n")
    assert rows(course.update())["Ann Quill"] == "playing"
    assert "no longer in the list" not in course.said.err


@pytest.mark.parametrize(
    "edit",
    [{}, {"without": ["ann", "bob"]}, {"ann": "red", "zoe": "red", "alan": "red", "bob": "blue"}],
)
def test_no_edit_of_the_list_moves_a_grade_after_the_close(course, edit):
    write_list(ann="red", bob="red")
    course.upload("Ann Quill", "expert")
    course.upload("Zoë Müller", "zoe")
    close(course)
    before = grades(course, "rank", "grade", "version", "wins")
    assert (before["Ann"][0], before["Zoë"][0], before["Alan"][:2]) == ("1", "2", ["", "0.0"])
    write_list(**edit)
    assert course.update()["played"] == 0
    assert grades(course, "rank", "grade", "version", "wins") == before
    assert re.search("not applied: who is in|stays in the contest", course.said.err)


def test_one_who_is_added_to_a_team_after_the_close_is_graded_once_the_deadline_moves(course):
    write_list(without=["bob"], ann="red")
    course.upload("Ann Quill", "expert")
    close(course)
    write_list(ann="red", bob="red")
    course.update()
    assert grades(course, "grade")["Bob"] == "0.0"
    close(course)
    marks = grades(course, "grade")
    assert (marks["Bob"], course.said.json["played"]) == (marks["Ann"], 0)


def test_admitting_after_the_close_says_that_any_rank_may_change_and_so_does_the_site(course):
    course.upload("Ann Quill", "ann")
    close(course)
    with pytest.raises(Rejection):
        course.upload("Bob Okafor", "late")
    course.update("--admit", "bokafor@school.example")
    assert course.said.err.index("any rank may change") < course.said.err.index("The final began")
    index = course.site()["index.html"]
    assert "has admitted an entry, so the final is set aside" in index
    assert "This final has replaced another" in index


def test_a_house_bot_has_no_row_or_rank_and_the_same_files_have_one_rank(course):
    for name in "Ann Quill", "Bob Okafor", "Zoë Müller":
        course.upload(name, "the same")
    course.upload("Alan Turing", "expert")
    edit_config(final=40)
    close(course)
    assert len({row["wins"] for row in course.said.json["standings"]}) > 3
    assert grades(course, "rank") == {"Alan": "1", "Ann": "2", "Bob": "2", "Zoë": "2", "Grace": ""}
    assert rows(course.said.json, "received")["greedy"] is None


def test_a_late_upload_gets_one_message_and_a_reload_does_not_send_it_again(course):
    secret = course.links()["Ann Quill"].rpartition("/")[2]
    pass_the_deadline()
    head = b'--B\r\nContent-Disposition: form-data; name="bot"; filename="a.zip"\r\n\r\n'

    async def post(runner, accept):
        async def receive():
            return {"type": "http.request", "body": head + zipped() + b"\r\n--B--\r\n"}

        headers = [(b"accept", accept), (b"content-type", b"multipart/form-data; boundary=B")]
        scope = {"type": "http", "method": "POST", "headers": headers}
        request = Request(scope | {"path_params": {"secret": secret}}, receive)
        return await _Routes(runner, "").own_page(request)

    answer = course.running(lambda runner: post(runner, b"text/html"), watching=False)
    assert (answer.status_code, answer.headers["location"]) == (303, secret)
    page = course.own_page("Ann Quill")
    assert (page.count("It is kept, but counts only"), "Refused" in page) == (1, False)
    assert course.running(lambda runner: post(runner, b"*/*")).body.startswith(b"Late. ")


def test_a_file_is_matched_by_any_column_that_identifies_a_person_or_else_waits(course):
    as_zip("entries/grace_hopper.zip", bot_files(note="grace"))
    as_zip("entries/aturing@school.example.zip", bot_files(note="broken"))
    as_zip("entries/MULLER, Zoe.zip", bot_files(note="zoe"))
    as_zip("entries/dknuth.zip", bot_files(note="nobody's"))
    course.site()
    assert rows(course.said.json) == {
        **{"Grace Hopper": "playing", "Alan Turing": "broken", "Zoë Müller": "playing"},
        **{"Ann Quill": "absent", "Bob Okafor": "absent", "greedy": "playing"},
    }
    assert "entries/dknuth.zip matches no one person" in course.arena("standings", "league").err
    assert re.findall("hopper|turing|muller|knuth", public_text()) == []
    edit_config(bots=["entries/*", {"name": "70101", "dir": "entries/dknuth.zip"}])
    assert playing(course)["Ann"] == "nobody's"


@pytest.mark.parametrize(
    "alias",
    ["bokafor@school.example", "Zoe Muller", "ZoeMuller2", "go, Müller Zoë!", "aturing", "70105"],
)
def test_an_alias_that_names_anyone_in_the_class_is_refused(course, alias):
    with pytest.raises(Rejection, match="in the class list"):
        choose_alias(course, "Ann Quill", alias)


def test_no_public_file_identifies_anyone_through_uploads_renames_and_a_final(course):
    write_list(without=["grace"], ann="Night Owls", bob="Night Owls")
    for name in "Ann Quill", "Zoë Müller", "Alan Turing":
        course.upload(name, name)
    as_zip("entries/Grace Hopper.zip", bot_files(note="grace"))
    aliases = {"Ann Quill": "ann@home.example", "Zoë Müller": "gus7", "Alan Turing": "Enigma"}
    for name, alias in aliases.items():
        choose_alias(course, name, alias)
    assert any("ann@home" in text for name, text in course.site().items() if "games/" in name)
    course.upload("Ann Quill", "second")
    choose_alias(course, "Ann Quill", "Peg Leg")
    write_list(ann="Larks", bob="Larks", alan="Larks")
    Path("class.csv").write_text(Path("class.csv").read_text() + "\nGus,gus7@school.example,70106,")
    course.site()
    pass_the_deadline()
    pages = course.site()
    assert (course.said.json["phase"], len(course.said.json["standings"])) == ("closed", 4)
    cells = [cell.casefold() for row in PEOPLE.values() for cell in row.split(",")]
    words = [*cells, *(cell.partition("@")[0] for cell in cells), "owls", "larks", "ann@", "enigma"]
    text = re.sub(r'data-stamp="\d+"|stamp.txt\n\d+|[0-9a-f]{8,}', "", public_text())
    assert [word for word in [*words, "gus7", "hopper", "müller"] if word in text] == []
    links = re.findall(r'href="(?:\.\./)?(\w+/[^"#]+)', "".join(pages.values()))
    assert set(links) <= pages.keys()
