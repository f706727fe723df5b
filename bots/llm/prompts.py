"""Tell a model a position in plain words."""

from string import Template
from typing import NamedTuple

from bots.kit import Card, Discard, Play, Request


class Question(NamedTuple):
    """What a request asks for."""

    task: str
    choices: list[Card]
    size: int  # of a move, in cards

    @property
    def form(self) -> str:
        return " ".join(["<card>"] * self.size)


def question_of(request: Request) -> Question:
    if isinstance(request, Play):
        return Question(
            f"Choose one card to play, from: {' '.join(request.legal)}", request.legal, 1
        )
    assert isinstance(request, Discard)
    cards = "two cards" if request.throw == 2 else "one card"
    task = f"Choose {cards} to throw to the crib, from: {' '.join(request.hand)}"
    return Question(task, request.hand, request.throw)


def _name_of(seat: int, request: Request) -> str:
    if seat == request.seat:
        return "you"
    if request.players == 2:
        return "your opponent"
    is_partner = request.players == 4 and seat % 2 == request.seat % 2
    return "your partner" if is_partner else f"the opponent in seat {seat}"


def _play_so_far(request: Play) -> str:
    steps = []
    for entry in request.history:
        seat, _, card = entry.partition(":")
        if entry == "reset":
            steps.append("the count went back to 0")
        else:
            did = "said go" if card == "go" else f"played {card}"
            steps.append(f"{_name_of(int(seat), request)} {did}")
    return f"In the play so far, {', then '.join(steps)}." if steps else "You lead the play."


def _position(request: Request) -> str:
    """State all that the seat knows."""
    scores = (f"{_name_of(seat, request)} {score}" for seat, score in enumerate(request.scores))
    lines = [
        f"The game is to {request.target} points. The scores are: {', '.join(scores)}.",
        f"The dealer is {_name_of(request.dealer, request)}, and the crib scores for the dealer.",
        f"You hold {' '.join(request.hand)}.",
    ]
    if isinstance(request, Play):
        lines.append(f"You threw {' '.join(request.thrown)}. The starter is {request.starter}.")
        lines.append(f"{_play_so_far(request)} The count is {request.count}.")
    return "\n".join(lines)


def prompt_for(template: str, request: Request) -> str:
    question = question_of(request)
    values = {"position": _position(request), "task": question.task, "form": question.form}
    return Template(template).safe_substitute(values)


def correction(problem: str, question: Question) -> str:
    """Tell the model what was wrong with its answer, and ask again."""
    return (
        f"That was no legal move: {problem}. {question.task}\n"
        f"Answer with one line: MOVE: {question.form}"
    )
