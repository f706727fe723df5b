"""The judges that use what the champion has learned."""

import threading
from functools import cached_property

from bots.champion.judge import Judge
from bots.champion.model import trained, trained_habits
from bots.champion.multiplayer.model import trained_multiplayer


def new_judge(remember: bool = False) -> Judge:
    return Judge(trained(), trained_habits(), trained_multiplayer, remember)


class _ThisThread(threading.local):
    @cached_property
    def judge(self) -> Judge:
        return new_judge()


this_thread = _ThisThread()
