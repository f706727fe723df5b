"""The build's hook. It compiles each Cython module if it can, and the install goes on if not."""

import os
import runpy
import shutil
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_HERE = Path(__file__).parent


def compile_module(source: Path, name: str, scratch: Path) -> Path:
    from Cython.Build import cythonize
    from setuptools import Distribution, Extension

    digest = runpy.run_path(str(_HERE / "sources.py"))["source_digest"](str(source.parent))
    if source.suffix == ".py":  # plain Python, whose types are in the .pxd file beside it
        twin = scratch.joinpath(*name.split(".")).with_suffix(".py")
        twin.parent.mkdir(parents=True, exist_ok=True)
        twin.write_text(f"{source.read_text()}\nBUILT_FROM = {digest}\n")
        shutil.copy(source.with_suffix(".pxd"), twin.with_suffix(".pxd"))
        source = twin
    extension = Extension(
        name,
        [str(source)],
        define_macros=[("SOURCE_DIGEST", f"{digest}UL")],
        # With no fused multiply-add, sums are rounded just as Python rounds them.
        extra_compile_args=[
            "-O3",
            "-g0",
            "-ffp-contract=off",
            *os.environ.get("ARENA_CFLAGS", "").split(),
        ],
    )
    modules = cythonize(
        [extension], include_path=[str(scratch)], build_dir=str(scratch), quiet=True, force=True
    )
    build = Distribution({"ext_modules": modules}).get_command_obj("build_ext")
    build.build_lib = build.build_temp = str(scratch)
    build.ensure_finalized()
    build.run()
    return Path(build.get_ext_fullpath(name))


class Compile(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        for source in map(Path, self.config["modules"]):
            stem = "_" + source.stem.lstrip("_")
            name = ".".join((*source.parent.parts, stem))
            try:
                built = compile_module(source, name, Path(self._scratch.name))
            except Exception as error:
                self.app.display_warning(f"{name} is not compiled, so it will be slower: {error}")
                continue
            place = source.with_name(stem + sysconfig.get_config_var("EXT_SUFFIX"))
            if version == "editable":
                place.unlink(missing_ok=True)  # a running process may have it loaded
                shutil.copy(built, place)
            else:
                build_data["force_include"][str(built)] = str(place)
                build_data["pure_python"], build_data["infer_tag"] = False, True

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
