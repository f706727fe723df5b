"""The bots, and the means to write them. `docs/kit.md` lists what is public."""

from importlib import import_module

import_module("referee.fast")  # which decides whether this package's modules are loaded compiled
