"""What is asked of `champion`. It is loaded at the first question, so a run never pays for it."""

from collections.abc import Sequence

from referee.cribbage import Move, View


def evaluate(views: Sequence[View]) -> list[dict[Move, float]]:
    """For each view, the winning chance after each legal move, best first."""
    from bots.champion import evaluate

    return evaluate(views)


def crib_and_pegging(view: View) -> dict[Move, tuple[float, float]]:
    """For each two-player throw, the crib's mean, and the seat's mean pegs less the other's."""
    from bots.champion.judge import throw_figures
    from bots.champion.model import trained

    _, (cribs,), (pegs,) = throw_figures(trained(), [view])
    return dict(
        zip(view.legal_moves(), zip(cribs.tolist(), pegs.tolist(), strict=True), strict=True)
    )
