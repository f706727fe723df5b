import random

import pytest

from referee._cards import VALUE
from referee._replay import Replay
from referee._rounds import tables
from referee._rules import DOUBLE_SKUNK, LOSS, SKUNK, IllegalMove, Rules, cut_for_deal, judge_loss
from support import finish, staged


def played(hands, cards, starter="AC", **options):
    game = staged(hands, starter, ask_lone_cards=True, **options)
    for card in cards.split():
        game.play(card)
    return game


def test_when_neither_can_play_the_last_to_play_pegs_one_and_the_other_leads():
    game = played(["KC 9C 8C 7C", "QD 8D 7D 6D"], "KC QD 9C")
    assert (game.scores, game.turn, game.deal.count) == ([1, 0], 1, 0)
    assert game.deal.history == ["0:KC", "1:QD", "0:9C", "1:go", "0:go", "reset"]


def test_thirty_one_is_two_with_no_go_on_top():
    game = played(["9C KC 2C 3C", "8D 4D 7D 6D"], "9C 8D KC 4D")
    assert game.scores == [0, 2]
    assert game.deal.history[-2:] == ["1:4D", "reset"]


def test_the_last_card_adds_one_to_a_fifteen_and_no_reset_follows():
    game = played(["KC 9C TC 8C", "QD JD 9D 7D"], "KC QD 9C JD TC 9D 8C")
    before = game.deal.pegged[1]
    game.play("7D")
    assert game.deals[0].pegged[1] - before == 3
    assert game.deals[0].history[-3:] == ["reset", "0:8C", "1:7D"]


def test_a_seat_plays_on_after_the_others_are_passed_over():
    game = played(["KC 8C 7C 6C", "QD 8D 7D 6D", "9H 2H 7H 6H"], "KC QD 9H 2H", dealer=2)
    assert game.scores == [0, 0, 2]
    assert game.deal.history[3:] == ["0:go", "1:go", "2:2H", "reset"]


def test_a_seat_says_go_once_in_a_count():
    game = played(["KC 5C AD 2C", "QD KD JD 9D"], "KC QD 5C AD 2C")
    assert game.deal.history.count("1:go") == 1


def test_heels_can_win_before_a_card_is_played():
    game = staged(["KC 9C 8C 7C", "QD 8D 7D 6D"], "JH", scores=[120, 119])
    assert (game.winner, game.scores, game.deal.plays) == (1, [120, 121], [])


def test_pone_shows_first_and_nothing_is_counted_after_the_win():
    game = played(["KC KD KH 9C", "QD QH 8D 8H"], "KC QD KD QH KH 8D 9C", "2S", scores=[114, 118])
    assert game.scores == [115, 119]
    game.play("8H")
    assert (game.winner, game.scores, game.deal.shown) == (0, [121, 120], [6, 0])


def test_partners_share_a_score_and_the_lower_seat_is_the_winner():
    hands = ["KC 9C 8C 7C", "QD 8D 7D 6D", "QH 8H 7H 6H", "QS 8S 7S 6S"]
    game = staged(hands, "JH", dealer=3, scores=[5, 120, 5, 120])
    assert (game.winner, game.scores) == (1, [5, 121, 5, 121])


def test_a_lone_legal_card_is_played_without_asking():
    game = staged(["KC 9C 8C 7C", "QD 2D 7D 6D"], "AC")
    for card in ("KC", "QD", "9C"):
        game.play(card)
    assert game.deal.plays[-1] == "2D"


@pytest.mark.parametrize(("card", "why"), [("9D", "past 31"), ("QD", "already"), ("AS", "not in")])
def test_an_illegal_card_says_why_and_changes_nothing(card, why):
    game = played(["KC 5C 8C 7C", "QD 9D 2D 6D"], "KC QD 5C")
    with pytest.raises(IllegalMove, match=why):
        game.play(card)
    assert (game.turn, game.deal.count, len(game.deal.plays)) == (1, 25, 3)


@pytest.mark.parametrize(
    ("score", "judged"),
    [(91, (LOSS, 1)), (90, (SKUNK, 2)), (61, (SKUNK, 2)), (60, (DOUBLE_SKUNK, 3))],
)
def test_skunk_lines(score, judged):
    assert judge_loss(Rules(points=(1, 2, 3)), score, 0, None) == judged


def test_a_fault_never_pays_and_a_third_seat_takes_a_plain_loss():
    rules = Rules(3, points=(1, 2, 4))
    assert judge_loss(rules, 120, 1, faulted=1) == (SKUNK, 4)
    assert judge_loss(rules, 0, 2, faulted=1) == (LOSS, 1)


@pytest.mark.parametrize(("scores", "winner"), [([9, 50, 8], 0), ([9, 50, 9], 2)])
def test_of_three_a_forfeit_goes_to_the_leader_or_the_first_to_show(scores, winner):
    game = staged(["KC 8C 7C 6C", "QD 8D 7D 6D", "9H 2H 7H 6H"], "AC", dealer=1, scores=scores)
    game.forfeit(1)
    assert (game.winner, game.scores[winner], game.scores[1]) == (winner, 121, 50)


def test_only_the_seats_tied_for_lowest_cut_again():
    cuts = iter([["4C", "9D", "4H"], ["KS", "AD"]])
    assert cut_for_deal(3, lambda size: next(cuts)[:size]) == 2


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("target", [9, 121])
def test_whole_games_keep_the_rules(players, target):
    rules, chance = Rules(players, target), random.Random(players)
    for table in tables(rules, "abc"[: rules.sides], b"key", range(1, 20)):
        game = finish(table, chance).game
        assert [s for s in range(rules.sides) if game.scores[s] >= target] == [game.winner]
        assert max(game.scores) == target
        scores = [0] * rules.sides
        for deal, following in zip(game.deals, game.deals[1:], strict=False):
            assert following.dealer == (deal.dealer + 1) % players
            assert len(deal.crib) == 4
            assert len({*deal.plays, *deal.crib, deal.cards.starter}) == 4 * players + 5
            for count in " ".join(deal.history).split("reset"):
                assert 0 < sum(VALUE.get(step[2:], 0) for step in count.split()) <= 31
            for seat in range(players):
                scores[seat % rules.sides] += deal.pegged[seat] + deal.shown[seat]
            scores[deal.dealer % rules.sides] += deal.crib_points
            assert deal.scores == (scores * 2)[:players]
        assert Replay(rules, table.record()).run().scores == game.scores
