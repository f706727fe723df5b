"""The league's two machines, as tables of events. There is no disk, no clock and no process."""

from dataclasses import replace
from datetime import timedelta

import pytest

from arena.errors import BadInput
from arena.league.core import events
from arena.league.core.league import League
from arena.league.core.record import ContestPhase, LeagueRecord
from arena.league.notices import for_the_organiser, waiting_for
from referee.formats.log import RulesRecord
from referee.formats.problems import Problem
from simulator import BOT, FAULT, START, Config, arrival

DAY = timedelta(days=1)


class Story:
    """Tells a league of one step after another. A step is a method's name, and its arguments."""

    def __init__(self):
        self.league, self.now = League(LeagueRecord(seed="1", rules=RulesRecord())), START
        self.config = Config(START + DAY, names=frozenset({"ada", "ben", "cy"}))
        self.checked, self.has_tool = [], False
        for event in events.Started(), self.config.event(self.league), events.CaughtUp():
            self.apply(event)

    def apply(self, event):
        self.now += timedelta(seconds=1)
        self.league.apply(event, self.now)

    def tell(self, steps):
        """Take some steps, and give their news."""
        known = len(self.league.record.news)
        for step in steps.split(";"):
            verb, *words = step.split()
            getattr(self, verb)(*words)
        news = self.league.record.news[known:]
        return ", ".join(f"{each.bot} {each.kind}".strip() for each in news)

    def follow(self, *table):
        for steps, news in table:
            assert self.tell(steps) == news, steps

    def upload(self, name, version, seconds_ago=0):
        received = self.now - timedelta(seconds=int(seconds_ago))
        self.apply(events.Uploaded(name, arrival(version, received, received.isoformat())))

    def check(self):
        """Run every check that is wanted. A version's name says how it does."""
        while check := self.league.next_check():
            self.checked.append(check.version)
            self.apply(events.CheckBegan(check))
            lacks_tool = check.version == "haskell" and not self.has_tool
            is_slow = check.version == "slow" and check.limits.move_time < 2
            if lacks_tool or is_slow or check.version.startswith("broken"):
                problem = Problem("It failed.", "Mend it.")
                self.apply(events.CheckEnded(check, problem, tool="ghc" * lacks_tool))
            else:
                self.apply(events.CheckEnded(check, bot=BOT))

    def block(self):
        self.apply(events.CheckBlocked(self.league.next_check(), FAULT))

    def install(self):
        self.has_tool = True
        self.apply(events.Installed(tools={"ghc"}))

    def play(self):
        logs = [match.log for match in self.league.wanted_matches()]
        self.apply(events.GamesCounted(dict.fromkeys(logs, self.league.match_games)))

    def wait(self, days=1):
        self.now += float(days) * DAY
        self.apply(events.TimePassed())

    def edit(self, **changes):
        self.config = replace(self.config, **changes)
        self.apply(self.config.event(self.league))

    def deadline(self, day):
        self.edit(deadline=START + float(day) * DAY)

    def games(self, games):
        self.edit(games=int(games))

    def clock(self, seconds):
        self.edit(move_time=float(seconds))

    def enter(self, name):
        self.edit(names=self.config.names | {name})

    def remove(self, name):
        self.edit(names=self.config.names - {name})

    def admit(self, name):
        self.apply(events.Admitted(name))

    def withdraw(self, name):
        self.apply(events.Withdrawn(name))

    def retry(self):
        self.apply(events.Retried())

    def restart(self):
        games, self.league = self.league.games, League(self.league.record)
        for event in events.Started(), events.GamesCounted(games), self.config.event(self.league):
            self.apply(event)
        self.apply(events.CaughtUp())

    def outcomes(self, name):
        entrant = self.league.entrants[name]
        return " ".join(map(entrant.outcome_of, entrant.submissions))

    @property
    def roster(self):
        return {name: finalist.version for name, finalist in self.league.final.roster.items()}

    @property
    def final_matches(self):
        return self.league.final_matches(self.league.final)

    @property
    def waiting_for(self):
        return " ".join(waiting_for(self.league, self.league.games))


@pytest.fixture
def story():
    return Story()


