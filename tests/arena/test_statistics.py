import random
from collections import Counter

import pytest

from arena.stats.elo import Meeting, fit_meetings
from arena.stats.intervals import elo_difference, estimate
from arena.stats.sequential import SequentialTest, log_likelihood_ratio


def rounds(*counts):
    return {(wins, 2): times for wins, times in enumerate(counts) if times}


def rate(elo):
    return 1 / (1 + 10 ** (-elo / 400))


def weights(win_rate, split=0.6):
    return (1 - split) / 2 - (win_rate - 0.5), split, (1 - split) / 2 + (win_rate - 0.5)


def drawn(rng, size, shares):
    return Counter((wins, 2) for wins in rng.choices(range(3), shares, k=size))


def test_known_elo():
    elo, low, high = elo_difference(rounds(96, 111, 136))
    assert (round(elo, 2), round((high - low) / 2, 2)) == (40.70, 30.43)


@pytest.mark.parametrize(
    ("counts", "null", "alternative", "ratio"),
    [
        ((21184, 40708, 21404), rate(0.5), rate(2.5), -1.57),
        ((57030, 106593, 57433), rate(0), rate(2), -2.59),
        ((0, 0, 50), 0.5, 0.52, 1.96),
    ],
)
def test_known_likelihood_ratios(counts, null, alternative, ratio):
    assert round(log_likelihood_ratio(counts, null, alternative), 2) == ratio


@pytest.mark.parametrize(("truth", "wrong"), [(0.5, "stronger"), (0.55, "not stronger")])
def test_the_duel_is_wrong_about_one_time_in_twenty_at_each_bound(truth, wrong):
    rng, verdicts = random.Random(1), Counter()
    for _ in range(1000):
        test = SequentialTest(5)
        while not test.decided:
            for wins in rng.choices(range(3), weights(truth), k=20):
                test.add(wins)
        verdicts[test.verdict] += 1
    assert 20 <= verdicts[wrong] <= 62


@pytest.mark.parametrize(
    ("size", "shares", "most"),
    [
        (500, weights(0.55), 0.965),
        (100, weights(0.6), 0.97),
        (5, weights(0.6), 1),
        (50, (0, 0.03, 0.97), 1),
    ],
)
def test_intervals_cover_the_truth(size, shares, most):
    rng, truth = random.Random(2), shares[1] / 2 + shares[2]
    intervals = [estimate([drawn(rng, size, shares)]).interval() for _ in range(2000)]
    assert 0.935 <= sum(low <= truth <= high for low, high in intervals) / 2000 <= most


def test_a_sweep_or_a_few_rounds_stay_wide():
    assert estimate([rounds(0, 0, 5)]).interval()[0] < 0.6
    low, high = estimate([rounds(0, 10, 0)]).interval()
    assert low < 0.4 < 0.6 < high


def test_ratings_are_finite_for_a_sweep():
    fitted = fit_meetings(3, [Meeting(a, b, rounds(0, 0, 50)) for a, b in ((0, 1), (1, 2))])
    assert 2000 > fitted.elo[0] > fitted.elo[1] > fitted.elo[2] > -2000
    assert 50 < fitted.half_width(0) < 1000


def test_rating_intervals_cover_the_truth():
    rng, truth, covered = random.Random(3), (50, 10, -20, -40), 0
    for _ in range(300):
        pairings = [
            Meeting(a, b, drawn(rng, 200, weights(rate(truth[a] - truth[b]))))
            for a in range(4)
            for b in range(a + 1, 4)
        ]
        fitted = fit_meetings(4, pairings)
        covered += sum(
            abs(fitted.elo[bot] - truth[bot]) <= fitted.half_width(bot) for bot in range(4)
        )
    assert 0.93 <= covered / 1200 <= 0.97
