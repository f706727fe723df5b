"""The worker process: orders on standard input, results on standard output."""

import contextlib
import gc
import os
import pickle
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import trio

from arena.stats import Tally
from arena.store import slug
from arena.tournament.work import Block, BlockResult, Order, Preparation
from referee.formats import GameRecord, encode_lines, new_header
from referee.match import MatchSpec
from referee.processes import CannotStart, Lineup, prepare, require_sandbox


class WorkerLoop:
    def __init__(self, nursery: trio.Nursery) -> None:
        self.busy = False
        self._nursery = nursery
        self._lineup: Lineup | None = None
        self._match: object = None

    async def serve(self, orders: trio.MemoryReceiveChannel[Order], idle_seconds: float) -> None:
        try:
            while True:
                order = None
                with trio.move_on_after(idle_seconds), contextlib.suppress(trio.EndOfChannel):
                    order = await orders.receive()
                if order is None:
                    await self._release()
                    if not orders.statistics().open_send_channels:
                        return
                    continue
                try:
                    result = await self._do(order)
                except OSError as error:
                    result = BlockResult(
                        problem=f"{error.filename or 'a worker'}: {error.strerror}"
                    )
                self.busy = False
                with open(1, "wb", closefd=False) as answers:
                    pickle.dump(result, answers)
                del result  # or its games would be held through the next block
        finally:
            if self._lineup:
                self._lineup.close()

    async def _do(self, order: Order) -> BlockResult:
        if order.preparation:
            return await self._prepare(order.preparation)
        assert order.block
        block, began = order.block, time.monotonic()
        if block.match != self._match or not self._lineup:
            await self._release()
            self._lineup, self._match = self._seat(block), block.match
            try:
                await self._lineup.start()
            except CannotStart as error:
                failed = self._lineup.unstarted
                await self._release()
                return BlockResult(cannot_begin=(failed, str(error)))
        lineup = self._lineup
        started = time.monotonic()
        spec = MatchSpec(block.settings.rules, [bot.name for bot in block.bots], block.key)
        records = await lineup.play(spec, spec.games_of(block.numbers))
        games, tally = encode_lines(records), _tally(spec, records, block.cards)
        del records
        gc.collect(0)
        return BlockResult(games, tally, started - began, time.monotonic() - started, lineup.tables)

    async def _prepare(self, order: Preparation) -> BlockResult:
        if order.settings.sandbox:
            try:
                require_sandbox()
            except CannotStart as error:
                return BlockResult(problem=str(error))
        unfit = await prepare(self._nursery, order.bots, order.settings)
        checked = {bot.name for bot in order.bots if bot.version}
        return BlockResult(unfit={bot: why for bot, why in unfit.items() if bot not in checked})

    def _seat(self, block: Block) -> Lineup:
        seats = range(block.settings.rules.players)
        if block.wire:
            Path(block.wire).parent.mkdir(exist_ok=True)
        chairs = {(bot.name, seat): bot.at_seat(seat) for seat in seats for bot in block.bots}
        wires = {
            (bot.name, seat): f"{block.wire}.{n}-{slug(bot.name)}.seat{seat}.from{block.first}.txt"
            for seat in seats
            for n, bot in enumerate(block.bots, 1)
        }
        return Lineup(self._nursery, chairs, block.settings, wires if block.wire else None)

    async def _release(self) -> None:
        if self._lineup:
            await self._lineup.quit()
            self._lineup = None
            gc.collect()


def _tally(spec: MatchSpec, records: Sequence[GameRecord], cards: str | None) -> Tally | None:
    """A tally that spares the arena from reading these games, unless a bot had a fault."""
    header = new_header(list(spec.bots), spec.rules, 0)
    header.cards = cards
    tally = Tally(Path(), header)
    for record in records:
        if record.fault or record.restarts:
            return None
        tally.add(record)
    tally.flush()
    return tally


async def _main(idle_seconds: float) -> None:
    send, receive = trio.open_memory_channel[Order](1)
    async with trio.open_nursery() as nursery, trio.lowlevel.FdStream(os.dup(0)) as source:
        loop = WorkerLoop(nursery)
        nursery.start_soon(loop.serve, receive, idle_seconds)
        data = bytearray()
        async for chunk in source:
            data += chunk
            if len(data) >= 8 and len(data) == 8 + int.from_bytes(data[:8]):
                loop.busy = True
                await send.send(pickle.loads(data[8:]))
                data.clear()
        send.close()
        if loop.busy:  # the arena has gone, or no longer wants this block
            nursery.cancel_scope.cancel()


if __name__ == "__main__":
    # Games make much garbage but almost no cycles, so collecting once a block is enough.
    gc.freeze()
    gc.disable()
    try:
        trio.run(_main, float(sys.argv[1]))
    except* (BrokenPipeError, KeyboardInterrupt):
        pass
    os._exit(0)
