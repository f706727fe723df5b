"""This build hook compiles the modules if it can, and lets the install go on if it cannot."""

import gc
import os
import runpy
import shlex
import shutil
import subprocess
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_DIRECTIVES = {
    "language_level": 3,
    "binding": False,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "infer_types": True,
    "emit_code_comments": False,
}
# With no fused multiply-add, sums are rounded the same way on every processor.
_FLAGS = ["-g0", "-ffp-contract=off", "-pipe", "-w"]
# Most modules spend their time in Python's own functions, and are compiled with less effort.
_FOR_SPEED = "-O2"
_FOR_GLUE = "-O1"
_HOT = "blake2", "deck", "game", "lines", "replies", "scoring", "tables", "_encoding"


def _c_files(source: Path, suffix: str) -> list[Path]:
    """Return the C files in a module's folder, which are compiled into it."""
    return sorted(source.parent.glob(f"*{suffix}"))


def _size(source: Path) -> int:
    return sum(file.stat().st_size for file in (source, *_c_files(source, ".c")))


def _describe(sources: list[Path]) -> str:
    """Return the record of what the modules were compiled from."""
    files = list(sources)
    for source in sources:
        files += filter(Path.exists, [source.with_suffix(".pxd")])
        files += _c_files(source, ".[ch]")
    describe = runpy.run_path(str(Path(__file__).with_name("sources.py")))["describe_sources"]
    return str(describe(".", (path.as_posix() for path in files)))


def _translate(source: Path, scratch: Path) -> Path:
    """Translate a module into C, and return that file."""
    from Cython.Compiler import Main

    translated = scratch / source.with_suffix(".c")
    translated.parent.mkdir(parents=True, exist_ok=True)
    options = {"include_path": [os.getcwd()], "compiler_directives": _DIRECTIVES}
    if Main.compile(str(source), output_file=str(translated), **options).num_errors:
        raise RuntimeError(f"Cython could not translate {source}")
    return translated


def _compiler(level: str) -> list[str]:
    """Return the command that builds a module as this Python was built, with `CC` and `CFLAGS`."""
    compiler, flags, shared, linker = (
        shlex.split(sysconfig.get_config_var(name) or "")
        for name in ("CC", "CFLAGS", "CCSHARED", "LDSHARED")
    )
    if not linker:
        raise RuntimeError("this Python names no C compiler")
    own = shlex.split(" ".join(os.environ.get(name, "") for name in ("CFLAGS", "LDFLAGS")))
    chosen = shlex.split(os.environ.get("CC", "")) or compiler
    include = f"-I{sysconfig.get_path('include')}"
    return [
        *chosen,
        *linker[len(compiler) :],
        *flags,
        *shared,
        level,
        *_FLAGS,
        *own,
        include,
        "-I.",
    ]


def _compile(source: Path, translated: Path, built_from: str) -> tuple[Path, Path]:
    """Compile a module. Return its place in the package, and its file."""
    suffix = sysconfig.get_config_var("EXT_SUFFIX")
    built = translated.with_suffix(suffix)
    parts = []
    for file in _c_files(source, ".c"):
        parts.append(translated.with_name(f"{file.stem}.o"))
        subprocess.check_call([*_compiler(_FOR_SPEED), "-c", file, "-o", parts[-1]])
    level = _FOR_SPEED if source.stem in _HOT else _FOR_GLUE
    record = f'-DSOURCES="{built_from}"'
    subprocess.check_call([*_compiler(level), record, translated, *parts, "-o", built])
    return source.with_suffix(suffix), built


def compile_modules(patterns: list[str], scratch: Path) -> dict[Path, Path]:
    """Compile the matching sources of this folder. Return each module's place, and its file."""
    sources = [path for pattern in patterns for path in sorted(Path().glob(pattern))]
    built_from = _describe(sources)
    # The largest go first, so that the compilers end together.
    sources.sort(key=_size, reverse=True)
    with ThreadPoolExecutor(os.cpu_count()) as compilers:
        builds = []
        for source in sources:  # Cython takes one at a time, while the compilers work
            builds.append(
                compilers.submit(_compile, source, _translate(source, scratch), built_from)
            )
            for each in builds:
                if each.done():
                    each.result()  # so that a missing compiler ends the attempt at once
        return dict(each.result() for each in builds)


class Compile(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        gc.disable()  # Cython makes many objects, and collecting them would double its time
        try:
            modules = compile_modules(self.config["sources"], Path(self._scratch.name))
        except Exception as error:
            self.app.display_warning(f"The engine is not compiled, so it will be slower: {error}")
            return
        for place, built in modules.items():
            if version == "editable":
                place.unlink(missing_ok=True)  # a running process may have it loaded
                shutil.copy(built, place)
            else:
                build_data["force_include"][str(built)] = str(place)
                build_data["pure_python"] = False
                build_data["infer_tag"] = True

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
