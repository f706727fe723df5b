"""Match a config's people and teams to those that the league knows, and find them by name."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from arena.config.classlist import ListedPerson, plain_id
from arena.errors import BadInput
from arena.league.core.aliases import spelling_of
from arena.league.core.entrants import Entrant, Person
from arena.league.core.league import League

_Key = TypeVar("_Key")


class Team(NamedTuple):
    """The people who share one entry. There may be only one."""

    key: str  # of its entrant
    name: str  # which no other has
    people: list[Person]


def _unused(key: str, used: Collection[str]) -> str:
    while key in used:
        key += "+"
    return key


def _usual_key(listed: ListedPerson) -> str:
    return f"id:{listed.id}" if listed.id else listed.name.casefold()


def _refuse_moved_ids(listed: Sequence[ListedPerson], known: Sequence[Person]) -> None:
    """Refuse ids that have gone from one person to another, as the numbers of rows do."""
    names = {person.id: person.name for person in known if person.id}
    now = {(person.id, person.name) for person in listed}
    moved = {person.name for person in known if person.id and (person.id, person.name) not in now}
    for person in listed:
        if names.get(person.id, person.name) != person.name and person.name in moved:
            raise BadInput(
                f"{person.place}: {person.name} has the id {person.id}, which was"
                f" {names[person.id]}'s. Links and work go with ids, so put them back as they were"
            )


def identify(
    listed: Sequence[ListedPerson], league: League, linked: Collection[str]
) -> list[Person]:
    """Return each listed person's record, in order. `linked` has the keys that have links."""
    known = league.known_people()
    _refuse_moved_ids(listed, known)
    keys = {key for person in known for key in person.keys}
    known += [Person([key], key) for key in linked if key not in keys]  # links may come first
    found: dict[int, Person] = {}  # by place in the list

    def match(theirs: Callable[[Person], list[str]], own: Callable[[ListedPerson], str]) -> None:
        taken = {person.key for person in found.values()}
        free = {mark: p for p in known if p.key not in taken for mark in theirs(p) if mark}
        waiting = [(place, each) for place, each in enumerate(listed) if place not in found]
        times = Counter(own(each) for _, each in waiting)
        for place, each in waiting:
            person = free.get(own(each))
            if not person or person.key in taken or times[own(each)] > 1:
                continue
            if person.id == each.id or not (person.id and each.id) or own(each) == _usual_key(each):
                found[place] = person
                taken.add(person.key)

    match(lambda person: [person.id], lambda each: each.id)
    # A new row with no id can make another column the one that tells everyone apart.
    matched = {person.key for person in found.values()}
    by_id = {person.id: person for person in known if person.id and person.key not in matched}
    for place, each in enumerate(listed):
        ids = by_id.keys() & map(plain_id, each.known_as)
        if len(ids) == 1 and place not in found:
            found[place] = by_id.pop(ids.pop())
    match(lambda person: [person.name.casefold()], lambda each: each.name.casefold())
    match(lambda person: person.keys, _usual_key)
    match(lambda person: person.keys, lambda each: each.name.casefold())
    match(lambda person: person.keys, lambda each: each.former_key)
    used = {key for person in known for key in person.keys}
    people = []
    for place, each in enumerate(listed):
        own_keys = found[place].keys if place in found else [_unused(_usual_key(each), used)]
        used.update(own_keys)
        people.append(Person(own_keys, each.name, each.id, each.known_as))
    return people


def _grouped(listed: Sequence[ListedPerson], people: Sequence[Person]) -> list[Team]:
    """Return the teams, with the keys that they would have if they were new."""
    groups: dict[str, Team] = {}
    for each, person in zip(listed, people, strict=True):
        key = f"team:{each.team.casefold()}" if each.team else person.key
        groups.setdefault(key, Team(key, each.team or each.name, [])).people.append(person)
    times = Counter(team.name.casefold() for team in groups.values())
    return [
        team._replace(name=f"{team.name} ({team.people[0].id or team.people[0].name})")
        if times[team.name.casefold()] > 1
        else team
        for team in groups.values()
    ]


def teams_of(
    listed: Sequence[ListedPerson], people: Sequence[Person], league: League
) -> list[Team]:
    """Return the teams, each with the key of its entrant.

    Work goes with people, so all that a key decides is whether a team keeps its games and its page.
    """
    teams = _grouped(listed, people)
    entrants_of: dict[str, list[Entrant]] = defaultdict(list)  # by person
    for entrant in sorted(league.record.entrants, key=lambda each: each.retired):
        for key in entrant.people:
            entrants_of[key].append(entrant)

    def same_name(team: Team, entrant: Entrant) -> bool:
        return not entrant.retired and entrant.listing.name.casefold() == team.name.casefold()

    def same_people(team: Team, entrant: Entrant) -> bool:
        return set(entrant.people) == {person.key for person in team.people}

    keys: dict[str, str] = {}  # of each team's entrant, by the team's own
    free = set(league.entrants)
    for fits in (same_name, same_people):
        for team in teams:
            if team.key not in keys:
                earlier = (entrant for person in team.people for entrant in entrants_of[person.key])
                if found := next((e for e in earlier if e.key in free and fits(team, e)), None):
                    keys[team.key] = found.key
                    free.remove(found.key)
    used = set(league.entrants)
    for team in teams:
        if team.key not in keys:
            keys[team.key] = _unused(team.key, used)
            used.add(keys[team.key])
    return [team._replace(key=keys[team.key]) for team in teams]


class Directory(Generic[_Key]):
    """A way to find keys by any of their names: as they are written, or else loosely."""

    def __init__(self, names: Iterable[tuple[str, _Key]], is_loose: bool) -> None:
        """Index pairs of a name and a key. A loose match ignores accents, order and spaces."""
        self._forms = [plain_id, spelling_of, _run_together] if is_loose else [plain_id]
        self._keys: dict[tuple[int, str], set[_Key]] = defaultdict(set)
        for name, key in names:
            for number, form in enumerate(self._forms):
                self._keys[number, form(name)].add(key)

    def keys_of(self, name: str) -> set[_Key]:
        for number, form in enumerate(self._forms):
            if form(name) and (keys := self._keys.get((number, form(name)))):
                return keys
        return set()


def _run_together(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
