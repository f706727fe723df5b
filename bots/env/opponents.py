"""Play the other seats of an environment, with bots or with functions on arrays."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bots.encoding import ACTIONS, Observation, illegal_action
from bots.env.episodes import Episodes
from bots.house import house_bot
from bots.inprocess import as_requests
from bots.kit import Bot, Result
from bots.kit.bot import answer_all, overrides
from referee.cribbage.rules import Rules

Policy: TypeAlias = Callable[[Observation], ArrayLike]
Opponents: TypeAlias = Bot | str | Policy | Sequence[Bot | str | Policy]


def legal_actions(
    given: ArrayLike,
    masks: NDArray[Any],
    games: Sequence[int],
    who: str,
    excused: ArrayLike = False,
) -> list[int]:
    """Return one action for each mask. Raise `ValueError` if one is illegal and not `excused`."""
    actions = np.asarray(given)
    if actions.shape != (len(masks),) or actions.dtype.kind not in "iu":
        shape = f"{actions.dtype} in the shape {actions.shape}"
        raise ValueError(f"{who} needs {len(masks)} whole numbers, not {shape}")
    known = actions.clip(0, len(ACTIONS) - 1)
    allowed = masks[np.arange(len(masks)), known] & (known == actions)
    illegal = np.flatnonzero(np.logical_not(excused) & (allowed == 0))
    if illegal.size:
        index = illegal[0]
        legal = np.flatnonzero(masks[index]).tolist()
        raise ValueError(
            f"for {who} in game {games[index]}, {illegal_action(actions[index], legal)}"
        )
    return list(known.tolist())


def read_opponents(given: Opponents, games: int, players: int) -> list[Bot | Policy]:
    listed = given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
    opponents = [house_bot(each) if isinstance(each, str) else each for each in listed]
    if not opponents:
        raise ValueError("the list of opponents is empty")
    for each in opponents:
        if not isinstance(each, Bot):
            if isinstance(each, type) or not callable(each):
                raise ValueError(f"an opponent is a name, a Bot object or a function, not {each!r}")
        elif players not in each.players or each.tables < min(games, Bot.tables):
            raise ValueError(
                f"the opponent's `players` and `tables` do not allow {games} games of {players}"
            )
    return opponents


def listens(opponent: Bot | Policy) -> bool:
    return isinstance(opponent, Bot) and overrides(opponent, "result")


def tell_results(bot: Bot, games: Episodes, own: list[int], rules: Rules) -> None:
    for seat in range(1, rules.players):
        for line in games.results(own, seat):
            bot.result(Result(line, rules.target))


def move(opponent: Bot | Policy, games: Episodes, waiting: list[int], rules: Rules) -> None:
    """Have an opponent make one move in each of these games."""
    if not isinstance(opponent, Bot):
        seen = games.observe_turns(waiting)
        masks = seen["action_mask"].copy()
        games.act(waiting, legal_actions(opponent(seen), masks, waiting, "the opponent"))
        return
    for start in range(0, len(waiting), opponent.tables):
        batch = waiting[start : start + opponent.tables]
        requests = as_requests(games.requests(batch), rules.target)
        for game, request, said in zip(
            batch, requests, answer_all(opponent, requests), strict=True
        ):
            cards = (said,) if isinstance(said, str) else () if said is None else tuple(said)
            if not games.try_move(game, cards):
                raise ValueError(f"the opponent answered {said!r} to {request}, which is illegal")
