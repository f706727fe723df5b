"""The imports keep to the layout of `docs/architecture.md`."""

import ast
import itertools
import re
import tomllib

from support import ROOT

# Each may import only from those before it.
LAYERS = """referee.cribbage referee.formats referee.match referee.fast referee.processes
bots.kit bots.house bots.champion bots.inprocess bots.practice
bots.llm bots.encoding bots.env bots.examples bots.__main__
arena.errors arena.workers arena.parallel arena.config arena.store arena.stats arena.analysis
arena.entries arena.tournament arena.api arena.check arena.league
arena.narration arena.sitting
arena.ui.terminal arena.ui.web arena.ui.seat arena.cli arena.__main__"""
PURE = ("referee.cribbage", "referee.formats", "referee.match")
HARMLESS = """collections contextlib copy dataclasses enum functools hashlib itertools json
msgspec random re
secrets struct typing referee"""
SOURCES = [
    path
    for top in ("referee", "bots", "arena")
    for path in sorted((ROOT / top).rglob("*.py"))
    if "starters" not in path.parts
]
COMPILED = [
    path for top in ("referee", "bots") for path in sorted((ROOT / top).rglob("*.p[xy][dx]"))
]


def module_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


def layer_of(module):
    return next((name for name in LAYERS.split() if f"{module}.".startswith(f"{name}.")), None)


def imports():
    """Each importing module, with the module and the name that it imports."""
    for path in SOURCES:
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from ((module_of(path), alias.name, "") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                yield from ((module_of(path), node.module, alias.name) for alias in node.names)


def compiled_imports(word):
    """The same for the compiled modules, whose `word` is "import" or "cimport"."""
    for path in COMPILED:
        text = path.read_text()
        assert not re.search("^include ", text, re.M), f"{path} shares another file's names"
        for module, names in re.findall(rf"^from (\S+) {word} (\([^)]*|.*)", text, re.M):
            yield from ((module_of(path), module, name) for name in re.findall(r"\w+", names))


def crossings(*more):
    for user, module, name in itertools.chain(imports(), compiled_imports("import"), *more):
        if module.partition(".")[0] in ("referee", "bots", "arena") and name:
            source = layer_of(f"{module}.{name}")
            if source != layer_of(user):
                yield user, source, module, name


def test_imports_run_one_way():
    order = LAYERS.split()
    every = list(crossings(compiled_imports("cimport")))
    backwards = [c for c in every if order.index(c[1]) > order.index(layer_of(c[0]))]
    assert backwards == []
    assert len(every) > 100
    assert ("bots.kit.views", "referee.fast", "referee.fast.seat_view", "SeatView") in every


def test_no_package_uses_anothers_underscored_names():
    assert [c for c in crossings() if "._" in f"{c[2]}.{c[3]}"] == []


def test_the_referees_and_the_arenas_packages_are_entered_by_their_doors():
    """Cython calls a class directly only if it is imported from the module that declares it."""
    doors = set(map(module_of, COMPILED)) & set(map(module_of, SOURCES))
    strays = [c for c in crossings() if {c[2], f"{c[2]}.{c[3]}"}.isdisjoint({c[1], *doors})]
    assert [c for c in strays if not c[1].startswith("bots")] == []


def test_the_bots_are_written_once_and_in_python():
    kinds = {".c", ".h", ".pyx", ".pyi"}
    files = (path for top in ("bots", "arena") for path in (ROOT / top).rglob("*"))
    assert [path for path in files if path.suffix in kinds and "starters" not in path.parts] == []
    hook = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    levels = hook["targets"]["wheel"]["hooks"]["custom"]["sources"]
    listed = {ROOT / name for names in levels.values() for name in names if name[:4] == "bots"}
    assert listed == {path.with_suffix(".py") for path in (ROOT / "bots").rglob("*.pxd")}


def test_being_compiled_changes_nothing_but_the_notice():
    users = {user for user, _, name in imports() if name == "COMPILED"}
    assert users == {"arena.cli.dispatch"}


def test_bots_never_touch_processes():
    assert [c for c in crossings() if c[0][:4] == "bots" and c[1] == "referee.processes"] == []


def test_the_pure_parts_have_no_trio_and_no_input_or_output():
    used = {module.partition(".")[0] for user, module, _ in imports() if user.startswith(PURE)}
    assert used <= set(HARMLESS.split())
    for path in (path for path in SOURCES if module_of(path).startswith(PURE)):
        calls = [n for n in ast.walk(ast.parse(path.read_text())) if isinstance(n, ast.Call)]
        assert not {ast.unparse(call.func) for call in calls} & {"open", "print", "input"}, path


def test_the_leagues_core_has_no_trio_no_clock_and_no_input_or_output():
    used = {module for user, module, _ in imports() if user.startswith("arena.league.core")}
    tops = {module.partition(".")[0] for module in used}
    assert tops <= {
        *HARMLESS.split(),
        "anyascii",
        "arena",
        "bisect",
        "datetime",
        "math",
        "operator",
    }
    for path in (ROOT / "arena/league/core").glob("*.py"):
        assert not re.search(r"\b(open|print|now|today)\(", path.read_text()), path


def test_only_the_edges_handle_signals_or_start_an_event_loop():
    edges = "arena.cli.", "arena.api"
    forbidden = {"signal.signal", "trio.open_signal_receiver", "trio.run"}
    users = {user for user, module, name in imports() if f"{module}.{name}" in forbidden}
    for path in SOURCES:
        nodes = ast.walk(ast.parse(path.read_text()))
        if forbidden & {ast.unparse(node) for node in nodes if isinstance(node, ast.Attribute)}:
            users.add(module_of(path))
    assert {user for user in users if not user.startswith(edges)} == {"arena.workers"}


def test_the_layers_that_play_never_print():
    quiet = "arena.tournament", "arena.league", "arena.api", "arena.entries", "arena.check"
    for path in (path for path in SOURCES if module_of(path).startswith(quiet)):
        names = {n.id for n in ast.walk(ast.parse(path.read_text())) if isinstance(n, ast.Name)}
        assert "print" not in names, path
