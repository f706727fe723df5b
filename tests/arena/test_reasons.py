"""Each sentence of a reason is read back, and checked on the rule book."""

import random
import re
from collections import Counter
from statistics import mean

import numpy as np
import pytest
from msgspec.structs import replace

from arena.analysis.advice import Adviser
from arena.analysis.champion import evaluate
from arena.analysis.explaining import ReasonStyle, odds_in_words
from arena.analysis.habits import Habit, habit_of
from arena.analysis.judge import as_good_within, glance
from arena.analysis.reasons import explained
from bots.champion.rollouts import roll_out
from bots.champion.skunks import skunk_chances
from bots.house import house_bot
from referee.cribbage.cards import RANKS, in_order, without
from referee.cribbage.deck import DealtCards
from referee.cribbage.events import PeggedGo, Played
from referee.cribbage.game import Game
from referee.cribbage.rules import Rules
from referee.cribbage.scoring import play_combinations, show_points
from referee.cribbage.view import Phase
from referee.fast import COMPILED
from support import Stacked, need, staged, write_log

NUMBER = r"([\d.]+)"
THROWING = r"(?:Throwing .{2,5}?|It also)"
NAMES = {"ace": "A", "10": "T", "jack": "J", "queen": "Q", "king": "K", "ten-card": "TJQK"}
PERSON = ReasonStyle(to_person=True)


def positions(count, phase, sizes=(2, 2, 3, 4), latest=118):
    """Views from deals that champion plays, each with its best move, a worse one and their gap."""
    rng = random.Random(1)
    while count:
        rules, base = Rules(rng.choice(sizes)), rng.randrange(rng.choice([0, latest - 18]), latest)
        scores = [min(max(base + rng.randint(-9, 9), 0), 120) for _ in range(rules.sides)]
        game = Game(rules, rng.random(), (scores * 2)[: rules.players])
        for _ in range(rng.randrange(rules.players, 4 * rules.players) * (phase is Phase.PLAY)):
            if game.winner is None:
                game.apply(next(iter(evaluate([game.view(game.turn)])[0])))
        if game.winner is None and game.phase is phase:
            (chances,) = evaluate([view := game.view(game.turn)])
            best = next(iter(chances))
            gaps = {move: chances[best] - chance for move, chance in chances.items()}
            if worse := [move for move in gaps if gaps[move] >= as_good_within(view)]:
                count -= 1
                other = rng.choice(worse[:5])
                yield view, best, other, gaps[other]


def ranks_in(words):
    return "".join(NAMES.get(word, word) for word in re.findall(r"an? ([\w-]+)", words))


def same(stated, figure, places=1):
    assert abs(float(stated) - figure) <= 0.5001 / 10**places


def seat_named(view, words):
    places = {"your": 0, "their": 1, "next": 1, "opponent": 1, "partner": 2, "right": -1}
    word = next(word for word in reversed(places) if word in words)
    return (view.seat + places[word]) % view.players


def game_for(view, line):
    """A game on the rule book that has reached the view, and in which the line's cards are held.

    The other hidden cards are the highest there are, so that every go that can be true is.
    """
    free = list(view.unseen)
    kept = [[card for by, card in view.played if by == seat] for seat in range(view.players)]
    cards = []
    for seat, name in line:
        cards.append(name if seat == view.seat else next(c for c in free if c[0] == name))
        if seat != view.seat:
            free.remove(cards[-1])
            kept[seat].append(cards[-1])
    kept[view.seat] = list(view.kept)
    for hand in kept:
        hand += [free.pop() for _ in range(4 - len(hand))]
    throws = [[free.pop(0) for _ in view.thrown] for _ in kept]
    throws[view.seat] = list(view.thrown)
    hands = tuple(in_order(hand + throw) for hand, throw in zip(kept, throws, strict=True))
    dealt = DealtCards(hands, view.starter, free.pop() if view.players == 3 else None)
    game = Game(Rules(view.players, 1000), dealer=view.dealer, deck=Stacked(dealt))
    for _ in kept:
        game.apply(throws[game.turn])
    for _, card in view.played:
        game.apply((card,))
    game.rules, game.scores = view.rules, view.scores
    return game, cards


