import itertools
import pickle
import random
import subprocess
import sys
from itertools import combinations

import pytest

from bots.examples.ismcts import search
from bots.house import house_bot
from bots.kit import DECK, Bot, Discard, Hello, mean_show, parse_request, show_points, unseen_cards
from bots.practice import play_games
from referee.cribbage.cards import in_order
from support import at_table, staged


def win_rate(bots, games, **options):
    outcomes = play_games(bots, games, seed="test", **options)
    return sum(outcome.winner == 0 for outcome in outcomes) / len(outcomes)


@pytest.mark.parametrize("size", [5, 6])
def test_greedy_throws_the_first_of_the_best_by_plain_enumeration(size):
    rng = random.Random(size)
    for _ in range(200):
        hand = in_order(rng.sample(rng.choice((DECK, DECK[::2], DECK[32:])), size))
        totals = {}
        for thrown in combinations(hand, size - 4):
            kept = [card for card in hand if card not in thrown]
            totals[thrown] = sum(show_points(kept, card) for card in DECK if card not in hand)
            assert mean_show(kept, thrown) == totals[thrown] / (52 - size)
        request = parse_request(f"discard hand={','.join(hand)} throw={size - 4}")
        assert house_bot("greedy").discard(request) == max(totals, key=totals.get)


@pytest.mark.parametrize(
    ("pile", "legal", "card"),
    [("", "2C,JS,KC,KH", "KC"), ("7C", "7D,8D,KH", "8D"), ("4C,5C", "3D,6D", "6D")],
)
def test_greedy_pegs_the_most_and_then_plays_the_highest(pile, legal, card):
    assert house_bot("greedy").play(parse_request(f"play pile={pile} legal={legal}")) == card


def test_the_house_bots_rank_as_they_should():
    assert win_rate(["greedy", "random"], 300) > 0.96
    assert win_rate(["greedy", "greedy"], 40) == 0.5
    assert win_rate(["expert", "greedy"], 600) > 0.57


def test_unseen_cards_leave_out_all_that_the_seat_knows():
    line = "play hand=5H,JS thrown=2C,KH starter=5S history=0:9D,1:6C,0:TD,1:go,0:go,reset x=a=b"
    assert set(DECK) - set(unseen_cards(parse_request(line))) == {
        "5H",
        "JS",
        "2C",
        "KH",
        "5S",
        "9D",
        "6C",
        "TD",
    }


def test_practice_batches_tells_results_and_names_an_illegal_move():
    class Learner(Bot):
        sizes, winners = set(), []

        def batch(self, requests):
            self.sizes.add(len(requests))
            return house_bot("random").batch(requests)

        def result(self, result):
            self.winners.extend([result.winner] * (result.winner is not None))

    assert len(play_games([Learner(), "random"], 9, seed=1)) == len(Learner.winners) == 10
    assert max(Learner.sizes) > 1
    cheat = house_bot("random")
    cheat.play = lambda request: request.thrown[0]
    with pytest.raises(ValueError, match="thrown to the crib"):
        play_games([cheat, "random"])


def test_a_stray_print_goes_to_standard_error():
    source = """
import os
from bots.kit import Bot, run
print("loading")
class Noisy(Bot):
    def discard(self, request):
        print("thinking")
        os.write(1, b"from C\\n")
        request.comment = "two\\nlines"
        return request.hand[:2]
run(Noisy)
"""
    lines = "hello players=2\n\ndiscard game=g hand=AC,2C,3C,4C,5C,6C throw=2 more=0\nquit\n"
    done = subprocess.run(
        [sys.executable, "-Ec", source], input=lines, capture_output=True, text=True
    )
    assert done.stdout == "ready tables=256\n# two\n# lines\ndiscard AC 2C game=g\n"
    assert done.stderr.split() == ["loading", "thinking", "from", "C"]


def test_a_request_has_the_clock_and_the_rest_of_hello():
    source = """
from bots.kit import Bot, run
class Reader(Bot):
    def discard(self, request):
        hello = request.hello
        request.comment = f"{request.move_ms} {hello.target} {hello.points} {hello.fields['new']}"
        return request.hand[:2]
run(Reader)
"""
    lines = "hello players=2 target=61 points=1,2,3 move_ms=350 new=x\n"
    lines += "discard game=g hand=AC,2C,3C,4C,5C,6C throw=2 more=0\n"
    said = subprocess.check_output([sys.executable, "-Ec", source], input=lines, text=True)
    assert "# 350 61 (1, 2, 3) x\n" in said


def test_the_tree_search_pegs_out_and_keeps_a_fine_hand(monkeypatch):
    ticks = itertools.count()  # each try takes 0.1 ms, however busy the machine is
    monkeypatch.setattr("bots.examples.ismcts.monotonic", lambda: next(ticks) / 10_000)

    def asked(game):
        request = parse_request(at_table(game).request())
        return search(type(request)(request.line, 121, Hello("hello move_ms=200")))

    hands = ["2C 4D 7H 9S", "3C 4C 6D 8H"]
    assert asked(staged(hands, "AS", "7H", dealer=1, scores=(119, 119))) == ("8H",)
    hand = "discard seat=0 dealer=1 scores=0,0 hand=2C,5C,5D,5H,9D,JS throw=2 random=1"
    assert search(parse_request(hand)) == ("2C", "9D")


@pytest.mark.parametrize(
    ("modules", "unpaid"),
    [
        ("bots.kit, bots.house.expert, bots.house.random", "trio numpy arena"),
        ("bots.champion, bots.practice", "trio arena"),
        ("arena.tournament.worker", "numpy distributed rich bs4"),
        ("arena.cli.run, arena.cli.replay", "distributed numpy"),
    ],
)
def test_nobody_pays_for_imports_that_they_do_not_need(modules, unpaid):
    code = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not set(loaded) & set(unpaid.split())


def test_a_request_can_be_sent_to_another_process_with_what_was_set_on_it():
    request = parse_request("discard seat=0 dealer=1 scores=0,0 hand=2C,5C,5D,5H,9D,JS", 61)
    request.comment = "mine"
    copy = pickle.loads(pickle.dumps(request))
    assert (type(copy), copy.hand, copy.target, copy.comment) == (Discard, request.hand, 61, "mine")


@pytest.mark.parametrize("name", ["greedy", "expert"])
@pytest.mark.parametrize(
    "fields", ["legal=ZZ seat=0", "legal=5H seat=9 pile=1X", "legal=XX seat=0 pile=" + "AC," * 40]
)
def test_a_compiled_house_bot_refuses_what_is_no_position(name, fields):
    line = f"play {fields} scores=0,0 hand=5H thrown=2C,3C starter=4C pile= history="
    with pytest.raises((ValueError, KeyError, IndexError)):
        house_bot(name).play(parse_request(line))