@pytest.fixture
def closed(story):
    story.tell("upload ada a1; upload ben b1; check; play; wait; play")
    assert story.league.phase is ContestPhase.CLOSED
    return story


@pytest.mark.parametrize(
    ("steps", "checked", "outcomes"),
    [
        ("upload ada a1", "", "received"),
        ("upload ada a1; block", "", "blocked"),
        ("upload ada a1; check; restart; check", "a1", "playing"),
        ("upload ada a1; check; upload ada a2; check", "a1 a2", "replaced playing"),
        ("upload ada a1; upload ada a2; check", "a2", "skipped playing"),
        ("upload ada a1; upload ada broken; check", "broken a1", "playing broken"),
        ("upload ada a1; upload ada a2; upload ada broken; check", "broken a2",
         "skipped playing broken"),
        ("upload ada broken; check; restart; check", "broken", "broken"),
        ("upload ada broken; check; retry; check", "broken broken", "broken"),
        ("upload ada slow; check; clock 1; check", "slow slow", "broken"),
        ("clock 1; upload ada slow; check; clock 2; check", "slow slow", "playing"),
        ("upload ada a1; check; upload ada slow; check; clock 1; check", "a1 slow slow a1",
         "playing broken"),
        ("upload ada haskell; check; install; check", "haskell haskell", "playing"),
        ("upload ada a1; block; wait 0.01; check", "a1", "playing"),
        ("upload ada a1; wait; restart; check", "a1", "playing"),
        ("upload ada a1; wait; upload ada a2; check", "a1", "playing late"),
        ("wait; upload ada a1; deadline 3; check", "a1", "playing"),
        ("upload ada a1; check; remove ada", "a1", "retired"),
    ],
)  # fmt: skip
def test_the_last_working_submission_that_was_on_time_plays(story, steps, checked, outcomes):
    story.tell(steps)
    assert (" ".join(story.checked), story.outcomes("ada")) == (checked, outcomes)


def test_each_change_is_news_once(story):
    story.follow(
        ("upload ada a1; upload ben broken; check", "ada joined, ben broken"),
        ("restart; check; retry; check", ""),
        ("upload ada a2; check", "ada updated"),
        ("upload ada a2; check", "ada kept"),
        ("remove ada", "ada retired"),
        ("enter ada", "ada returned"),
        ("upload ben b1; check; deadline 0.5", "ben joined, deadline moved"),
        ("wait", "final began"),
        ("upload cy c1", "cy late"),
        ("play", "closed"),
        ("deadline 5; check", "reopened, cy joined"),
    )


def test_the_upload_that_was_received_last_plays_though_another_is_unpacked_later(story):
    story.tell("upload ada small; check; upload ada large 10; check")
    assert (story.league.entrants["ada"].playing, story.checked) == ("small", ["small"])


def test_a_check_that_has_been_overtaken_changes_nothing(story):
    story.tell("upload ada slow")
    overtaken = story.league.next_check()
    story.tell("clock 1")
    story.apply(events.CheckEnded(overtaken, bot=BOT))
    assert story.outcomes("ada") == "received"


def test_an_entry_that_needs_a_missing_tool_is_broken_and_holds_nobody(story):
    story.tell("upload ada a1; upload ben b1; upload cy haskell; check")
    assert "cy needs `ghc`" in " ".join(for_the_organiser(story.league))
    story.follow(("wait; play", "final began, closed"), ("install; check", ""))
    assert story.roster == {"ada": "a1", "ben": "b1"}


def test_a_fault_of_the_machine_holds_the_final_and_is_named(story):
    story.tell("upload ada a1; check; upload ben b1; wait; block")
    assert story.league.phase is ContestPhase.CHECKING_LAST
    assert story.waiting_for == "A fault of the league's machine keeps back ben: The disk is full."
    story.follow(("wait 0.01", ""), ("check", "ben joined, final began"))
    assert story.waiting_for == "4 games of the final are still to be played."


def test_the_final_waits_for_what_came_on_time_and_is_still_being_stored(story):
    story.tell("upload ada a1; check")
    received = story.now
    story.apply(events.ArrivalBegan("ben", received))
    story.follow(("wait", ""))
    assert story.waiting_for == "What came on time is still being stored: ben."
    story.apply(events.Uploaded("ben", arrival("b1", received)))
    story.apply(events.ArrivalEnded("ben", received))
    story.follow(("check", "ben joined, final began"))