def replay_line(view, words):
    """Play a line on the rule book, and hold every count and score that it names to that."""
    pattern = r"(.*) (\w+) (?:makes (\d+)|starts a new count)(?: and pegs (\d+)(.*))?"
    steps = [re.fullmatch(pattern, step).groups() for step in words.split(", then ")]
    line = [(seat_named(view, who.lower()), NAMES.get(card, card)) for who, card, *_ in steps]
    game, cards = game_for(view, line)
    for (seat, _), card, (_, _, count, pegs, cause) in zip(line, cards, steps, strict=True):
        assert game.turn == seat
        pile = (*game.view(seat).pile, card)
        events = game.apply((card,))
        assert (
            len(pile) == 1
            if count is None
            else sum(min(RANKS.index(c[0]) + 1, 10) for c in pile) == int(count)
        )
        points = sum(event.points for event in events if isinstance(event, Played))
        has_go = any(isinstance(event, PeggedGo) for event in events)
        says_go = "the go" in (cause or "") or "last card" in (cause or "")
        assert has_go >= says_go  # the line's world may have had a lower card than this one
        assert int(pegs or 0) == points + says_go
        assert (
            not cause
            or all(each.name in cause for each in play_combinations(pile))
            or "go out" in cause
        )
        assert ("to go out" in (cause or "")) <= (game.winner == view.rules.side_of(seat))
    return cards[0]


def check_race(view, sentence):
    order = [(view.dealer + n) % view.players for n in range(1, view.players + 1)]
    rivals = [seat for seat in order if (seat - view.seat) % view.rules.sides]
    leader = max(rivals, key=view.scores.__getitem__)
    own = re.search(r"(?:[Yy]ou need|best hope is to peg) (\d+)", sentence)
    assert int(own[1]) == 121 - view.scores[view.seat]
    assert int(re.search(r"opponent needs (\d+)", sentence)[1]) == 121 - view.scores[leader]
    assert ("counts first" in sentence) == (order.index(leader) < order.index(view.seat))
    if hand := re.search(r"count first with (\d+) in hand(?:, which leaves (\d+))?", sentence):
        assert int(hand[1]) == show_points(view.kept, view.starter)
        assert int(hand[2] or 0) == max(int(own[1]) - int(hand[1]), 0)


def sentences_of(why):
    return why.removesuffix(".").split(". ")


def test_every_line_of_a_reason_replays_on_the_rule_book_and_its_figures_hold():
    need(COMPILED, "the compiled engine")
    met = Counter()
    for view, best, other, _ in positions(42, Phase.PLAY):
        verdict = explained(glance(view, other), PERSON)
        assert set(re.findall(r"\b[A2-9TJQK][CDHS]\b", verdict.why)) <= set(view.hand)
        for sentence in sentences_of(verdict.why):
            if line := re.fullmatch(
                r"(?:Then it may go: |For example, )?([Yy]our .. makes .*)", sentence
            ):
                assert (replay_line(view, line[1]),) in (best, other)
                met["line"] += 1
            elif "opponent needs" in sentence:
                check_race(view, sentence)
                met["race"] += 1
            elif pegs := re.fullmatch(
                rf"After .. (.*) pegs? {NUMBER} on .* {NUMBER} after ..", sentence
            ):
                is_ours = "you" in pegs[1]
                assert (
                    (float(pegs[2]) >= float(pegs[3]))
                    if is_ours
                    else (float(pegs[2]) <= float(pegs[3]))
                )
                seats = [
                    s
                    for s in range(view.players)
                    if ((s - view.seat) % view.rules.sides == 0) == is_ours
                ]
                afresh = (
                    roll_out(view, [best, other], 400, "afresh", exact=False)
                    .pegged[..., seats]
                    .sum(2)
                    .mean(1)
                )
                assert float(pegs[2]) - float(pegs[3]) == pytest.approx(
                    afresh[0] - afresh[1], abs=0.7
                )
                met["pegs"] += 1
    assert met["line"] > 22
    assert met["pegs"] > 14
    assert met["race"] > 2


