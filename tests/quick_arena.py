"""The `arena` command, with short roll-outs and no pause between cards."""

import sys

import arena.ui.seat.screen
from arena.cli import main
from support import use_few_worlds

arena.ui.seat.screen._PAUSE_SECONDS = 0
use_few_worlds()
sys.exit(main())
