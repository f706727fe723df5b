"""Read the move in a model's answer. Where there is any doubt, there is no move."""

import re
from collections.abc import Sequence

from bots.kit import Card

_OPENING = r"<(?:think|thinking|thought|reasoning)>|\[THINK\]|◁think▷|<\|channel\|>analysis"
_CLOSING = r"</(?:think|thinking|thought|reasoning)>|\[/THINK\]|◁/think▷|<\|channel\|>final"
_MARKUP = re.compile(
    r"\\(?:boxed|text|textbf|mathrm)|<\|\w+\|>|</?\w{2,}(?<!\d\w)>|[*_`#$\"{}\[\]<>\\\ufe0e\ufe0f]"
)
_LABEL = re.compile(
    r"""(?ix)
    (?: ^ [-+\s]* | (?<=[.!]) \s+ )                 # at the start of a line or of a sentence
    (?: (?: so | therefore | thus | answer | my | the | chosen | (?P<final>final) ) [,:]? \s+ )*
    move \s* (?: : | \s is \s* :? ) \s*
    """,
    re.MULTILINE,
)
_RANK_NAMES = "ace two three four five six seven eight nine ten jack queen king"
_RANKS = dict(zip(_RANK_NAMES.split(), "A23456789TJQK", strict=True)) | {"10": "T"}
_CARD = re.compile(
    rf"""(?ix)
    (?: the \s+ )? (?P<rank> {"|".join(_RANKS)} | [2-9ATJQK] )
    (?: (?P<letter> [CDHS] ) \b | \s? (?P<sign> [♣♦♥♠] )
      | \s+ (?: of \s+ )? (?P<name> club | diamond | heart | spade ) s \b )
    """
)
_BETWEEN_CARDS = re.compile(r"(?i)[ \t,&+']*(?:and\b)?[ \t']*")
# What may follow a move on its line: nothing, an aside, or a reason.
_AFTER_A_MOVE = re.compile(
    r"(?i)[ \t']*(?:$|\n|[.!;(\-\u2013\u2014]|,?\s*(?:because|since|as|which|to|for|keeping)\b)"
)
_SECOND_THOUGHTS = re.compile(
    r"""(?ix) \b (?: wait | actually | correction | scratch | reconsider | rethink | oops | hmm+
      | hold \s on | second \s thoughts? | my \s mind | no[,.!] | instead \b (?! \s of )
      | is \s (?: even \s )? better \b (?! \s than ) )"""
)
# What sets another card apart from the move, earlier in its clause.
_NOT_THE_MOVE = re.compile(
    r"""(?ix) \b (?: rejected | worst | worse | than | not | beats | over | instead \s of | avoid\w*
      | keep\w* | kept | sav\w+ | hold\w* | leav\w+ | retain\w* ) \b"""
)


class BadAnswer(Exception):
    """An answer holds no legal move. The message says why, in words for the model."""


def without_thinking(text: str) -> str:
    """Return what follows the last block of thinking, up to any that is left open."""
    after = re.split(_CLOSING, text, flags=re.IGNORECASE)[-1]
    return re.split(_OPENING, after, flags=re.IGNORECASE)[0]


def _cards_at(text: str, start: int) -> tuple[list[Card], int]:
    """Read a list of cards, and return it with the place where it ends."""
    cards: list[Card] = []
    end = start
    while True:
        gap = _BETWEEN_CARDS.match(text, end)
        found = _CARD.match(text, gap.end() if gap else end)
        if not found or _is_a_word(found):
            return cards, end
        rank = _RANKS.get(found["rank"].lower(), found["rank"].upper())
        suit = found["letter"] or found["name"] or "CDHS"["♣♦♥♠".index(found["sign"])]
        cards.append(rank + suit[0].upper())
        end = found.end()


def _is_a_word(card: re.Match[str]) -> bool:
    """Return whether what looks like an ace is "as" or "ah" in a sentence."""
    if card[0].lower() not in ("as", "ah", "ad") or card[0].isupper():
        return False
    following = card.string[card.end() :].partition("\n")[0].lstrip(" ,")
    following = following.removeprefix("and ")
    if other := _CARD.match(following):
        following = following[other.end() :].lstrip()
    return following[:1].isalnum()


def _may_choose(text: str, others: set[Card]) -> bool:
    """Return whether some words name one of these cards, other than to reject it or keep it."""
    for clause in re.split(r"(?i)[.!?;\n]|\b(?:but|so|play|throw|discard|choose)\b", text):
        apart = _NOT_THE_MOVE.search(clause)
        for card in _CARD.finditer(clause, 0, apart.start() if apart else len(clause)):
            is_in_a_word = clause[: card.start()][-1:].isalnum()
            if not is_in_a_word and others.intersection(_cards_at(clause, card.start())[0]):
                return True
    return False


def _labelled_move(text: str, choices: Sequence[Card]) -> list[Card] | None:
    """Return the cards after `MOVE:`, if the answer has that label and stands by them."""
    found = []
    for label in _LABEL.finditer(text):
        cards, end = _cards_at(text, label.end())
        found.append((cards, end, bool(label["final"])))
    if not found:
        return None
    cards, end, is_final = found[-1]
    if not cards:
        raise BadAnswer("no card follows its last `MOVE:`")
    if not is_final and any(draft and set(draft) != set(cards) for draft, _, _ in found):
        raise BadAnswer("it gave more than one move")
    if not _AFTER_A_MOVE.match(text, end):
        raise BadAnswer("its `MOVE:` line must hold only the cards")
    others = set(choices) - set(cards)
    if _SECOND_THOUGHTS.search(text, end) or _may_choose(text[end:], others):
        raise BadAnswer("it went on thinking after its `MOVE:` line")
    return cards


def read_move(answer: str, choices: Sequence[Card], size: int) -> list[Card]:
    """Return so many of the `choices`, or raise `BadAnswer`."""
    text = _MARKUP.sub("", without_thinking(answer)).replace("\r", "").strip()
    if not text:
        raise BadAnswer("it was empty" if not answer.strip() else "it held only thinking")
    cards = _labelled_move(text, choices)
    if cards is None:
        cards, end = _cards_at(text, 0)
        if not cards or text[end:].strip(". \n"):
            raise BadAnswer("it had no line that begins `MOVE:`")
    if others := [card for card in cards if card not in choices]:
        raise BadAnswer(f"{others[0]} is not one of the choices")
    if len(cards) != size or len(set(cards)) != size:
        raise BadAnswer(f"it must name {'one card' if size == 1 else 'two different cards'}")
    return cards