def hands_that_fit(view, rng, wanted):
    """Deal the opponent's cards at random, and keep those that champion would play as seen."""
    other = 1 - view.seat
    shown = [card for seat, card in view.played if seat == other]
    hands = []
    while len(hands) < wanted:
        dealt = [in_order([*view.kept, *view.thrown])] * 2
        dealt[other] = in_order([*shown, *rng.sample(view.unseen, 6 - len(shown))])
        game = Game(
            view.rules,
            dealer=view.dealer,
            scores=view.scores,
            deck=Stacked(DealtCards(tuple(dealt), view.starter)),
        )
        for _ in dealt:
            game.apply(
                view.thrown
                if game.turn == view.seat
                else next(iter(evaluate([game.view(other)])[0]))
            )
        for seat, card in view.played:
            if (
                game.turn != seat
                or (seat == other and next(iter(evaluate([game.view(other)])[0])) != (card,))
                or card not in game.legal
            ):
                break
            game.apply((card,))
        else:
            hands.append(game.view(other).hand)
    return hands


def test_the_odds_of_a_holding_are_those_of_an_independent_count():
    need(COMPILED, "the compiled engine")
    rng, checked = random.Random(1), 0
    for view, _, other, _ in positions(60, Phase.PLAY, sizes=[2], latest=70):
        is_early = len(view.played) <= 1 and view.starter[0] != "J"
        why = explained(glance(view, other, True), PERSON).why if is_early else ""
        if odds := re.search(r"opponent holds (an? .*?), which is about (\d) times? in (\d+)", why):
            hands = hands_that_fit(view, rng, 300)
            share = mean(any(card[0] in ranks_in(odds[1]) for card in hand) for hand in hands)
            assert int(odds[2]) / int(odds[3]) == pytest.approx(share, abs=0.13)
            checked += 1
    assert checked >= 6


@pytest.mark.parametrize(
    ("chance", "words"),
    [(0.99, "nearly always"), (0.41, "about 2 times in 5"), (0.125, "about 1 time in 8")],
)
def test_odds_are_put_as_a_player_would(chance, words):
    assert odds_in_words(chance) == words


def test_every_figure_of_a_throws_reason_is_right_and_favours_the_better_throw():
    met = Counter()
    for view, best, other, _ in positions(200 if COMPILED else 30, Phase.THROW):
        kept = (without(view.hand, move) for move in (best, other))
        shows = [[show_points(hand, starter) for starter in view.unseen] for hand in kept]
        why = explained(glance(view, other), PERSON).why
        assert re.search(r"\d", why.replace(" ".join(best), "").replace(" ".join(other), ""))
        for sentence in sentences_of(why):
            if said := re.fullmatch(
                rf"{THROWING} keeps a hand that scores {NUMBER} on .* {NUMBER} after .*", sentence
            ):
                same(said[1], mean(shows[0])), same(said[2], mean(shows[1]))
                assert float(said[1]) >= float(said[2])
                met["hand"] += 1
            elif said := re.search(r"scores (\d+) or more.* (\d+)% .* (\d+)% ", sentence):
                for stated, each in zip(said.groups()[1:], shows, strict=True):
                    same(stated, 100 * mean(show >= int(said[1]) for show in each), 0)
                assert int(said[2]) > int(said[3])
            elif said := re.search(
                rf"(lifts|holds) (.*) crib to {NUMBER} .* {NUMBER} after", sentence
            ):
                assert (said[1] == "lifts") == view.own_crib == said[2].startswith("your")
                assert (float(said[3]) > float(said[4])) == view.own_crib
                met["crib"] += 1
            elif "opponent needs" in sentence:
                check_race(view, sentence)
    assert min(met["hand"], met["crib"]) > 3


