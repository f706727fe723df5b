"""Each sentence of a reason is read back, and checked by brute force on the rule book."""

import random
import re
from collections import Counter
from itertools import combinations_with_replacement, permutations
from math import comb, prod
from statistics import mean

import pytest
from msgspec.structs import replace

from arena.analysis import AS_GOOD, evaluate, explain
from bots.house import house_bot
from referee.cribbage import (
    RANKS,
    CountReset,
    Game,
    Played,
    Rules,
    SaidGo,
    play_combinations,
    play_points,
    show_points,
    total,
    value,
)
from support import slow, staged, write_log

CARDS = r"((?:[A2-9TJQK][CDHS] ?)+?)"
NUMBER = r"([\d.]+|nothing)"
NEXT = "(?:the opponent|the next player)"
THROWING = r"(?:Throwing .{2,5}?|It also)"


def positions(count):
    """Views of all kinds, each with its best move and a worse one."""
    rng = random.Random(1)
    while count:
        rules, base = Rules(rng.choice([2, 2, 2, 3, 4])), rng.randrange(rng.choice([0, 100]), 118)
        scores = [min(max(base + rng.randint(-9, 9), 0), 120) for _ in range(rules.sides)]
        game = Game(rules, rng.random(), (scores * 2)[: rules.players])
        for _ in range(rng.randrange(4 * rules.players)):
            if game.winner is None:
                game.apply(rng.choice(game.legal_moves()))
        if game.winner is None:
            (chances,) = evaluate([view := game.view(game.turn)])
            best = next(iter(chances))
            if worse := [move for move in chances if chances[best] - chances[move] >= AS_GOOD]:
                count -= 1
                yield view, best, rng.choice(worse[:5])


def ranks_in(words):
    names = {"ace": "A", "10": "T", "jack": "J", "queen": "Q", "king": "K", "ten-card": "TJQK"}
    return "".join(names.get(word, word) for word in re.findall(r"an? ([\w-]+)", words))


def makes(*pile):
    found = play_combinations(pile)
    return f"{' and '.join(each.name for each in found)} for {sum(e.points for e in found)}"


def same(stated, figure, places=1):
    stated = 0 if stated == "nothing" else float(stated)
    assert abs(stated - figure) <= 0.5001 / 10**places


