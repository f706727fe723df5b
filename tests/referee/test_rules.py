import copy
import random
from itertools import combinations

import pytest

from referee.cribbage.cards import total
from referee.cribbage.deal import Illegal, IllegalMove
from referee.cribbage.events import CountReset, PeggedGo, Played, SaidGo
from referee.cribbage.game import Game
from referee.cribbage.rules import Loss, Rules, cut_for_deal, judge_loss
from referee.cribbage.view import Phase
from referee.formats.protocol import _history
from referee.match.replay import Replay
from support import finish, staged, tables


def played(hands, cards, starter="AC", **options):
    return staged(hands, starter, cards, **options)


def history(deal):
    return _history(deal.history).split(",")


def test_when_neither_can_play_the_last_to_play_pegs_one_and_the_other_leads():
    game = played(["KC 9C 8C 7C", "QD 8D 7D 6D"], "KC QD 9C")
    assert (list(game.scores), game.turn, game.deal.count) == ([1, 0], 1, 0)
    assert history(game.deal) == ["0:KC", "1:QD", "0:9C", "1:go", "0:go", "reset"]


def test_thirty_one_is_two_with_no_go_on_top():
    game = played(["9C KC 2C 3C", "8D 4D 7D 6D"], "9C 8D KC 4D")
    assert list(game.scores) == [0, 2]
    assert history(game.deal)[-2:] == ["1:4D", "reset"]


def test_the_last_card_adds_one_to_a_fifteen_and_no_reset_follows():
    game = played(["KC 9C TC 8C", "QD JD 9D 7D"], "KC QD 9C JD TC 9D 8C")
    before = game.deal.pegged[1]
    game.apply(("7D",))
    assert game.past[0].pegged[1] - before == 3
    assert history(game.past[0])[-3:] == ["reset", "0:8C", "1:7D"]


def test_a_seat_plays_on_after_the_others_are_passed_over():
    game = played(["KC 8C 7C 6C", "QD 8D 7D 6D", "9H 2H 7H 6H"], "KC QD 9H 2H", dealer=2)
    assert list(game.scores) == [0, 0, 2]
    assert history(game.deal)[3:] == ["0:go", "1:go", "2:2H", "reset"]


def test_a_seat_says_go_once_in_a_count():
    game = played(["KC 5C AD 2C", "QD KD JD 9D"], "KC QD 5C AD 2C")
    assert history(game.deal).count("1:go") == 1


def test_heels_can_win_before_a_card_is_played():
    game = staged(["KC 9C 8C 7C", "QD 8D 7D 6D"], "JH", scores=[120, 119])
    assert (game.winner, list(game.scores), game.deal.plays) == (1, [120, 121], [])


def test_pone_shows_first_and_nothing_is_counted_after_the_win():
    game = played(["KC KD KH 9C", "QD QH 8D 8H"], "KC QD KD QH KH 8D 9C", "2S", scores=[114, 118])
    assert list(game.scores) == [115, 119]
    game.apply(("8H",))
    assert (game.winner, list(game.scores), game.deal.shown) == (0, [121, 120], [6, 0])


def test_partners_share_a_score_and_the_lower_seat_is_the_winner():
    hands = ["KC 9C 8C 7C", "QD 8D 7D 6D", "QH 8H 7H 6H", "QS 8S 7S 6S"]
    game = staged(hands, "JH", dealer=3, scores=[5, 120, 5, 120])
    assert (game.winner, list(game.scores)) == (1, [5, 121, 5, 121])


def test_events_tell_all_that_follows_from_a_move():
    game = played(["KC 9C 8C 7C", "QD 8D 7D 6D"], "KC QD")
    go = PeggedGo(0, 1, last_card=False)
    assert game.apply(("9C",)) == [Played(0, "9C", 0), SaidGo(1), SaidGo(0), go, CountReset()]


@pytest.mark.parametrize(
    ("card", "why"),
    [
        ("9D", Illegal.PAST_31),
        ("QD", Illegal.ALREADY_PLAYED),
        ("AS", Illegal.NOT_HELD),
        ("KD", Illegal.IN_THE_CRIB),
    ],
)
def test_an_illegal_card_says_why(card, why):
    game = played(["KC 5C 8C 7C", "QD 9D 2D 6D"], "KC QD 5C")
    with pytest.raises(IllegalMove) as raised:
        game.apply((card,))
    assert raised.value.reason is why


def state(game):
    return copy.deepcopy({name: getattr(game, name) for name in Game.__slots__ if name != "_deck"})


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_move_of_the_wrong_kind_at_any_phase_is_refused_and_changes_nothing(players):
    game, rng, phases = Game(Rules(players, 31), seed=players), random.Random(1), set()
    while Phase.OVER not in phases:
        phases.add(game.phase)
        before, legal, hand = state(game), game.legal_moves(), game.deal.cards.hands[game.turn]
        wrong = [(), None, hand[0], 5, (5,), ([],), (hand[0],) * 2, hand[:3], ("ZZ",)]
        wrong += [*combinations(hand, 1), *combinations(hand, 2), (game.deal.cards.starter,)]
        for move in (move for move in wrong if move not in legal):
            with pytest.raises(IllegalMove):
                game.apply(move)
        assert state(game) == before
        if legal:
            game.apply(rng.choice(legal))
    assert phases == set(Phase)


@pytest.mark.parametrize("duplicate", [Game.copy, copy.deepcopy])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_copy_plays_on_without_touching_the_original(players, duplicate):
    game, endings = Game(Rules(players, 31), seed=1), set()
    while game.winner is None:
        before, twin = state(game), duplicate(game)
        while twin.winner is None:
            twin.apply(twin.legal_moves()[0])
        assert state(game) == before
        endings.add(twin.scores)
        game.apply(game.legal_moves()[0])
    assert endings == {game.scores}


@pytest.mark.parametrize(
    ("score", "judged"),
    [
        (91, (Loss.PLAIN, 1)),
        (90, (Loss.SKUNK, 2)),
        (61, (Loss.SKUNK, 2)),
        (60, (Loss.DOUBLE_SKUNK, 3)),
    ],
)
def test_skunk_lines(score, judged):
    assert judge_loss(Rules(points=(1, 2, 3)), score, 0, None) == judged


def test_a_fault_never_pays_and_a_third_seat_takes_a_plain_loss():
    rules = Rules(3, points=(1, 2, 4))
    assert judge_loss(rules, 120, 1, faulted=1) == (Loss.SKUNK, 4)
    assert judge_loss(rules, 0, 2, faulted=1) == (Loss.PLAIN, 1)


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
    rules, rng = Rules(players, target), random.Random(players)
    for table in tables(rules, "abc"[: rules.sides], b"key", range(1, 20)):
        game = finish(table, rng).game
        assert [s for s in range(rules.sides) if game.scores[s] >= target] == [game.winner]
        assert max(list(game.scores)) == target
        scores = [0] * rules.sides
        for deal, following in zip(game.past, (*game.past, game.deal)[1:], strict=True):
            assert following.dealer == (deal.dealer + 1) % players
            assert len(deal.crib) == 4
            assert len({*deal.plays, *deal.crib, deal.cards.starter}) == 4 * players + 5
            for count in " ".join(history(deal)).split("reset"):
                assert 0 < total(s[2:] for s in count.split() if s[2:] != "go") <= 31
            for seat in range(players):
                scores[seat % rules.sides] += deal.pegged[seat] + deal.shown[seat]
            scores[deal.dealer % rules.sides] += deal.crib_points
            assert list(deal.scores) == (scores * 2)[:players]
        assert Replay(rules, table.record()).run().scores == game.scores