def test_changing_the_hidden_cards_changes_no_word():
    told = set()
    for hidden in ("JD 2C 3C 9S", "JD QC QS 5H"):
        game = staged([hidden, "4D 7H TS KH"], "4H", "JD", scores=(21, 12))
        view = replace(game.view(1), thrown=("8C", "8S"))
        told.add(Adviser(view).verdict(("KH",)).why)
    (why,) = told
    assert re.search("holds a ten-card.* makes 31", why)


def advice(arena, words):
    figures = arena("advise", *words.split(), "--json").json
    return figures.get("throws") or figures["moves"]


def test_at_the_end_a_reason_says_who_goes_out_first_and_chances_are_played_out(arena, monkeypatch):
    monkeypatch.setattr("arena.analysis.judge._WORLDS", 200)  # which the fixture has cut
    best, second, _ = advice(
        arena, "2C 4C 6H 7H --pone --scores 112-111 --starter 2D --played 4C KS"
    )
    assert "count first with 8 in hand, which leaves 1 to peg" in second["why"]
    # Champion says 0.51, and 3,000 worlds say 0.30.
    assert best["win_chance"] - second["win_chance"] == pytest.approx(0.3, abs=0.12)


def test_a_lost_game_has_no_winning_chance(arena):
    throws = advice(arena, "AC 2D 5H 5S JC KD --pone --scores 81-120")
    assert {(each["win_chance"], each["skunk_chance"]) for each in throws} == {(0, 0)}
    # Pone can just reach 91: by a pair of fives, and then a third for 31 after the dealer's go.
    assert all(0.99 < each["skunked_chance"] <= 1 for each in throws)


def test_the_skunk_line_decides_between_throws_that_win_as_seldom(arena):
    need(COMPILED, "the compiled engine")
    best, second, *_ = advice(arena, "A 2 5 5 J K --pone --scores 81-112")
    assert best["keep"] == ["5", "5", "J", "K"]
    assert best["skunked_chance"] < 0.05 < 0.25 < second["skunked_chance"]
    assert "A hand of 10 passes the line by itself. That is sure after A 2" in best["why"]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_skunk_chances_are_those_of_whole_games(players):
    need(COMPILED, "the compiled engine")
    rules, scores = Rules(players), [78, 108, 100 if players == 3 else 78, 108][:players]
    skunks = 0
    for number in range(400):
        game = Game(rules, number, scores, dealer=1)
        while game.winner is None:
            game.apply(next(iter(evaluate([game.view(game.turn)])[0])))
        skunks += game.scores[0] < 91
    _, skunked = skunk_chances(rules, np.array([[scores] * 400]), dealer=1, seat=0)
    assert skunked.mean() == pytest.approx(skunks / 400, abs=0.07)


def test_no_habit_is_a_heap_of_the_rest():
    habits = Counter(
        habit_of(view, other, best) for view, best, other, _ in positions(200, Phase.PLAY, [2], 80)
    )
    assert len(habits) >= 8
    assert habits[Habit.KEPT] < 0.12 * habits.total()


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


@pytest.mark.parametrize("players", [2, 3])
def test_a_review_and_a_comparison_say_why(arena, players):
    bots = {name: house_bot("random") for name in "abc"[: Rules(players).sides]}
    log = write_log("a.jsonl", bots, 6, players=players, target=41)
    worst = arena("review", log, "--json").json["costliest"][0]
    assert " ".join(worst["better"]) in worst["why"]
    assert worst["why"] in " ".join(arena("review", log).out.split())
    arena("replay", log, "--game", worst["game"], "--html", "game.html")
    with open("game.html") as page:
        assert "on average" in page.read()
    compared = "compare", "greedy", "random", "--games", 2, "--players", players
    why = arena(*compared, "--json").json["differences"][0]["why"]
    assert why in " ".join(arena(*compared).out.split())
