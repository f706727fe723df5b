"""List the languages and packages that this machine has for its entrants' bots."""

import platform
import shutil
from dataclasses import dataclass
from importlib import metadata

from arena.config.botyaml import from_folder
from arena.config.entry import SOURCE_LANGUAGES
from arena.entries.layout import STARTERS
from referee.match.settings import PYTHON


@dataclass(frozen=True)
class InstalledTools:
    languages: dict[str, str]  # those whose starters it can build and run, by their files' ending
    python: str  # its version
    packages: list[str]

    @classmethod
    def here(cls) -> "InstalledTools":
        starters = {end: from_folder(STARTERS / name) for end, name in SOURCE_LANGUAGES.items()}
        tools = {end: (bot.build or bot.run)[0] for end, bot in starters.items()}
        ends = [end for end, tool in tools.items() if tool == PYTHON or shutil.which(tool)]
        about = (each.metadata for each in metadata.distributions())
        packages = {f"{each['Name']} {each['Version']}" for each in about}
        languages = {end: SOURCE_LANGUAGES[end] for end in ends}
        return cls(languages, platform.python_version(), sorted(packages, key=str.lower))
