"""How sure champion is, and how well the coach judges: `coach.py [error] [stops] [reasons]`."""

import random
import re
import statistics
from functools import partial
from itertools import count, islice

from harness import choose_parts, show

from arena.analysis.advice import Adviser
from arena.analysis.champion import evaluate
from arena.analysis.judge import COSTLY
from arena.parallel import map_on_cores
from bots.champion.rollouts import roll_out
from referee.cribbage.game import Game
from referee.cribbage.rules import Rules
from referee.cribbage.view import Phase


def choices(players, phase, least, most=1):
    """Positions from champion's games, each with a move that it puts so far below its best."""
    rng = random.Random(players)
    for number in count():
        game = Game(Rules(players), f"coach {number}")
        while game.winner is None:
            view = game.view(game.turn)
            (chances,) = evaluate([view])
            best = next(iter(chances))
            moves = [move for move in chances if least <= chances[best] - chances[move] <= most]
            if view.phase is phase and moves and rng.random() < 0.2:
                move = rng.choice(moves)
                yield view, best, move, chances[best] - chances[move]
            game.apply(best)


def long_gap(choice, worlds):
    view, best, move, _ = choice
    after = roll_out(view, [best, move], worlds, "long", exact=False).chances
    gains = after[0] - after[1]
    return float(gains.mean()), float(gains.var() / worlds)


def judged(choice):
    view, _, move, _ = choice
    return Adviser(view).verdict(move), long_gap(choice, 2400)[0]


def error():
    for phase, worlds, size in ((Phase.THROW, 10_000, 60), (Phase.PLAY, 3000, 200)):
        close = list(islice(choices(2, phase, 0.001, COSTLY), size))
        gaps = list(map_on_cores(partial(coach.long_gap, worlds=worlds), close))
        errors = [abs(gap - choice[3]) for (gap, _), choice in zip(gaps, close, strict=True)]
        noise = statistics.median(0.6745 * variance**0.5 for _, variance in gaps)
        median = statistics.median(errors)
        own = max(median**2 - noise**2, 0) ** 0.5
        show(f"{phase}: median error in a close gap", f"{own:.2%}; {median:.2%} with the noise")


def stops():
    for players in (2, 3, 4):
        found = list(map_on_cores(coach.judged, islice(choices(players, Phase.PLAY, COSTLY), 1000)))
        facts = sum(bool(re.search(r"\d\.\d on average|\d%|pegs out", v.why)) for v, _ in found)
        lines = sum(
            bool(re.search(r" pegs \d+\b(?!\.\d)|pegs out", v.why)) for v, _ in found if v.cost
        )
        mistakes = sum(bool(verdict.cost) for verdict, _ in found)
        show(f"{players} players: reasons with a figure", f"{facts} of {len(found)}")
        show(f"{players} players: mistakes with a line of play", f"{lines} of {mistakes}")
        for what, is_such in (("1.5 or more", COSTLY.__le__), ("under 0.5", (0.005).__gt__)):
            such = [verdict.is_costly for verdict, gap in found if is_such(gap)]
            show(f"{players} players: stops, truly {what}", f"{sum(such)} of {len(such)}")


def reasons():
    """Print some to be read."""
    for players, size in ((2, 26), (3, 7), (4, 7)):
        for view, _, move, _ in islice(choices(players, Phase.PLAY, COSTLY), 0, 5 * size, 5):
            print(
                view.scores, view.seat, view.hand, view.pile, Adviser(view).verdict(move).why, "\n"
            )


if __name__ == "__main__":
    import os

    import coach  # by which name the workers know its functions

    os.environ["PYTHONPATH"] = os.pathsep.join(
        [os.path.dirname(coach.__file__), *filter(None, [os.environ.get("PYTHONPATH")])]
    )
    choose_parts({"error": error, "stops": stops, "reasons": reasons}, ["error", "stops"])
