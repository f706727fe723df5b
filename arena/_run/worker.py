"""The worker process: orders on standard input, results on standard output."""

import contextlib
import gc
import os
import sys
import time

import msgspec
import trio

from arena._run.plan import slug
from arena._run.work import Block, Done, Order, Preparation, frame
from referee._block import play_block
from referee._entrant import CannotStart, Entrant
from referee._launch import build
from referee._lineup import QUIT_SECONDS, Lineup, start_bot
from referee._rounds import tables
from referee._sandbox import require_sandbox
from referee._system import usable_cores
from referee._text import printable


async def prepare(nursery: trio.Nursery, order: Preparation) -> str | None:
    """Build and greet every bot. Gives the reasons why some cannot play, if there are any."""
    if order.terms.hidden is not None:
        try:
            require_sandbox()
        except CannotStart as error:
            return str(error)
    problems: dict[str, str] = {}
    limit = trio.CapacityLimiter(max(4, usable_cores()))
    folders = {bot.dir: trio.Lock() for bot in order.bots}
    built: set[tuple[str, ...]] = set()

    async def try_out(bot: Entrant) -> None:
        try:
            async with folders[bot.dir], limit:  # two builds never share a folder
                recipe = (bot.dir, repr(bot.env), *bot.build)
                if recipe not in built:
                    await build(bot, order.terms.hidden)
                    built.add(recipe)
            async with limit:
                with contextlib.closing(await start_bot(nursery, bot, order.terms)) as process:
                    await process.quit(QUIT_SECONDS / 4)
        except CannotStart as error:
            problems[bot.name] = f"{printable(bot.name)} cannot play: {error}"

    async with trio.open_nursery() as trials:
        for bot in order.bots:
            trials.start_soon(try_out, bot)
    return "\n".join(problems[bot.name] for bot in order.bots if bot.name in problems) or None


class _Desk:
    def __init__(self, nursery: trio.Nursery) -> None:
        self.busy = False
        self._nursery = nursery
        self._lineup: Lineup | None = None
        self._match = b""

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
                self.busy = True
                try:
                    done = await self._do(order)
                except OSError as error:
                    done = Done(problem=f"{error.filename or 'a worker'}: {error.strerror}")
                self.busy = False
                sys.stdout.buffer.write(frame(done))
                sys.stdout.buffer.flush()
        finally:
            if self._lineup:
                self._lineup.close()

    async def _do(self, order: Order) -> Done:
        if order.preparation:
            return Done(problem=await prepare(self._nursery, order.preparation))
        assert order.block
        block, began = order.block, time.monotonic()
        if block.key != self._match or not self._lineup:
            await self._release()
            self._lineup, self._match = self._seat(block), block.key
        lineup = self._lineup
        await lineup.start(lineup.chairs)
        started = time.monotonic()
        rounds = range(block.first, block.first + block.rounds)
        names = [bot.name for bot in block.bots]
        games = await play_block(lineup, tables(block.terms.rules, names, block.key, rounds))
        gc.collect()
        return Done(games, started - began, time.monotonic() - started, lineup.tables)

    def _seat(self, block: Block) -> Lineup:
        seats = range(block.terms.rules.players)
        chairs = {(bot.name, seat): bot for seat in seats for bot in block.bots}
        wires = {
            (
                bot.name,
                seat,
            ): f"{block.wire}.{number}-{slug(bot.name)}.seat{seat}.from{block.first}.txt"
            for seat in seats
            for number, bot in enumerate(block.bots, 1)
        }
        return Lineup(self._nursery, chairs, block.terms, wires if block.wire else None)

    async def _release(self) -> None:
        if self._lineup:
            await self._lineup.quit()
            self._lineup = None


async def _main(idle_seconds: float) -> None:
    send, receive = trio.open_memory_channel[Order](1)
    async with trio.open_nursery() as nursery, trio.lowlevel.FdStream(os.dup(0)) as source:
        desk = _Desk(nursery)
        nursery.start_soon(desk.serve, receive, idle_seconds)
        data = bytearray()
        async for chunk in source:
            data += chunk
            if len(data) >= 8 and len(data) == 8 + int.from_bytes(data[:8]):
                await send.send(msgspec.msgpack.decode(data[8:], type=Order))
                data.clear()
        send.close()
        if desk.busy:  # the arena has gone, or no longer wants this block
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
