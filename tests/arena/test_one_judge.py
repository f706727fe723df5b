"""A decision has one value, whichever command or page gives it."""

import csv
import json
import random
import re
from itertools import pairwise
from pathlib import Path

import pytest
import trio

from arena.analysis.advice import Adviser
from arena.analysis.champion import evaluate
from arena.analysis.explaining import ReasonStyle
from arena.analysis.games import BotGame, judge_games
from arena.analysis.judge import glance, rolled_out
from arena.analysis.reasons import explained
from arena.analysis.totals import Totals
from arena.config.inplace import from_arguments
from arena.sitting.folder import SittingFolder
from arena.sitting.progress import progress_of
from arena.sitting.sitting import Sitting
from arena.stats.by_part import gains_by_part
from arena.store.logfile import LogFile
from bots.champion.rollouts import roll_out
from bots.house import house_bot
from bots.kit import Bot, parse_request
from referee.cribbage.rules import Rules
from referee.fast import COMPILED, logged_decisions
from support import need, write_config, write_log

ODD_LEAD = (
    "play deal=8 seat=1 dealer=1 scores=104,113 hand=4H,TH,QS thrown=2S,6H starter=5D count=6"
    " pile=2H,AD,3H history=0:2H,1:AD,0:3H legal=4H,TH,QS"
)
TALKER = """
from bots.kit import Bot, run

class Talker(Bot):
    def discard(self, request):
        request.comment, request.numbers = "=so I think", {"tokens": 7}
        return request.hand[:2]

    def play(self, request):
        request.comment, request.numbers = "=so I think", {"tokens": 7}
        return request.legal[0]

run(Talker)
"""


@pytest.fixture(autouse=True)
def compiled():
    need(COMPILED, "the compiled engine")


def test_one_odd_card_is_no_certainty_against_an_unknown_opponent():
    view = parse_request(ODD_LEAD).view
    assert Adviser(view).chance_after(("4H",)) == pytest.approx(0.93, abs=0.02)
    assert rolled_out(glance(view, ("4H",))).cost == pytest.approx(0.07, abs=0.02)
    assert rolled_out(glance(view, ("4H",), against_champion=True)).cost > 0.5


def test_a_position_has_the_same_value_in_either_seat_and_any_deal():
    swapped = (
        "play deal=1 seat=0 dealer=0 scores=113,104 hand=4H,TH,QS thrown=2S,6H starter=5D count=6"
        " pile=2H,AD,3H history=1:2H,0:AD,1:3H legal=4H,TH,QS"
    )
    first, second = (
        rolled_out(glance(parse_request(r).view, ("4H",))) for r in (ODD_LEAD, swapped)
    )
    assert (first.cost, first.pegs, first.counted_cost) == (
        second.cost,
        second.pegs,
        second.counted_cost,
    )


def test_the_odds_of_a_card_come_true_against_a_bot_that_is_not_champion():
    greedy = house_bot("greedy")
    log = LogFile(write_log("a.jsonl", {"a": greedy, "b": greedy}, 40))
    said = []
    for record in log.games():
        decisions = [(view, move) for view, _, move in logged_decisions(log.header.rules, record)]
        for (view, move), (reply, _) in pairwise(decisions):
            if len(view.played) >= 3 and reply.starter and reply.seat != view.seat:
                worlds = roll_out(view, [move], 40, exact=False).worlds
                held = (worlds["hands"] - worlds["thrown"])[:, reply.seat].tolist()
                laid = {card[0] for seat, card in view.played if seat == reply.seat}
                for place, rank in enumerate("A23456789TJQK"):
                    odds = sum(bool(hand >> 4 * place & 15) for hand in held) / len(held)
                    if odds >= 0.5 and rank not in laid:
                        said.append((odds, any(card[0] == rank for card in reply.hand)))
    assert len(said) > 60
    odds, truths = zip(*said, strict=True)
    assert sum(truths) / len(said) == pytest.approx(sum(odds) / len(said), abs=0.12)


