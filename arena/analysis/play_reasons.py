"""Find why one card is better than another: what differs, when, and an example."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from arena.analysis.evidence import DealOutcome, World
from bots.kit import pegging_points
from referee.cribbage.cards import RANKS, Card, place, total, value
from referee.cribbage.rules import KEPT, MAX_COUNT
from referee.cribbage.scoring import GO_POINTS, play_combinations
from referee.cribbage.view import View

_MUCH = 1 / 3  # of a gap
_EACH_CARD = 0.7  # what is left of a line's worth as an example, for each card in it
_THEMES = 6  # that are tried for their holdings


class Turn(NamedTuple):
    """One card of a line of play."""

    seat: int
    pile: tuple[Card, ...]  # the cards of the count, which end with this one
    points: int  # for what it makes
    go: bool  # whether it also pegs one for the go, or for last card
    is_last: bool  # of the deal
    goes_out: bool

    @property
    def card(self) -> Card:
        return self.pile[-1]

    @property
    def pegs(self) -> int:
        return self.points + GO_POINTS * self.go


class Holding(NamedTuple):
    """Something that a hidden hand may hold."""

    seat: int
    ranks: str
    held: bool  # whether it has one of those ranks, or else none of them

    def is_in(self, world: World, unseen: int) -> bool:
        cards = sum(0b1111 << 4 * RANKS.index(rank) for rank in self.ranks)
        return bool(world.kept[self.seat] & unseen & cards) == self.held


class LineOfPlay(NamedTuple):
    """The cards that show a difference, up to the one that makes it."""

    follows_best: bool  # or else the other move
    turns: list[Turn]
    holding: Holding | None  # that brings it about
    odds: float  # of that holding
    is_much: bool  # whether the worlds with that holding carry much of the gap


class Both(NamedTuple):
    """A figure after each of the two moves."""

    best: float
    other: float

    @property
    def gain(self) -> float:
        return self.best - self.other


class PlayReason(NamedTuple):
    """The differences between two cards, as means over the worlds."""

    own_pegs: Both  # the side's, in the rest of the play
    their_pegs: Both  # those of all opponents
    turns_on_going_out: bool  # whether most of the gap is in who goes out in this deal
    example: LineOfPlay | None


def turns_of(view: View, world: World, outcome: DealOutcome) -> list[Turn]:
    """Return the cards from the seat's move on, with what each pegs."""
    rules = view.rules
    cards = outcome.cards
    scores = list(view.scores[: rules.sides])
    pile = view.pile
    turns = []
    for number in range(len(view.played), len(cards)):
        card = cards[number]
        pile = pile if total(pile) + value(card) <= MAX_COUNT else ()
        points = pegging_points(pile, card)
        pile = (*pile, card)
        seat = world.holder_of(place(card))
        side = rules.side_of(seat)
        scores[side] += points
        following = cards[number + 1 : number + 2]
        ends_count = not following or total([*pile, *following]) > MAX_COUNT
        go = ends_count and total(pile) < MAX_COUNT and scores[side] < rules.target
        scores[side] += GO_POINTS * go
        is_last = number + 1 == KEPT * view.players
        turns.append(Turn(seat, pile, points, go, is_last, scores[side] >= rules.target))
    return turns


def _is_ours(view: View, seat: int) -> bool:
    return view.rules.side_of(seat) == view.rules.side_of(view.seat)


def share_by_pegging(view: View, worlds: Sequence[World]) -> float | None:
    """Return the share of the better move's wins in which the side pegs out, if it has any."""
    wins = by_pegging = 0.0
    for world in worlds:
        wins += world.best.chance
        turns = turns_of(view, world, world.best) if world.best.chance == 1 else []
        by_pegging += any(turn.goes_out and _is_ours(view, turn.seat) for turn in turns)
    return by_pegging / wins if wins else None


def _what(turn: Turn) -> tuple[str, ...]:
    made = play_combinations(turn.pile) if turn.points else []
    names = tuple(each.name for each in made)
    return (*names, "go") if turn.go else names


def _decisive_line(view: View, world: World) -> tuple[bool, list[Turn]] | None:
    """Find the score that most favours the better move, and that the other line lacks."""
    lines = {True: turns_of(view, world, world.best), False: turns_of(view, world, world.other)}
    own_scores = world.best.scores[view.seat], world.other.scores[view.seat]
    falls_short = own_scores[0] >= view.rules.target > own_scores[1]
    found = []
    for follows_best, turns in lines.items():
        rival_line = lines[not follows_best]
        matched = [(t.seat, t.pegs, t.goes_out) for t in rival_line]
        for number, turn in enumerate(turns):
            if turn.pegs and _is_ours(view, turn.seat) == follows_best:
                if (score := (turn.seat, turn.pegs, turn.goes_out)) in matched:
                    matched.remove(score)
                else:
                    merit = (
                        turn.goes_out,
                        falls_short and follows_best,
                        turn.pegs * _EACH_CARD**number,
                    )
                    found.append((merit, follows_best, turns[: number + 1]))
    if not found:
        return None
    _, follows_best, turns = max(found, key=lambda each: each[0])
    return follows_best, turns


def _key_turn(view: View, turns: Sequence[Turn]) -> Turn | None:
    """Return the last hidden card of a line."""
    return next((turn for turn in reversed(turns) if turn.seat != view.seat), None)


