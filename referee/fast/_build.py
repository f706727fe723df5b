"""The build hook, which compiles the modules if it can, and lets the install go on if it cannot."""

import gc
import os
import runpy
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import traceback
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

if TYPE_CHECKING:
    from setuptools import Extension

_sources = runpy.run_path(str(Path(__file__).with_name("sources.py")))
_ERROR_FILE = Path("referee/fast", _sources["BUILD_ERROR"])
# Where it has no wheel, asking for it would fail the whole install.
_ZIG = (
    "ziglang>=0.13; platform_machine in 'x86_64 AMD64 aarch64 arm64 ARM64'"
    " and sys_platform in 'linux darwin win32'"
)
_SHARED = "referee.fast._cython"  # Cython's own support code, which is thus compiled only once
_DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,
    "auto_pickle": False,
    "binding": False,
    "boundscheck": False,
    "emit_code_comments": False,
    "freethreading_compatible": True,
    "infer_types": True,
    "initializedcheck": False,
    "wraparound": False,
}
# A `.py` file must mean what it means uncompiled, so only the engine divides as C does.
_BY_SUFFIX = {".py": {}, ".pyx": {"cdivision": True}}
# With no fused multiply-add, sums are rounded the same way on every processor.
_FLAGS = ["-g0", "-ffp-contract=off", "-pipe", "-w"]
_ZIG_FLAGS = [
    "-s",
    "-fPIC",
    "-DNDEBUG",
    "-fwrapv",
    "-fno-sanitize=undefined",
    "-fno-stack-protector",
]
_FOR_WINDOWS = "ARENA_BUILD_FOR_WINDOWS"  # the folder of a Windows Python, to build its wheel here
# Most of each module is Cython's glue, which runs once or seldom. These keep it quick to compile.
_MACROS: list[tuple[str, str | None]] = [
    ("CYTHON_SMALL_CODE", '__attribute__((cold, optimize("O0")))'),
    ("CYTHON_UNPACK_METHODS", "0"),
    ("CYTHON_USE_PYLONG_INTERNALS", "0"),
]


class _Target(NamedTuple):
    """The Python that zig compiles for."""

    flags: list[str]
    suffix: str
    tag: str | None = None  # of the wheel, if that Python is another system's


def _target() -> _Target:
    # Without a processor's name, zig would use all that this one has, and pip caches the wheel.
    flags = ["-mcpu=baseline"]
    if prefix := os.environ.get(_FOR_WINDOWS):
        (library,) = Path(prefix, "libs").glob("python3?*.lib")
        version = library.stem.removeprefix("python")
        flags += ["-target", "x86_64-windows-gnu", f"-I{prefix}/include", str(library)]
        return _Target(flags, f".cp{version}-win_amd64.pyd", f"cp{version}-cp{version}-win_amd64")
    flags.append(f"-I{sysconfig.get_path('include')}")
    if sys.platform == "win32":
        version = sysconfig.get_config_var("py_version_nodot")
        flags.append(os.path.join(sys.base_prefix, "libs", f"python{version}.lib"))
    elif sys.platform == "darwin":
        flags.append("-Wl,-undefined,dynamic_lookup")
    return _Target(flags, sysconfig.get_config_var("EXT_SUFFIX"))


def needs_zig() -> bool:
    """Return whether to compile with `ziglang`. A compiler that `CC` names is never passed over."""
    if _FOR_WINDOWS in os.environ:
        return True
    if "CC" in os.environ or not Path(sysconfig.get_path("include"), "Python.h").exists():
        return False
    usual = sysconfig.get_config_var("CC")  # Windows has none, and Microsoft's would not do
    return not (usual and shutil.which(usual.split()[0]))


def _module_of(source: Path) -> str:
    return ".".join(source.with_suffix("").parts)