def test_a_review_of_a_rating_gives_the_ratings_parts(arena, monkeypatch, no_strays):
    monkeypatch.setattr("arena.cli.review._SAMPLE", 2)
    flags = "--games", 6, "--target", 41, "--seed", 1, "--out", "o", "--json"
    ratings = arena("rate", "random", "greedy", *flags).json["ratings"]
    reviewed = {row["bot"]: row for row in arena("review", "o", "--jobs", 1, "--json").json["bots"]}
    for rating in ratings:
        row = reviewed[rating["bot"]]
        for key in ("costs", "costs_ci", "pegs_a_deal", "pegs_a_deal_ci", "decisions", "games"):
            assert row[key] == rating[key]
        assert row["total"] == pytest.approx(sum(row["costs"].values()), abs=1e-5)
        assert row["total"] == pytest.approx(row["discards"] + row["plays"], abs=1e-5)
    assert arena("rate", "--logs", "o", "--jobs", 1, "--json").json["ratings"] == ratings


def viewer_games(page):
    return json.loads(re.search(r'id="games">(.*?)</script>', Path(page).read_text())[1])


@pytest.mark.parametrize("opponent", ["champion", "expert"])
def test_a_decision_costs_the_same_wherever_it_is_shown(arena, opponent):
    log = write_log("a.jsonl", {name: house_bot(name) for name in ("random", opponent)}, 2, 2, 61)
    review = arena("review", log, "--bot", "random", "--positions", "p.txt", "--json").json
    arena("export", log, "--bot", "random", "--judged", "--out", "a.csv")
    with open("a.csv") as file:
        rows = list(csv.DictReader(file))
    exported = {row["request"]: row for row in rows}
    assert len(rows) == review["bots"][0]["decisions"]
    listed = {}
    for habit in review["bots"][0]["habits"]:
        flags = "--bot", "random", "--habit", habit["habit"], "--json"
        mistakes = arena("review", log, *flags).json["mistakes"]
        assert len(mistakes) == habit["mistakes"]
        assert len(mistakes) == sum(row["habit"] == habit["habit"] for row in rows)
        assert mistakes[0] == habit["worst"]
        listed |= {each["request"]: each for each in mistakes}
    pages = {}
    for game in (1, 2):
        arena("replay", log, "--game", game, "--html", "game.html")
        pages[game] = [
            each["cost"] for each in viewer_games("game.html")[0]["views"]["all"]["judged"]
        ]
    assert len(review["costliest"]) > 5
    for each in review["costliest"]:
        assert each["against_champion"] == (opponent == "champion")
        assert each == listed[each["request"]]
        row = exported[each["request"]]
        assert (float(row["cost"]), float(row["pegs"])) == (each["cost"], each["pegs"])
        assert row["better"].split() == each["better"]
        assert round(each["cost"], 6) in pages[each["game"]]
        assert (
            f"{' '.join(each['move'])}, which cost {each['cost']:.1%}" in Path("p.txt").read_text()
        )


def test_a_sample_of_roll_outs_has_the_mean_of_them_all():
    log = LogFile(
        write_log("a.jsonl", {name: house_bot(name) for name in ("greedy", "expert")}, 30)
    )
    games = [BotGame("greedy", log, record) for record in log.games()]
    whole, part = (Totals(judge_games(games, jobs=1, share=share)) for share in (1, 0.2))
    rolled = [each.is_rolled_out for game in part.games for each in game.departures]
    assert 0.2 < sum(rolled) / len(rolled) < 0.5
    assert part.pegs_a_deal == pytest.approx(whole.pegs_a_deal, abs=0.3)
    low, high = part.cost_interval("total")
    assert low < whole.cost("total") < high


def test_a_comparison_gives_one_pair_of_chances(arena):
    found = arena("compare", "greedy", "random", "--games", 30, "--target", 5, "--json").json
    pairs = [
        (re.search(r"wins ([\d.]+)% of the time, against ([\d.]+)%", each["why"]), each["chances"])
        for each in found["differences"]
    ]
    assert sum(bool(said) for said, _ in pairs) > 2
    for said, chances in pairs:
        if said:
            figures = [float(figure) / 100 for figure in said.groups()]
            assert figures == pytest.approx(sorted(chances, reverse=True), abs=0.0051)


@pytest.mark.parametrize(
    ("hand", "scores", "hope"),
    [
        ("4H,9C,QS,KH,5D,JC", "101,117", "best hope is that they fall short; you need 20"),
        ("AH,2C,3S,KH,QD,JC", "118,118", "best hope is to peg 3"),
    ],
)
def test_the_plan_in_a_reason_is_the_one_that_wins(hand, scores, hope):
    view = parse_request(f"discard seat=0 dealer=0 scores={scores} hand={hand}").view
    worst = list(evaluate([view])[0])[-1]
    assert hope in explained(glance(view, worst), ReasonStyle(to_person=True)).why


