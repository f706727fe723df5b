"""Prepare bots and play blocks, in a worker."""

import gc
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from functools import partial
from pathlib import Path

import trio
from msgspec.structs import replace

from arena.errors import ungrouped
from arena.stats.tally import Tally
from arena.store.plan import slug
from arena.tournament.work import Block, BlockResult, Preparation
from arena.workers import Handler
from referee.formats.log import GameRecord, encode_lines, new_header
from referee.match.answers import SavedAnswers
from referee.match.rounds import MatchSpec, round_size
from referee.processes.batch_times import BlockTooLarge
from referee.processes.lineup import Lineup
from referee.processes.preparing import prepare
from referee.processes.programs import CannotStart
from referee.processes.sandbox import lacking_sandbox


class _BlockPlayer:
    """Keeps a match's bots running from one block to the next."""

    def __init__(self, nursery: trio.Nursery, idle_seconds: float) -> None:
        self._nursery = nursery
        self._idle_seconds = idle_seconds
        self._lineup: Lineup | None = None
        self._match: object = None
        self._idle = trio.CancelScope()

    async def handle(self, order: Block | Preparation) -> BlockResult:
        self._idle.cancel()
        try:
            with ungrouped():
                if isinstance(order, Preparation):
                    return await self._prepare(order)
                return await self._play_block(order)
        except OSError as error:
            return BlockResult(problem=f"{error.filename or 'a worker'}: {error.strerror}")
        except trio.Cancelled:  # the arena has gone, or no longer wants this block
            if self._lineup:
                self._lineup.close()
            raise
        finally:
            self._idle = trio.CancelScope()
            self._nursery.start_soon(self._release_when_idle, self._idle)

    async def _release_when_idle(self, idle: trio.CancelScope) -> None:
        with idle:
            await trio.sleep(self._idle_seconds)
        if not idle.cancel_called:
            await self.release()

    async def _play_block(self, block: Block) -> BlockResult:
        began = time.monotonic()
        if block.match != self._match or not self._lineup:
            following = self._new_lineup(block)
            if self._lineup:
                following.take_house_bots(self._lineup)
            await self.release()
            self._lineup = following
            self._match = block.match
            try:
                await self._lineup.start()
            except CannotStart as error:
                failed = self._lineup.unstarted
                await self.release()
                return BlockResult(cannot_begin=(failed, str(error)))
        lineup = self._lineup
        start_seconds = time.monotonic() - began
        try:
            result = await _play(lineup, block)
        except BlockTooLarge as error:
            result = BlockResult(
                round_bytes=error.game_bytes * round_size(block.settings.rules.players)
            )
        if lineup.pause and block.settings.in_league:  # whose other matches are to go on
            result = BlockResult(cannot_begin=(lineup.pause.bot, str(lineup.pause)))
        if result.pause or not result.rounds:  # it is in the middle of games that will be dropped
            lineup.close()
            self._lineup = None
        gc.collect(0)
        return replace(result, start_seconds=start_seconds)

    async def _prepare(self, order: Preparation) -> BlockResult:
        if advice := lacking_sandbox(order.bots, order.settings):
            return BlockResult(problem=advice)
        unfit = await prepare(self._nursery, order.bots, order.settings)
        checked = {bot.name for bot in order.bots if bot.version}
        return BlockResult(unfit={bot: why for bot, why in unfit.items() if bot not in checked})

    def _new_lineup(self, block: Block) -> Lineup:
        seats = range(block.settings.rules.players)
        if block.wire:
            Path(block.wire).parent.mkdir(exist_ok=True)
        bot_seats = {(bot.name, seat): bot.at_seat(seat) for seat in seats for bot in block.bots}
        wires = {
            (bot.name, seat): f"{block.wire}.{n}-{slug(bot.name)}.seat{seat}.from{block.first}.txt"
            for seat in seats
            for n, bot in enumerate(block.bots, 1)
        }
        return Lineup(self._nursery, bot_seats, block.settings, wires if block.wire else None)

    async def release(self) -> None:
        lineup = self._lineup
        self._lineup = None
        if lineup:
            with closing(lineup):
                await lineup.quit()
            gc.collect()


async def _play(lineup: Lineup, block: Block) -> BlockResult:
    """Play a block's games. Raises `BlockTooLarge`."""
    began = time.monotonic()
    rules = block.settings.rules
    spec = MatchSpec(rules, [bot.name for bot in block.bots], block.key)
    rounds = block.numbers[: lineup.tables] if block.is_probe else block.numbers
    answers, mixed_versions = _saved_answers(block, rounds, lineup.has_stateless_bot)
    records = await lineup.play(spec, spec.games_of(rounds), answers, block.is_probe)
    if lineup.pause:
        rounds = rounds[: len(records) // round_size(rules.players)]
        del records[len(rounds) * round_size(rules.players) :]
    games = encode_lines(records)
    return BlockResult(
        rounds=len(rounds),
        games=games,
        round_bytes=len(games) // max(len(rounds), 1),
        tally=_tally(spec, records, block.cards),
        play_seconds=time.monotonic() - began,
        tables=lineup.tables,
        may_gain_from_batches=lineup.gains_from_batches or not block.is_probe,
        mixed_versions=mixed_versions,
        pause=str(lineup.pause) if lineup.pause else None,
    )


def _saved_answers(
    block: Block, rounds: range, is_wanted: bool
) -> tuple[SavedAnswers | None, dict[str, str]]:
    """Read the answers that these rounds have so far, and list the versions that gave them."""
    if not (block.answers and is_wanted):
        return None, {}
    earlier, versions = block.answers.read(rounds)
    versions |= block.versions.items()
    mixed = {
        bot: ",".join(sorted(version for each, version in versions if each == bot))
        for bot, _ in versions - block.versions.items()
    }
    return SavedAnswers(earlier, partial(block.answers.add, rounds, block.versions)), mixed


def _tally(spec: MatchSpec, records: Sequence[GameRecord], cards: str | None) -> Tally | None:
    """Tally these games so that the arena need not read them. Return None if a bot had a fault."""
    header = new_header(list(spec.bots), spec.rules, 0)
    header.cards = cards
    tally = Tally(Path(), header)
    for record in records:
        if record.fault or record.restarts:
            return None
        tally.add(record)
    tally.flush()
    return tally


@asynccontextmanager
async def service(idle_seconds: str = "inf") -> AsyncIterator[Handler]:
    # Games make much garbage but almost no cycles, so collecting once a block is enough.
    gc.freeze()
    gc.disable()
    async with trio.open_nursery() as nursery:
        player = _BlockPlayer(nursery, float(idle_seconds))
        yield player.handle
        await player.release()
        nursery.cancel_scope.cancel()
