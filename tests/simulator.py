"""python tests/simulator.py [SEEDS]: hold weeks of a contest from each seed to its promises.

The world keeps its own account of what was handed in, and when. It drives the pure core as the
league's tasks do, saves it as the owner does, and may crash between any two steps. Its organiser
edits the config and the class list, before and after the close.
"""

import random
import sys
from collections import deque
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial

from msgspec.structs import replace

from arena.config.classlist import ListedPerson
from arena.errors import BadInput
from arena.league.core import events
from arena.league.core.entrants import Limits, Listing, Submission, Version
from arena.league.core.events import Arrival
from arena.league.core.league import League
from arena.league.core.news import NewsKind
from arena.league.core.record import ContestPhase, LeagueRecord, Terms
from arena.league.grades import ranks_among
from arena.league.notices import waiting_for
from arena.league.people import identify, teams_of
from arena.league.roll import entrants_graded_by
from arena.store.records import BotRecord
from referee.formats.log import RulesRecord
from referee.formats.problems import Blame, Problem
from referee.match.settings import ResourceLimits

START = datetime(2027, 1, 1, tzinfo=UTC)
BOT = BotRecord("bot", ["./bot"], "entries")
UPLOADERS, SOURCES, HOUSE = ("ada", "ben", "cy", "di"), ("dee", "eve"), "expert"
TEAMS = "", "", "red", "blue", "green"
FAULT = Problem("The disk is full.", "", blame=Blame.MACHINE)
KINDS = "sound", "sound", "sound", "sound", "broken", "slow", "exotic"


def arrival(version, received, receipt="", people=()):
    submission = Submission(received, version=version, receipt=receipt, people=list(people))
    return Arrival(submission, Version(version, received, BOT))


def limits(move_time=2.0):
    return Limits(move_time, 30.0, 256, False, [ResourceLimits()])


@dataclass
class Config:
    deadline: datetime
    games: int = 4
    move_time: float = 2.0
    names: frozenset = frozenset(UPLOADERS + SOURCES)
    extended: str = ""  # the person or the source that has two days more
    teams: dict = field(default_factory=dict)  # by person
    renamed: frozenset = frozenset()  # people
    has_ids: bool = False

    def key_of(self, name):
        return f"id:{name}" if self.has_ids and name in UPLOADERS else name

    @property
    def rows(self):
        return [
            ListedPerson(
                name=f"{name} jr" if name in self.renamed else name,
                place="class.csv",
                id=name if self.has_ids else "",
                team=self.teams.get(name, ""),
            )
            for name in UPLOADERS
            if name in self.names
        ]

    def event(self, league):
        own, later = limits(self.move_time), self.deadline + timedelta(days=2)
        extensions = {self.key_of(self.extended): later} if self.extended else {}
        listing = partial(Listing, limits=own)
        people = identify(self.rows, league, ())
        listings = [
            listing(name, name, address=name, house=name == HOUSE)
            for name in sorted(self.names - set(UPLOADERS))
        ]
        for team in teams_of(self.rows, people, league):
            listings.append(listing(team.key, team.name, [each.key for each in team.people]))
        for place, each in enumerate(listings):
            is_extended = extensions.keys() & (each.people or [each.key])
            listings[place] = replace(each, deadline=later if is_extended else self.deadline)
        last = later if extensions else None
        terms = Terms(self.games, self.games, self.deadline, own.for_all(), 30, last, extensions)
        return events.ConfigLoaded(terms, listings, people=people)


@dataclass
class HandingIn:
    name: str  # the key of the entrant that received it
    version: str
    time: datetime
    people: list = field(default_factory=list)  # if it is an upload, who were in the team then

    @property
    def receipt(self):
        return self.time.isoformat() if self.people else ""


