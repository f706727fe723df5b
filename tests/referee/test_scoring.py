import random
from collections import Counter
from itertools import combinations, repeat

import pytest

from referee.cribbage.cards import DECK, rank, value
from referee.cribbage.scoring import play_combinations, play_points, show_combinations, show_points

HANDS = """1009008 99792 2813796 505008 2855676 697508 1800268 751324 1137236 361224 388740 51680
317340 19656 90100 9168 58248 11196 2708 0 8068 2496 444 356 3680 0 0 0 76 4"""  # Steven Lumetta's
CRIBS = """1022208 99792 2839800 508908 2868960 703496 1787176 755320 1118336 358368 378240 43880
310956 16548 88132 9072 57288 11196 2264 0 7828 2472 444 356 3680 0 0 0 76 4"""


@pytest.mark.parametrize(
    ("cards", "hand", "crib"),
    [
        ("5C 5D 5H JS 5S", 29, 29),
        ("2C 4D 6S 8C JH", 0, 0),
        ("2H 4H 6H 8H QS", 4, 0),
        ("2H 4H 6H 8H QH", 5, 5),
        ("9C TD QS KH 2C", 0, 0),
        ("4C 4D 5H 6S 6C", 24, 24),
    ],
)
def test_known_shows(cards, hand, crib):
    *held, starter = cards.split()
    assert (show_points(held, starter), show_points(held, starter, True)) == (hand, crib)


@pytest.mark.slow
def test_every_hand_and_starter_gives_the_known_histogram():
    for crib, expected in (False, HANDS), (True, CRIBS):
        counts = Counter()
        # The suits are alike, so one starter of each rank stands for four. Each suit gets its turn.
        for starter in (DECK[4 * n + n % 4] for n in range(13)):
            hands = combinations([card for card in DECK if card != starter], 4)
            counts.update(map(show_points, hands, repeat(starter), repeat(crib)))
        assert [4 * counts[points] for points in range(30)] == list(map(int, expected.split()))


def is_run(cards):
    ranks = sorted(rank(card) for card in cards)
    return len(ranks) >= 3 and ranks == list(range(ranks[0], ranks[0] + len(ranks)))


def test_the_combinations_are_what_they_claim_and_add_up_to_the_show():
    rng = random.Random(1)
    for _ in range(3000):
        *hand, starter = rng.sample(DECK[: rng.choice((24, 52))], 5)
        crib = rng.random() < 0.5
        found = show_combinations(hand, starter, crib)
        assert sum(each.points for each in found) == show_points(hand, starter, crib)
        for each in found:
            assert {
                "fifteen": sum(value(card) for card in each.cards) == 15,
                "pair": len({card[0] for card in each.cards}) == 1,
                "run": is_run(each.cards),
                "flush": len({card[1] for card in each.cards}) == 1,
                "nobs": each.cards == ("J" + starter[1],),
            }[each.kind]


@pytest.mark.parametrize(
    ("ranks", "points"),
    [("929", 0), ("564", 5), ("3445", 0), ("3453", 5), ("98K4", 2), ("2222", 12), ("QKA", 0)],
)
def test_known_plays(ranks, points):
    pile = [rank + "C" for rank in ranks]
    assert play_points(pile) == points


def test_the_play_agrees_with_a_naive_count():
    rng = random.Random(2)
    for _ in range(5000):
        pile = rng.sample(DECK[: rng.choice((16, 28, 52))], rng.randint(1, 8))
        if (count := sum(value(card) for card in pile)) <= 31:
            tails = [pile[start:] for start in range(len(pile))]
            same = max(len(tail) for tail in tails if len({card[0] for card in tail}) == 1)
            run = max((len(tail) for tail in tails if is_run(tail)), default=0)
            naive = 2 * (count in (15, 31)) + {1: 0, 2: 2, 3: 6, 4: 12}[same] + run
            assert play_points(pile) == naive
            assert sum(each.points for each in play_combinations(pile)) == naive
