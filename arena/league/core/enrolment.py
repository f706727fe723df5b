"""Add and remove a contest's entrants, as the config and changes of name require."""

from collections.abc import Iterator

from msgspec.structs import replace

from arena.errors import BadInput
from arena.league.core import ownership, submissions
from arena.league.core.aliases import MAX_ALIAS, make_up_alias, names_anyone, words_of
from arena.league.core.contest import Contest
from arena.league.core.entrants import Entrant, Listing, Person
from arena.league.core.events import ConfigLoaded, Renamed
from arena.league.core.news import NewsKind


def load(contest: Contest, config: ConfigLoaded) -> None:
    record = contest.record
    contest.config = config
    record.title = config.title
    record.turned_away = config.turned_away
    record.unmatched = config.unmatched
    record.grading = config.grading
    old = record.terms.deadline
    new = config.terms.deadline
    if contest.final and old and (not new or new > old):
        contest.reopen()
        contest.announce(NewsKind.REOPENED).deadline = new
    elif contest.final and _grants_extension(contest, config):
        contest.reopen()
        contest.announce(NewsKind.SET_ASIDE)
    elif not contest.final and old and new != old:
        contest.announce(NewsKind.DEADLINE_MOVED).deadline = new
    follow_config(contest)


def _grants_extension(contest: Contest, config: ConfigLoaded) -> bool:
    terms = contest.record.terms
    assert terms.deadline and terms.last_deadline
    if config.terms.extended_to and config.terms.extended_to > terms.last_deadline:
        return True
    placed = contest.entrants_by_person()
    for person, end in config.terms.extensions.items():
        own = placed[person].listing.deadline if person in placed else None
        if end > max(own or terms.deadline, terms.extensions.get(person, terms.deadline)):
            return True
    return False


def follow_config(contest: Contest) -> None:
    """Bring the terms and the entrants into line with the config, as far as a final allows."""
    record = contest.record
    config = contest.config
    assert config
    if not contest.final:
        if record.terms.limits != config.terms.limits:
            contest.blocked_matches = {}
        record.terms = config.terms
    known = {person.key: person for person in contest.known_people()}
    changed = [person for person in config.people if person != known.get(person.key)]
    record.people = list({each.key: each for each in (*record.people, *config.people)}.values())
    teams_before = {each.key: set(each.people) for each in contest.active}
    had_work = {key for each in contest.active if each.submissions for key in each.people}
    taken = _names_taken(contest)
    for listing in _with_teams_fixed(contest) if contest.final else config.listings:
        if entrant := contest.entrants.get(listing.key):
            _relist(contest, entrant, listing)
        elif not (contest.final and (listing.house or listing.yardstick)):
            _enrol(contest, listing, taken)
    _give_handles(contest, taken)
    newcomers = [person for person in changed if person.key not in known]
    for entrant in contest.active:
        if not contest.is_listed(entrant):
            gone = [
                known[key] for key in entrant.people if key in known and key not in config.listed
            ]
            may_be_renamed = any(_may_be_same_person(old, new) for old in gone for new in newcomers)
            has_all_gone = bool(entrant.submissions) and len(gone) == len(entrant.people)
            entrant.unlisted = has_all_gone and (entrant.unlisted or may_be_renamed)
            _unlist(contest, entrant)
    for entrant in record.entrants:
        if entrant.alias and names_anyone(entrant.alias, changed):
            entrant.alias = ""
    if not contest.final:
        ownership.share_work(contest, record.entrants)
        _announce_new_teams(contest, teams_before, had_work)


def _with_teams_fixed(contest: Contest) -> Iterator[Listing]:
    """Yield the config's listings, with nobody moved from the team that they had at the final."""
    assert contest.config
    placed = contest.entrants_by_person()
    for listing in contest.config.listings:
        entrant = contest.entrants.get(listing.key)
        people = [key for key in listing.people if key not in placed]
        if entrant and not entrant.retired and listing.people:
            people = [*entrant.people, *people]
            if set(people) != set(listing.people):
                listing = replace(listing, name=entrant.listing.name)
        if people or not listing.people:
            yield replace(listing, people=people)


def _announce_new_teams(contest: Contest, before: dict[str, set[str]], had_work: set[str]) -> None:
    """Tell the organiser of each change of team that bears on anybody's work."""
    names = {person.key: person.name for person in contest.record.people}
    for entrant in contest.active:
        people = set(entrant.listing.people)
        is_changed = people != before.get(entrant.key)
        has_inherited = any(each.inherited for each in entrant.submissions)
        if is_changed and (people & had_work or has_inherited):
            news = contest.announce(NewsKind.REGROUPED, entrant)
            news.people = [names[key] for key in entrant.listing.people]
            news.latest = max((each.received for each in entrant.on_time), default=None)


def _may_be_same_person(old: Person, new: Person) -> bool:
    return not (old.id and new.id) or old.name.casefold() == new.name.casefold()


def _names_taken(contest: Contest) -> set[frozenset[str]]:
    """Return every name and id that the league knows, none of which may be anyone's alias."""
    assert contest.config
    names = [word for person in contest.record.people for word in person.marks]
    names += [listing.name for listing in contest.config.listings]
    for entrant in contest.record.entrants:
        names += entrant.name, entrant.listing.name, entrant.handle, entrant.alias
    return set(map(words_of, names))


def _new_handle(contest: Contest, key: str, taken: set[frozenset[str]]) -> str:
    handle = make_up_alias(contest.record.seed, key, taken)
    taken.add(words_of(handle))
    return handle


