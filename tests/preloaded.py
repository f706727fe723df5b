"""What the server of `warm_workers.py` loads before it forks."""

import arena.check
import arena.parallel
import arena.tournament.worker
import arena.ui.web
from arena.analysis.champion import evaluate
from arena.ui.web.rendering import _templates
from referee.cribbage.game import Game
from referee.cribbage.rules import Rules
from support import use_few_worlds

for players in (2, 3, 4):
    game = Game(Rules(players), 1)
    evaluate([game.view(game.turn)])
for name in _templates().list_templates(["html"]):
    _templates().get_template(name)
arena.parallel.usable_cores = lambda: 1  # the other cores are busy with other tests
use_few_worlds()