class Checker:
    """A docstring with no full stop is the pattern of the sentence that its method checks."""

    def __init__(self, view, best, other):
        self.view, self.best, self.other = view, best, other
        self.order = [(view.dealer + n) % view.players for n in range(1, view.players + 1)]
        self.rivals = [seat for seat in self.order if (seat - view.seat) % view.rules.sides]
        self.needs = [121 - score for score in view.scores]

    def shows(self, thrown):
        kept = [card for card in self.view.hand if card not in thrown]
        return [show_points(kept, starter) for starter in self.view.unseen]

    def next_hands(self, move):
        """The next seat that may be able to play, and each set of ranks that it may hold."""
        view, floors, count = self.view, Counter(), 0
        for event in view.history:
            count = 0 if isinstance(event, CountReset) else count
            count += value(event.card) if isinstance(event, Played) else 0
            if isinstance(event, SaidGo):
                floors[event.seat] = max(floors[event.seat], 31 - count)
        for seat in ((view.seat + n) % view.players for n in range(1, view.players)):
            held = 4 - [by for by, _ in view.played].count(seat)
            if held and total(view.pile + move) + floors[seat] < 31 and floors[seat] < 10:
                pool = Counter(card[0] for card in view.unseen if value(card) > floors[seat])
                hands = combinations_with_replacement(pool, held)
                ways = {h: prod(comb(pool[r], h.count(r)) for r in set(h)) for h in hands}
                return seat, ways
        return None, {(): 1}

    def over_hands(self, move, figure):
        """The mean of a figure of the points that each of the next player's cards would peg."""
        pile, (seat, hands) = self.view.pile + move, self.next_hands(move)
        pegs = {r: play_points([*pile, r + "C"]) for r in RANKS if total([*pile, r + "C"]) <= 31}
        if seat not in self.rivals:
            return 0
        each = (n * figure({r: pegs[r] for r in hand if r in pegs}) for hand, n in hands.items())
        return sum(each) / sum(hands.values())

    def hand(self, best, other):
        """{THROWING} keeps a hand that scores {NUMBER} on average, against {NUMBER} after .*"""
        same(best, mean(self.shows(self.best))), same(other, mean(self.shows(self.other)))
        assert float(best) > float(other)

    def reaching(self, points, short, best, other):
        r"""{THROWING} keeps .* (\d+) or more(?:, which leaves (\d) to peg,)? (\d+)% .* (\d+)% .*"""
        for stated, move in ((best, self.best), (other, self.other)):
            same(stated, 100 * mean(show >= int(points) for show in self.shows(move)), 0)
        assert int(points) + int(short or 0) == self.needs[self.view.seat]
        assert int(best) > int(other)

    def crib(self, verb, whose, best, other):
        """{THROWING} (lifts|holds) (.*) crib to {NUMBER} on average, against {NUMBER} after .*"""
        assert (verb == "lifts") == self.view.own_crib == whose.startswith("your")
        assert (float(best) > float(other)) == self.view.own_crib

    def pegging(self, points):
        """{THROWING} keeps cards that should do {NUMBER} better in the pegging"""
        assert float(points) > 0

    def pegging_out(self, who, best, other):
        r"""{THROWING} (keeps cards that|lets the opponent) peg out about (\d+)% .* (\d+)% .*"""
        assert int(best) >= int(other) if who.startswith("keeps") else int(best) <= int(other)

    def offset(self, points, where):
        """That outweighs the {NUMBER} that .* (in the hand|in the crib|in the pegging|at once)"""
        if where == "in the hand":
            same(points, mean(self.shows(self.other)) - mean(self.shows(self.best)))
        if where == "at once":
            same(points, play_points(self.view.pile + self.other))

    def pegs(self, best, made, other, less):
        """(..) makes (.*), and (..) pegs (?:only )?{NUMBER}"""
        assert ((best,), (other,), made) == (self.best, self.other, makes(*self.view.pile, best))
        same(less, play_points([*self.view.pile, other]))
        assert play_points([*self.view.pile, best]) > play_points([*self.view.pile, other])

    def wins(self, best):
        """(..) pegs out, and wins the game"""
        assert play_points([*self.view.pile, best]) >= self.needs[self.view.seat]

    def lets(self, other, ranks, made, held):
        r"""(..) lets (.*) make (.*), and {NEXT} holds one (\d+)% of the time"""
        assert (other,) == self.other
        assert {makes(*self.view.pile, other, r + "C") for r in ranks_in(ranks)} == {made}
        same(held, self.over_hands(self.other, lambda p: 100 * bool({*p} & {*ranks_in(ranks)})), 0)

    def replies(self, other, best):
        """The reply to .. pegs {NUMBER} on average, and the reply to .. pegs {NUMBER}"""
        for stated, move in ((best, self.best), (other, self.other)):
            same(stated, self.over_hands(move, lambda pegs: max(pegs.values(), default=0)))
        assert best == "nothing" or float(best) < float(other)

    def risk(self, move):
        needs = self.needs[self.next_hands(move)[0] or 0]
        return self.over_hands(move, lambda pegs: 100 * (max(pegs.values(), default=0) >= needs))

    def lets_out(self, other, ranks, held):
        r"""(..) lets (.*) peg out, and {NEXT} holds one (\d+)% of the time"""
        needs = self.needs[self.next_hands(self.other)[0]]
        assert all(play_points([*self.view.pile, other, r + "C"]) >= needs for r in ranks_in(ranks))
        same(held, self.risk(self.other), 0)

    def smaller_risk(self, risk):
        r"""After .. that risk is (\d+)%"""
        same(risk, self.risk(self.best), 0)
        assert self.risk(self.best) < self.risk(self.other)

    def answer(self, best, ranks, card, made):
        """If (..) is met by (.*), your (..) makes (.*)"""
        piles = [(*self.view.pile, best, r + "C", card) for r in ranks_in(ranks)]
        assert (best,) == self.best != (card,)
        assert card in self.view.hand
        assert {(makes(*pile), total(pile) <= 31) for pile in piles} == {(made, True)}

    def go(self, count, best, other):
        r""".. takes the count to (\d+), where {NEXT} is unable to play (\d+)% .* (\d+)% .*"""
        assert int(count) == total(self.view.pile + self.best)
        for stated, move in ((best, self.best), (other, self.other)):
            same(stated, self.over_hands(move, lambda pegs: 100 * (not pegs)), 0)
        assert int(best) > int(other)

    def run_on(self, best, other):
        r"""Nobody else can play on this count, and you go on to peg (\d+) .* against (\d+) .*"""

        def along(pile, cards):
            fits = [card for card in cards if total([*pile, card]) <= 31]
            if not fits:
                return int(total(pile) < 31)
            return play_points([*pile, fits[0]]) + along([*pile, fits[0]], fits[1:])

        for stated, move in ((best, self.best), (other, self.other)):
            rest = permutations(card for card in self.view.hand if card not in move)
            assert self.next_hands(move)[0] is None
            assert int(stated) == max(along(self.view.pile + move, cards) for cards in rest)
        assert int(best) > int(other)

    def leader_counts_first(self, needs):
        rival = min(self.rivals, key=self.needs.__getitem__)
        assert int(needs) == self.needs[rival]
        return self.order.index(rival) < self.order.index(self.view.seat)

    def race(self, own, first, theirs, second):
        r"""You need (\d+)( and count first)?; \w+ opponent needs (\d+)(, and counts first)?"""
        assert int(own) == self.needs[self.view.seat]
        assert self.leader_counts_first(theirs) == bool(second)
        assert not first or self.order[0] == self.view.seat

    def too_late(self, theirs, own):
        r"""\w+ opponent counts first and needs only (\d+), so your best hope is to peg (\d+)"""
        assert self.leader_counts_first(theirs)
        assert int(own) == self.needs[self.view.seat]

    def enough(self, theirs):
        r"""You count first and hold enough to go out, so .* opponent does not peg (\d+)"""
        assert not self.leader_counts_first(theirs)
        assert show_points(self.view.kept, self.view.starter) >= self.needs[self.view.seat]

    def by_score(self, other):
        """The score decides it: at the start of a game {CARDS} would be as good"""
        (level,) = evaluate([replace(self.view, scores=(0,) * self.view.players)])
        assert level[self.best] - level[tuple(other.split())] < AS_GOOD

    def unexplained(self, best):
        """Champion prefers {CARDS}, though .* why"""
        assert tuple(best.split()) == self.best