def _give_handles(contest: Contest, taken: set[frozenset[str]]) -> None:
    """Hide the names of a contest that has taken up a class list, its former entrants' too."""
    assert contest.config
    has_list = any(listing.private for listing in contest.config.listings)
    for entrant in contest.record.entrants:
        if has_list and entrant.people and not contest.is_listed(entrant):
            entrant.listing = replace(entrant.listing, private=True)
        if entrant.listing.private and not entrant.handle:
            entrant.handle = _new_handle(contest, entrant.key, taken)


def _enrol(contest: Contest, listing: Listing, taken: set[frozenset[str]]) -> None:
    if contest.final:
        listing = replace(listing, deadline=contest.record.terms.deadline)
    handle = _new_handle(contest, listing.key, taken) if listing.private else ""
    name = handle or listing.name
    while not handle and any(name == each.name for each in contest.record.entrants):
        name += "+"  # its logs must not be taken for those of one that had its name before
    entrant = Entrant(name, listing, handle, played_under=listing.limits)
    contest.entrants[listing.key] = entrant
    contest.record.entrants.append(entrant)


def _relist(contest: Contest, entrant: Entrant, listing: Listing) -> None:
    before = entrant.listing
    if contest.final:
        if entrant.retired and entrant.on_time:
            return  # only `--admit` or a later deadline can bring it back
        deadline = before.deadline
        if entrant.retired:  # so it has missed any move of the deadline since
            deadline = min(filter(None, [deadline, contest.record.terms.deadline]))
        listing = replace(listing, limits=before.limits, deadline=deadline)
    elif listing.deadline not in (before.deadline, contest.record.terms.deadline):
        contest.announce(NewsKind.EXTENDED, entrant).deadline = listing.deadline
    has_other_people = set(listing.people) != set(before.people)
    if listing.address != before.address or has_other_people:
        entrant.read_at = entrant.source_problem = None
    if has_other_people or listing.quota > before.quota > 0:
        entrant.fingerprint = ""  # so that what is not theirs yet, or had no room, is taken in
    if listing.limits != before.limits:
        submissions.check_all_again(entrant)
    entrant.listing = listing
    entrant.unlisted = False
    if entrant.retired:
        entrant.retired = False
        contest.announce(NewsKind.RETURNED, entrant)


def _unlist(contest: Contest, entrant: Entrant) -> None:
    assert contest.config
    listing = entrant.listing
    deadline = listing.deadline if contest.final else contest.record.terms.deadline
    entrant.listing = replace(listing, address="", deadline=deadline)
    entrant.source_problem = None
    is_regrouped = not contest.config.listed.isdisjoint(entrant.people)
    if contest.final and (is_regrouped or listing.yardstick or contest.is_finalist(entrant)):
        return
    if is_regrouped:
        _supersede(entrant)
        return
    # A file that goes after the deadline is one more late change, and does not count.
    is_only_a_file = listing.matched and not (listing.people or listing.private)
    if not (entrant.unlisted or (is_only_a_file and entrant.is_past_deadline(contest.now))):
        retire(contest, entrant)


def _supersede(entrant: Entrant) -> None:
    """Retire an entrant whose people go on in others, and so can no longer change its alias."""
    entrant.retired = True
    entrant.unlisted = False
    entrant.alias = ""


def retire(contest: Contest, entrant: Entrant) -> None:
    entrant.retired = True
    entrant.unlisted = False
    contest.announce(NewsKind.RETIRED, entrant)


def rename(contest: Contest, event: Renamed) -> None:
    """Let a person be known by a new name. Their entrant follows when the config is next read."""
    people = {person.key: person for person in contest.known_people()}
    old = people[event.person]
    merged = replace(old, keys=[*old.keys, event.name.casefold()])
    if new := people.get(event.listed_as or ""):
        _merge_work(contest, old, new)
        merged = replace(new, keys=[*old.keys, *new.keys])
    others = [each for each in contest.record.people if each.key not in merged.keys]
    contest.record.people = [*others, merged]


def _merge_work(contest: Contest, old: Person, new: Person) -> None:
    """Make all that belongs to a person under their new name theirs under their old key."""

    def renamed(keys: list[str]) -> list[str]:
        return list(dict.fromkeys(old.key if key == new.key else key for key in keys))

    graded = contest.final.people.values() if contest.final else ()
    if sum(old.key in keys or new.key in keys for keys in graded) > 1:
        raise BadInput(f"{old.name} and {new.name} have each played the final, so they stay apart")
    for entrant in contest.record.entrants:
        if entrant.people == [new.key] and not (contest.final and entrant.submissions):
            _supersede(entrant)
        entrant.listing = replace(entrant.listing, people=renamed(entrant.listing.people))
        for submission in entrant.held:
            submission.people = renamed(submission.people)
    for final in contest.record.finals:
        final.people = {name: renamed(keys) for name, keys in final.people.items()}


def choose_alias(contest: Contest, entrant: Entrant, alias: str) -> None:
    alias = " ".join(alias.split())
    is_plain = any(map(str.isalnum, alias)) and alias.isprintable()
    if not (is_plain and len(alias) <= MAX_ALIAS):
        raise BadInput(f"A name needs a letter or a digit, and at most {MAX_ALIAS} characters.")
    own = {words_of(name) for name in (entrant.handle, entrant.alias) if name}
    if words_of(alias) in _names_taken(contest) - own or names_anyone(alias, contest.record.people):
        raise BadInput("That name is taken, or is in the class list. Choose another.")
    entrant.alias = alias
