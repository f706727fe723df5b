"""This module adds and removes a contest's entrants, as the config and changes of name require."""

from msgspec.structs import replace

from arena.errors import BadInput
from arena.league.core import submissions
from arena.league.core.aliases import MAX_ALIAS, make_up_alias, words_of
from arena.league.core.contest import Contest
from arena.league.core.entrants import Entrant, Listing, Person
from arena.league.core.events import ConfigLoaded, Renamed
from arena.league.core.news import NewsKind
from arena.league.core.record import Phase


def load(contest: Contest, config: ConfigLoaded) -> None:
    record = contest.record
    contest.config = config
    record.title = config.title
    record.turned_away = config.turned_away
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
    for listing in config.listings:
        known = contest.entrants.get(listing.key)
        before = (known and known.listing.deadline) or terms.deadline
        if listing.deadline and listing.deadline > before:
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
    newcomers = [person for person in config.people if person.key not in known]
    record.people = list({each.key: each for each in (*record.people, *config.people)}.values())
    taken = _names_taken(contest)
    for listing in config.listings:
        if entrant := contest.entrants.get(listing.key):
            _relist(contest, entrant, listing)
        elif not (contest.final and (listing.house or listing.yardstick)):
            _enrol(contest, listing, taken)
    listed = {person.key for person in config.people}
    for entrant in (each for each in contest.active if not contest.is_listed(each)):
        gone = [known[key] for key in entrant.people if key in known and key not in listed]
        if entrant.submissions and len(gone) == len(entrant.people):
            entrant.unlisted |= any(
                _may_be_same_person(old, new) for old in gone for new in newcomers
            )
        _unlist(contest, entrant)
    _give_handles(contest, taken)


def _may_be_same_person(old: Person, new: Person) -> bool:
    return not (old.id and new.id) or old.name.casefold() == new.name.casefold()


def _names_taken(contest: Contest) -> set[frozenset[str]]:
    """Return every name and id that the league knows, none of which may be anyone's alias."""
    assert contest.config
    names = [word for person in contest.record.people for word in (person.name, person.id)]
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
    final = contest.final
    if final:
        listing = replace(listing, limits=before.limits, deadline=before.deadline)
    elif listing.deadline not in (before.deadline, contest.record.terms.deadline):
        contest.announce(NewsKind.EXTENDED, entrant).deadline = listing.deadline
    if listing.address != before.address:
        entrant.read_at = entrant.source_problem = None
    if listing.quota > before.quota > 0:
        entrant.fingerprint = ""  # so that what had no room is taken in
    if listing.limits != before.limits:
        submissions.check_all_again(entrant)
    entrant.listing = listing
    entrant.unlisted = False
    may_return = not final or entrant.name in final.roster or not entrant.on_time
    if entrant.retired and may_return and not entrant.merged:
        entrant.retired = False
        contest.announce(NewsKind.RETURNED, entrant)
        if final and any(contest.unfinished_matches()):
            contest.record.phase = Phase.FINAL  # it was withdrawn before its matches were played


def _unlist(contest: Contest, entrant: Entrant) -> None:
    listing = entrant.listing
    deadline = listing.deadline if contest.final else contest.record.terms.deadline
    entrant.listing = replace(listing, address="", deadline=deadline)
    entrant.source_problem = None
    # A file that goes after the deadline is one more late change, and does not count.
    has_gone_late = listing.matched and not listing.people and entrant.is_past_deadline(contest.now)
    if not (has_gone_late or entrant.unlisted or (listing.yardstick and contest.final)):
        retire(contest, entrant)


def retire(contest: Contest, entrant: Entrant) -> None:
    entrant.retired = True
    entrant.unlisted = False
    contest.announce(NewsKind.RETIRED, entrant)


def rename(contest: Contest, event: Renamed) -> None:
    """Let a person be known by a new name. Their entrant follows when the config is next read."""
    people = {person.key: person for person in contest.known_people()}
    old = people[event.person]
    new = people.get(event.listed_as or "")
    merged = replace(old, keys=[*old.keys, event.name.casefold()])
    if new:
        own = [each for each in contest.record.entrants if each.people == [new.key]]
        if any(entrant.submissions for entrant in own):
            raise BadInput(f"{new.name} has handed in too, so the two are not merged")
        for entrant in own:
            entrant.retired = entrant.merged = True
        merged = replace(new, keys=[*old.keys, *new.keys])
    others = [each for each in contest.record.people if each.key not in merged.keys]
    contest.record.people = [*others, merged]


def choose_alias(contest: Contest, entrant: Entrant, alias: str) -> None:
    alias = " ".join(alias.split())
    if not (words_of(alias) and len(alias) <= MAX_ALIAS and alias.isprintable()):
        raise BadInput(f"A name needs a letter or a digit, and at most {MAX_ALIAS} characters.")
    own = {words_of(name) for name in (entrant.handle, entrant.alias) if name}
    if words_of(alias) in _names_taken(contest) - own:
        raise BadInput("That name is taken, or is in the class list. Choose another.")
    entrant.alias = alias
