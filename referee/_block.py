"""Play a block of rounds on a lineup's processes, many games at a time.

One process is asked at a time, for a batch of all the games that wait on it. So a job uses one
core, and no bot thinks against another's clock.
"""

from collections import deque
from collections.abc import Iterable
from itertools import permutations
from operator import itemgetter
from typing import TypeAlias

from referee._cards import DECK, Card
from referee._lineup import Chair, Lineup, Player
from referee._log import Fault, encode
from referee._process import Failure
from referee._protocol import Malformed, batch, parse_reply
from referee._rounds import Streaks
from referee._rules import IllegalMove
from referee._table import Table
from referee._text import excerpt

# Nearly every reply is spelled just so, and needs no parsing. The newline, which no reply can
# hold, stands for the right token.
_USUAL: dict[str, Card | tuple[Card, ...]] = {f"play {card} game=\n": card for card in DECK}
_USUAL |= {
    f"discard {' '.join(cards)} game=\n": cards
    for size in (1, 2)
    for cards in permutations(DECK, size)
}
# A game's number, its request, its table, and for each seat the queue that a turn of it joins.
_Turn: TypeAlias = tuple[int, str, Table, list[list["_Turn"]]]
_NUMBER, _REQUEST = itemgetter(0), itemgetter(1)


async def play_block(lineup: Lineup, tables: Iterable[Table]) -> list[bytes]:
    """A log line for each game in order, or for fewer if a bot forfeits the rest of the match."""
    await lineup.start(lineup.chairs)
    lines = await _Block(lineup, tables).play()
    for process in lineup.processes.values():
        await process.flush(lineup.terms.move_time)
    return lines


