"""This package reads what to play: configs, bot folders, and bots named on the command line."""

from arena.config.botyaml import bot_yaml_in, budget_in, from_folder, model_yaml_in, read_env
from arena.config.classlist import ClassList, ListedPerson, plain_id
from arena.config.config import (
    DUEL_GAMES,
    DUEL_MARGIN,
    MAX_MATCHES,
    RATED_GAMES,
    YARDSTICK,
    Config,
    Overrides,
    config_of_bots,
    config_of_duel,
    config_of_rating,
    default_move_time,
    read_config,
    sandbox_of,
)
from arena.config.entry import SOURCE_LANGUAGES, Entry, Kind, entry_at, entry_of_argument
from arena.config.grading import Grading
from arena.config.ignored import ENVIRONMENT_MARK, is_clutter, is_environment, is_output, is_scratch
from arena.config.inplace import from_argument, from_arguments, in_place
from arena.config.layouts import ID_HEADINGS, folded
from arena.config.league import MAX_ENTRANTS, LeagueConfig, read_league_config
from arena.config.models import MODEL_COMMAND, address_of, money
from arena.config.naming import MAX_NAME, is_secret
from arena.config.settings import Setting, read_setting
from arena.config.sheets import CsvStyle
from arena.config.textfiles import read_text
from arena.config.values import MAX_JOBS, margin_points, seconds, whole_number
from arena.config.yamlfile import Node, parse_yaml, read_field

__all__ = [
    "DUEL_GAMES",
    "DUEL_MARGIN",
    "ENVIRONMENT_MARK",
    "ID_HEADINGS",
    "MAX_ENTRANTS",
    "MAX_JOBS",
    "MAX_MATCHES",
    "MAX_NAME",
    "MODEL_COMMAND",
    "RATED_GAMES",
    "SOURCE_LANGUAGES",
    "YARDSTICK",
    "ClassList",
    "Config",
    "CsvStyle",
    "Entry",
    "Grading",
    "Kind",
    "LeagueConfig",
    "ListedPerson",
    "Node",
    "Overrides",
    "Setting",
    "address_of",
    "bot_yaml_in",
    "budget_in",
    "config_of_bots",
    "config_of_duel",
    "config_of_rating",
    "default_move_time",
    "entry_at",
    "entry_of_argument",
    "folded",
    "from_argument",
    "from_arguments",
    "from_folder",
    "in_place",
    "is_clutter",
    "is_environment",
    "is_output",
    "is_scratch",
    "is_secret",
    "margin_points",
    "model_yaml_in",
    "money",
    "parse_yaml",
    "plain_id",
    "read_config",
    "read_env",
    "read_field",
    "read_league_config",
    "read_setting",
    "read_text",
    "sandbox_of",
    "seconds",
    "whole_number",
]
