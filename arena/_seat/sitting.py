"""One game between a person and some bots, on the match referee."""

import secrets
from collections.abc import Callable, Sequence

import trio

from arena._errors import ArenaError
from arena._figures.story import Storyteller
from arena._run.preparing import prepare
from arena._run.work import Preparation
from arena._seat.commentary import YOU
from arena._seat.person import Person
from referee._block import play_block
from referee._deck import Deck, match_key
from referee._entrant import Entrant
from referee._lineup import Lineup
from referee._log import GameRecord, Header, new_header, read_game
from referee._rules import Game, Rules
from referee._table import Table
from referee._terms import Terms
from referee._text import printable


def _sides(rules: Rules, names: list[str]) -> list[str]:
    """The log names sides, so a partnership goes under both its names."""
    return ["+".join(names[side :: rules.sides]) for side in range(rules.sides)]


async def sit(
    bots: Sequence[Entrant], rules: Rules, seed: str | None, keep: Callable[[Header, bytes], None]
) -> GameRecord:
    """`keep` is given the log line as soon as the game is decided."""
    names = ["you", *(bot.name for bot in bots)]
    sides, terms = _sides(rules, names), Terms(rules)
    seats = [sides[seat % rules.sides] for seat in range(rules.players)]
    header = new_header(sides, rules, terms.move_ms)
    teller = Storyteller(rules)
    person = Person(rules, [printable(name)[:12] for name in names], teller.steps)

    def watch(kind: str, seat: int, points: int, cards: Sequence[str]) -> None:
        teller.watch(game, kind, seat, points, cards)

    deck = Deck(rules, match_key(secrets.token_hex(16) if seed is None else seed, sides), 1)
    game = Game(rules, deck.first_dealer, deck.shuffle, watch=watch)
    chairs = {(seats[seat], seat): bot for seat, bot in enumerate(bots, 1)}
    async with trio.open_nursery() as nursery:
        if problem := await prepare(nursery, Preparation(list(bots), terms)):
            raise ArenaError(problem)
        lineup = Lineup(nursery, chairs, terms, person=((seats[YOU], YOU), person))
        try:
            await lineup.start(chairs)
            person.welcome()
            (line,) = await play_block(lineup, [Table(game.start(), 1, 1, seats, deck.randoms)])
            keep(header, line)
            await lineup.quit()
        finally:
            lineup.close()
    record = read_game(line, header)
    teller.end(game, record)
    person.catch_up()
    return record
