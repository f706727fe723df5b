"""The rules of `docs/architecture.md` that the layers in `pyproject.toml` cannot state."""

import ast
from collections import Counter
from functools import cache

import pytest

from support import ROOT

PURE = "referee/cribbage", "referee/formats", "referee/match", "arena/league/core"
QUIET = "arena/tournament", "arena/league", "arena/api.py", "arena/entries", "arena/check"


@cache
def nodes_by_file():
    paths = (path for top in ("referee", "bots", "arena") for path in (ROOT / top).rglob("*.py"))
    return {
        path.relative_to(ROOT).as_posix(): list(ast.walk(ast.parse(path.read_text("utf-8"))))
        for path in paths
        if "starters" not in path.parts
    }


def files_that_call(*names):
    return {
        file
        for file, nodes in nodes_by_file().items()
        if any(isinstance(node, ast.Call) and ast.unparse(node.func) in names for node in nodes)
    }


@pytest.mark.parametrize(
    ("places", "calls"), [(PURE, ("open", "input", "print", "datetime.now")), (QUIET, ("print",))]
)
def test_the_lower_layers_leave_input_and_output_to_others(places, calls):
    callers = files_that_call(*calls)
    assert callers
    assert [file for file in callers if file.startswith(places)] == []


def test_only_the_edges_handle_signals_or_start_an_event_loop():
    callers = files_that_call("signal.signal", "trio.open_signal_receiver", "trio.run")
    others = {file for file in callers if not file.startswith("arena/cli/")}
    assert others == {"arena/api.py", "arena/workers.py"}


def test_no_two_public_classes_share_a_name():
    nodes = (node for nodes in nodes_by_file().values() for node in nodes)
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, times in names.items() if times > 1 and name[0] != "_"] == []


def test_the_bots_are_written_once_and_in_python():
    files = (path for top in ("bots", "arena") for path in (ROOT / top).rglob("*"))
    others = [path for path in files if path.suffix in {".c", ".h", ".pyx", ".pyi"}]
    assert [path for path in others if "starters" not in path.parts] == []
