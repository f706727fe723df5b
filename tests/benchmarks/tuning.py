"""python tests/benchmarks/tuning.py [four] [ten] [idle]: how well `arena tune` does.

The bot is the C starter, which plays at random in a share of its decisions. That share grows with
the square of each setting's distance from a value of its own, so those values are the best.
"""

import os
import subprocess
from pathlib import Path

from harness import SCRATCH, arena, choose_parts, run, show

BEST = [0.2, 0.75, 0.35, 0.85, 0.7, 0.15, 0.8, 0.3, 0.25, 0.65]
START_SLIPS = 0.085  # the share of decisions at the start, which costs about 6 points
SLIPS = """
static double share[10];
static int settings;

static int slips(const char *request) {
    unsigned random = strtoul(field(request, "random"), NULL, 10);
    return (random >> 8) % 100000 < 100000 * share[random % settings];
}

static Cards at_random(const char *request, const char *from, int size) {
    Cards all = cards(request, from);
    int first = strtoul(field(request, "random"), NULL, 10) / 11 % all.size;
    return (Cards){size, {all.card[first], all.card[(first + 3) % all.size]}};
}

int main(void) {
    double best[] = {BEST};
    for (char name[] = "X0"; settings < 10 && getenv(name); name[1]++, settings++) {
        double distance = atof(getenv(name)) - best[settings];
        share[settings] = atof(getenv("STEEPNESS")) * distance * distance;
    }
    settings += !settings;
"""

os.chdir(SCRATCH.name)
arena("new", "starter", "--lang", "c")
source = Path("starter/bot.c").read_text()
for old, new in {
    "int main(void) {": SLIPS.replace("BEST", str(BEST)[1:-1]),
    "starter < 52; starter++": "starter < 52; starter += 26",  # to think less
    "choose_discard(line)": 'slips(line) ? at_random(line, "hand", 2) : choose_discard(line)',
    '"play", (Cards)': '"play", slips(line) ? at_random(line, "legal", 1) : (Cards)',
}.items():
    assert old in source
    source = source.replace(old, new)
subprocess.run(["cc", "-O3", "-xc", "-o", "bot", "-"], input=source, text=True, check=True)
PROGRAM = os.path.abspath("bot")


def tuned(env, names, games, seed, against=PROGRAM):
    folder = Path(f"tuned-{len(os.listdir())}")
    folder.mkdir()
    (folder / "bot.yaml").write_text(f"run: [{PROGRAM}]\nenv: {env}")
    ranges = [f"{name}=0.0..1.0" for name in names]
    flags = "--against", against, "--games", games, "--seed", seed, "--json"
    return arena("tune", folder, *ranges, *flags, "--out", f"{folder}-run")


def points_behind(env):
    """Against the best values, in 20,000 other games."""
    bots = [{"name": "it", "run": [PROGRAM], "env": env}, {"name": "best", "run": [PROGRAM]}]
    rows = run(bots, 20_000)[0].figures["standings"]
    return next(50 - 100 * row["win_rate"] for row in rows if row["bot"] == "it")


def search(size, within):
    names = [f"X{n}" for n in range(size)]
    steepness = START_SLIPS * size / sum((0.5 - best) ** 2 for best in BEST[:size])
    start = {"STEEPNESS": steepness} | dict.fromkeys(names, 0.5)
    show("the start", f"{points_behind(start):.2f} points behind")
    ends = [
        points_behind(start | tuned(start, names, 100_000, seed).figures["best"])
        for seed in range(10)
    ]
    show("ten seeds", " ".join(f"{end:.2f}" for end in ends))
    show(f"within {within}", f"{sum(end <= within for end in ends)} of 10")


def idle():
    """The bot never reads these settings."""
    env = {"STEEPNESS": 0.5, "X0": 0.5}
    ends = [tuned(env, "ABCD", 5000, seed).figures["gain_ci"] for seed in range(20)]
    show("gains claimed", f"{sum(low > 0 for low, _ in ends)} of 20")


parts = {"four": lambda: search(4, 0.5), "ten": lambda: search(10, 1), "idle": idle}
choose_parts(parts, parts)
