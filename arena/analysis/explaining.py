"""Reasons in words. Every command and page that gives a reason takes its sentences from here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

from arena.analysis.figures import Reply
from arena.analysis.judge import AS_GOOD
from arena.analysis.reasons import Kind, Part, Reason, Reasoner
from referee.cribbage import Card, Move, Phase, View, play_combinations, points_of, total

Spell: TypeAlias = Callable[[Iterable[Card]], str]
_RANKS = {"A": "an ace", "8": "an 8", "T": "a 10", "J": "a jack", "Q": "a queen", "K": "a king"}


def _any_of(replies: Sequence[Reply]) -> str:
    ranks = [reply.card[0] for reply in replies]
    names = [_RANKS.get(rank, f"a {rank}") for rank in ranks]
    if ranks[-4:] == list("TJQK"):
        names[-4:] = ["a ten-card"]
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _makes(*pile: Card) -> str:
    found = play_combinations(pile)
    return f"{' and '.join(each.name for each in found)} for {points_of(found)}"


def _often(chance: float) -> str:
    return f"{chance:.0%} of the time"


class _Wording:
    def __init__(self, reason: Reason, spell: Spell, to_person: bool) -> None:
        self._reason, view = reason, reason.view
        self._spell, self._throwing = spell, view.phase is Phase.THROW
        self._best, self._other = spell(reason.best), spell(reason.other)
        self._you, self._your, self._s = ("you", "your", "") if to_person else ("it", "its", "s")
        self._next = "the next player" if view.players > 2 else "the opponent"

    def sentences(self) -> Iterator[str]:
        reason = self._reason
        if reason.parts and reason.parts[0].kind is Kind.PEGS_OUT and not self._throwing:
            yield f"{self._best} pegs out, and wins the game."
            return
        if reason.turns_on_the_race:
            yield self._race()
        elif reason.by_score:
            yield f"The score decides it: at the start of a game {self._other} would be as good."
        for place, part in enumerate(reason.parts):
            subject = "It also" if place else f"Throwing {self._best}"
            yield f"{subject} {self._throw(part)}" if self._throwing else self._card(part)
        if reason.against and (offset := self._offset(reason.against)):
            yield offset
        if not reason.parts and (reason.turns_on_the_race or not reason.by_score):
            yield self._unexplained()

    def _race(self) -> str:
        race, you, s = self._reason.race, self._you, self._s
        they = "an opponent" if self._reason.view.players > 2 else "the opponent"
        if race.shows_out:
            return (
                f"{you} count{s} first and hold{s} enough to go out,"
                f" so all that matters is that {they} does not peg {race.they_need}."
            )
        if race.show_comes_too_late:
            return (
                f"{they} counts first and needs only {race.they_need},"
                f" so {self._your} best hope is to peg {race.needs}."
            )
        first = ", and counts first" * race.they_count_first
        own = f" and count{s} first" * (self._reason.view.players == 2 and not first)
        return f"{you} need{s} {race.needs}{own}; {they} needs {race.they_need}{first}."

    def _crib(self) -> str:
        view = self._reason.view
        if view.seat == view.dealer:
            return f"{self._your} crib"
        if view.own_crib:
            return f"{self._your} partner's crib"
        return "the opponent's crib" if view.players == 2 else "the dealer's crib"

    def _throw(self, part: Part) -> str:
        """What the better throw does."""
        figures = f"{part.best:.1f} on average, against {part.other:.1f} after {self._other}."
        chances = f"{_often(part.best)}, against {part.other:.0%} after {self._other}."
        match part.kind:
            case Kind.HAND:
                return f"keeps a hand that scores {figures}"
            case Kind.CRIB:
                verb = "lifts" if part.weight > 0 else "holds"
                return f"{verb} {self._crib()} to {figures}"
            case Kind.PEGGING:
                return f"keeps cards that should do {part.gain:.1f} better in the pegging."
            case Kind.SHOWS_OUT:
                short = self._reason.race.needs - part.needs
                rest = f", which leaves {short} to peg," if short else ""
                return f"keeps a hand that scores {part.needs} or more{rest} {chances}"
            case Kind.PEGS_OUT:
                return f"keeps cards that peg out about {chances}"
            case _:
                return f"lets the opponent peg out about {chances}"

    def _card(self, part: Part) -> str:
        best, other, pile = self._best, self._other, self._reason.view.pile
        after_best, after_other = pile + self._reason.best, pile + self._reason.other
        match part.kind:
            case Kind.PEGS:
                less = f"only {part.other}" if part.other else "nothing"
                return f"{best} makes {_makes(*after_best)}, and {other} pegs {less}."
            case Kind.REPLY:
                safer = f"{part.best:.1f}" if part.best else "nothing"
                return (
                    f"{other} lets {_any_of(part.replies)} make"
                    f" {_makes(*after_other, part.replies[0].card)}, and {self._next} holds one"
                    f" {_often(part.held)}. The reply to {other} pegs {part.other:.1f} on average,"
                    f" and the reply to {best} pegs {safer}."
                )
            case Kind.ANSWER:
                reply = part.replies[0]
                assert reply.answer
                return (
                    f"If {best} is met by {_any_of(part.replies)}, {self._your}"
                    f" {self._spell([reply.answer])} makes"
                    f" {_makes(*after_best, reply.card, reply.answer)}."
                )
            case Kind.RUN_ON:
                return (
                    f"Nobody else can play on this count, and {self._you} go{'es' * bool(self._s)}"
                    f" on to peg {part.best} after {best}, against {part.other} after {other}."
                )
            case Kind.GO:
                return (
                    f"{best} takes the count to {total(after_best)}, where {self._next} is unable"
                    f" to play {_often(part.best)}, against {part.other:.0%} after {other}."
                )
            case _:
                return (
                    f"{other} lets {_any_of(part.replies)} peg out, and {self._next} holds one"
                    f" {_often(part.other)}. After {best} that risk is {part.best:.0%}."
                )

    def _offset(self, part: Part) -> str:
        gap = abs(part.best - part.other)
        gains = {
            Kind.HAND: f"{gap:.1f} that {self._other} gains in the hand",
            Kind.CRIB: f"{gap:.1f} that {self._other} {'gains' if part.weight > 0 else 'saves'}"
            " in the crib",
            Kind.PEGGING: f"{gap:.1f} that {self._other} gains in the pegging",
            Kind.PEGS: f"{part.other} that {self._other} pegs at once",
        }
        return f"That outweighs the {gains[part.kind]}." if part.kind in gains else ""

    def _unexplained(self) -> str:
        if self._throwing:
            return f"Champion prefers {self._best}, though no one average shows why."
        return f"Champion prefers {self._best}, though the next two cards do not show why."


def in_words(reason: Reason, spell: Spell = " ".join, to_person: bool = True) -> str:
    """Unless it is said `to_person`, the seat is "it"."""
    sentences = _Wording(reason, spell, to_person).sentences()
    return " ".join(each[0].upper() + each[1:] for each in sentences)


def explain(
    view: View,
    best: Move,
    other: Move,
    cost: float,
    spell: Spell = " ".join,
    to_person: bool = False,
) -> str:
    """Why `other` gives away `cost` of winning chance against `best`."""
    if cost < AS_GOOD:
        return f"{spell(other)} is as good as {spell(best)}, to within champion's own error."
    return in_words(Reasoner(view).reason(best, other), spell, to_person)
