"""The bubblewrap command line that shuts a bot in."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path

from referee.match import BotSpec
from referee.processes.programs import CannotStart
from referee.processes.pythons import pythons_for

_PACKAGES = Path(__file__).parents[2]
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
_SETTINGS = ("alternatives", "ld.so.*", "java*", "localtime", "ssl/openssl.cnf")  # under /etc
_TEMPORARY_BYTES = 512 << 20
_THREAD_CAPS = re.compile(r"\w+_NUM_THREADS|VECLIB_MAXIMUM_THREADS|GOMAXPROCS")
_APPARMOR = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_USER = "bot"


@cache
def _walls(bwrap: str) -> list[str]:
    """Before version 0.7, as on Ubuntu 22.04, bubblewrap cannot cap a temporary folder."""
    capped = b"--size" in subprocess.run([bwrap, "--help"], capture_output=True).stdout
    walls = ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--clearenv"]
    walls += ["--proc", "/proc", "--dev", "/dev"]
    for folder, size in (("/tmp", _TEMPORARY_BYTES), ("/dev/shm", _TEMPORARY_BYTES // 8)):
        walls += [*(["--size", str(size)] if capped else []), "--tmpfs", folder]
    return [*walls, "--remount-ro", "/dev"]


def require_sandbox() -> None:
    install = "Install bubblewrap 0.5 or later (Debian or Ubuntu: apt install bubblewrap)"
    if not (bwrap := shutil.which("bwrap")):
        raise CannotStart(f"the sandbox needs Linux and the program `bwrap`. {install}")
    command = [bwrap, "--ro-bind", "/", "/", *_walls(bwrap), "true"]
    trial = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if not trial.returncode:
        return
    if "Unknown option" in trial.stderr:
        remedy = install
    elif _APPARMOR.exists() and _APPARMOR.read_text().strip() == "1":
        remedy = (
            "AppArmor blocks it, as it does on Ubuntu 24.04. As root, save this line as"
            " /etc/apparmor.d/bwrap, and then run `systemctl reload apparmor`:\n"
            f"  abi <abi/4.0>, profile bwrap {bwrap} flags=(unconfined) {{ userns, }}"
        )
    else:
        remedy = (
            "Allow unprivileged user namespaces (`sysctl user.max_user_namespaces` must be above"
            " 0). A container must be started with leave to make them"
        )
    raise CannotStart(f"the sandbox does not work here: {trial.stderr.strip()}\n{remedy}")


@contextmanager
def user_list() -> Iterator[int]:
    """The descriptor of an /etc/passwd that names the bot's user and nobody else."""
    with tempfile.TemporaryFile(buffering=0) as file:
        file.write(f"{_USER}:x:{os.getuid()}:{os.getgid()}::/tmp:/bin/sh\n".encode())
        file.seek(0)
        yield file.fileno()


def unseen_links(bot: BotSpec) -> list[str]:
    """A line on each of the first few links that lead from a bot's folder to what it cannot see."""
    return [] if bot.kind == "house" else _unseen_links(Path(bot.dir))


@cache
def _unseen_links(folder: Path) -> list[str]:
    lines = []
    shown = [folder, *map(Path, _SYSTEM), *_python()]
    for parent, folders, files in islice(os.walk(folder), 1000):
        for link in (Path(parent, name) for name in sorted((*folders, *files))):
            if not link.is_symlink() or os.path.isfile(link / "pyvenv.cfg"):
                continue
            if not any(map(Path(os.path.realpath(link)).is_relative_to, shown)):
                lines.append(
                    f"(The sandbox does not follow the link {link.relative_to(folder)}, which leads"
                    " out of the bot's folder. Put a copy in its place.)"
                )
        folders[:] = [name for name in folders if not os.path.isfile(f"{parent}/{name}/pyvenv.cfg")]
    return lines[:3]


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


def _is_link_within(path: Path, shown: list[Path]) -> bool:
    """Such a link is there already, and bubblewrap cannot mount anything over it."""
    return path.is_symlink() and any(other in path.parents for other in shown)


def confine(
    bot: BotSpec,
    argv: list[str],
    outside: Mapping[str, str],
    hidden: Sequence[str],
    building: bool,
    users: int,
) -> list[str]:
    """`outside` holds the variables that the bot would have with no sandbox. `hidden` names the
    files and folders to cover if they lie in something that is shown."""
    folder, program = Path(bot.dir), Path(argv[0])
    pythons = pythons_for(folder, argv)
    others = tuple(f"{path}/" for path in hidden if not f"{folder}/".startswith(f"{path}/"))
    shown = [*map(Path, _SYSTEM), *_python()]
    shown += [
        path
        for path in pythons.shown
        if (bot.kind == "house" or not path.is_relative_to(folder))
        and not f"{path.resolve()}/".startswith(others)
    ]
    shown += [path for pattern in _SETTINGS for path in Path("/etc").glob(pattern)]
    env = {"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": "/tmp", "LANG": "C.UTF-8"}
    env |= {"USER": _USER, "LOGNAME": _USER}
    env |= {name: value for name, value in outside.items() if _THREAD_CAPS.fullmatch(name)}
    if shutil.which(program.name) == argv[0]:
        shown += _toolchain(program)
        env["PATH"] = f"{program.parent}:{env['PATH']}"
        if program.with_name("rustup").exists():
            env["RUSTUP_HOME"] = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))
            shown.append(Path(env["RUSTUP_HOME"]))
    if argv[0] == sys.executable:
        env["PYTHONPATH"] = str(_PACKAGES)
    shown = [path for path in set(shown) if not _is_link_within(path, shown)]

    mounts = {path: ["--ro-bind", str(path), str(path)] for path in shown if path.exists()}
    needed = set(mounts)
    if bot.kind != "house":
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

    for link, real in pythons.links.items():
        if not any(map(link.is_relative_to, mounts)):
            mounts[link] = ["--symlink", str(real), str(link)]

    bwrap = shutil.which("bwrap") or "bwrap"
    command = [bwrap, *_walls(bwrap), "--ro-bind-data", str(users), "/etc/passwd"]
    for path in sorted(mounts):  # outer folders first
        command += mounts[path]
    for path, mount in mounts.items():
        if mount[0] == "--tmpfs":
            command += ["--remount-ro", str(path)]
    for name, value in (env | bot.env).items():
        command += ["--setenv", name, value]
    return [*command, "--remount-ro", "/", "--chdir", str(folder), "--", *argv]