def _theme_of(view: View, follows_best: bool, turns: Sequence[Turn]) -> Hashable:
    """Return a value that is equal for lines which make the same point."""
    key = _key_turn(view, turns)
    own = next(turn.card for turn in reversed(turns) if turn.seat == view.seat)
    return follows_best, len(turns), turns[-1].seat, _what(turns[-1]), own, key and key.seat


def _ranks_like(key: Turn, line: Sequence[Turn]) -> list[str]:
    """List the ranks that would peg just the same in place of a line's key card."""

    def pegs_alike(rank: str) -> bool:
        for turn in line:
            *pile, card = (rank + each[1] if each == key.card else each for each in turn.pile)
            if pegging_points(pile, card) != turn.points:
                return False
        return True

    return [rank for rank in RANKS if value(rank + "C") == value(key.card) and pegs_alike(rank)]


def _holding_of(view: View, lines: Sequence[Sequence[Turn]]) -> Holding | None:
    """Name what brings some lines about: the ranks of their key card, or a lack of low cards."""
    first = lines[0]
    if key := _key_turn(view, first):
        keys = ((turn, line) for line in lines if (turn := _key_turn(view, line)))
        ranks = {rank for turn, line in keys for rank in _ranks_like(turn, line)}
        return Holding(key.seat, "".join(rank for rank in RANKS if rank in ranks), held=True)
    last = first[-1]
    room = MAX_COUNT - total(last.pile if last.go else first[0].pile)
    waiting = (seat for seat in range(view.seat + 1, view.seat + view.players))
    played = [seat for seat, _ in view.played]
    able = [seat % view.players for seat in waiting if played.count(seat % view.players) < KEPT]
    if able and (last.go or len(first) > 1) and room < 10:
        return Holding(able[0], RANKS[:room], held=False)
    return None


def _examples(view: View, worlds: Sequence[World]) -> Iterator[tuple[float, LineOfPlay]]:
    """Yield an example of each of the main themes, with its worth as an example."""
    lines: dict[Hashable, list[tuple[float, bool, list[Turn]]]] = defaultdict(list)
    for world in worlds:
        if world.gain > 0 and (found := _decisive_line(view, world)):
            lines[_theme_of(view, *found)].append((world.gain, *found))
    weights = {theme: sum(gain for gain, _, _ in alike) for theme, alike in lines.items()}
    unseen = sum(1 << place(card) for card in view.unseen)
    whole_gap = sum(world.gain for world in worlds)
    for theme in sorted(weights, key=lambda theme: -weights[theme])[:_THEMES]:
        by_ranks: dict[str, list[list[Turn]]] = defaultdict(list)
        for _, _, turns in lines[theme]:
            by_ranks["".join(turn.card[0] for turn in turns)].append(turns)
        commonest = sorted(by_ranks.values(), key=len, reverse=True)
        usual = [alike[0] for alike in commonest if 4 * len(alike) >= len(commonest[0])]
        holding = _holding_of(view, usual)
        inside = [w for w in worlds if not holding or holding.is_in(w, unseen)]
        odds = len(inside) / len(worlds)
        carried = sum(world.gain for world in inside)
        is_much = carried >= max(_MUCH, odds) * whole_gap
        _, follows_best, _ = lines[theme][0]
        example = LineOfPlay(follows_best, usual[0], holding, odds, is_much)
        yield weights[theme] * (1 if is_much else _MUCH) * _EACH_CARD ** len(usual[0]), example


def _pegged_so_far(view: View, world: World) -> list[int]:
    """Return what each seat had pegged before the move, which is the same in every world."""
    pegged = list(world.best.pegged)
    for turn in turns_of(view, world, world.best):
        pegged[turn.seat] -= turn.pegs
    return pegged


def play_reason(view: View, worlds: Sequence[World]) -> PlayReason:
    before = _pegged_so_far(view, worlds[0])
    ours = [seat for seat in range(view.players) if _is_ours(view, seat)]
    theirs = [seat for seat in range(view.players) if seat not in ours]
    outcomes = [world.best for world in worlds], [world.other for world in worlds]

    def pegs(seats: Sequence[int]) -> Both:
        means = (fmean([sum(o.pegged[seat] for seat in seats) for o in each]) for each in outcomes)
        return Both(*(mean - sum(before[seat] for seat in seats) for mean in means))

    def is_out(seats: Sequence[int], outcome: DealOutcome) -> bool:
        return any(outcome.scores[seat] >= view.rules.target for seat in seats)

    in_going_out = sum(
        world.gain
        for world in worlds
        if any(is_out(seats, world.best) != is_out(seats, world.other) for seats in (ours, theirs))
    )
    own_pegs = pegs(ours)
    their_pegs = pegs(theirs)

    def merit(found: tuple[float, LineOfPlay]) -> float:
        worth, example = found
        shows_the_larger_change = example.follows_best == (own_pegs.gain >= -their_pegs.gain)
        return worth * (1 if shows_the_larger_change else _MUCH)

    _, example = max(_examples(view, worlds), key=merit, default=(0, None))
    return PlayReason(
        own_pegs=own_pegs,
        their_pegs=their_pegs,
        turns_on_going_out=in_going_out > sum(world.gain for world in worlds) / 2,
        example=example,
    )
