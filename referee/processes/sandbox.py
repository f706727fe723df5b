"""The bubblewrap command line that shuts a bot in."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from referee.match import Entrant
from referee.processes.programs import CannotStart

_PACKAGES = Path(__file__).parents[2]
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
_SETTINGS = ("alternatives", "ld.so.*", "java*", "localtime", "ssl/openssl.cnf")  # under /etc
_TEMPORARY_BYTES = 512 << 20
_WALLS = (
    *("--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--clearenv"),
    *("--proc", "/proc", "--dev", "/dev"),
    *("--size", str(_TEMPORARY_BYTES), "--tmpfs", "/tmp"),
    *("--size", str(_TEMPORARY_BYTES // 8), "--tmpfs", "/dev/shm", "--remount-ro", "/dev"),
)


def require_sandbox() -> None:
    install = "Install bubblewrap 0.7 or later (Debian or Ubuntu: apt install bubblewrap)"
    if not shutil.which("bwrap"):
        raise CannotStart(f"`sandbox: true` needs Linux and the program `bwrap`. {install}")
    command = ["bwrap", "--ro-bind", "/", "/", *_WALLS, "true"]
    trial = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if trial.returncode:
        raise CannotStart(
            f"the sandbox does not work here: {trial.stderr.strip()}\n"
            f"{install}, and allow unprivileged user namespaces"
        )


def _python() -> list[Path]:
    """The arena's interpreter and the kit, but not the checkout that they may lie in."""
    libraries = [Path(path) for path in sys.path if path.endswith("-packages")]
    return [
        Path(sys.prefix),
        Path(sys.base_prefix),
        *libraries,
        _PACKAGES / "bots",
        _PACKAGES / "referee",
    ]


def _toolchain(program: Path) -> list[Path]:
    """The installation of a program on the arena's PATH, such as Node.js in a home folder."""
    found = []
    for folder in {program.parent, program.resolve().parent}:
        prefix = folder.parent
        private = Path.home().is_relative_to(prefix) or prefix.name in (".local", ".cargo")
        found.append(prefix if folder.name in ("bin", "shims") and not private else folder)
    return found


def confine(entrant: Entrant, argv: list[str], hidden: Sequence[str], building: bool) -> list[str]:
    """`hidden` names the files and folders to cover if they lie in something that is shown."""
    folder, program = Path(entrant.dir), Path(argv[0])
    shown = [*map(Path, _SYSTEM), *_python()]
    shown += [path for pattern in _SETTINGS for path in Path("/etc").glob(pattern)]
    env = {"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": "/tmp", "LANG": "C.UTF-8"}
    if shutil.which(program.name) == argv[0]:
        shown += _toolchain(program)
        env["PATH"] = f"{program.parent}:{env['PATH']}"
        if program.with_name("rustup").exists():
            env["RUSTUP_HOME"] = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))
            shown.append(Path(env["RUSTUP_HOME"]))
    if argv[0] == sys.executable:
        env["PYTHONPATH"] = str(_PACKAGES)

    mounts = {path: ["--ro-bind", str(path), str(path)] for path in shown if path.exists()}
    needed = set(mounts)
    if entrant.kind != "house":
        mounts[folder] = ["--bind" if building else "--ro-bind", str(folder), str(folder)]
    covered: list[Path] = []
    for path in sorted(map(Path, hidden)):
        if path in mounts or not path.exists() or any(map(path.is_relative_to, covered)):
            continue
        if any(map(path.is_relative_to, (*needed, *mounts))):
            if path.is_dir():
                mounts[path] = ["--tmpfs", str(path)]
                if not folder.is_relative_to(path):
                    covered.append(path)
            else:
                mounts[path] = ["--ro-bind", os.devnull, str(path)]

    command = [shutil.which("bwrap") or "bwrap", *_WALLS]
    for path in sorted(mounts):  # outer folders first
        command += mounts[path]
    for path, mount in mounts.items():
        if mount[0] == "--tmpfs":
            command += ["--remount-ro", str(path)]
    for name, value in (env | entrant.env).items():
        command += ["--setenv", name, value]
    return [*command, "--remount-ro", "/", "--chdir", str(folder), "--", *argv]
