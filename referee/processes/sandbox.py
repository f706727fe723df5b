"""Build the bubblewrap command line that sandboxes a bot."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import islice, pairwise
from pathlib import Path

from referee.formats.problems import Problem
from referee.formats.text import printable
from referee.match.settings import BotSpec, MatchSettings, Sandbox
from referee.processes.programs import TOOLS, machine_fault
from referee.processes.pythons import pythons_for

_PACKAGES = Path(__file__).parents[2]
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
_SETTINGS = ("alternatives", "ld.so.*", "java*", "localtime", "ssl/openssl.cnf")  # under /etc
WRITABLE = "/tmp", "/dev/shm"  # each is the sandbox's own, and is kept in memory
_SPARE_BYTES = 1 << 20  # that can be written past the limit, so that passing it can be seen
_THREAD_CAPS = re.compile(r"\w+_NUM_THREADS|VECLIB_MAXIMUM_THREADS|GOMAXPROCS")
_ONE_CORE = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "GOMAXPROCS"
_APPARMOR = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_PRLIMIT = os.path.realpath(shutil.which("prlimit", path=os.defpath) or "/usr/bin/prlimit")
_USER = "bot"
_HOST = "arena"


@cache
def _can_cap_folders(bwrap: str) -> bool:
    """Return whether bubblewrap can cap a temporary folder.

    Before 0.7, as on Ubuntu 22.04, it cannot.
    """
    return b"--size" in subprocess.run([bwrap, "--help"], capture_output=True).stdout


def _isolation_flags(bwrap: str, disk: int = 0) -> list[str]:
    capped = _can_cap_folders(bwrap)
    flags = ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--clearenv"]
    flags += ["--proc", "/proc", "--dev", "/dev", "--hostname", _HOST]
    for folder in WRITABLE:
        flags += [*(["--size", str(disk + _SPARE_BYTES)] if capped else []), "--tmpfs", folder]
    return [*flags, "--remount-ro", "/dev"]


def _within_own_limit(kind: str, wanted: int) -> int:
    """Lower a limit to the arena's own, as `ulimit` has set it, which no child can pass."""
    import resource

    _, hard = resource.getrlimit(getattr(resource, f"RLIMIT_{kind}"))
    return wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)


def largest_file(disk: int) -> int:
    """Return the bytes that a bot with so much disk can put in one file on this machine."""
    return _within_own_limit("FSIZE", disk)


def _kernel_limits(disk: int, processes: int) -> list[str]:
    """Return the `prlimit` command that has the kernel enforce limits between the referee's checks.

    Before Linux 5.14, a limit on processes counted all of the user's. Root is not held to one.
    """
    limits = [f"--fsize={_within_own_limit('FSIZE', disk + _SPARE_BYTES)}", "--core=0"]
    if tuple(map(int, re.findall(r"\d+", os.uname().release)[:2])) >= (5, 14):
        limits.append(f"--nproc={_within_own_limit('NPROC', 2 * processes + 2)}")
    return [_PRLIMIT, *limits, "--"]


def lacking_sandbox(bots: Iterable[BotSpec], settings: MatchSettings) -> str | None:
    """If any of these bots needs the sandbox and it does not work here, say what to do."""
    sandboxed_bots = [bot.name for bot in bots if settings.sandbox_for(bot)]
    if not (sandboxed_bots and settings.sandbox and (fault := sandbox_fault())):
        return None
    if settings.sandbox.for_all:
        return fault.advice
    return (
        f"{printable(sandboxed_bots[0])} comes from an archive or a repository, so it runs only"
        f" in the sandbox. {fault.advice}\nIf you trust it with your files, pass --no-sandbox, or"
        " put `sandbox: false` in the config."
    )


def sandbox_fault() -> Problem | None:
    """Try the sandbox. If it does not work on this machine, say why and how to get it."""
    install = "Install bubblewrap 0.5 or later (Debian or Ubuntu: apt install bubblewrap)."
    if not (bwrap := shutil.which("bwrap")):
        return machine_fault("The sandbox needs Linux and the program `bwrap`.", install)
    if not os.path.exists(_PRLIMIT):
        return machine_fault("The sandbox needs the program `prlimit`.", "Install util-linux.")
    command = [bwrap, "--ro-bind", "/", "/", *_isolation_flags(bwrap), "true"]
    trial = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if not trial.returncode:
        return None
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
            " 0). A container must be allowed to make them, and a /proc with no part masked. For"
            " Docker, add --security-opt seccomp=unconfined --security-opt apparmor=unconfined"
            " --security-opt systempaths=unconfined"
        )
    return machine_fault(f"The sandbox does not work here: {trial.stderr.strip()}.", remedy)


