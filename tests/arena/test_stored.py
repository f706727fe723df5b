"""Whatever is written can be read back, and nothing old goes before the new is on the disk."""

import errno
import gzip
import os
import random
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta, timezone
from pathlib import Path

import msgspec
import pytest
import trio
from msgspec import inspect
from platformdirs import user_cache_path

from arena.analysis.cost_cache import CostCache
from arena.analysis.totals import JudgedGame
from arena.errors import ArenaError
from arena.league.cache import _CacheRecord
from arena.league.core.record import ContestPhase, LeagueRecord
from arena.league.orders import Order, Retry, answer_orders, send_order
from arena.sitting.drill_schedule import DrillPosition
from arena.sitting.folder import SittingRecord
from arena.store.answers import _Line
from arena.store.logfile import LogFile
from arena.store.matchlog import recover_log
from arena.store.plan import PlanRecord
from arena.store.records import BotRecord
from arena.store.stored import Stored
from bots.house import house_bot
from referee.formats.log import DealRecord, GameRecord, Header, RulesRecord
from support import IS_POSIX, write_config, write_log

TEXTS = "", "7", "null", "Zoë 王", 'a "quote"\n\\', "2027-01-01T00:00:00Z", "\0"
REQUEST = "discard seat=0 dealer=1 scores=0,0 hand=2C,5C,5D,5H,KD,KS"


def fit_league(fields):
    fields["final"] = fields["finals"][0].number if fields["finals"] else None
    fields["phase"] = ContestPhase.CLOSED if fields["finals"] else ContestPhase.OPEN
    for entrant in fields["entrants"]:
        for submission in entrant.held:
            submission.version = entrant.versions[0].id if entrant.versions else None


def fit_plan(fields):
    names = [bot.name for bot in fields["bots"]][: fields["terms"].rules.rules().sides]
    for match in fields["matches"]:
        match.bots = names


# Where a type ties one field to another. Every other value comes from its definition alone.
TIES = {
    LeagueRecord: fit_league,
    PlanRecord: fit_plan,
    RulesRecord: lambda fields: fields.update(players=2 + fields["players"] % 3, target=61),
    SittingRecord: lambda fields: fields.update(rules=RulesRecord(len(fields["bots"]) + 1)),
    DrillPosition: lambda fields: fields.update(request=REQUEST),
}


def number_in(kind, rng, step):
    low = kind.ge if kind.ge is not None else (kind.gt or 0) + step
    high = kind.le if kind.le is not None else (kind.lt or 1000) - step
    return low + step * rng.randint(0, int(min(high - low, 999) / step))


def struct_of(kind, rng, depth):
    for _ in range(1000):
        fields = {each.name: value_of(each.type, rng, depth + 1) for each in kind.fields}
        if issubclass(kind.cls, Stored):
            del fields["version"]
        TIES.get(kind.cls, len)(fields)
        try:
            return kind.cls(**fields)
        except ValueError:
            continue
    raise AssertionError(f"no {kind.cls} can be made: it needs a line in TIES")


def value_of(kind, rng, depth=0):
    """A value of any type that msgspec describes. A type that is new here fails the test."""

    def some(item):
        least = kind.min_length or 0
        count = rng.randint(least, kind.max_length or max(least, 2))
        return [value_of(item, rng, depth + 1) for _ in range(min(count, least + 3))]

    match kind:
        case inspect.StructType() | inspect.NamedTupleType() | inspect.DataclassType():
            return struct_of(kind, rng, depth)
        case inspect.UnionType():
            is_deep = depth > 7 and kind.includes_none
            return None if is_deep else value_of(rng.choice(kind.types), rng, depth)
        case inspect.ListType():
            return some(kind.item_type)
        case inspect.SetType():
            return set(some(kind.item_type))
        case inspect.VarTupleType():
            return tuple(some(kind.item_type))
        case inspect.TupleType():
            return tuple(value_of(item, rng, depth + 1) for item in kind.item_types)
        case inspect.DictType():
            return {key: value_of(kind.value_type, rng, depth + 1) for key in some(kind.key_type)}
        case inspect.StrType():
            return "a-vs-b.jsonl" if kind.pattern else rng.choice(TEXTS)
        case inspect.IntType():
            return number_in(kind, rng, 1)
        case inspect.FloatType():
            return float(number_in(kind, rng, 0.1))
        case inspect.BytesType():
            return rng.randbytes(3)
        case inspect.BoolType():
            return rng.random() < 0.5
        case inspect.DateTimeType():
            zone = timezone(timedelta(minutes=30 * rng.randint(-20, 20)))
            return datetime.fromtimestamp(rng.uniform(0, 2e9), zone)
        case inspect.EnumType():
            return rng.choice(list(kind.cls))
        case inspect.LiteralType():
            return rng.choice(kind.values)
        case inspect.AnyType():
            return rng.choice([0.5, 7, None, True, rng.choice(TEXTS), [{"a": 1}]])
        case inspect.RawType():
            return msgspec.Raw(b"[]")
        case inspect.NoneType():
            return None
    raise AssertionError(f"no value can be made of {kind}")


