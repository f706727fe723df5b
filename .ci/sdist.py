"""The sdist's build hook. It packs only tracked files, since a checkout may hold a secret seed."""

import subprocess
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# With no git to ask, as in a download, these are what it takes to build and install.
NEEDED = "*.md", "arena/ui/web/templates/*", "bots/starters/**/*.*", "bots/**/*.npz"
SOURCE = "*.py", "*.pyi", "*.pyx", "*.pxd", "py.typed"


def tracked(root):
    if not (root / ".git").exists():
        source = (f"{top}/**/{name}" for top in ("arena", "bots", "referee") for name in SOURCE)
        found = (file for pattern in (*NEEDED, *source) for file in root.glob(pattern))
        return [".ci/sdist.py", *(file.relative_to(root).as_posix() for file in found)]
    return subprocess.check_output(["git", "ls-files", "-z"], cwd=root, text=True).split("\0")


class TrackedFiles(BuildHookInterface):
    def initialize(self, version, build_data):
        root = Path(self.root)
        for name in tracked(root):
            if (root / name).is_file():
                build_data["force_include"][str(root / name)] = name
