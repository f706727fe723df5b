"""Say what holds up a league's final, and what its organiser should know."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC

from arena.entries.missing_parts import install_command
from arena.league.core.contest import Hold, Waiting
from arena.league.core.entrants import Entrant
from arena.league.core.league import League
from arena.league.core.news import in_words
from arena.league.core.record import ContestPhase
from referee.formats.problems import Blame
from referee.formats.text import excerpt, name_list
from referee.processes.programs import how_to_install
from referee.processes.system import quote

_NAMED = 8  # entrants in one sentence
_WAITING = {
    Waiting.TO_STORE: "What came on time is still being stored",
    Waiting.TO_READ: "These entries have not been read since the deadline",
    Waiting.TO_CHECK: "These entries are still to be checked",
    Waiting.FOR_YARDSTICK: "The yardstick has no working version from before the deadline",
}


def _name_some(names: Sequence[str]) -> str:
    return name_list(names, _NAMED)


def _describe_entrants(entrants: Iterable[Entrant], public: bool) -> str:
    """Name some entrants. In public, private ones are only counted."""
    distinct = {entrant.key: entrant.listing for entrant in entrants}.values()
    names = [each.name for each in distinct if not (public and each.private)]
    if hidden := len(distinct) - len(names):
        counted = f"{hidden:,} of the class's entries"
        return f"{_name_some(names)} and {counted}" if names else counted
    return _name_some(names)


def _holds_in_words(holds: list[Hold], public: bool) -> Iterator[str]:
    blocked: dict[str, list[Entrant]] = {}
    for hold in holds:
        if hold.fault:  # whose words may name the place of a private entrant's files
            is_hidden = public and hold.entrant.listing.private
            advice = "The organiser has been told" if is_hidden else hold.fault.advice
            blocked.setdefault(advice.rstrip("."), []).append(hold.entrant)
    for advice, entrants in blocked.items():
        who = _describe_entrants(entrants, public)
        yield f"A fault of the league's machine keeps back {who}: {advice}."
    for waiting, words in _WAITING.items():
        if entrants := [h.entrant for h in holds if h.waiting is waiting and not h.fault]:
            yield f"{words}: {_describe_entrants(entrants, public)}."


def _extensions(league: League, public: bool) -> list[str]:
    terms = league.record.terms
    if not (terms.deadline and terms.extended_to and league.now >= terms.deadline):
        return []
    extended = [each for each in league.players if not each.is_past_deadline(league.now)]
    whose = f" of {_describe_entrants(extended, public)}" if extended else ""
    until = in_words(terms.extended_to.astimezone(UTC))
    return [f"The final waits for the extension{whose}, until {until}."]


def waiting_for(league: League, games: Mapping[str, int], public: bool = False) -> list[str]:
    """Say what keeps the final from beginning or from ending. No bot's output is quoted."""
    if league.phase is ContestPhase.OPEN:
        return _extensions(league, public)
    if league.phase is ContestPhase.CHECKING_LAST:
        idle = "The league has not been run since the deadline."
        return list(_holds_in_words(list(league.holds()), public)) or [idle]
    if league.phase is not ContestPhase.FINAL or not league.final:
        return []
    logs = [match.log for match in league.all_final_matches(league.final)]
    left = sum(max(league.match_games - games.get(log, 0), 0) for log in logs)
    sentences = [f"{left:,} games of the final are still to be played."]
    names = {league.blocked_matches[log].bot for log in logs if log in league.blocked_matches}
    if names:
        blocked = _describe_entrants((each for each in league.active if each.name in names), public)
        sentences.append(
            f"Some cannot begin, because {blocked or 'the yardstick'} could not be started. They"
            " wait until the organiser mends that, or withdraws the entry."
        )
    return sentences


def for_the_organiser(league: League) -> Iterator[str]:
    """Say what the organiser may want to act on. None of this is for the site."""
    yield from league.config.notes if league.config else ()
    yield from _config_not_followed(league)
    for file in league.record.unmatched:
        yield (
            f"{file} matches no one person or team in the class list, so it waits, and is not"
            " shown. To say whose it is, add it to `bots` as {name: ID, dir: PATH}."
        )
    for entrant in league.active:
        yield from _on_an_entrant(league, entrant)
    reasons = {each.bot: each.reason for each in league.blocked_matches.values()}
    yield from (reason.splitlines()[0] for reason in reasons.values())


def _config_not_followed(league: League) -> Iterator[str]:
    if not (league.final and (config := league.config)):
        return
    old = league.record.terms
    new = config.terms
    differs = {
        "`games`": old.games != new.games,
        "`final`": old.final_games != new.final_games and new.final_games != new.games,
        "`deadline`": old.deadline != new.deadline,
        "`extensions`": old.extended_to != new.extended_to,
        "`rivals`": old.rivals not in (None, new.rivals),
    }
    changes = [key for key, has_changed in differs.items() if has_changed]
    placed = league.entrants_by_person()
    graded = league.final.people
    for listing in config.listings:
        entrant = league.entrants.get(listing.key)
        teams = {placed[key].name: placed[key].people for key in listing.people if key in placed}
        if any(set(graded.get(name, own)) != set(listing.people) for name, own in teams.items()):
            changes.append(f"who is in {listing.name}")
        elif not entrant or entrant.retired:
            changes.append(f"the entry {listing.name}")
        elif entrant.listing.limits != listing.limits and "the limits" not in changes:
            changes.append("the limits")
    if changes:
        state = (
            "The contest is closed"
            if league.phase is ContestPhase.CLOSED
            else "The final has begun"
        )
        yield (
            f"{state}, so these changes to the config are not applied: {_name_some(changes)}."
            " To play a new final under them, move the deadline later, if only by a minute."
        )


def _on_an_entrant(league: League, entrant: Entrant) -> Iterator[str]:
    name = entrant.listing.name
    if fault := entrant.host_fault:
        yield f"{name} is not taken in yet, through no fault of its own: {fault.advice}"
    if (problem := entrant.source_problem) and problem.blame is Blame.ENTRY:
        yield f"{name}'s entry cannot be read, which changes nothing now: {problem.seen}"
    for latest in [] if league.final else entrant.on_time[-1:]:
        if latest.packages:
            command = install_command(latest.packages)
            yield f"{name} asks for packages. If you trust them, run: {command}"
        if latest.tool:
            needs = f"{name} needs `{excerpt(latest.tool, 60)}`"
            how = how_to_install(latest.tool)
            yield f"{needs}, and is checked again once this machine has it. {how}".strip()
    if late := entrant.late_attempt:
        when = in_words(late.received.astimezone(UTC))
        flag = f"--admit {quote(name)}"
        commits = f" For another of its commits, pass {flag}@COMMIT." if late.commit else ""
        yield f"{name} handed in late, on {when}. To let that count, pass {flag}.{commits}"
    is_regrouped = league.config and not league.config.listed.isdisjoint(entrant.people)
    if entrant.unlisted:
        yield (
            f"{name} has handed in, and is no longer in the list. Nothing is lost, and it stays in"
            f" the contest. If that is a change of name, pass --rename {quote(name)} NEW."
            f" If not, pass --withdraw {quote(name)}."
        )
    elif not (league.is_listed(entrant) or entrant.listing.yardstick or is_regrouped):
        yield (
            f"{name} has gone since the deadline, and stays in the contest. To withdraw it, pass"
            f" --withdraw {quote(name)}."
        )
