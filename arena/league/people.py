"""This module matches a config's people and teams to those that the league knows under any name."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from arena.config import ListedPerson
from arena.errors import BadInput
from arena.league.core import Entrant, League, Person


class Team(NamedTuple):
    """A `Team` is the people who share one entry. There may be only one."""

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
    match(lambda person: [person.name.casefold()], lambda each: each.name.casefold())
    match(lambda person: person.keys, _usual_key)
    match(lambda person: person.keys, lambda each: each.name.casefold())
    match(lambda person: person.keys, lambda each: each.former_key)
    used = {key for person in known for key in person.keys}
    people = []
    for place, each in enumerate(listed):
        own_keys = found[place].keys if place in found else [_unused(_usual_key(each), used)]
        used.update(own_keys)
        people.append(Person(own_keys, each.name, each.id))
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
    """Match each team to the entrant that it was, even if its name or its people have changed."""
    teams = _grouped(listed, people)
    listed_keys = {person.key for person in people}
    entrants_of: dict[str, list[Entrant]] = defaultdict(list)  # by person
    for entrant in sorted(league.record.entrants, key=lambda each: each.retired):
        for key in [] if entrant.merged else entrant.people:
            entrants_of[key].append(entrant)
    claimed: dict[str, str] = {}  # the key of each team's entrant, by the team's own

    def same_people(team: Team, entrant: Entrant) -> bool:
        return set(entrant.people) == {person.key for person in team.people}

    def same_name(team: Team, entrant: Entrant) -> bool:
        return entrant.listing.name.casefold() == team.name.casefold()

    def all_came_along(team: Team, entrant: Entrant) -> bool:
        staying = listed_keys.intersection(entrant.people)
        return not entrant.retired and staying <= {person.key for person in team.people}

    def candidates(team: Team, fits: Callable[[Team, Entrant], bool]) -> Iterator[Entrant]:
        for person in team.people:
            yield from (e for e in entrants_of[person.key] if e.key not in taken and fits(team, e))

    taken: set[str] = set()
    for fits in (same_people, same_name, all_came_along):
        for team in (each for each in teams if each.key not in claimed):
            found = {entrant.key: entrant for entrant in candidates(team, fits)}
            with_work = [key for key, entrant in found.items() if entrant.submissions]
            if found and (len(with_work) < 2 or fits is not all_came_along):
                claimed[team.key] = next(iter(with_work or found))
                taken.add(claimed[team.key])
    used = set(league.entrants)
    for team in (each for each in teams if each.key not in claimed):
        claimed[team.key] = _unused(team.key, used)
        used.add(claimed[team.key])
    return [team._replace(key=claimed[team.key]) for team in teams]
