"""Roll-outs: the worlds that are drawn, and what is played in them."""

from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest

from bots.champion import evaluate, winning_chance
from bots.champion.rollouts import roll_out
from referee.cribbage.cards import DECK, in_order, without
from referee.cribbage.deck import DealtCards
from referee.cribbage.game import Game
from referee.cribbage.redeal import StackedDeck
from referee.cribbage.rules import Rules
from referee.cribbage.view import Phase
from referee.fast import COMPILED, bits
from support import need, staged


def cards_of(cards):
    return bits.names_of(int(cards))


def dealt_in(world):
    hands = tuple(cards_of(hand) for hand in world["hands"] if hand)
    return DealtCards(hands, *cards_of(world["starter"]), *cards_of(world["extra"]))


def champions_move(game):
    return next(iter(evaluate([game.view(game.turn)])[0]))


def game_after(players, seed, moves, scores=None):
    """A first deal in which champion has made so many moves, and the scores that it began at."""
    scores = scores or [0] * players
    game = Game(Rules(players), seed, scores)
    for _ in range(moves):
        game.apply(champions_move(game))
    return game, scores


def with_cards(game, scores, cards):
    return Game(
        game.rules, 0, scores, game.deal.dealer, deck=StackedDeck(cards, Game(game.rules)._deck)
    )


def leads_to(view, game, own_moves):
    """Play the viewer's own moves and champion's for the rest, and say if the view comes."""
    own_moves = list(own_moves)
    while game.view(view.seat) != view:
        if game.deal.plays != [card for _, card in view.played][: len(game.deal.plays)]:
            return False
        if game.turn == view.seat and not (own_moves and own_moves[0] in game.legal_moves()):
            return False
        game.apply(own_moves.pop(0) if game.turn == view.seat else champions_move(game))
    return True


def own_moves_of(view):
    plays = [(card,) for seat, card in view.played if seat == view.seat]
    return [view.thrown, *plays] if view.thrown else []


@pytest.mark.parametrize(("players", "made"), [(2, 1), (2, 5), (3, 0), (3, 7), (4, 2), (4, 9)])
@pytest.mark.parametrize("score", [20, 108])
def test_each_world_leads_to_the_view_and_is_played_out_as_the_rule_book_has_it(
    players, made, score
):
    game, scores = game_after(players, "worlds", made, [score] * players)
    view = game.view(game.turn)
    moves = view.legal_moves()[:2]
    found = roll_out(view, moves, worlds=4)
    assert found.exact
    for (index, move), (number, world) in product(enumerate(moves), enumerate(found.worlds)):
        replay = with_cards(game, scores, dealt_in(world))
        assert leads_to(view, replay, own_moves_of(view))
        deal = replay.deal
        replay.apply(move)
        while replay.winner is None and replay.deal is deal:
            replay.apply(champions_move(replay))
        assert found.scores[index, number].tolist() == list(replay.scores)
        assert found.pegged[index, number].tolist() == deal.pegged
        assert [
            DECK[card] for card in found.plays[index, number] if card != bits.NO_CARD
        ] == deal.plays
        next_dealer = (view.dealer + 1) % players
        chance = winning_chance(replay.scores, next_dealer, view.seat)
        assert found.chances[index, number] == pytest.approx(chance)


def assert_as_frequent(drawn, exact):
    """Hold each count to within four standard errors of what the exact count makes it."""
    assert set(drawn) <= set(exact)
    for kind in exact:
        expected = drawn.total() * exact[kind] / exact.total()
        assert abs(drawn[kind] - expected) < 4 * expected**0.5 + 1, kind


def test_with_two_players_worlds_come_as_often_as_an_exact_count_has_them():
    need(COMPILED, "the compiled engine")
    game, scores = game_after(2, "count", 7)
    view = game.view(game.turn)
    other = 1 - view.seat
    played = [card for seat, card in view.played if seat == other]
    assert len(played) == 3
    exact = Counter()
    for hidden in combinations(view.unseen, 3):
        hands = list(game.deal.cards.hands)
        hands[other] = in_order([*played, *hidden])
        replay = with_cards(game, scores, DealtCards(tuple(hands), view.starter))
        if leads_to(view, replay, own_moves_of(view)):
            exact[replay.deal.hands[other][0][0], replay.deal.thrown[other][0][0]] += 1
    worlds = roll_out(view, view.legal_moves()[:1], worlds=3000).worlds
    drawn = Counter(
        (without(cards_of(hand), [*played, *cards_of(thrown)])[0][0], cards_of(thrown)[0][0])
        for hand, thrown in zip(worlds["hands"][:, other], worlds["thrown"][:, other], strict=True)
    )
    assert 5 < len(exact) < 100
    assert_as_frequent(drawn, exact)


