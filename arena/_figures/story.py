"""A game as a list of steps in a player's words, for the terminal and the page alike."""

from collections.abc import Sequence

from msgspec import Struct

from referee._cards import Card, in_order
from referee._log import GameRecord
from referee._replay import Replay
from referee._rules import DOUBLE_SKUNK, SKUNK, Game, Rules, judge_loss
from referee._scoring import Combination, play_combinations, show_combinations

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_WORDS = [*_SMALL.split(), "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"]
_WORDS += [f"twenty-{word}" for word in _WORDS[1:10]]


class Step(Struct):
    """What happened, and the table just after it."""

    kind: str  # the rules' kinds, and at last `end`
    deal: int
    dealer: int
    seat: int
    cards: list[Card]
    points: int
    said: str  # why it scored
    combinations: list[Combination]
    scores: list[int]  # one a side: the front pegs
    behind: list[int]  # the back pegs
    hands: list[list[Card]]
    thrown: list[list[Card]]
    crib: list[Card]
    starter: Card | None
    pile: list[Card]
    count: int
    comment: str = ""


def name_of(combination: Combination) -> str:
    kind, size = combination.kind, len(combination.cards)
    if kind == "pair":
        return {2: "a pair", 3: "three of a kind", 4: "four of a kind"}[size]
    return {"run": f"a run of {_WORDS[size]}", "flush": "a flush"}.get(kind, kind)


def call_show(combinations: Sequence[Combination]) -> str:
    """As it is said aloud: "fifteen two, fifteen four, and a pair is six"."""
    calls, total = [], 0
    for each in combinations:
        total += each.points
        calls.append(f"{name_of(each)} {'' if each.kind == 'fifteen' else 'is '}{_WORDS[total]}")
    if len(calls) > 1 and combinations[-1].kind != "fifteen":
        calls[-1] = f"and {calls[-1]}"
    return ", ".join(calls) or "nothing"


class Storyteller:
    """Its `watch` is the rules' watcher."""

    def __init__(self, rules: Rules) -> None:
        self.steps: list[Step] = []
        self._scores = [0] * rules.sides
        self._behind = [0] * rules.sides

    def watch(self, game: Game, kind: str, seat: int, points: int, cards: Sequence[Card]) -> Step:
        deal = game.deal
        for side, score in enumerate(self._scores):
            if game.scores[side] != score:  # the back peg leapfrogs the front one
                self._behind[side], self._scores[side] = score, game.scores[side]
        combinations: list[Combination] = []
        said = {"go": "one for the go", "last": "one for last card"}.get(kind, "")
        if kind == "starter" and points:
            said = "two for his heels"
        elif kind == "play":
            combinations = play_combinations(deal.pile)
            said = " and ".join(f"{name_of(c)} for {_WORDS[c.points]}" for c in combinations)
        elif kind in ("hand", "crib"):
            cards = in_order(cards)
            combinations = show_combinations(cards, deal.cards.starter, kind == "crib")
            said = call_show(combinations)
        counting = kind in ("play", "pass", "go", "last")
        self.steps.append(
            Step(
                *(kind, deal.number, deal.dealer, seat, list(cards), points, said, combinations),
                *(self._scores.copy(), self._behind.copy()),
                [hand.copy() for hand in deal.hands],
                [list(thrown) for thrown in deal.thrown],
                in_order(deal.crib),
                deal.cards.starter if deal.starter_turned else None,
                deal.pile.copy() if counting else [],
                deal.count if counting else 0,
            )
        )
        return self.steps[-1]

    def end(self, game: Game, record: GameRecord) -> Step:
        step = self.watch(game, "end", record.winner, 0, ())
        step.said = ending(game.rules, record)
        return step


def ending(rules: Rules, record: GameRecord) -> str:
    """How it was won: "121 to 87, a skunk"."""
    losers = [side for side in range(rules.sides) if side != record.winner]
    scores = " and ".join(str(record.scores[side]) for side in losers)
    if record.fault:
        how = f", by forfeit ({record.fault.kind})"
    else:
        worst = max(judge_loss(rules, record.scores[side], side, None)[0] for side in losers)
        how = {SKUNK: ", a skunk", DOUBLE_SKUNK: ", a double skunk"}.get(worst, "")
    return f"{record.scores[record.winner]} to {scores}{how}"


def tell(rules: Rules, record: GameRecord) -> list[Step]:
    teller = Storyteller(rules)

    def watch(replay: Replay, kind: str, seat: int, points: int, cards: Sequence[Card]) -> None:
        step = teller.watch(replay.game, kind, seat, points, cards)
        if kind in ("throw", "play"):
            step.comment = replay.comment(cards)

    teller.end(Replay(rules, record, watch).run(), record)
    return teller.steps
