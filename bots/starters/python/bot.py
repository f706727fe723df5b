"""A cribbage bot.

Cards are strings such as "5H" and "TD", and `print` is safe for debugging.
"""

from itertools import combinations

from bots.kit import Bot, Card, Discard, Play, mean_show, pegging_points, rank, run


class MyBot(Bot):
    # IMPROVE ME: keeps the best hand on average, and ignores the crib.
    # A request has: hand, throw, own_crib, seat, dealer, scores, players, target, random.
    def discard(self, request: Discard) -> tuple[Card, ...]:
        hand = request.hand

        def worth(thrown: tuple[Card, ...]) -> float:
            kept = [card for card in hand if card not in thrown]
            return mean_show(kept, thrown)

        return max(combinations(hand, request.throw), key=worth)

    # IMPROVE ME: pegs the most at once, and ignores the reply.
    # This request also has: legal, pile, count, starter, thrown, history, played.
    def play(self, request: Play) -> Card:
        def worth(card: Card) -> tuple[float, int]:
            return pegging_points(request.pile, card), rank(card)

        return max(request.legal, key=worth)


if __name__ == "__main__":
    run(MyBot())