def test_with_three_players_worlds_come_as_often_as_an_exact_count_has_them():
    """Each other seat has two cards hidden. Its hands are counted apart, and then paired."""
    need(COMPILED, "the compiled engine")
    game, scores = game_after(3, "count 2", 12)
    view = game.view(game.turn)
    others = [seat for seat in range(3) if seat != view.seat]
    fitting = []
    for seat in others:
        played = [card for by, card in view.played if by == seat]
        assert len(played) == 3
        fitting.append([])
        for hidden in combinations(view.unseen, 2):
            hands = list(game.deal.cards.hands)
            hands[seat] = in_order([*played, *hidden])
            # The third seat keeps its true cards. One of them in two hands changes no move.
            replay = with_cards(
                game, scores, DealtCards(tuple(hands), view.starter, game.deal.cards.extra)
            )
            if leads_to(view, replay, own_moves_of(view)):
                fitting[-1].append((set(hidden), replay.deal.hands[seat][0][0]))
    pairs = product(*fitting)
    exact = Counter((one[1], other[1]) for one, other in pairs if one[0].isdisjoint(other[0]))
    drawn = Counter()
    played = [card for _, card in view.played]
    for world in roll_out(view, view.legal_moves()[:1], worlds=3000).worlds:
        kept = (cards_of(world["hands"][seat] - world["thrown"][seat]) for seat in others)
        drawn[tuple(without(cards, played)[0][0] for cards in kept)] += 1
    assert len(exact) > 5
    assert_as_frequent(drawn, exact)


def test_the_worlds_depend_on_the_view_and_the_seed_and_not_on_the_hidden_cards_or_the_moves():
    game, _ = game_after(2, "seeded", 3)
    view = game.view(game.turn)
    first, last = view.legal_moves()[0], view.legal_moves()[-1]
    same_view = Game.from_view(view, seed=5).view(view.seat)
    both, one = roll_out(view, [first, last], 5, seed=1), roll_out(same_view, [last], 5, seed=1)
    assert np.array_equal(both.worlds, one.worlds)
    assert np.array_equal(both.scores[1], one.scores[0])
    assert not np.array_equal(both.worlds, roll_out(view, [first], 5, seed=2).worlds)


def test_where_champion_would_never_have_played_so_the_worlds_come_from_its_belief():
    need(COMPILED, "the compiled engine")
    # The dealer passed up a fifteen with the 5 that it played next.
    game = staged(["TC 2C 3C 9C", "KD 5D 7H 8H"], "AS", "TC 7H 2C 5D", dealer=1)
    view = game.view(game.turn)
    assert not roll_out(view, view.legal_moves(), 5).exact


@pytest.mark.parametrize("exact", [False, True])
def test_no_world_gives_a_seat_a_card_that_its_go_rules_out(exact):
    need(COMPILED, "the compiled engine")
    game = staged(["TC 5C 2C AC", "KD 9D 8H QH"], "AS", "TC KD 5C", dealer=1)
    view = game.view(game.turn)
    assert view.phase is Phase.PLAY and view.seat == 0
    worlds = roll_out(view, view.legal_moves(), 50, exact=exact).worlds
    kept = {
        card[0] for held in (worlds["hands"] - worlds["thrown"])[:, 1] for card in cards_of(held)
    }
    assert kept <= set("789TJQK") and len(kept) > 3


@pytest.mark.parametrize(("players", "made"), [(2, 3), (2, 6), (3, 5), (3, 10), (4, 9), (4, 15)])
def test_a_believed_world_deals_each_card_once_and_has_all_that_was_seen(players, made):
    game, _ = game_after(players, "belief", made)
    view = game.view(game.turn)
    for world in roll_out(view, view.legal_moves()[:1], 12, exact=False).worlds:
        hands = [cards_of(hand) for hand in world["hands"][:players]]
        dealt = {view.starter, *(card for hand in hands for card in hand)}
        assert len(dealt) == 1 + players * view.rules.hand_size
        kept = [cards_of(each) for each in world["hands"] - world["thrown"]]
        assert all(len(each) == 4 for each in kept[:players])
        assert all(card in kept[seat] for seat, card in view.played)


def test_a_move_that_is_not_legal_is_refused():
    game, _ = game_after(2, "refused", 2)
    view = game.view(game.turn)
    with pytest.raises(ValueError, match="is not a legal move"):
        roll_out(view, [view.thrown[:1]])
