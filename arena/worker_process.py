"""Start a worker's process. This loads little, so that a command can call it before all else."""

import subprocess
import sys
from collections.abc import Sequence

from referee.processes.system import ProcessTree

BLOCK_SERVICE = "arena.tournament.worker"
_started_early: dict[tuple[str, ...], ProcessTree] = {}


def start_process(module: str, arguments: Sequence[str]) -> "subprocess.Popen[bytes]":
    return _started_early.pop((module, *arguments), None) or _new_process(module, *arguments)


def start_early() -> None:
    """Start the first worker for blocks, so that it loads while the command itself does."""
    _started_early[BLOCK_SERVICE,] = _new_process(BLOCK_SERVICE)


def _new_process(*service: str) -> ProcessTree:
    return ProcessTree(
        [sys.executable, "-P", "-m", "arena.workers", *service],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        pipesize=1 << 18,
    )
