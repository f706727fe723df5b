"""What is shipped, and what happens when the build fails."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
from importlib.util import find_spec
from pathlib import Path

from support import ARENA, ROOT, as_repository, need


def test_a_failed_build_installs_the_sources_and_the_version_gives_the_compilers_error():
    need(find_spec("hatchling") and find_spec("Cython"), "hatchling with Cython")
    shutil.copytree(ROOT / "referee", "referee", ignore=shutil.ignore_patterns("*.so"))
    project = (ROOT / "pyproject.toml").read_text()
    project = re.sub(r"(?s)Og = \[.*?\n\n", 'O1 = ["referee/fast/built.pyx"]\n\n', project)
    Path("pyproject.toml").write_text(project)
    for name in ("README.md", "protocol.md"):
        Path(name).touch()
    Path("cc").write_text("#!/bin/sh\necho 'error: unknown flag -fsomething' >&2; exit 1\n")
    Path("cc").chmod(0o755)
    env = os.environ | {"CC": str(Path("cc").resolve()), "ARENA_PLAIN": ""}
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel"]
    assert "unknown flag" in subprocess.check_output(
        build, env=env, stderr=subprocess.STDOUT, text=True
    )
    (wheel,) = Path("dist").glob("*-none-any.whl")
    shutil.unpack_archive(wheel, "installed", "zip")
    said = subprocess.run(
        [*ARENA, "--version"], cwd="installed", env=env, capture_output=True, text=True
    )
    assert said.stdout.endswith("0.5.0 plain\n")
    assert "error: unknown flag -fsomething" in said.stderr


def test_the_sdist_holds_only_tracked_files():
    need(find_spec("hatchling"), "hatchling")
    from hatchling.builders.sdist import SdistBuilder

    tracked = {name: (ROOT / name).read_text() for name in ("pyproject.toml", ".ci/sdist.py")}
    as_repository("checkout", tracked | {"README.md": "", "arena/api.py": ""})
    for secret in ("league.json", "arena/league.json"):
        Path("checkout", secret).write_text("a seed")
    (made,) = SdistBuilder(str(Path("checkout").resolve())).build(directory=".")
    with tarfile.open(made) as sdist:
        names = {name.partition("/")[2] for name in sdist.getnames()}
    assert names - {".gitignore"} == {*tracked, "README.md", "arena/api.py", "PKG-INFO"}


def test_every_package_says_that_it_is_typed():
    assert [
        top for top in ("arena", "bots", "referee") if not (ROOT / top / "py.typed").exists()
    ] == []
