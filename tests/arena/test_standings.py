"""The standings' figures, against values worked out by hand."""

import pytest

from support import outcomes


def test_intervals_are_normal_with_the_round_as_the_sample(arena):
    outcomes("a", "b", 40, 100, 60)
    figures = arena("standings", ".", "--json").json
    first, second = figures["standings"]
    # A round's share has mean 0.55 and variance 0.1225, so the error is 0.35 / sqrt(200).
    assert first["win_rate_ci"] == pytest.approx([0.50149, 0.59851], abs=1e-5)
    assert second["win_rate_ci"] == pytest.approx([0.40149, 0.49851], abs=1e-5)
    # The gap is 400 log10(55 / 45) = 34.86 Elo, give or take 34.05, and each bot has half.
    assert [first["elo"], *first["elo_ci"]] == pytest.approx([17.43, 0.40, 34.45], abs=0.02)
    assert figures["matches"][0]["elo_ci"] == pytest.approx([1.04, 69.36], abs=0.02)


@pytest.mark.parametrize(("won", "apart"), [(60, True), (58, False)])
def test_a_bot_is_apart_from_the_next_just_when_the_gap_is_beyond_its_error(arena, won, apart):
    outcomes("a", "b", 100 - won, 100, won)
    rows = arena("standings", ".", "--json").json["standings"]
    assert [row["apart_from_next"] for row in rows] == [apart, None]
    assert ("1~" not in arena("standings", ".").out) == apart


def test_head_to_head_gives_the_rows_share_of_the_wins(arena):
    outcomes("a", "b", 1, 2, 2)
    outcomes("a", "c", 0, 1, 4)
    outcomes("c", "b", 3, 1, 1)
    table = arena("standings", ".").out.partition("share of the wins\n")[2].splitlines()
    assert [line.split()[1:] for line in table[1:4]] == [
        ["a", "-", "60.0%", "90.0%"],
        ["b", "40.0%", "-", "70.0%"],
        ["c", "10.0%", "30.0%", "-"],
    ]