@dataclass
class Process:
    """All that a crash loses."""

    league: League
    config: Config | None = None  # the last that it has applied
    saved_revision: int = 0
    events: deque = field(default_factory=deque)  # each with its time, and what to do once saved
    unsaved: list = field(default_factory=list)
    tasks: list = field(default_factory=list)
    busy: set = field(default_factory=set)


class World:
    def __init__(self, seed):
        self.rng, self.now = random.Random(seed), START
        self.config = Config(START + timedelta(days=self.rng.randint(2, 14)), has_ids=True)
        self.disk = LeagueRecord(seed="1", rules=RulesRecord()).encode()
        self.logs, self.stored, self.acknowledged = {}, [], []
        self.sources = {HOUSE: HandingIn(HOUSE, "sound-house", datetime.fromtimestamp(0, UTC))}
        self.handed_in = []  # all that has reached the league's disk
        self.has_tool = self.is_healthy = False
        self.versions = 0
        self.process = None
        self.closed = None  # the saved table, until the organiser changes it
        self.finals = {}  # by number, the roster and terms
        self.league_steps = [self.apply] * 12 + [self.save, self.finish_task] * 4
        self.league_steps += [self.look, self.check, self.check, self.play, self.sweep]
        for name in SOURCES:
            self.push(name)

    # What people and the machine do

    def new_version(self, name):
        own = [each.version for each in self.handed_in if each.name == name]
        if own and self.rng.random() < 0.15:
            return self.rng.choice(own)
        self.versions += 1
        return f"{self.rng.choice(KINDS)}-{self.versions}"

    def push(self, name=None):
        name = name or self.rng.choice(SOURCES)
        self.sources[name] = HandingIn(name, self.new_version(name), self.now)

    def upload(self):
        person = self.config.key_of(self.rng.choice(UPLOADERS))
        if not (self.process and self.is_saved and person in self.league.config.listed):
            return
        if not (entrant := self.league.entrants_by_person().get(person)):
            return
        name = entrant.key
        upload = HandingIn(name, self.new_version(name), self.now, entrant.people)
        self.send(events.ArrivalBegan(name, upload.time))

        def store():
            if not self.fails():
                self.stored.append(upload)
                self.handed_in.append(upload)
                self.send_upload(upload, then=partial(self.acknowledged.append, upload))
            self.send(events.ArrivalEnded(name, upload.time))

        self.process.tasks.append(store)

    def edit_config(self):
        rng, config = self.rng, Config(**vars(self.config))
        match rng.randrange(6):
            case 0:
                config.games = rng.choice((2, 4, 6))
            case 1:
                config.move_time = rng.choice((1.0, 2.0))
            case 2:
                config.names ^= {rng.choice((*UPLOADERS, *SOURCES, HOUSE, HOUSE))}
            case 3:
                config.extended = rng.choice(("", *UPLOADERS, *SOURCES))
            case _:
                config.deadline += timedelta(hours=rng.choice((-48, -24, 1, 24, 48)))
        self.take_up(config)

    def edit_list(self):
        """Have people and teams join, leave, merge, split or change their names."""
        rng, config = self.rng, Config(**vars(self.config))
        person, team, other = rng.choice(UPLOADERS), rng.choice(TEAMS[2:]), rng.choice(TEAMS)
        members = [name for name in UPLOADERS if config.teams.get(name) == team]
        match rng.randrange(8):
            case 0:
                config.names ^= {person}
            case 1:
                config.names |= set(UPLOADERS)
            case 2:
                config.names -= set(members)
            case 3:
                config.renamed ^= {person}
            case 4:  # it is renamed, merged or broken up
                config.teams = config.teams | dict.fromkeys(members, other)
            case 5:
                config.teams = {name: rng.choice(TEAMS) for name in UPLOADERS}
            case _:
                config.teams = config.teams | {person: other}
        self.take_up(config)

    def take_up(self, config):
        self.config = config
        if self.process:
            self.send(config)

    def install_tool(self):
        self.has_tool = True
        if self.process:
            self.send(events.Installed(tools={"ghc"}))

    def admit(self):
        if self.process and self.league.entrants:
            self.send(events.Admitted(self.rng.choice(sorted(self.league.entrants))))

    def withdraw(self):
        if self.process and self.league.entrants:
            self.send(events.Withdrawn(self.rng.choice(sorted(self.league.entrants))))

    def retry(self):
        if self.process:
            self.send(events.Retried())

    def wait(self):
        self.now += timedelta(hours=self.rng.choice((0.001, 0.1, 3, 20, 40)))
        if self.process:
            self.send(events.TimePassed())

    def crash(self):
        self.process = None

    def fails(self):
        return not self.is_healthy and self.rng.random() < 0.1

    def works(self, version, move_time):
        kind = version.partition("-")[0]
        return {"sound": True, "slow": move_time > 1, "exotic": self.has_tool}.get(kind, False)

    # What the league's tasks do

    @property
    def league(self):
        return self.process.league

    def send(self, event, then=None):
        self.process.events.append((event, self.now, then))

    def send_upload(self, upload, then=None):
        new = arrival(upload.version, upload.time, upload.receipt, upload.people)
        self.send(events.Uploaded(upload.name, new), then)

    def start(self):
        self.process = Process(League(LeagueRecord.decode(self.disk)))
        for event in events.Started(), events.GamesCounted(dict(self.logs)), self.config:
            self.send(event)
        known = {s.receipt for each in self.league.record.entrants for s in each.held}
        for upload in self.stored:
            if upload.receipt not in known and upload.name in self.league.entrants:
                self.send_upload(upload)
        if self.has_tool:
            self.send(events.Installed(tools={"ghc"}))
        self.send(events.CaughtUp())

    def apply(self):
        """Apply one event, as the owner does."""
        if not self.process.events:
            return
        event, time, then = self.process.events.popleft()
        may_regrade = isinstance(event, events.Admitted | events.Withdrawn)
        if isinstance(event, Config):
            self.process.config = event
            event = event.event(self.league)
            may_regrade = self.gives_more_time(event.terms)
        try:
            news = self.league.apply(event, time)
        except BadInput:
            return
        self.process.unsaved += [then] if then else []
        self.process.unsaved += [self.forget_grades] if may_regrade and news else []
        if any(each.kind is NewsKind.FINAL_BEGAN for each in news):
            self.check_roster()

    def save(self):
        process = self.process
        if self.league.revision != process.saved_revision:
            if self.fails():
                return
            self.disk = self.league.record.encode()
            process.saved_revision = self.league.revision
        while process.unsaved:
            process.unsaved.pop(0)()
        self.check_saved()

    @property
    def is_saved(self):
        return self.league.revision == self.process.saved_revision and self.league.config

    def finish_task(self):
        if tasks := self.process.tasks:
            tasks.pop(self.rng.randrange(len(tasks)))()

    def start_task(self, key, finish):
        def task():
            finish()
            self.send(events.TimePassed(), then=partial(self.process.busy.discard, key))

        self.process.busy.add(key)
        self.process.tasks.append(task)

    def look(self):
        for entrant in self.league.active if self.is_saved else ():
            name, began = entrant.key, self.now
            if not entrant.listing.address or ("read", name) in self.process.busy:
                continue
            source = self.sources[name]
            fingerprint = f"{source.version} {source.time}"
            if fingerprint == entrant.fingerprint and not entrant.source_problem:
                self.send(events.SourcesUnchanged({name: name}, began))
            elif self.fails():
                self.send(events.SourceBlocked(name, FAULT))
            else:
                arrivals = [arrival(source.version, source.time)]
                read = events.SourceRead(name, name, began, fingerprint, arrivals)
                self.start_task(("read", name), partial(self.send, read))

    def check(self):
        busy = [key for kind, key in self.process.busy if kind == "check"]
        if not (self.is_saved and (check := self.league.next_check(busy))):
            return
        self.send(events.CheckBegan(check))

        def finish():
            if self.fails():
                self.send(events.CheckBlocked(check, FAULT))
            elif self.works(check.version, check.limits.move_time):
                self.send(events.CheckEnded(check, bot=BOT))
            else:
                tool = "ghc" if check.version.startswith("exotic") else ""
                self.send(events.CheckEnded(check, Problem("It failed.", "Mend it."), tool=tool))

        self.start_task(("check", check.key), finish)

    def sweep(self):
        for entrant in self.league.active if self.is_saved else ():
            if spare := [version.id for version in self.league.spare_builds(entrant)]:
                self.send(events.BuildsDropped(entrant.key, spare))

    def play(self):
        if not self.is_saved:
            return
        if changed := self.league.with_new_limits():
            self.send(events.LogsSetAside([], {each.key: each.listing.limits for each in changed}))
        matches = self.league.wanted_matches()
        assert not (matches and self.league.phase is ContestPhase.CLOSED), (
            "a closed contest plays on"
        )
        for match in matches[: self.rng.randint(1, 12)]:
            if self.fails():
                self.send(events.MatchBlocked(match.log, match.bots[0], "no"))
            else:
                games = self.logs.get(match.log, 0) + self.rng.choice((2, 6))
                self.logs[match.log] = min(games, self.league.match_games)
                self.send(events.GamesCounted({match.log: self.logs[match.log]}))

    # The promises

    def gives_more_time(self, new):
        old = self.league.record.terms
        if not old.deadline:
            return False
        ends = ((end, old.extensions.get(key, old.deadline)) for key, end in new.extensions.items())
        return new.deadline > old.deadline or any(end > before for end, before in ends)

    def forget_grades(self):
        """Note an order that may change them, once it is on the record."""
        self.closed = None

    def is_on_time(self, entrant, time, people):
        terms = self.league.record.terms
        ends = [terms.extensions.get(person, terms.deadline) for person in people]
        return time < max([entrant.listing.deadline, *ends])

    def counts(self, entrant, submission):
        is_on_time = self.is_on_time(entrant, submission.received, submission.people)
        return submission.admitted or is_on_time

    def check_roster(self):
        """The last working version that was received on time plays the final."""
        league, terms = self.league, self.league.record.terms
        assert not any(each.listing.deadline > league.now for each in league.active), "too soon"
        roster = {}
        for entrant in league.active:
            known = [
                (s.received, s.version) for s in entrant.submissions if self.counts(entrant, s)
            ]
            known += [
                (each.time, each.version)
                for each in self.handed_in
                if set(each.people) & set(entrant.people)
                and self.is_on_time(entrant, each.time, each.people)
            ]
            source = self.sources.get(entrant.key)
            was_never_fixed = len(league.record.finals) == 1 and not league.final.published
            if (
                source
                and source.time < entrant.listing.deadline
                and was_never_fixed
                and not self.finals
            ):
                known.append((source.time, source.version))
            if self.has_tool and any(each.tool for each in entrant.candidates):
                roster[entrant.name] = entrant.playing  # it came too lately to have been noticed
                continue
            working = [each for each in known if self.works(each[1], terms.limits.move_time)]
            roster[entrant.name] = max(working)[1] if working else None
        playing = {name: version for name, version in roster.items() if version}
        final = {name: each.version for name, each in league.final.roster.items()}
        assert playing == {name: final[name] for name in final if name in roster}, "wrong finalist"

    def check_saved(self):
        league = self.league
        for upload in self.acknowledged:
            kept = league.entrants[upload.name].held
            wanted = upload.time, upload.version
            assert any((s.received, s.version) == wanted for s in kept), "an upload is lost"
        if final := league.final:
            fixed = dict(final.roster), final.games
            assert self.finals.setdefault(final.number, fixed) == fixed, "a final has changed"
            others = [each for number, each in self.finals.items() if number != final.number]
            assert fixed not in others, "the same roster has had two finals"
        if league.phase is ContestPhase.CLOSED:
            matches = league.final_matches(final)
            table = {match.log: self.logs.get(match.log) for match in matches}
            assert set(table.values()) <= {league.match_games}, "a closed table is not whole"
            table |= {each.name: each.playing for each in league.active if each.playing}
            table |= self.grades()
            assert self.closed in (None, table), "a closed table has changed"
            self.closed = table
        else:
            assert self.closed is None, "a closed contest has opened by itself"
        if self.process.config and not final:
            self.check_teams()

    def grades(self):
        """Each person's version and rank, if the order of the names were that of the table."""
        league = self.league
        names = {each.name: each.name for each in league.record.entrants}
        playing = sorted(each.name for each in league.active if league.is_finalist(each))
        ranks = ranks_among(league, {name: place for place, name in enumerate(playing)}, names)
        return {
            ("grade", person): (league.final.roster[entrant.name].version, ranks[entrant.name])
            for person, entrant in entrants_graded_by(league).items()
            if entrant and entrant.name in playing
        }

    def check_teams(self):
        """Each listed person is in the list's team, which has all that is theirs and no more."""
        config, entrant_of = self.process.config, self.league.entrants_by_person()
        for row in config.rows:
            mates = [each for each in config.rows if each == row or each.team == row.team != ""]
            team = {config.key_of(each.id) for each in mates}
            entrant = entrant_of[config.key_of(row.id)]
            assert set(entrant.people) == team, "a team is not as the list has it"
            kept = {s.received: s for s in entrant.submissions}
            for upload in self.acknowledged:
                is_theirs = not team.isdisjoint(upload.people)
                assert is_theirs <= (upload.time in kept), "an edit has taken somebody's work"
                assert is_theirs >= (upload.time in kept), "a team has a stranger's work"
                if is_theirs and self.is_on_time(entrant, upload.time, upload.people):
                    assert not entrant.is_late(kept[upload.time]), "an edit has made work late"

    def check_always(self):
        league = self.league
        for entrant in league.active:
            if counting := entrant.counting:
                assert self.counts(entrant, counting), "something late counts"
                assert entrant.version(counting.version).built, "what plays has no build"
        if league.has_caught_up and league.phase is ContestPhase.CHECKING_LAST:
            assert any(league.holds()), "the final waits for nothing"
        if league.phase in (ContestPhase.CHECKING_LAST, ContestPhase.FINAL):
            assert waiting_for(league, league.games), "it does not say what it waits for"

    def step(self, actions):
        self.now += timedelta(seconds=1)
        action = self.rng.choice(actions)
        if action in self.league_steps:
            action = action if self.process else self.start
        action()
        if self.process:
            self.check_always()

    def run(self, steps=500):
        league = self.league_steps
        people = [self.upload] * 8 + [self.push] * 2 + [self.wait] * 5 + [self.edit_config] * 2
        people += [self.edit_list] * 4
        people += [self.admit, self.withdraw, self.retry, self.crash]
        people += [self.install_tool] * (self.rng.random() < 0.3)
        for _ in range(steps):
            self.step(league * 4 + people)
        self.is_healthy = True
        self.now = max(self.now, self.config.deadline)
        for number in range(5000):
            self.step(league if number % 50 else [self.wait])
            process = self.process
            if process and not process.events and self.is_saved and self.closed is not None:
                break
        else:
            raise AssertionError(f"the contest never ends: {waiting_for(self.league, self.logs)}")
        for _ in range(steps // 5):
            self.step(league + [self.edit_list] * 3 + [self.upload, self.crash])


def simulate(seeds):
    for seed in seeds:
        try:
            World(seed).run()
        except AssertionError as error:
            error.add_note(f"seed {seed}")
            raise


if __name__ == "__main__":
    simulate(range(int(sys.argv[1]) if sys.argv[1:] else 2000))
