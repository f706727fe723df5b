"""Reading what to play: configs, bot folders and command-line bots."""

from arena.config.config import Config, read_config
from arena.config.entrants import from_argument, from_arguments
from arena.config.naming import MAX_NAME
from arena.config.values import whole_number

__all__ = ["MAX_NAME", "Config", "from_argument", "from_arguments", "read_config", "whole_number"]
