"""What each compiled module of the kit and the replay gains, by leaving out one at a time."""

import io
import subprocess
import sys
import time
from importlib import import_module
from types import SimpleNamespace

from harness import show

BENCHMARKS = {
    "bots.kit._fields": "greedy answers requests",
    "bots.kit._helpers": "greedy answers requests",
    "bots.kit._views": "a bot reads `request.view`",
    "referee.fast.replay": "logged games are reviewed",
}


def leave_out(module):
    """Put plain code in a compiled module's place."""
    if module == "referee.fast.replay":
        sys.modules[module] = SimpleNamespace(usual_decisions=lambda rules, record: None)
        return
    compiled = import_module(module)
    plain = vars(import_module("referee.cribbage")) | vars(import_module(module.replace("._", ".")))
    for user in [each for name, each in sys.modules.items() if name.startswith("bots.")]:
        for name, value in vars(user).items():
            if callable(value) and getattr(value, "__module__", "") == compiled.__name__:
                setattr(user, name, plain[name])


def seconds_of(module, is_left_out):
    if is_left_out:
        leave_out(module)
    from arena.analysis.review import judge_game
    from bots.house.greedy import Greedy
    from bots.kit.serve import serve
    from referee.cribbage import Rules
    from referee.match import MatchSpec, Replay, set_tables

    class Viewer(Greedy):
        def batch(self, requests):
            return [request.view.legal_moves()[0] for request in requests]

    rules = Rules()
    records = []
    for table in set_tables(MatchSpec(rules, "ab", b"benchmark"), range(1, 101)):
        while table.game.winner is None:
            table.move(table.game.legal_moves()[0])
        records.append(table.record())
    requests = [each.request for record in records for each in Replay(rules, record).decisions()]
    lines = ["hello players=2 target=121"]
    lines += [f"{request} more={-number % 100}" for number, request in enumerate(requests, 1)]

    def work():
        if module == "referee.fast.replay":
            return [judge_game(rules, record) for record in records]
        return serve(Viewer() if module.endswith("views") else Greedy(), lines, io.StringIO())

    times = []
    for _ in range(5):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


if __name__ == "__main__":
    if sys.argv[1:]:
        print(seconds_of(sys.argv[1], sys.argv[2] == "plain"))
        sys.exit()
    for module, what in BENCHMARKS.items():
        plain, compiled = (
            float(subprocess.check_output([sys.executable, __file__, module, kind]))
            for kind in ("plain", "compiled")
        )
        show(f"{module}:", f"{plain / compiled:.2f} times as fast when {what}")
