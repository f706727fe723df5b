"""A review in the terminal."""

from collections.abc import Sequence

from arena._display.terminal import percent, print_table, say
from arena._figures.review import ENDGAME, Costs, Judgement
from bots.kit import Play
from referee._rules import Rules

JUDGE = "The judge is champion, not the truth. It sees only what the seat could see."


def position(judgement: Judgement) -> str:
    request = judgement.request
    scores, sides = request.scores, Rules(request.players).sides
    role = (
        "dealer" if request.seat == request.dealer else "pone" if len(scores) == 2 else "a player"
    )
    best_other = max(score for seat, score in enumerate(scores) if (seat - request.seat) % sides)
    text = (
        f"{role} on {scores[request.seat]} against {best_other}, holding {' '.join(request.hand)}"
    )
    if isinstance(request, Play):
        pile = (
            f"count {request.count} after {' '.join(request.pile)}" if request.pile else "to lead"
        )
        text += f", starter {request.starter}, {pile}"
    return text


def choice(judgement: Judgement) -> str:
    verb = "played" if isinstance(judgement.request, Play) else "threw"
    return f"{verb} {' '.join(judgement.move)}; better was {' '.join(judgement.best)}"


def print_costs(costs: Sequence[Costs]) -> None:
    def row(each: Costs) -> list[str]:
        parts = each.total, each.discards, each.plays, each.as_dealer, each.as_pone, each.endgame
        return [each.bot, *(percent(part, 2) for part in parts)]

    headers = ["Bot", "In all", "Discards", "Plays", "As dealer", "As pone", "Endgame"]
    print_table("Winning chance given away a game", headers, map(row, costs), words=(0,))
    print(f"The endgame starts when either side needs {ENDGAME} or fewer.")


def print_mistake(judgement: Judgement, replay: str) -> None:
    where = f"Game {judgement.game}, deal {judgement.request.deal}"
    say(f"{where}: {judgement.bot} {choice(judgement)}", f"{percent(judgement.cost):>6}  ")
    say(f"as {position(judgement)}", " " * 8)
    print(f"        {replay}")
