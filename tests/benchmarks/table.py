"""python tests/benchmarks/table.py: how soon `arena play --web` shows a deal, and gives a hint."""

import os
import sys
import time
from statistics import median, quantiles

from harness import HERE, SCRATCH, show

sys.path.insert(0, str(HERE.parent))
from browsers import chromium, playwright
from tables import Table, by_pointer, prompt_of, sit_down

os.chdir(SCRATCH.name)
dealt, asked, hints = [], [], []
with playwright() as started:
    browser = chromium(started)
    for seed, bots in enumerate([["champion"]] * 3 + [["champion"] * 2, ["champion"] * 3]):
        page, began = browser.new_page(), time.perf_counter()
        with Table(*bots, "--seed", seed, "--no-coach") as table:
            sit_down(page, table)
            page.wait_for_selector("#hand .card")
            dealt.append(time.perf_counter() - began)
            prompt_of(page)
            asked.append(time.perf_counter() - began)
            while (kind := prompt_of(page)) != "over":
                if kind in ("throw", "play"):
                    began = time.perf_counter()
                    page.evaluate("giveHint(drawn.prompt)")
                    hints.append(time.perf_counter() - began)
                    assert page.inner_text("#coach")
                by_pointer(page, kind)
            page.close()
show("the first deal is on screen", f"{median(dealt):.2f} s, and at worst {max(dealt):.2f}")
show("the first move can be made", f"{median(asked):.2f} s, and at worst {max(asked):.2f}")
show("a hint, 95th percentile", f"{1000 * quantiles(hints, n=20)[-1]:.0f} ms of {len(hints)}")
