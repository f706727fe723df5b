import random
from collections import Counter
from itertools import permutations

import pytest

from referee.cribbage.cards import DECK, in_order
from referee.cribbage.deal import IllegalMove
from referee.cribbage.deck import DealtCards, Deck, match_key
from referee.cribbage.game import Game
from referee.cribbage.rules import Rules
from support import Stacked, at_table, tables


def test_a_seed_deals_the_same_cards_everywhere():
    deck = Deck(Rules(), match_key("7", ["b", "a"]), 1)
    hands, starter = deck.deal(1).hands, deck.deal(1).starter
    assert [" ".join(hand) for hand in hands] == ["5C 5D 7C 8H 9C 9S", "AC AS 3H TH JH QC"]
    assert (deck.first_dealer(), starter) == (1, "5H")


def test_every_card_is_as_likely_in_each_hand_and_as_the_starter():
    deals = [Deck(Rules(), b"key", number).deal(1) for number in range(5200)]
    for cards in (
        [card for deal in deals for card in deal.hands[0]],
        [card for deal in deals for card in deal.hands[1]],
        [deal.starter for deal in deals],
    ):
        counts, expected = Counter(cards), len(cards) / 52
        chi_squared = sum((counts[card] - expected) ** 2 / expected for card in DECK)
        assert chi_squared < 88  # the 99.9th percentile


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_round_shows_each_bot_each_side_of_the_same_cards_and_no_process_two_sides(players):
    rules = Rules(players)
    names = "abc"[: rules.sides]
    games = tables(rules, names, b"key", range(5, 6))
    assert sorted(tuple(t.fixture.seats[: rules.sides]) for t in games) == list(permutations(names))
    packs = Counter((repr(t.game.deal.cards), t.game.deal.dealer) for t in games)
    assert list(packs.values()) == [rules.sides] * (len(games) // rules.sides)
    sights = [
        (repr(t.game.deal.cards), *bot_seat)
        for t in games
        for bot_seat in enumerate(t.fixture.seats)
    ]
    assert len(set(sights)) == len(sights)
    assert len({token for t in games for token in t.tokens}) == len(games) * players


def sent_to(seat, rules, cards, scores, moves):
    """Every line for `seat` while these moves are made and the game is then forfeited."""
    game = Game(rules, scores=scores, dealer=0, deck=Stacked(cards))
    table, lines = at_table(game), []
    for move in [*moves, None]:
        if game.winner is None and game.turn == seat:
            lines.append(table.request())
        if move:
            table.move(move)
        elif game.winner is None:
            table.forfeit(seat)
        lines += table.results(seat)
    return lines, (*game.past, game.deal)[0]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_changing_cards_that_a_seat_has_not_seen_changes_no_byte_sent_to_it(players):
    rules, rng, compared = Rules(players), random.Random(players), 0
    for trial in range(400):
        cards = Deck(rules, b"leak", trial).deal(1)
        seat, scores = rng.randrange(players), [rng.choice((0, 112, 119))] * players
        game = Game(rules, scores=scores, dealer=0, deck=Stacked(cards))
        moves = []
        for _ in range(rng.choice((rng.randrange(5 * players), 5 * players))):
            if game.winner is None:
                moves.append(move := rng.choice(game.legal_moves()))
                game.apply(move)
        if game.past:
            continue

        deal = game.deal
        seen = {*cards.hands[seat], *deal.plays, *(deal.crib if deal.crib_shown else ())}
        seen |= {cards.starter} if deal.starter else set()
        hidden = [card for card in DECK if card not in seen]
        swap = dict(zip(hidden, rng.sample(hidden, len(hidden)), strict=True))
        other = DealtCards(
            [in_order(swap.get(card, card) for card in hand) for hand in cards.hands],
            *(swap.get(card, card) for card in (cards.starter, cards.extra)),
        )
        ours, deal = sent_to(seat, rules, cards, scores, moves)
        try:
            other_moves = [[swap.get(card, card) for card in move] for move in moves]
            theirs, other_deal = sent_to(seat, rules, other, scores, other_moves)
        except IllegalMove:
            continue  # the new cards contradict a go that the seat heard
        if deal.history == other_deal.history:
            assert ours == theirs
            compared += 1
    assert compared > 150
