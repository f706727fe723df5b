"""Workers that are forked from a server which has already loaded the arena and champion.

A real worker takes up to a second to load them. The `arena` fixture uses these instead, and the
tests that start the command as a process use real ones.
"""

import multiprocessing.forkserver
import os
import subprocess
import sys
from multiprocessing.connection import Connection
from pathlib import Path

import trio

from arena.workers import _Child

_CONTEXT = multiprocessing.get_context("forkserver")


def start_server():
    """The server finds what it preloads by `PYTHONPATH`, and not by this process's path."""
    _CONTEXT.set_forkserver_preload(["warm_workers", "preloaded"])
    before = dict(os.environ)
    os.environ["PYTHONPATH"] = str(Path(__file__).parent)
    os.environ.pop("ARENA_TEST", None)  # so that no test counts it as a stray
    multiprocessing.forkserver.ensure_running()
    os.environ.clear()
    os.environ.update(before)


def _serve(streams, folder, env, module, arguments):
    for number, stream in enumerate(streams):
        os.dup2(stream.fileno(), number)
        stream.close()
    os.setsid()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    try:
        trio.run(_Child().serve, module, arguments)
    except* BrokenPipeError:
        pass
    os._exit(0)


class WarmProcess:
    """As much of `subprocess.Popen` as `Workers` uses."""

    def __init__(self, module, arguments):
        (its_input, ours), (theirs, its_output) = os.pipe(), os.pipe()
        self.stdin, self.stdout = open(ours, "wb"), open(theirs, "rb")  # noqa: SIM115
        streams = [Connection(each) for each in (its_input, its_output, os.dup(2))]
        work = streams, os.getcwd(), dict(os.environ), module, arguments
        self._process = _CONTEXT.Process(target=_serve, args=work)
        self._process.start()
        self.kill = self._process.kill
        for stream in streams:
            stream.close()

    def wait(self, seconds=None):
        self._process.join(seconds)
        if self._process.is_alive():
            raise subprocess.TimeoutExpired(sys.executable, seconds)
