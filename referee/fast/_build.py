"""The build's hook. It compiles each group of modules if it can, and the install goes on if not."""

import os
import runpy
import shutil
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "infer_types": True,
}
# With no fused multiply-add, sums are rounded just as Python rounds them.
_FLAGS = ["-O3", "-g0", "-ffp-contract=off"]


def compile_group(patterns: list[str], scratch: Path) -> dict[Path, Path]:
    """Compile the matching sources of this folder. Gives each module's place, and its file."""
    from Cython.Build import cythonize
    from setuptools import Distribution, Extension

    sources = [path for pattern in patterns for path in sorted(Path().glob(pattern))]
    interfaces = filter(Path.exists, (source.with_suffix(".pxd") for source in sources))
    describe = runpy.run_path(str(Path(__file__).with_name("sources.py")))["describe_sources"]
    built_from = describe(".", (path.as_posix() for path in (*sources, *interfaces)))

    def translate(source: Path) -> Any:
        name = ".".join(source.with_suffix("").parts)
        if source.suffix == ".py":  # plain Python, whose types are in the .pxd file beside it
            twin = scratch / source.with_stem(f"_{source.stem}")
            twin.parent.mkdir(parents=True, exist_ok=True)
            twin.write_text(f"{source.read_text()}\nBUILT_FROM = {built_from!r}\n")
            shutil.copy(source.with_suffix(".pxd"), twin.with_suffix(".pxd"))
            name, source = ".".join((*source.parent.parts, twin.stem)), twin
        extension = Extension(
            name,
            [str(source)],
            define_macros=[("SOURCES", f'"{built_from}"')],
            extra_compile_args=[*_FLAGS, *os.environ.get("ARENA_CFLAGS", "").split()],
        )
        options = {"build_dir": str(scratch), "quiet": True, "force": True}
        paths = [str(scratch), os.getcwd()]
        return cythonize(
            [extension], include_path=paths, compiler_directives=_DIRECTIVES, **options
        )

    def build(command: Any) -> tuple[Path, Path]:
        command.run()
        name = command.extensions[0].name
        place = name.replace(".", "/") + sysconfig.get_config_var("EXT_SUFFIX")
        return Path(place), Path(command.get_ext_fullpath(name))

    with ThreadPoolExecutor(os.cpu_count()) as compilers:
        builds = []
        for source in sources:  # Cython takes one at a time, while the compilers work
            command = Distribution({"ext_modules": translate(source)}).get_command_obj("build_ext")
            command.build_lib = command.build_temp = str(scratch)
            command.ensure_finalized()
            builds.append(compilers.submit(build, command))
            for each in builds:
                if each.done():
                    each.result()  # so that a missing compiler ends the attempt at once
        return dict(each.result() for each in builds)


class Compile(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        for group, patterns in self.config["groups"].items():
            try:
                modules = compile_group(patterns, Path(self._scratch.name))
            except Exception as error:
                self.app.display_warning(f"{group} is not compiled, so it will be slower: {error}")
                continue
            for place, built in modules.items():
                if version == "editable":
                    place.unlink(missing_ok=True)  # a running process may have it loaded
                    shutil.copy(built, place)
                else:
                    build_data["force_include"][str(built)] = str(place)
                    build_data["pure_python"], build_data["infer_tag"] = False, True

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