@contextmanager
def settings_files() -> Iterator[dict[str, int]]:
    """Yield, by path, descriptors of the files under /etc that name the bot's user and its host."""
    texts = {
        "passwd": f"{_USER}:x:{os.getuid()}:{os.getgid()}::/tmp:/bin/sh",
        "group": f"{_USER}:x:{os.getgid()}:",
        "hosts": f"127.0.0.1 localhost {_HOST}\n::1 localhost",
        "nsswitch.conf": "passwd: files\ngroup: files\nhosts: files dns",
    }
    with ExitStack() as stack:
        files = {}
        for name, text in texts.items():
            files[f"/etc/{name}"], sink = os.pipe()
            stack.callback(os.close, files[f"/etc/{name}"])
            with open(sink, "w") as file:
                file.write(f"{text}\n")
        yield files


def notes_on_hidden_files(bot: BotSpec) -> list[str]:
    """Say which files a bot may have missed, because the sandbox does not show them."""
    if bot.shares_dir:
        return ["(The sandbox shows only the files that its command names. For more, set `dir`.)"]
    return [] if bot.kind == "house" else _broken_link_notes(Path(bot.dir))


@cache
def _broken_link_notes(folder: Path) -> list[str]:
    """Describe the first few links that lead out of a bot's folder and out of the sandbox."""
    lines = []
    shown = [folder, *map(Path, _SYSTEM), *_arena_paths()]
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


def _arena_paths() -> list[Path]:
    """Return the arena's interpreter and the kit, but not the checkout that they may lie in."""
    libraries = [Path(path) for path in sys.path if path.endswith("-packages")]
    return [
        Path(sys.prefix),
        Path(sys.base_prefix),
        *libraries,
        _PACKAGES / "bots",
        _PACKAGES / "referee",
    ]


@cache
def _links_into_usr() -> dict[Path, str]:
    """Return the target of each system folder that is only a link, as `/bin` is to `usr/bin`."""
    targets = {Path(folder): os.path.realpath(folder) for folder in _SYSTEM}
    return {link: target for link, target in targets.items() if target == f"/usr{link}"}


@cache
def _toolchain(program: Path) -> list[Path]:
    """Return the installation of a program on our PATH, such as Node.js in a home folder."""
    found = []
    for folder in {program.parent, program.resolve().parent}:
        prefix = folder.parent
        private = Path.home().is_relative_to(prefix) or prefix.name in (".local", ".cargo")
        found.append(prefix if folder.name in ("bin", "shims") and not private else folder)
    return found


@cache
def _tools(path: str) -> list[Path]:
    """Return the well-known compilers and interpreters on a PATH, which any build may call."""
    found = (shutil.which(tool, path=path) for tool in TOOLS)
    return [Path(program) for program in found if program and os.path.isabs(program)]


def _covers(hidden: Sequence[str], mounted: Collection[Path], own: Path) -> dict[Path, list[str]]:
    """Return the mounts that cover each hidden path which lies in something that is shown."""
    within = tuple(f"{path}/" for path in mounted)
    covers: dict[Path, list[str]] = {}
    covered: list[Path] = []
    for path in sorted(Path(each) for each in hidden if each.startswith(within)):
        if path in mounted or not path.exists() or any(map(path.is_relative_to, covered)):
            continue
        covers[path] = (
            ["--tmpfs", str(path)] if path.is_dir() else ["--ro-bind", os.devnull, str(path)]
        )
        if not own.is_relative_to(path):
            covered.append(path)
    return covers


def _is_link_within(path: Path, shown: set[Path]) -> bool:
    """Return whether it is a link that is already shown, which bubblewrap cannot mount over."""
    return os.path.islink(path) and not shown.isdisjoint(path.parents)


def _in_order(mounts: Mapping[Path, list[str]]) -> Iterator[list[str]]:
    """Yield the mounts, outer folders first, without those that would show nothing more.

    Each mount takes bubblewrap longer than the one before.
    """
    around: list[tuple[str, str]] = []  # each mount that this one lies in, and its kind
    for path in sorted(mounts, key=lambda path: path.parts):
        name = str(path)
        mount = mounts[path]
        while around and not name.startswith(f"{around[-1][0]}/"):
            around.pop()
        kind = "shown" if mount[:2] == ["--ro-bind", name] else "other"
        if not (kind == "shown" and around and around[-1][1] == kind and _is_real(name)):
            around.append((name, kind))
            yield mount


def _is_real(path: str) -> bool:
    return os.path.realpath(path) == path


