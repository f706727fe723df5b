"""The judges that use what the champion has learned."""

import threading

from bots.champion.judge import Judge
from bots.champion.model import trained, trained_habits
from bots.champion.multiplayer.model import trained_multiplayer


class _Judges(threading.local):
    judge: Judge | None = None


_judges = _Judges()


def new_judge(remember: bool = False) -> Judge:
    return Judge(trained(), trained_habits(), trained_multiplayer, remember)


def own_judge() -> Judge:
    """Return this thread's judge."""
    if _judges.judge is None:
        _judges.judge = new_judge()
    return _judges.judge