def compile_modules(levels: dict[str, list[str]], scratch: Path) -> dict[Path, Path]:
    """Compile the sources of this folder, by level. Return each module's place, and its file."""
    from Cython.Build import cythonize
    from setuptools import Extension

    level_of = {
        path: level
        for level, patterns in levels.items()
        for pattern in patterns
        for path in sorted(Path().glob(pattern))
    }
    headers = sorted(Path().glob("referee/fast/*.pxd")) + sorted(Path().glob("bots/**/*.pxd"))
    record = _sources["describe_sources"](".", (path.as_posix() for path in (*level_of, *headers)))
    extensions: list[Extension] = []
    for suffix, own_directives in _BY_SUFFIX.items():
        modules = [
            Extension(_module_of(path), [str(path)], extra_compile_args=[f"-{level}", *_FLAGS])
            for path, level in level_of.items()
            if path.suffix == suffix
        ]
        if not extensions:
            support = [str(scratch / "_cython.c")]
            modules.append(Extension(_SHARED, support, extra_compile_args=["-Og", *_FLAGS]))
        extensions += cythonize(
            modules,
            build_dir=str(scratch),
            compiler_directives=_DIRECTIVES | own_directives,
            shared_utility_qualified_name=_SHARED,
            nthreads=os.cpu_count() or 0,
            quiet=True,
        )
    # The largest go first, so that the compilers end together.
    extensions.sort(key=lambda each: sum(map(os.path.getsize, each.sources)), reverse=True)
    for extension in extensions:
        extension.define_macros += _MACROS
        if extension.name == "referee.fast.built":
            extension.define_macros.append(("SOURCES", f'"{record}"'))
    if needs_zig():
        return _compile_with_zig(extensions, scratch)
    return _compile_as_usual(extensions, scratch)


def _compile_as_usual(extensions: list["Extension"], scratch: Path) -> dict[Path, Path]:
    from setuptools import Distribution

    command = Distribution({"ext_modules": extensions}).get_command_obj("build_ext")
    command.build_lib = str(scratch / "lib")
    command.build_temp = str(scratch / "objects")
    command.parallel = os.cpu_count()
    command.ensure_finalized()
    command.run()
    return {Path(file).relative_to(command.build_lib): Path(file) for file in command.get_outputs()}


def _compile_with_zig(extensions: list["Extension"], scratch: Path) -> dict[Path, Path]:
    target = _target()
    cache = {
        "ZIG_GLOBAL_CACHE_DIR": str(scratch / "zig"),
        "ZIG_LOCAL_CACHE_DIR": str(scratch / "zig"),
    }

    def compile_one(extension: "Extension") -> tuple[Path, Path]:
        place = Path(extension.name.replace(".", "/") + target.suffix)
        built = scratch / "lib" / place
        built.parent.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-m", "ziglang", "cc", "-shared", "-o", str(built)]
        command += [*extension.extra_compile_args, *_ZIG_FLAGS]
        command += [f"-D{name}={value}" for name, value in extension.define_macros]
        subprocess.run(
            [*command, *extension.sources, *target.flags], check=True, env=os.environ | cache
        )
        return place, built

    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return dict(threads.map(compile_one, extensions))


@contextmanager
def _errors_to(file: Path) -> Iterator[None]:
    """Keep what is written to standard error, by this process or by the compiler."""
    usual = os.dup(2)
    with file.open("w") as kept:
        os.dup2(kept.fileno(), 2)
        try:
            yield
        finally:
            sys.stderr.flush()
            os.dup2(usual, 2)
            os.close(usual)


class Compile(BuildHookInterface[Any]):
    def dependencies(self) -> list[str]:
        return [_ZIG] if needs_zig() else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        files = self._build(Path(self._scratch.name))
        if version == "editable":
            # Modules are replaced and not overwritten, since a running process may have one loaded.
            for old in (_ERROR_FILE, *files):
                old.unlink(missing_ok=True)
            for place, built in files.items():
                shutil.copy(built, place)
            return
        build_data["force_include"] |= {str(built): str(place) for place, built in files.items()}
        if _ERROR_FILE not in files:
            build_data["pure_python"] = False
            build_data["infer_tag"] = True
            if tag := needs_zig() and _target().tag:
                build_data["tag"] = tag

    def _build(self, scratch: Path) -> dict[Path, Path]:
        """Return the compiled modules by their places, or else a file that says what went wrong."""
        log = scratch / _ERROR_FILE.name
        gc.disable()  # Cython makes many objects, and collecting them would double its time
        with _errors_to(log):
            try:
                return compile_modules(self.config["sources"], scratch)
            except Exception as error:
                sys.stderr.writelines(traceback.format_exception_only(error))
        said = log.read_text(errors="replace")
        self.app.display_warning(f"Nothing is compiled, so it will be slower:\n{said}")
        return {_ERROR_FILE: log}

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