class Careless:
    """Plays at random, and takes back each move that the coach stops, for the best."""

    def __init__(self, sitting, takes_back):
        self.sitting, self.takes_back = sitting, takes_back
        self.rng, self.stopped, self.best = random.Random(1), [], None

    def begin(self, steps):
        pass

    async def see(self, step):
        pass

    async def pause(self, before_show):
        pass

    async def choose(self, view):
        move, self.best = self.best or self.rng.choice(view.legal_moves()), None
        return move

    async def keeps(self, verdict):
        self.stopped.append(verdict)
        self.best = verdict.best if self.takes_back else None
        return not self.takes_back


def sit(bot, out="runs/a", target=61):
    return Sitting(
        SittingFolder.open(Path(out), from_arguments([bot]), Rules(2, target), out, False)
    )


@pytest.mark.parametrize(("bot", "takes_back"), [("champion", True), ("greedy", False)])
def test_the_closing_page_has_just_the_moves_that_the_coach_stopped(bot, takes_back, no_strays):
    sitting = sit(bot)
    person = Careless(sitting, takes_back)
    record = trio.run(sitting.play, person)
    sitting.coach.objection_to.cache_clear()
    found = sitting.debrief(record)
    assert len(person.stopped) > 2
    assert {(j.view, j.move, j.cost, j.why) for j in found.mistakes} == {
        (j.view, j.move, j.cost, j.why) for j in person.stopped
    }
    assert {each.against_champion for each in found.decisions} == {bot == "champion"}


def test_progress_after_a_few_weak_games_gives_pegs_and_no_rating(no_strays):
    for number in range(3):
        sitting = sit("champion", f"runs/{number}")
        sitting.folder.record.coach = False
        trio.run(sitting.play, Careless(sitting, False))
    found = progress_of(Path("runs"), " ".join)
    assert (found.rating, "too few games" in found.why_unrated) == (None, True)
    assert found.pegs[0] > 2


def test_progress_after_a_game_of_hints_names_that_cause(no_strays):
    class Hinted(Careless):
        async def choose(self, view):
            self.sitting.note_hint()
            return next(iter(evaluate([view])[0]))

    sitting = sit("champion", target=15)
    trio.run(sitting.play, Hinted(sitting, False))
    found = progress_of(Path("runs"), " ".join)
    assert "came after a hint" in found.why_unrated
    assert (found.rating, found.pegs) == (None, None)


class LateBlunderer(Bot):
    expert, careless = house_bot("expert"), house_bot("random")

    def discard(self, request):
        return (self.careless if max(request.scores) >= 96 else self.expert).discard(request)

    def play(self, request):
        return (self.careless if max(request.scores) >= 102 else self.expert).play(request)


def test_a_duels_gain_is_found_in_the_part_where_it_lies():
    thrower = house_bot("expert")
    thrower.discard = house_bot("random").discard
    for part, other in (("endgame", LateBlunderer()), ("throws", thrower)):
        log = LogFile(write_log(f"{part}.jsonl", {"new": house_bot("expert"), "old": other}, 200))
        gains, intervals = gains_by_part(log, "new")
        won = sum(game.seats[game.winner] == "new" for game in log.games()) / 200
        assert sum(gains.values()) == pytest.approx(won - 0.5, abs=1e-5)
        assert intervals[part][0] > 0
        assert gains[part] > 0.7 * (won - 0.5)


def test_a_duel_says_where_its_gain_lies(arena, no_strays):
    said = " ".join(arena("duel", "expert", "random", "--seed", 1, "--out", "o").out.split())
    assert "Its gain lies in the throws" in said
    assert set(arena("standings", "o", "--json").json["gain_by_part"]) == {
        "throws",
        "play",
        "endgame",
    }


def test_a_bots_comment_is_beside_its_mistake_and_an_export_has_its_numbers(arena, no_strays):
    Path("talker.py").write_text(TALKER)
    arena("run", write_config(["talker.py", "greedy"], games=2), "--out", "o")
    assert "# =so I think" in arena("review", "o", "--bot", "talker").out
    for _ in range(2):  # an earlier export may be overwritten
        arena("export", "o", "--out", "a.csv")
    with open("a.csv") as file:
        rows = {(r["bot"], r["comment"], r["numbers.tokens"]) for r in csv.DictReader(file)}
    assert rows == {("talker", "'=so I think", "7"), ("greedy", "", "")}
