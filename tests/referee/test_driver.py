"""The driver's promises, on simulated processes."""

import contextlib
import random
from collections import defaultdict

import pytest

from bots.kit import Discard, Play, parse_request
from referee.cribbage.cards import DECK, in_order
from referee.cribbage.deal import IllegalMove
from referee.cribbage.deck import DealtCards, Deck
from referee.cribbage.game import Game
from referee.cribbage.rules import Rules
from referee.fast import new_engine
from referee.formats.faults import Crash, Fault, Timeout
from referee.formats.replies import Ready, Replies
from referee.match.driver import Driver
from referee.match.engine import PlainEngine
from referee.match.player import PlayerState
from referee.match.rounds import MatchSpec
from support import Stacked, at_table


class Process:
    """Plays by a memory of each game's requests, and fails on a game that it has not followed."""

    def __init__(self):
        self.memory = {}

    def answer(self, line):
        request = parse_request(line)
        first = request.deal == 1 and isinstance(request, Discard)
        assert first != (request.game in self.memory)
        number = self.memory[request.game] = self.memory.get(request.game, 0) + request.random
        cards = request.legal if isinstance(request, Play) else request.hand
        move = (2 * cards)[number % len(cards) :][: int(request.fields.get("throw", 1))]
        return f"{line.split()[0]} {' '.join(move)} game={request.game}"


def drive(engine, bot_seats, fault_in=lambda batch: None, player_at=None):
    """`fault_in` may give how many replies come, and the reason why no more do."""
    player_at = player_at or {
        bot_seat: PlayerState(Ready(256, results=True)) for bot_seat in bot_seats
    }
    driver, processes, batches = Driver(engine, player_at), defaultdict(Process), []
    for batch in driver.batches():
        batches.append(batch)
        if batch.games:
            replies = Replies(
                list(map(processes[batch.bot_seat].answer, batch.requests.splitlines()))
            )
            if fault := fault_in(batch):
                replies = Replies(replies.lines[: fault[0]], fault=Fault(fault[1], "injected"))
            if not driver.take_replies(batch, replies):
                del processes[batch.bot_seat]
    return driver.records, batches


def wave(players, games, key=b"key", target=61):
    spec = MatchSpec(Rules(players, target), list("abc"[: 3 if players == 3 else 2]), key)
    return new_engine(spec, range(1, games + 1)), spec.bot_seats


@pytest.mark.parametrize("seed", range(45))
def test_a_fault_costs_at_most_its_own_game_and_no_result_is_told_twice(seed):
    rng, injected = random.Random(seed), []
    players, games, risk = 2 + seed % 3, rng.choice((6, 12, 30)), rng.choice((0.003, 0.02, 0.1))

    def fault_in(batch):
        if rng.random() < risk:
            injected.append(rng.choice((Timeout.SILENT, Crash.EXITED, Crash.NO_RESTART)))
            return rng.randrange(len(batch.games)), injected[-1]
        return None

    clean, _ = drive(*wave(players, games))
    records, batches = drive(*wave(players, games), fault_in)
    assert sum(bool(record.fault) for record in records) <= len(injected)
    for record, expected in zip(records, clean, strict=True):
        assert record.fault or (record.deals, record.scores) == (expected.deals, expected.scores)
    causes = [cause.kind for record in records for cause in record.restart_causes or ()]
    assert causes.count("timeout") == injected.count(Timeout.SILENT)
    told = [tuple(line.split()[1:3]) for batch in batches for line in batch.results.splitlines()]
    assert len(told) == len(set(told)) > 0


def test_a_bot_that_needs_its_whole_clock_for_a_small_batch_loses_nothing():
    def too_slow(batch):
        return (0, Timeout.SILENT) if len(batch.games) > 10 and "play " in batch.requests else None

    records, _ = drive(*wave(2, 100), too_slow)
    assert not any(record.fault for record in records)
    assert any(record.restarts for record in records)


def test_batches_grow_back_after_a_stall_in_a_batch_of_two():
    stalls = [(0, Timeout.SILENT)]
    engine, bot_seats = wave(2, 4)
    player_at = {bot_seat: PlayerState(Ready(256)) for bot_seat in bot_seats}
    drive(
        engine,
        bot_seats,
        lambda batch: len(batch.games) == 2 and stalls and stalls.pop(),
        player_at,
    )
    assert min(each.batch_size for each in player_at.values()) <= 4
    _, after = drive(*wave(2, 200), player_at=player_at)
    assert len(after) < len(drive(*wave(2, 200))[1]) + 40


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_processs_whole_input_is_the_same_whatever_cards_it_has_not_seen(players):
    """Each world has the same moves, which end before the others' last cards are seen."""
    rules, rng, compared, forced = Rules(players), random.Random(players), 0, 0

    def scripted(cards, moves):
        """A table, and whether each move is forced, if these moves are lawful on these cards."""
        table, choices = at_table(Game(rules, dealer=0, deck=Stacked(cards))), []
        trial = table.game.copy()
        for move in moves:
            choices.append(len(trial.legal_moves()) == 1)
            trial.apply(move)
        return table, choices, (trial.deal.history, trial.turn)

    def sent_to_seat_0(tables, scripts):
        player_at = {(name, seat): PlayerState() for seat, name in enumerate("abcd"[:players])}
        driver, sent = Driver(PlainEngine(tables), player_at), []
        for table, script in zip(tables, scripts, strict=True):

            def stop_at_the_end(_, table=table, script=script):
                if len(table.game.deal.moves) == len(script):
                    table.game.forfeit(0)

            table.watch = stop_at_the_end
        for batch in driver.batches():
            moves = (scripts[game][len(tables[game].game.deal.moves)] for game in batch.games)
            verbs = (request.split()[0] for request in batch.requests.splitlines())
            lines = [" ".join([verb, *move]) for verb, move in zip(verbs, moves, strict=True)]
            sent += [batch.requests] * (batch.bot_seat[1] == 0)
            driver.take_replies(batch, Replies(lines))
        return sent

    for _ in range(12):
        worlds = [], []
        while len(worlds[0]) < 8:
            cards = Deck(rules, b"leak", rng.randrange(10**9)).deal(1)
            game = Game(rules, dealer=0, deck=Stacked(cards))
            while len(game.deal.hands[0]) > 1 and not game.past:
                game.apply(rng.choice(game.legal_moves()))
            if game.past:
                continue
            moves = game.deal.moves
            seen = {*cards.hands[0], *game.deal.plays, cards.starter}
            hidden = [card for card in DECK if card not in seen]
            swap = dict(zip(hidden, rng.sample(hidden, len(hidden)), strict=True))
            hands = [in_order(swap.get(card, card) for card in hand) for hand in cards.hands]
            other = DealtCards(hands, cards.starter, swap.get(cards.extra))
            other_moves = [tuple(swap.get(card, card) for card in move) for move in moves]
            with contextlib.suppress(IllegalMove):
                ours, theirs = scripted(cards, moves), scripted(other, other_moves)
                if ours[2] == theirs[2]:
                    forced += ours[1] != theirs[1]
                    worlds[0].append((ours[0], moves))
                    worlds[1].append((theirs[0], other_moves))
        one, two = (sent_to_seat_0(*zip(*world, strict=True)) for world in worlds)
        assert one == two
        compared += len(one)
    assert compared > 30
    assert forced > 0
