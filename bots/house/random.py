"""`random` makes any legal move, chosen by the request's `random`."""

from bots.kit import Bot, Card, Discard, Play


class Random(Bot):
    def discard(self, request: Discard) -> list[Card]:
        hand = request.hand
        number = request.random
        thrown = []
        while len(hand) > 4:
            number, index = divmod(number, len(hand))
            thrown.append(hand.pop(index))
        return thrown

    def play(self, request: Play) -> Card:
        legal = request.legal
        return legal[request.random % len(legal)]
