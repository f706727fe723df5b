"""Reading what to play: configs, bot folders and command-line bots."""

from arena.config.config import Config, Overrides, capped, config_of_bots, read_config
from arena.config.entrants import from_argument, from_arguments, from_folder
from arena.config.league import Kind, LeagueConfig, Source, read_league_config, source_at
from arena.config.naming import MAX_NAME
from arena.config.patterns import is_output
from arena.config.values import seconds, whole_number

__all__ = [
    "MAX_NAME",
    "Config",
    "Kind",
    "LeagueConfig",
    "Overrides",
    "Source",
    "capped",
    "config_of_bots",
    "from_argument",
    "from_arguments",
    "from_folder",
    "is_output",
    "read_config",
    "read_league_config",
    "seconds",
    "source_at",
    "whole_number",
]