CHECKS = {
    check.__doc__.format(CARDS=CARDS, NUMBER=NUMBER, NEXT=NEXT, THROWING=THROWING): check
    for check in vars(Checker).values()
    if callable(check) and check.__doc__ and not check.__doc__.endswith(".")
}


def test_every_figure_and_card_of_a_reason_is_right_and_favours_the_better_move():
    met = Counter()
    # Random positions seldom give a seat a choice that matters when nobody else can play.
    alone = staged(["KD KH KS KC", "QD QH QS QC", "2C 4C 5C 8C"], "9S", "KD QD 2C", dealer=2).view(
        2
    )
    for view, best, other in [*positions(1000), (alone, ("4C",), ("8C",))]:
        checker, why = Checker(view, best, other), explain(view, best, other, 1, to_person=True)
        assert set(re.findall(r"\b[A2-9TJQK][CDHS]\b", why)) <= set(view.hand)
        for sentence in why.removesuffix(".").split(". "):
            ((found, check),) = [
                (m, f) for p, f in CHECKS.items() if (m := re.fullmatch(p, sentence))
            ]
            check(checker, *found.groups())
            met[check] += 1
    assert set(met) == set(CHECKS.values())
    assert met[Checker.unexplained] < 300


def test_advice_on_bare_ranks_has_each_throw_once_and_no_trace_of_a_suit(arena):
    first, second = (arena("advise", *ranks, "--pone", "--json") for ranks in ("5567JQ", "QJ7565"))
    throws = first.json["throws"]
    assert first.json == second.json
    assert len(throws) == len({tuple(throw["cards"]) for throw in throws}) == 11
    assert not re.search(r"\b[567JQ][CDHS]\b", first.out)
    assert throws[0]["net_mean"] == pytest.approx(throws[0]["hand_mean"] - throws[0]["crib_mean"])
    assert all(-3 < throw["pegging"] < -1 and throw["why"] for throw in throws)
    shown = arena("advise", *"5567JQ", "--pone").out
    assert f"{throws[0]['net_mean']:.2f}    {throws[0]['pegging']:.2f}" in shown
    flush = arena("advise", "2H", "4H", "8H", "QH", "K", "6", "--pone", "--json").json["throws"]
    assert next(throw for throw in flush if throw["cards"] == ["6", "K"])["hand_least"] == 4


@pytest.mark.parametrize(
    ("cards", "said"),
    [
        ("4C 4D 5H 6S 6C", "fifteen six, fifteen eight, and a double-double run is twenty-four"),
        ("2C 2D 2H 3S 4C", "a triple run is fifteen"),
        ("TC JD QH KS KC", "a double run of four is ten"),
        ("AC AD JH QS KC", "a pair is two, and a run of three is five"),
        ("5 5 5 5 J", "fifteen fourteen, fifteen sixteen, and four of a kind is twenty-eight"),
    ],
)
def test_a_hand_is_also_counted_as_it_is_at_the_table(arena, cards, said):
    assert said in " ".join(arena("score", cards).out.lower().split())


@pytest.mark.parametrize("players", [2, slow(3), slow(4)])
def test_a_review_and_a_comparison_say_why(arena, players):
    bots = {name: house_bot("random") for name in "abc"[: Rules(players).sides]}
    log = write_log("a.jsonl", bots, 6, players=players, target=61)
    worst = arena("review", log, "--json").json["costliest"][0]
    assert " ".join(worst["better"]) in worst["why"]
    assert worst["why"] in " ".join(arena("review", log).out.split())
    arena("replay", log, "--game", worst["game"], "--html", "game.html")
    with open("game.html") as page:
        assert re.search(r"\d\.\d on average", worst["why"])[0] in page.read()
    compared = "compare", "greedy", "random", "--games", 6, "--players", players
    why = arena(*compared, "--json").json["differences"][0]["why"]
    assert why in " ".join(arena(*compared).out.split())