def values_of(cls, count=25):
    return (value_of(inspect.type_info(cls), random.Random(seed)) for seed in range(count))


def test_every_file_that_a_folder_holds_is_among_those_that_are_tried():
    files = {"run", "league", "links", "people", "sitting", "drills"}
    assert {cls.FILE for cls in Stored.__subclasses__()} == {f"{name}.json" for name in files}


@pytest.mark.parametrize("cls", Stored.__subclasses__())
def test_each_file_is_read_back_as_it_was_written(cls):
    for value in values_of(cls):
        value.write(Path())
        assert cls.read(Path()) == value


@pytest.mark.parametrize(
    ("cls", "codec"),
    [
        *((cls, msgspec.json) for cls in (Header, GameRecord, DealRecord, _Line, Order)),
        *((cls, msgspec.msgpack) for cls in (_CacheRecord, JudgedGame)),
    ],
)
def test_each_line_and_cache_is_read_back_as_it_was_written(cls, codec):
    for value in values_of(cls):
        assert codec.decode(codec.encode(value), type=cls) == value


def test_a_stored_bot_loses_no_field_on_its_way_through_a_run():
    for record in values_of(BotRecord):
        assert BotRecord.of(record.spec()) == record


def test_a_zipped_log_is_deleted_only_once_its_copy_is_on_the_disk(monkeypatch):
    log = write_log("a.jsonl", {name: house_bot("random") for name in "ab"}, 2)
    header, whole, zipped = LogFile(log).header, log.read_bytes(), Path("a.jsonl.gz")
    zipped.write_bytes(gzip.compress(whole))
    log.unlink()
    synced = []
    monkeypatch.setattr(os, "fsync", lambda file: synced.append((os.fstat(file), zipped.exists())))
    assert len(list(recover_log(log, header))) == 2
    paths = [log, Path()] if IS_POSIX else [log]  # Windows cannot flush a folder
    wanted = [(path.stat().st_ino, True) for path in paths]
    assert [(found.st_ino, was_there) for found, was_there in synced] == wanted
    assert (synced[0][0].st_size, zipped.exists()) == (len(whole), False)


@pytest.mark.posix
def test_a_folder_that_cannot_be_locked_is_not_written_to(arena, monkeypatch):
    def no_locks(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", no_locks)
    said = arena("run", write_config(["greedy", "random"]), "--out", "o", status=1).err
    assert "o cannot be locked (No locks available)" in said
    assert not list(Path("o").glob("*"))


async def test_an_order_that_the_machine_fails_at_is_answered():
    async def carry_out(order):
        raise OSError(errno.ENOSPC, "No space left on device")

    async def league():
        while True:
            await answer_orders(Path(), carry_out)
            await trio.sleep(0.01)

    async with trio.open_nursery() as nursery:
        nursery.start_soon(league)
        with pytest.raises(ArenaError, match="No space left"):
            await trio.to_thread.run_sync(send_order, Path(), Retry())
        nursery.cancel_scope.cancel()


def cached(keys, costs=None):
    with closing(CostCache()) as cache:
        found = list(map(cache.get, keys))
        for key in keys if costs else ():
            cache.put(key, costs)
    return found


@pytest.mark.parametrize("damage", [lambda data: b"junk" * 999, lambda data: data[:5000]])
def test_a_damaged_cache_of_costs_is_made_again(damage):
    costs, keys = next(values_of(JudgedGame)), [bytes([n]) * 16 for n in range(200)]
    file = user_cache_path("cribbage-arena") / "costs.sqlite"
    cached(keys, costs)
    file.write_bytes(damage(file.read_bytes()))
    assert cached(keys, costs) == [None] * 200
    assert cached(keys) == [costs] * 200


def test_a_locked_cache_of_costs_is_waited_for_once_and_is_left_whole():
    costs, keys = next(values_of(JudgedGame)), [b"a", b"b"]
    cached(keys, costs)
    with closing(sqlite3.connect(user_cache_path("cribbage-arena") / "costs.sqlite")) as other:
        other.execute("begin exclusive")
        with closing(CostCache()) as cache:
            assert cache.get(b"a") is None
            other.rollback()
            assert cache.get(b"b") is None
    assert cached(keys) == [costs, costs]