@pytest.mark.parametrize(
    ("steps", "named"),
    [
        ("games 8", "`games`"),
        ("enter expert", "the entry expert"),
        ("clock 1", "the limits"),
        ("deadline 0.00001", "`deadline`"),
    ],
)
def test_a_closed_contest_does_not_change_and_says_so(closed, steps, named):
    before = closed.roster, closed.final_matches, closed.league.match_games
    closed.follow((f"{steps}; check; restart; check; retry", ""))
    assert (closed.roster, closed.final_matches, closed.league.match_games) == before
    assert (closed.league.phase, closed.league.wanted_matches()) == (ContestPhase.CLOSED, [])
    (notice,) = for_the_organiser(closed.league)
    assert f"is closed, so these changes to the config are not applied: {named}." in notice


def test_the_same_versions_have_the_same_final(closed):
    matches = closed.final_matches
    closed.follow(("deadline 30; play", "reopened"))
    closed.follow(("deadline 1", "deadline moved, final began, closed"))
    assert closed.final_matches == matches


def test_another_roster_has_a_whole_new_final_on_cards_that_nobody_has_seen(story):
    story.tell("upload ada a1; upload ben b1; upload cy c1; check; play; wait; play")
    seen = [*story.league.open_matches(), *story.final_matches]
    story.follow(
        ("upload cy c2; wait 5", "cy late"),
        ("deadline 3; check", "reopened, cy updated, final began"),
    )
    assert story.league.wanted_matches() == story.final_matches
    assert len({match.dealt_from for match in [*seen, *story.final_matches]}) == 9


def test_a_late_upload_counts_only_once_it_is_admitted(closed):
    closed.follow(("upload cy c1; check", "cy late"))
    assert (closed.league.entrants["cy"].state, closed.checked) == ("late", ["a1", "b1"])
    assert "To let that count, pass --admit cy." in " ".join(for_the_organiser(closed.league))
    closed.follow(
        ("admit cy", "cy admitted, final redone"),
        ("check; play", "cy joined, final began, closed"),
        ("admit cy; upload cy c2; check", "cy late"),
    )
    assert closed.roster == {"ada": "a1", "ben": "b1", "cy": "c1"}


def test_admitting_an_entry_that_fails_leaves_the_final_as_it_was(closed):
    matches = closed.final_matches
    closed.tell("upload ada broken; admit ada; check")
    assert (closed.league.phase, closed.final_matches) == (ContestPhase.CLOSED, matches)


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ("upload ada a1; admit ada", "the deadline has not passed"),
        ("upload ada a1; wait; admit ada", "nothing after the deadline"),
        ("wait; upload ada a1; remove ada; admit ada", "ada is retired"),
    ],
)
def test_only_what_is_late_can_be_admitted(story, steps, cause):
    with pytest.raises(BadInput, match=cause):
        story.tell(steps)


def test_withdrawing_a_finalist_takes_out_its_games_and_plays_no_others(story):
    story.tell("upload ada a1; upload ben b1; upload cy c1; check; wait; play")
    kept = [match for match in story.final_matches if "cy" not in match.bots]
    whole = story.final_matches
    story.follow(("remove cy", ""))
    assert story.final_matches == whole
    story.follow(("withdraw cy", "cy retired"), ("enter cy", ""))
    assert (story.league.phase, story.final_matches) == (ContestPhase.CLOSED, kept)
    story.follow(("admit cy", "final redone, cy returned, final began, closed"))
    assert story.final_matches == whole


def test_only_the_matches_that_lack_games_and_can_begin_are_wanted(story):
    story.tell("upload ada a1; upload ben b1; upload cy c1; check")
    first, second, third = story.league.open_matches()
    story.apply(events.GamesCounted({first.log: 4, second.log: 2}))
    assert story.league.wanted_matches() == [second, third]
    story.apply(events.MatchBlocked(third.log, "cy", "It could not start."))
    assert story.league.wanted_matches() == [second]
    story.tell("wait 0.01")
    assert story.league.wanted_matches() == [second, third]
