"""One game between a person and some bots, on the match referee."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import closing

import trio

from arena.errors import ArenaError
from arena.ui.narration import YOU, short_names
from arena.ui.seat.person import Person
from arena.ui.seat.screen import OWN_SEAT
from referee.cribbage import Deck, Game, Rules, match_key
from referee.formats import GameRecord, Header, encode_lines, new_header
from referee.match import (
    BotSpec,
    Driver,
    Fixture,
    MatchSettings,
    PlainEngine,
    PlayerState,
    Randoms,
    Table,
)
from referee.processes import CannotStart, Lineup, cannot_play, prepare


def _sides(rules: Rules, names: list[str]) -> list[str]:
    """The log names sides, so a partnership goes under both its names."""
    return ["+".join(names[side :: rules.sides]) for side in range(rules.sides)]


async def sit(
    bots: Sequence[BotSpec],
    rules: Rules,
    seed: str | None,
    keep: Callable[[Header, bytes], None],
    counts: bool,
) -> GameRecord:
    """`keep` is given the log line as soon as the game is decided. A person who `counts` is asked
    for each of their own shows."""
    names = ["you", *(bot.name for bot in bots)]
    sides, settings = _sides(rules, names), MatchSettings(rules)
    seats = [sides[seat % rules.sides] for seat in range(rules.players)]
    header = new_header(sides, rules, settings.move_ms)
    key = match_key(secrets.token_hex(16) if seed is None else seed, sides)
    game = Game(rules, deck=Deck(rules, key))
    table = Table(game, Fixture(1, 1, 0, seats), Randoms.of_pack(key, 1, 0))
    person = Person(rules, [YOU, *short_names(names[1:], 12)], counts)
    person.hear([game.deal.dealt])
    table.watch = person.hear
    own_chair = seats[OWN_SEAT], OWN_SEAT
    async with trio.open_nursery() as nursery:
        if problems := await prepare(nursery, bots, settings):
            raise ArenaError(cannot_play(problems))
        entrants = {(seats[seat], seat): bot for seat, bot in enumerate(bots, 1)}
        with closing(Lineup(nursery, entrants, settings)) as lineup:
            try:
                await lineup.start()
            except CannotStart as error:
                raise ArenaError(str(error)) from None
            person.welcome()
            driver = Driver(PlainEngine([table]), {own_chair: PlayerState(), **lineup.player_at})
            for batch in driver.batches():
                if batch.chair == own_chair:
                    driver.take_move(batch, person.choose(game.view(OWN_SEAT)))
                else:
                    await lineup.ask(driver, batch)
            (record,) = driver.records
            keep(header, encode_lines([record]))
            await lineup.quit()
    person.catch_up(record.fault)
    if person.counting:
        print(person.counting.summary())
    return record
