"""The pool of workers, and the map over every core."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from arena.parallel import map_on_cores
from arena.workers import WorkerLost, Workers
from support import wait_for

pytestmark = pytest.mark.usefixtures("arena", "no_strays")


def test_a_key_keeps_its_worker_and_an_error_comes_back():
    with closing(Workers()) as workers:
        workers.start(2)
        first = {key: workers.ask((os.getpid, ()), key) for key in "ab"}
        assert len(set(first.values())) == 2
        for key in "bba":
            assert workers.ask((os.getpid, ()), key) == first[key]
        with pytest.raises(ZeroDivisionError):
            workers.ask((divmod, (1, 0)), "a")
        assert workers.ask((os.getpid, ()), "a") == first["a"]


def test_closing_the_pool_ends_a_request_and_refuses_more():
    workers = Workers()
    with ThreadPoolExecutor() as threads:
        asked = threads.submit(workers.ask, (time.sleep, (600,)))
        wait_for(lambda: not workers.is_idle)
        workers.close()
        with pytest.raises(WorkerLost):
            asked.result()
    with pytest.raises(WorkerLost):
        workers.ask((os.getpid, ()))


def test_a_map_keeps_its_order_when_workers_help(monkeypatch):
    monkeypatch.setattr("arena.parallel.SECONDS_ALONE", 0)

    def numbers():
        yield 0
        time.sleep(0.5)  # for the workers to load
        yield from range(1, 200)

    assert list(map_on_cores(str, numbers(), jobs=3)) == list(map(str, range(200)))


def test_work_that_no_worker_could_be_sent_fails_however_short():
    with pytest.raises(Exception, match=r"pickle|local object"):
        list(map_on_cores(lambda item: item, [1], jobs=1))