class _Block:
    def __init__(self, lineup: Lineup, tables: Iterable[Table]) -> None:
        self._lineup = lineup
        self._unstarted = iter(tables)
        self._unlogged: deque[Table] = deque()
        self._lines: list[bytes] = []
        self._streaks = Streaks(lineup.terms.max_faults)

        self._most = lineup.tables
        self._results = any(process.ready.results for process in lineup.processes.values())
        self._limit = self._most  # games going with one process
        self._load = dict.fromkeys(lineup.chairs, 0)
        self._waiting: dict[Chair, list[_Turn]] = {chair: [] for chair in lineup.chairs}
        self._parked: deque[Table] = deque()  # next to go, when their processes have room
        self._suspects: set[int] = set()  # games of a batch that failed, to be asked alone

    async def play(self) -> list[bytes]:
        self._admit()
        while self._unlogged and not self._streaks.out:
            for chair, queue in self._waiting.items():
                if queue and not self._streaks.out:
                    await self._ask(chair, self._next_batch(queue))
            self._admit()
        return self._lines

    def _admit(self) -> None:
        while True:
            if not self._parked:
                table = next(self._unstarted, None)
                if table is None:
                    return
                self._unlogged.append(table)
                self._parked.append(table)
            chairs = _chairs(self._parked[0])
            if any(self._load[chair] >= self._limit for chair in chairs):
                return
            for chair in chairs:
                self._load[chair] += 1
            table = self._parked.popleft()
            queues = [self._waiting[chair] for chair in chairs]
            queues[table.game.turn].append((table.number, table.request(), table, queues))

    def _next_batch(self, queue: list[_Turn]) -> list[_Turn]:
        # The order of arrival would tell a bot which of its opponent's cards were forced.
        turns = sorted(queue, key=_NUMBER)
        if self._suspects and (
            alone := [turn for turn in turns if _NUMBER(turn) in self._suspects]
        ):
            self._suspects.remove(_NUMBER(alone[0]))
            queue.remove(alone[0])
            return alone[:1]
        queue.clear()
        return turns

    async def _ask(self, chair: Chair, turns: list[_Turn]) -> None:
        if chair not in self._lineup.processes:
            await self._lineup.start([chair])
            if chair in self._lineup.broken:
                self._give_up(chair, turns)
                return
        process = self._lineup.processes[chair]
        text = batch(list(map(_REQUEST, turns)))
        answers = await process.exchange(text, len(turns), self._lineup.terms.move_time)
        failure, comments, seat, done = answers.failure, answers.comments, chair[1], 0
        usual = {} if comments else _USUAL
        for (number, _, table, queues), line in zip(turns, answers.lines, strict=False):
            game = table.game
            move = usual.get(line.replace(table.tokens[seat], "\n"))
            try:
                if move in game.legal:
                    game.lay(move)  # type: ignore[arg-type]  # only a card can be in `legal`
                elif type(move) is tuple and not game.legal:
                    game.throw(move)
                else:
                    table.move(_read(table, line, process), comments.get(done, ""))
            except IllegalMove as error:
                asked = text.split("\n")[done]
                table.forfeit(
                    Fault(seat, "illegal", str(error), asked, excerpt(line), process.stderr)
                )
            except Malformed as error:
                failure = Failure("malformed", str(error), line)
                break
            done += 1
            if self._results:
                self._tell_results(table)
            if game.winner is None:  # its next request is made now, while it is in the cache
                queues[game.turn].append((number, next(table.requests), table, queues))
            else:
                self._finish(table)
        if failure:
            self._replace(chair, failure, turns[done:])

    def _tell_results(self, table: Table) -> None:
        for seat, line in table.results():
            process = self._lineup.processes.get((table.seats[seat], seat))
            if process and process.ready.results:
                process.tell(line)

    def _finish(self, table: Table) -> None:
        for chair in _chairs(table):
            self._load[chair] -= 1
        if not table.fault:
            self._limit = min(self._most, 2 * self._limit)
        unlogged = self._unlogged
        while unlogged and unlogged[0].game.winner is not None and not self._streaks.out:
            first = unlogged.popleft()
            self._streaks.add(first.seats, first.fault)
            self._lines.append(encode(first.record()))

    def _replace(self, chair: Chair, failure: Failure, open_: list[_Turn]) -> None:
        """End a failed process. Only a request that was alone loses its game."""
        process = self._lineup.processes.pop(chair)
        process.close()
        (_, asked, table, _), seat = open_[0], chair[1]
        table.restarts[seat] += 1
        if len(open_) == 1:
            reply = failure.reply and excerpt(failure.reply)
            self._forfeit(
                table,
                Fault(seat, failure.kind, failure.detail, batch([asked]), reply, process.stderr),
            )
        else:
            self._suspects.update(map(_NUMBER, open_))
            if failure.kind == "timeout":  # a batch this large would cost the same wait again
                self._most = self._lineup.cap = min(self._most, len(open_) // 2)
        self._slow_down()

    def _give_up(self, chair: Chair, turns: list[_Turn]) -> None:
        problem, _, stderr = str(self._lineup.broken[chair]).partition("\n")
        stderr = "\n".join(line.strip().removeprefix("stderr: ") for line in stderr.splitlines())
        detail = f"it could not be restarted: {problem}"
        for _, asked, table, _ in turns:
            self._forfeit(
                table, Fault(chair[1], "crash", detail, batch([asked]), None, stderr, out=True)
            )
        self._slow_down()

    def _forfeit(self, table: Table, fault: Fault) -> None:
        table.forfeit(fault)
        self._tell_results(table)
        self._finish(table)

    def _slow_down(self) -> None:
        """Go on with the earliest games only, until some finish.

        Faults count in schedule order, so this reaches `max_faults` after that many time-outs,
        and not after one for every table.
        """
        self._limit = 1
        self._parked = deque(table for table in self._unlogged if table.game.winner is None)
        for chair, queue in self._waiting.items():
            self._load[chair] = 0
            queue.clear()


def _chairs(table: Table) -> list[Chair]:
    return [(name, seat) for seat, name in enumerate(table.seats)]


def _read(table: Table, line: str, process: Player) -> list[Card]:
    verb = "play" if table.game.legal else "discard"
    return parse_reply(line, verb, table.tokens[table.game.turn], process.ready.tables > 1)