def _named_paths(bot: BotSpec) -> set[Path]:
    """Return the files, folders and modules in a bot's folder that its commands name."""
    words = [*bot.run, *bot.build]
    modules = [word.partition(".")[0] for flag, word in pairwise(words) if flag == "-m"]
    names = [*words, *(word.partition("=")[2] for word in words), *bot.env.values()]
    names += [*modules, *(f"{module}.py" for module in modules)]
    paths = (Path(os.path.normpath(os.path.join(bot.dir, name))) for name in names if name)
    return {path for path in paths if path.is_relative_to(bot.dir) and os.path.exists(path)}


def _others_in(folder: Path, named: Collection[Path]) -> Iterator[str]:
    """Yield all that is in a folder beside the paths that are named."""
    for path in [] if folder in named else folder.iterdir():
        if any(each.is_relative_to(path) for each in named):
            yield from _others_in(path, named)
        elif not path.is_symlink():
            yield str(path)


def confine(
    bot: BotSpec,
    argv: list[str],
    outside: Mapping[str, str],
    sandbox: Sandbox,
    building: bool,
    files: Mapping[str, int],
) -> list[str]:
    """Return the command that runs `argv` in the sandbox.

    `outside` holds the variables that the bot would have with none, and `files` its settings.
    """
    folder = Path(bot.dir)
    program = Path(argv[0])
    pythons = pythons_for(folder, argv)
    apart = (path for path in sandbox.hidden if not f"{bot.dir}/".startswith(f"{path}/"))
    others = tuple(f"{path}/" for path in (*apart, *sandbox.stores))
    shown = [*map(Path, _SYSTEM), *_arena_paths()]
    shown += [
        path
        for path in set(pythons.shown)
        if (bot.kind == "house" or bot.shares_dir or not path.is_relative_to(folder))
        and not f"{path.resolve()}/".startswith(others)
    ]
    shown += [path for pattern in _SETTINGS for path in Path("/etc").glob(pattern)]
    env = {"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": "/tmp", "LANG": "C.UTF-8"}
    env |= {"USER": _USER, "LOGNAME": _USER} | dict.fromkeys(_ONE_CORE, "1")
    env |= {name: value for name, value in outside.items() if _THREAD_CAPS.fullmatch(name)}
    search = os.environ.get("PATH", "")
    tools = [program] if shutil.which(program.name) == argv[0] else []
    tools += _tools(search) if bot.kind != "house" else []
    places = {str(tool.parent): tool for tool in tools}
    in_order = [place for place in search.split(os.pathsep) if place.rstrip("/") in places]
    env["PATH"] = os.pathsep.join([*in_order, env["PATH"]])
    shown += [part for tool in set(tools) for part in _toolchain(tool)]
    if any(tool.with_name("rustup").exists() for tool in places.values()):
        env["RUSTUP_HOME"] = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))
        shown.append(Path(env["RUSTUP_HOME"]))
    if argv[0] == sys.executable:
        env["PYTHONPATH"] = str(_PACKAGES)
    distinct = set(shown)
    shown = [path for path in distinct if not _is_link_within(path, distinct)]

    mounts = {path: ["--ro-bind", str(path), str(path)] for path in shown if path.exists()}
    hidden = [*sandbox.hidden, *sandbox.stores]
    if bot.shares_dir and not building:
        mounts[folder] = ["--tmpfs", str(folder)]
        mounts |= {path: ["--ro-bind", str(path), str(path)] for path in _named_paths(bot)}
    elif bot.kind != "house":
        if bot.shares_dir:  # a build must be able to add files there, so the others are covered
            hidden += _others_in(folder, {*mounts, *_named_paths(bot)})
        mounts[folder] = ["--bind" if building else "--ro-bind", str(folder), str(folder)]
    filled = [path for path, mount in mounts.items() if mount[0] != "--tmpfs"]
    mounts |= _covers(hidden, filled, folder)

    for link, real in pythons.links.items():
        if mounts.keys().isdisjoint([link, *link.parents]):
            mounts[link] = ["--symlink", str(real), str(link)]
    for link, target in _links_into_usr().items():  # a link is quicker to make than a mount
        if not any(str(path).startswith(f"{link}/") for path in mounts):
            mounts[link] = ["--symlink", target, str(link)]

    bwrap = shutil.which("bwrap") or "bwrap"
    limits = bot.limits.in_force(sandboxed=True, building=building)
    assert limits.disk and limits.processes
    command = [bwrap, *_isolation_flags(bwrap, limits.disk)]
    for name, descriptor in files.items():
        command += ["--file", str(descriptor), name]
    for mount in _in_order(mounts):
        command += mount
    for path, mount in mounts.items():
        if mount[0] == "--tmpfs" and str(path) not in WRITABLE:
            command += ["--remount-ro", str(path)]
    for name, value in (env | bot.env).items():
        command += ["--setenv", name, value]
    command += ["--remount-ro", "/", "--chdir", str(folder), "--"]
    return [*command, *_kernel_limits(limits.disk, limits.processes), *argv]
