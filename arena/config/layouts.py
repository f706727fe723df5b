"""How the usual course systems head a class list's columns, and which rows to skip.

Headings are compared in lower case, without spaces or punctuation.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple


class Layout(NamedTuple):
    marks: tuple[str, ...]  # headings that it has beside those of the name
    name: tuple[str, ...]  # the headings of a name's parts, in order
    ids: tuple[str, ...] = ()  # the first of these that tells everyone apart is the id


_IDS = (
    *("id", "studentid", "studentnumber", "idnumber", "matrikelnummer", "matrikelnr", "userid"),
    *("emailaddress", "email", "mail", "emailadresse", "username", "orgdefinedid"),
)
# Each of these stands for one person, though it may not be the list's id.
ID_HEADINGS = {*_IDS, "identifier", "canvasuserid", "loginid", "sisuserid", "sisloginid", "login"}
ID_HEADINGS |= {"integrationid", "githubusername", "githubid"}
_GIVEN = "firstname", "givenname", "forename", "vorname", "prénom", "nombre", "imię", "имя"
_FAMILY = (
    *("lastname", "surname", "familyname", "nachname", "familienname", "nom", "nomdefamille"),
    *("apellidos", "apellido", "nazwisko", "фамилия"),
)
LAYOUTS = (
    Layout(("githubusername",), ("identifier",)),  # GitHub Classroom's roster
    Layout(("canvasuserid",), ("name",), ("canvasuserid",)),  # Canvas's groups
    Layout(("id", "sisloginid"), ("student",), ("id",)),  # Canvas's gradebook
    Layout(("identifier",), ("fullname",), ("emailaddress", "identifier")),  # Moodle's worksheet
    # Moodle's participants, Google Classroom's grades, and lists that are made by hand
    *(Layout((), (given, family), _IDS) for given in _GIVEN for family in _FAMILY),
    *(Layout((), (given, "name"), _IDS) for given in _GIVEN),
    *(Layout((), ("name", family), _IDS) for family in _FAMILY),
    *(Layout((), (whole,), _IDS) for whole in ("name", "fullname", "studentname", "student")),
    # Brightspace's grades, if they are exported without names
    *(Layout(("endoflineindicator",), (key,), _IDS) for key in ("username", "orgdefinedid")),
)
TEAMS = {"team", "teams", "teamname", "group", "groups", "groupname"}
NEVER_PEOPLE = {"pointspossible", "studenttest", "teststudent", "total", "totals", "classaverage"}
# Some of these are surnames too, so a row that also has an id is a person.
SUMMARIES = {"date", "points", "sum", "average", "mean", "median", "count", "summe", "gesamt"}


def folded(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def layout_of(headings: Sequence[str]) -> Layout | None:
    known = set(map(folded, headings))
    return next((each for each in LAYOUTS if known.issuperset(each.marks + each.name)), None)
