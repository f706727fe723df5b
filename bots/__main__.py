"""`python -m bots NAME` runs a house bot on standard input and output."""

import gc
import sys

from bots.house import HOUSE, house_bot
from bots.kit import run

if len(sys.argv) != 2 or sys.argv[1] not in HOUSE:
    print(f"usage: python -m bots {{{','.join(HOUSE)}}}", file=sys.stderr)
    sys.exit(2)
gc.disable()  # all that is loaded lasts, so the collector is kept off it
bot = house_bot(sys.argv[1])
gc.freeze()
gc.enable()
run(bot)
