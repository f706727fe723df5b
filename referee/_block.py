"""Play a block of rounds on a lineup's processes, many games at a time.

One process is asked at a time, for a batch of all the games that wait on it. So a job uses one
core, and no bot thinks against another's clock.
"""

from collections import deque
from collections.abc import Iterable
from operator import attrgetter

from referee._cards import ORDER, Card
from referee._lineup import Chair, Lineup, Player
from referee._log import Fault, encode
from referee._process import Failure
from referee._protocol import Malformed, parse_reply
from referee._rounds import Streaks
from referee._rules import IllegalMove
from referee._table import Table
from referee._terms import MAX_TABLES
from referee._text import excerpt

_MORE = [f" more={more}" for more in range(MAX_TABLES)]
_BY_NUMBER = attrgetter("number")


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
        self._waiting: dict[Chair, list[Table]] = {chair: [] for chair in lineup.chairs}
        # For each seating, by the identity of its list, the queue that each seat's turn joins.
        self._queues: dict[int, list[list[Table]]] = {}
        self._parked: deque[Table] = deque()  # next to go, when their processes have room
        self._suspects: set[Table] = set()  # were in a batch that failed; to be asked alone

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
            table = self._parked[0]
            chairs = _chairs(table)
            if any(self._load[chair] >= self._limit for chair in chairs):
                return
            for chair in chairs:
                self._load[chair] += 1
            if id(table.seats) not in self._queues:
                self._queues[id(table.seats)] = [self._waiting[chair] for chair in chairs]
            self._waiting[chairs[table.game.turn]].append(self._parked.popleft())

    def _next_batch(self, queue: list[Table]) -> list[Table]:
        # The order of arrival would tell a bot which of its opponent's cards were forced.
        batch = sorted(queue, key=_BY_NUMBER)
        if self._suspects and (suspect := next((t for t in batch if t in self._suspects), None)):
            self._suspects.remove(suspect)
            queue.remove(suspect)
            return [suspect]
        queue.clear()
        return batch

    async def _ask(self, chair: Chair, batch: list[Table]) -> None:
        if chair not in self._lineup.processes:
            await self._lineup.start([chair])
            if chair in self._lineup.broken:
                self._give_up(chair, batch)
                return
        process = self._lineup.processes[chair]
        mores = _MORE[len(batch) - 1 :: -1]
        requests = [table.request() + more for table, more in zip(batch, mores, strict=True)]
        answers = await process.exchange(
            "\n".join(requests), len(batch), self._lineup.terms.move_time
        )
        failure, comments = answers.failure, answers.comments
        seat, queues, done = chair[1], self._queues, 0
        for table, line in zip(batch, answers.lines, strict=False):
            game = table.game
            try:
                # Nearly every play is spelled just so, and needs no parsing.
                card = line[5:7]
                if card in game.legal and line == f"play {card} game={table.tokens[seat]}":
                    if comments:
                        table.move((card,), comments.get(done, ""))
                    else:
                        game.play(card)
                else:
                    table.move(_read(table, line, process), comments.get(done, ""))
            except IllegalMove as error:
                fault = Fault(seat, "illegal", str(error), requests[done], excerpt(line))
                fault.stderr = process.stderr
                table.forfeit(fault)
            except Malformed as error:
                failure = Failure("malformed", str(error), line)
                break
            done += 1
            if self._results:
                self._tell_results(table)
            if game.winner is None:
                queues[id(table.seats)][game.turn].append(table)
            else:
                self._finish(table)
        if failure:
            self._replace(chair, failure, batch[done:], requests[done])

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

    def _replace(self, chair: Chair, failure: Failure, open_: list[Table], request: str) -> None:
        """End a failed process. Only a request that was alone loses its game."""
        process = self._lineup.processes.pop(chair)
        process.close()
        table, seat = open_[0], chair[1]
        table.restarts[seat] += 1
        if len(open_) == 1:
            reply = failure.reply and excerpt(failure.reply)
            self._forfeit(
                table, Fault(seat, failure.kind, failure.detail, request, reply, process.stderr)
            )
        else:
            self._suspects.update(open_)
        self._slow_down()

    def _give_up(self, chair: Chair, batch: list[Table]) -> None:
        problem, _, stderr = str(self._lineup.broken[chair]).partition("\n")
        stderr = "\n".join(line.strip().removeprefix("stderr: ") for line in stderr.splitlines())
        detail = f"it could not be restarted: {problem}"
        for table in batch:
            request = table.request() + _MORE[0]
            self._forfeit(table, Fault(chair[1], "crash", detail, request, None, stderr, out=True))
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
    game = table.game
    token = table.tokens[game.turn]
    if game.legal:
        return parse_reply(line, "play", token, process.ready.tables > 1)
    first, second = line[8:10], line[11:13]
    if line == f"discard {first} {second} game={token}" and first in ORDER and second in ORDER:
        return [first, second]
    return parse_reply(line, "discard", token, process.ready.tables > 1)
