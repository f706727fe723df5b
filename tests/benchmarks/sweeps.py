"""python tests/benchmarks/sweeps.py: the games that shared cards save in the tutorial's sweep."""

import os
import re
import statistics

from harness import HERE, SCRATCH, arena, run, show

os.chdir(SCRATCH.name)
arena("new", "mybot")
with open("mybot/bot.py") as file:
    source = file.read()
for diff in re.findall(r"```diff\n(.*?)```", (HERE / "../../docs/tutorial.md").read_text(), re.S):
    source = source.replace(*("".join(re.findall(f"(?m)^[{s}](.*\n)", diff)) for s in "-+"))
with open("mybot/bot.py", "w") as file:
    file.write(source)

sweep = {"dir": os.path.abspath("mybot"), "sweep": {"CRIB": [0.5, 0.75, 1, 1.25, 1.5]}}
figures = run([sweep, "expert"], 20_000)[0].figures
errors = {row["bot"]: row["win_rate_ci"][1] - row["win_rate_ci"][0] for row in figures["standings"]}
best, *others = figures["sweep"]
savings = []
for other in others:
    low, high = other["gap_ci"]
    savings.append((errors[best["bot"]] ** 2 + errors[other["bot"]] ** 2) / (high - low) ** 2)
    show(
        other["bot"],
        f"{other['gap']:+.2%} ±{(high - low) / 2:.2%}; {savings[-1]:.1f} x fewer games",
    )
show("on the whole", f"{statistics.geometric_mean(savings):.1f} x fewer games")
