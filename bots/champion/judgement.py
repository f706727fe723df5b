"""The moves of one position, each with its winning chance."""

from referee.fast import bits


class MoveChances:
    """Up to 15 moves, in the order that breaks ties. One card stands for all of its rank."""

    def __init__(self) -> None:
        self.moves = [0] * 15
        self.chances = [0.0] * 15
        self.size = 0

    def add(self, move: bits.Cards, chance: float) -> None:
        self.moves[self.size] = move
        self.chances[self.size] = chance
        self.size += 1

    def best(self) -> int:
        """Return the place of the first move that has the highest chance."""
        best = 0
        for each in range(1, self.size):
            if self.chances[each] > self.chances[best]:
                best = each
        return best

    def chance_of(self, move: bits.Cards) -> float:
        for each in range(self.size):
            if self.moves[each] == move:
                return self.chances[each]
        return 0.0
