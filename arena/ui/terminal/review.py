"""A review in the terminal."""

from collections.abc import Sequence

from arena.analysis import ENDGAME, Costs, Judgement
from arena.ui.terminal.printing import percent, print_table, say
from referee.cribbage import Phase, View

JUDGE = "The judge is champion, not the truth. It sees only what the seat could see."


def position(view: View) -> str:
    scores, side_of = view.scores, view.rules.side_of
    role = "dealer" if view.seat == view.dealer else "pone" if view.players == 2 else "a player"
    best_other = max(n for seat, n in enumerate(scores) if side_of(seat) != side_of(view.seat))
    text = f"{role} on {scores[view.seat]} against {best_other}, holding {' '.join(view.hand)}"
    if view.phase is Phase.PLAY:
        pile = f"count {view.count} after {' '.join(view.pile)}" if view.pile else "to lead"
        text += f", starter {view.starter}, {pile}"
    return text


def choice(judgement: Judgement) -> str:
    verb = "played" if judgement.view.phase is Phase.PLAY else "threw"
    return f"{verb} {' '.join(judgement.move)}; better was {' '.join(judgement.best)}"


def print_costs(costs: Sequence[Costs]) -> None:
    def row(each: Costs) -> list[str]:
        parts = each.total, each.discards, each.plays, each.as_dealer, each.as_pone, each.endgame
        return [each.bot, *(percent(part, 2) for part in parts)]

    headers = ["Bot", "In all", "Discards", "Plays", "As dealer", "As pone", "Endgame"]
    print_table("Winning chance given away a game", headers, map(row, costs), words=(0,))
    print(f"The endgame starts when either side needs {ENDGAME} or fewer.")


def print_mistake(judgement: Judgement, replay: str) -> None:
    where = f"Game {judgement.game}, deal {judgement.view.deal}"
    say(f"{where}: {judgement.bot} {choice(judgement)}", f"{percent(judgement.cost):>6}  ")
    say(f"as {position(judgement.view)}", " " * 8)
    print(f"        {replay}")
