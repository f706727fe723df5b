"""Put reasons into words."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from arena.analysis.habits import is_endgame
from arena.analysis.play_reasons import Both, Holding, LineOfPlay, PlayReason, Turn
from arena.analysis.race import RaceState
from arena.analysis.throw_reasons import Figure, ThrowMeasure, ThrowReason
from referee.cribbage.cards import Card, Move, total
from referee.cribbage.rules import SKUNK_MARGIN
from referee.cribbage.scoring import play_combinations
from referee.cribbage.view import View
from referee.formats.text import plural

FormatCards: TypeAlias = Callable[[Iterable[Card]], str]
_RANK_NAMES = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king"}
_WORTH_NAMING = 0.1  # pegs
_FRACTIONS = (1, 5), (1, 4), (1, 3), (2, 5), (1, 2), (3, 5), (2, 3), (3, 4), (4, 5), (9, 10)


class ReasonStyle(NamedTuple):
    """How a reason names cards, and whether it speaks to the player or about a bot."""

    format_cards: FormatCards = " ".join
    to_person: bool = False


def _a(rank: str) -> str:
    return f"{'an' if rank in 'A8' else 'a'} {_RANK_NAMES.get(rank, rank)}"


def _any_of(ranks: str) -> str:
    names = [_a(rank) for rank in ranks.removesuffix("TJQK")]
    if ranks.endswith("TJQK"):
        names.append("a ten-card")
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def odds_in_words(chance: float) -> str:
    if chance > 0.95:
        return "nearly always"
    if chance < 0.04:
        return "now and then"
    times, in_all = min(_FRACTIONS, key=lambda each: abs(each[0] / each[1] - chance))
    if chance < 0.18:
        times = 1
        in_all = round(1 / chance) if chance > 0.095 else 5 * round(0.2 / chance)
    return f"about {plural(times, 'time')} in {in_all}"


def _paragraph(sentences: Iterable[str]) -> str:
    return " ".join(each[0].upper() + each[1:] for each in sentences)


class Wording:
    """The sentences about two moves of one position."""

    def __init__(
        self,
        view: View,
        race: RaceState,
        best: Move,
        other: Move,
        style: ReasonStyle,
        against_champion: bool = False,
    ) -> None:
        self._view = view
        self._race = race
        self._against_champion = against_champion
        self._format_cards = style.format_cards
        self._best = style.format_cards(best)
        self._other = style.format_cards(other)
        self._you = "you" if style.to_person else "it"
        self._your = "your" if style.to_person else "its"
        self._side = f"{self._your} side" if view.players == 4 else self._you
        self._opponents = "the opponent" if view.players == 2 else "the opponents"
        self._an_opponent = "the opponent" if view.players == 2 else "an opponent"

    def _does(self, subject: str, verb: str) -> str:
        """Join a subject and a verb, such as "go out", so that they agree."""
        if subject in ("you", "the opponents"):
            return f"{subject} {verb}"
        first, space, rest = verb.partition(" ")
        third_person = {"go": "goes", "are": "is"}.get(first, f"{first}s")
        return f"{subject} {third_person}{space}{rest}"

    def _seat_name(self, seat: int) -> str:
        view = self._view
        places_left = (seat - view.seat) % view.players
        if view.players == 2:
            return "the opponent"
        if places_left == 1:
            return "the next player"
        if places_left == view.players - 1:
            return f"the player on {self._your} right"
        return f"{self._your} partner"

    def _how_often(self, what: str, chances: Both) -> str:
        places = 0 if abs(chances.gain) >= 0.05 else 1
        return (
            f"after {self._best} {what} {chances.best:.{places}%} of the time,"
            f" against {chances.other:.{places}%} after {self._other}."
        )

    def _state_of_the_race(self) -> str:
        race = self._race
        you = self._you
        needs = f"{self._does(you, 'need')} {race.needs}"
        they_need = f"{self._an_opponent} needs {race.they_need}"
        first = f"{needs} and {self._does(you, 'count').split()[1]} first"
        if race.first_show is not None and race.needs - race.first_show <= 8:
            if race.first_show >= race.needs:
                return f"{first} with {race.first_show} in hand, but {they_need} from the play."
            short = race.needs - race.first_show
            return (
                f"{first} with {race.first_show} in hand, which leaves {short} to peg; {they_need}."
            )
        best_hope = f"{they_need} and counts first, so {self._your} best hope is"
        if race.hope_is_to_peg_out:
            return f"{best_hope} to peg {race.needs}."
        if race.hope_is_that_they_fall_short:
            return f"{best_hope} that they fall short; {needs}."
        if race.they_count_first:
            return f"{needs}; {they_need} and counts first."
        return f"{first if self._view.players == 2 else needs}; {they_need}."

    def as_good(self) -> str:
        if self._other == self._best:
            return f"{self._best} is champion's choice."
        return f"{self._other} is as good as {self._best}, to within champion's own error."

    def better_than_champions(self, chances: Both) -> str:
        wins = self._how_often(self._does(self._side, "win"), chances)
        return f"Champion leans to {self._best}, but played out, {wins}"

    def by_chances(self, chances: Both) -> str:
        return _paragraph(self._winning(chances))

    def of_play(self, reason: PlayReason, chances: Both) -> str:
        example = reason.example
        if example and example.follows_best and example.turns[0].goes_out and not example.holding:
            return f"{self._best} pegs out, and wins the game."
        shows_in_pegs = max(reason.own_pegs.gain, -reason.their_pegs.gain) >= _WORTH_NAMING
        by_pegs = shows_in_pegs and not reason.turns_on_going_out
        sentences = self._pegs(reason) if by_pegs else self._winning(chances)
        return _paragraph([*sentences, *(self._example(example) if example else ())])

    def _winning(self, chances: Both) -> Iterator[str]:
        if is_endgame(self._view):
            yield self._state_of_the_race()
        yield self._how_often(self._does(self._side, "win"), chances)

    def _pegs(self, reason: PlayReason) -> Iterator[str]:
        own = reason.own_pegs
        theirs = reason.their_pegs
        sides = [(own.gain, self._side, own), (-theirs.gain, self._opponents, theirs)]
        (gain, who, pegs), (second_gain, second, second_pegs) = sorted(sides, reverse=True)
        yield (
            f"after {self._best} {self._does(who, 'peg')} {pegs.best:.1f} on average from here,"
            f" against {pegs.other:.1f} after {self._other}."
        )
        if abs(second_gain) >= max(2 * _WORTH_NAMING, gain / 3):
            change = f"{abs(second_gain):.1f} {'more' if second_pegs.gain > 0 else 'less'}"
            also = f"{self._does(second, 'peg')} {change}"
            if second_gain > 0:
                yield f"{also}, too."
            elif gain + second_gain > 0 or self._view.players == 3:
                yield f"{also}, but that counts for less."
            else:
                yield f"{also}, but at this score that counts for less."

    def _example(self, example: LineOfPlay) -> Iterator[str]:
        turns = example.turns
        if not example.holding:
            lead_in = "" if len(turns) == 1 else "for example, "
            yield f"{lead_in}{self._line(turns)}."
            return
        holds = f"{self._holds(example.holding)}, which is {odds_in_words(example.odds)}"
        if self._against_champion:
            holds += " against champion"
        yield (
            f"much of the difference comes when {holds}."
            if example.is_much
            else f"suppose that {holds}."
        )
        yield f"then it may go: {self._line(turns)}."

    def _holds(self, holding: Holding) -> str:
        who = self._seat_name(holding.seat)
        if holding.held:
            return f"{who} holds {_any_of(holding.ranks)}"
        if holding.ranks == "A":
            return f"{who} holds no ace"
        return f"{who} holds nothing as low as {_a(holding.ranks[-1])}"

    def _line(self, turns: Sequence[Turn]) -> str:
        """Tell a line of play, with the count after each card and whatever each pegs."""
        told = []
        for number, turn in enumerate(turns):
            if turn.seat == self._view.seat:
                card = f"{self._your} {self._format_cards([turn.card])}"
            else:
                owner = "their" if self._view.players == 2 else f"{self._seat_name(turn.seat)}'s"
                card = f"{owner} {_RANK_NAMES.get(turn.card[0], turn.card[0])}"
            is_new_count = number > 0 and len(turn.pile) == 1
            count = "starts a new count" if is_new_count else f"makes {total(turn.pile)}"
            told.append(f"{card} {count}{self._score(turn)}")
        return ", then ".join(told)

    def _score(self, turn: Turn) -> str:
        made = [each.name for each in play_combinations(turn.pile)]
        if turn.go:
            made.append("last card" if turn.is_last else "the go")
        if not made:
            return ""
        is_the_count = made in (["fifteen"], ["thirty-one"])
        cause = "" if is_the_count else f" for {' and '.join(made)}"
        goal = ", to go out" if turn.goes_out else ""
        return f" and pegs {turn.pegs}{cause}{goal}"

    def of_throw(self, reason: ThrowReason) -> str:
        sentences = []
        is_telling = reason.turns_on_going_out or reason.by_score
        if self._race.they_are_all_but_out or (self._race.is_near_the_end and is_telling):
            sentences.append(self._state_of_the_race())
        for place, figure in enumerate(reason.figures):
            subject = "it also" if place else f"throwing {self._best}"
            sentences.append(f"{subject} {self._figure(figure)}")
        if reason.against:
            outweighs = "at this score, that outweighs" if reason.by_score else "that outweighs"
            sentences.append(f"{outweighs} the {self._offset(reason.against)}.")
        return _paragraph(sentences)

    def _crib(self) -> str:
        view = self._view
        if view.seat == view.dealer:
            return f"{self._your} crib"
        if view.own_crib:
            return f"{self._your} partner's crib"
        return "the opponent's crib" if view.players == 2 else "the dealer's crib"

    def _figure(self, figure: Figure) -> str:
        """Say how the better throw differs in one measure."""
        means = f"{figure.best:.1f} on average, against {figure.other:.1f} after {self._other}."
        chances = f"{figure.best:.0%} of the time, against {figure.other:.0%} after {self._other}."
        match figure.measure:
            case ThrowMeasure.HAND:
                return f"keeps a hand that scores {means}"
            case ThrowMeasure.CRIB:
                return f"{'lifts' if figure.weight > 0 else 'holds'} {self._crib()} to {means}"
            case ThrowMeasure.PEGGING:
                return f"keeps cards that should do {figure.gain:.1f} better in the pegging."
            case ThrowMeasure.HAND_REACHES:
                return f"keeps a hand that scores {figure.needs} or more {chances}"
            case ThrowMeasure.SHOWS_OUT:
                short = self._race.needs - figure.needs
                rest = f", which leaves {short} to peg," if short else ""
                return f"keeps a hand that scores {figure.needs} or more{rest} {chances}"
            case ThrowMeasure.PEGS_OUT:
                return f"keeps cards that peg out about {chances}"
            case ThrowMeasure.PEGGED_OUT:
                return f"lets the opponent peg out about {chances}"

    def _offset(self, figure: Figure) -> str:
        saves = figure.measure is ThrowMeasure.CRIB and figure.weight < 0
        where = {ThrowMeasure.HAND: "hand", ThrowMeasure.CRIB: "crib"}.get(
            figure.measure, "pegging"
        )
        gap = abs(figure.best - figure.other)
        return f"{gap:.1f} that {self._other} {'saves' if saves else 'gains'} in the {where}"

    def of_skunk(self, skunks: Both, skunked: Both, reaches: Both | None) -> str:
        """Say how the skunk line decides it. `reaches` is how often each hand passes that line."""
        sentences = ["the winning chances are about the same, so the skunk line decides it."]
        if skunks.gain > -skunked.gain:
            sentences.append(self._how_often(self._does(self._side, "win by a skunk"), skunks))
            return _paragraph(sentences)
        sentences.append(self._how_often(self._does(self._side, "are skunked"), skunked))
        if reaches and reaches.gain > 0:
            needs = self._race.needs - SKUNK_MARGIN
            often = "sure" if reaches.best == 1 else f"{reaches.best:.0%} likely"
            sentences.append(f"a hand of {needs} passes the line by itself.")
            sentences.append(
                f"that is {often} after {self._best}, and {reaches.other:.0%} likely after"
                f" {self._other}."
            )
        return _paragraph(sentences)
