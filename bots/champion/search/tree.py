# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
# cython: annotation_typing=False, infer_types=True, initializedcheck=False, auto_pickle=False
# mypy: warn-return-any=False
"""Expectimax over the rest of the play, against a belief about the other hand.

A node holds every hand that the other seat may have there, each with a weight. Its cards split the
hands into groups, and we choose one card for a whole group, so no choice rests on a hidden card.

This file runs as it is, and is also compiled with the types in `tree.pxd`, so its tables are
flat. Both ways do the same sums in the same order, and so give the same moves.
"""

from array import array
from typing import Any


class Search:
    def __init__(self, tables: dict[str, Any]) -> None:
        """`search/weighing.py` says what the tables are."""
        self.cards, self.first_of_size = tables["cards"], tables["first_of_size"]
        self.more, self.less, self.values = tables["more"], tables["less"], tables["values"]
        self.next_tail, self.tail_points = tables["next_tail"], tables["tail_points"]
        self.tops, self.shows = tables["tops"], tables["shows"]
        self.after_show, self.cribs = tables["after_show"], tables["cribs"]
        self.keeping, self.by_first = tables["keeping"], tables["by_first"]
        self.by_points, self.by_count = tables["by_points"], tables["by_count"]
        self.by_tail, self.by_count_held = tables["by_tail"], tables["by_count_held"]
        self.by_top_held = tables["by_top_held"]
        self.doubt, self.unlikely, self.rare = tables["doubt"], tables["unlikely"], tables["rare"]
        # A stack of weighted hands. Each level has a group for each rank, and one for a go.
        self.held, self.root = array("i", [0]) * (455 * 14 * 12), array("i", [0]) * (455 * 14 * 12)
        self.weight, self.sizes = array("d", [0]) * (455 * 14 * 12), array("i", [0]) * (14 * 12)
        # For each hand of the root, four shows that it may have, with the chance of each.
        self.their_show, self.show_share = array("i", [0]) * (455 * 4), array("d", [0]) * (455 * 4)
        self.known, self.known_in = array("d", [0]) * (122 * 152), array("i", [0]) * (122 * 152)
        self.odds, self.searches = array("d", [0]) * 4, 0

    def weigh(self, seen: Any) -> list[float]:
        """The winning chance after each of `seen.ranks`, for a `Position` with 3 cards or fewer in
        the other hand."""
        self.role, self.show, self.crib_at = seen.role, seen.show, seen.crib_at
        self.crib_nobs, self.searches = seen.crib_nobs, self.searches + 1
        self.unseen, self.suited, self.plays = seen.unseen, seen.suited, seen.plays
        self.starter, self.floor = seen.starter, seen.floor
        self.their_nobs, self.nobs_unseen = seen.their_nobs, seen.nobs_unseen
        self.flush_points = seen.flush_points
        size, total = self.believe(seen.left), 0.0
        for entry in range(size):
            total += self.weight[entry]
        chances = []
        for rank in seen.ranks:
            where = seen.hand, seen.left, seen.tail, seen.count, seen.ours, seen.theirs
            hand, left, tail, count, ours, theirs = where
            chances.append(
                self.we_play(rank, 0, size, 1, hand, left, tail, count, ours, theirs) / total
            )
        return chances

    def believe(self, left: int) -> int:
        """Put the hands of `left` cards at the foot of the stack, and give how many there are."""
        size, total = 0, 0.0
        for hand in range(self.first_of_size[left], self.first_of_size[left + 1]):
            weight = self.ways(hand, left)
            if weight > 0 and self.values[self.cards[4 * hand]] > self.floor:
                self.held[size], self.weight[size] = hand, weight * self.likelihood(hand, left)
                total += self.weight[size]
                size += 1
        kept, least = 0, self.unlikely * total / max(size, 1) if left > 2 else 0.0
        for entry in range(size):
            if self.weight[entry] >= least:
                self.held[kept], self.weight[kept] = self.held[entry], self.weight[entry]
                self.root[kept] = kept
                self.list_shows(kept, self.held[kept], left)
                kept += 1
        return kept

    def ways(self, hand: int, left: int) -> float:
        """To deal these ranks from the unseen cards."""
        ways, alike = 1.0, 0
        for slot in range(left):
            rank = self.cards[4 * hand + slot]
            alike = alike + 1 if slot and rank == self.cards[4 * hand + slot - 1] else 0
            ways = ways * max(self.unseen[rank] - alike, 0) / (alike + 1)
        return ways

    def likelihood(self, hand: int, left: int) -> float:
        """That a seat which holds this now would have kept and played what it did."""
        chance = 1.0
        for back in range(4 - left):
            at = 4 * (3 - left - back)
            rank, size = self.plays[at], left + back + 1
            hand = self.more[13 * hand + rank]
            tail, count, alone = self.plays[at + 1], self.plays[at + 2], self.plays[at + 3]
            choices = self.list_odds(hand, size, tail, count, alone)
            for slot in range(size):
                if self.cards[4 * hand + slot] == rank:
                    chance *= (1 - self.doubt) * self.odds[slot] + self.doubt / choices
                    break
        return chance * self.keeping[2380 * (1 - self.role) + hand]

    def list_odds(self, hand: int, size: int, tail: int, count: int, alone: int) -> int:
        """Fill `odds` with the chance that the other seat plays from each slot of this hand. Gives
        the number of different ranks that fit."""
        stage = 2 * (3 * (1 - self.role) + max(size, 2) - 2) + alone
        top, choices, total = self.tops[tail], 0, 0.0
        for slot in range(size):
            rank, odds = self.cards[4 * hand + slot], 0.0
            repeated = slot > 0 and rank == self.cards[4 * hand + slot - 1]
            if count + self.values[rank] <= 31 and not repeated:
                on_count, on_top = 13 * (32 * stage + count) + rank, 13 * (14 * stage + top) + rank
                odds = self.by_count[on_count] * self.by_tail[13 * (12 * tail + stage) + rank]
                odds *= self.by_points[16 * stage + self.points(tail, count, rank)]
                for other in range(size):
                    if other != slot:
                        held = self.cards[4 * hand + other]
                        odds *= self.by_count_held[13 * on_count + held]
                        odds *= self.by_top_held[13 * on_top + held]
                if size == 4:
                    odds *= self.by_first[4 * (2380 * top + hand) + slot]
                choices, total = choices + 1, total + odds
            self.odds[slot] = odds
        for slot in range(size if choices else 0):
            self.odds[slot] /= total
        return choices

    def list_shows(self, entry: int, hand: int, left: int) -> None:
        """Its ranks' points, with or without nobs, and with or without a flush."""
        whole, jacks, flush = hand, 0, 1.0 if self.flush_points else 0.0
        for back in range(4 - left):
            whole = self.more[13 * whole + self.plays[4 * back]]
        for slot in range(left):
            rank = self.cards[4 * hand + slot]
            repeated = slot > 0 and rank == self.cards[4 * hand + slot - 1]
            flush *= 0.0 if repeated else self.suited[rank] * 1.0 / self.unseen[rank]
            jacks += 1 if rank == 10 else 0
        nobs = jacks * 1.0 / self.unseen[10] if jacks and self.nobs_unseen else 0.0
        both = flush * (1.0 if jacks and self.flush_points == 5 else 0.0)
        points = self.shows[13 * whole + self.starter] + self.their_nobs
        self.their_show[4 * entry], self.their_show[4 * entry + 1] = points, points + 1
        self.their_show[4 * entry + 2] = points + self.flush_points
        self.their_show[4 * entry + 3] = points + self.flush_points + 1
        self.show_share[4 * entry] = max(1 - flush - nobs + both, 0.0)
        self.show_share[4 * entry + 1] = nobs - both
        self.show_share[4 * entry + 2], self.show_share[4 * entry + 3] = flush - both, both

    def points(self, tail: int, count: int, rank: int) -> int:
        count += self.values[rank]
        return self.tail_points[14 * tail + rank] + (2 if count in (15, 31) else 0)

    # Each of the rest gives the sum of weight times winning chance over the entries from `start` to
    # `end`. `level` is the first free one of the stack, `hand` is ours, and they hold `left` cards.
    # fmt: off

    def we_play(
        self, rank: int, start: int, end: int, level: int,
        hand: int, left: int, tail: int, count: int, ours: int, theirs: int,
    ) -> float:
        ours += self.points(tail, count, rank)
        if ours >= 121:
            return self.at_the_end(start, end, ours, theirs)
        hand, tail = self.less[13 * hand + rank], self.next_tail[14 * tail + rank]
        count += self.values[rank]
        return self.their_turn(1, start, end, level, hand, left, tail, count, ours, theirs)

    def our_turn(
        self, start: int, end: int, level: int,
        hand: int, left: int, tail: int, count: int, ours: int, theirs: int,
    ) -> float:
        """After a card of theirs, or to lead."""
        best, last = -1.0, 13
        for slot in range(4):
            rank = self.cards[4 * hand + slot]
            if count + self.values[rank] > 31:
                break
            if rank != last:
                last = rank
                best = max(best, self.we_play(
                    rank, start, end, level, hand, left, tail, count, ours, theirs))
        if best >= 0:
            return best
        return self.their_turn(0, start, end, level, hand, left, tail, count, ours, theirs)

    def their_turn(
        self, we_played: int, start: int, end: int, level: int,
        hand: int, left: int, tail: int, count: int, ours: int, theirs: int,
    ) -> float:
        if left == 0 or count == 31:
            return self.they_cannot(
                we_played, start, end, level, hand, left, tail, count, ours, theirs)
        self.split(start, end, level, left, tail, count, 0 if we_played and hand else 1)
        total = 0.0
        for rank in range(14):
            first = 455 * (14 * level + rank)
            last = first + self.sizes[14 * level + rank]
            if last == first:
                continue
            if rank == 13:
                total += self.they_cannot(
                    we_played, first, last, level + 1, hand, left, tail, count, ours, theirs)
                continue
            pegged = theirs + self.points(tail, count, rank)
            if pegged < 121:
                total += self.our_turn(
                    first, last, level + 1, hand, left - 1,
                    self.next_tail[14 * tail + rank], count + self.values[rank], ours, pegged)
        return total

    def they_cannot(
        self, we_played: int, start: int, end: int, level: int,
        hand: int, left: int, tail: int, count: int, ours: int, theirs: int,
    ) -> float:
        """We play on if we can. Otherwise the last card pegs its go, and the other seat leads."""
        if count + self.values[self.cards[4 * hand]] <= 31:
            return self.our_turn(start, end, level, hand, left, tail, count, ours, theirs)
        if count < 31:
            ours, theirs = ours + we_played, theirs + 1 - we_played
        if ours >= 121 or theirs >= 121 or (hand == 0 and left == 0):
            return self.at_the_end(start, end, ours, theirs)
        if we_played:
            return self.their_turn(1, start, end, level, hand, left, 0, 0, ours, theirs)
        return self.our_turn(start, end, level, hand, left, 0, 0, ours, theirs)

    def split(
        self, start: int, end: int, level: int, left: int, tail: int, count: int, alone: int
    ) -> None:
        """Share each hand's weight among the cards that it may play, as groups of this level."""
        for group in range(14 * level, 14 * level + 14):
            self.sizes[group] = 0
        for entry in range(start, end):
            hand = self.held[entry]
            lowest = self.cards[4 * hand]
            if count + self.values[lowest] > 31:
                self.add(14 * level + 13, entry, hand, 1.0)
            elif left == 1:
                self.add(14 * level + lowest, entry, 0, 1.0)
            else:
                self.list_odds(hand, left, tail, count, alone)
                likely = 0.0
                for slot in range(left):
                    likely += self.odds[slot] if self.odds[slot] > self.rare else 0.0
                for slot in range(left):
                    if self.odds[slot] > self.rare:
                        rank = self.cards[4 * hand + slot]
                        rest = self.less[13 * hand + rank]
                        self.add(14 * level + rank, entry, rest, self.odds[slot] / likely)

    # fmt: on

    def add(self, group: int, entry: int, hand: int, share: float) -> None:
        at = 455 * group + self.sizes[group]
        self.sizes[group] += 1
        self.held[at], self.root[at] = hand, self.root[entry]
        self.weight[at] = self.weight[entry] * share

    def at_the_end(self, start: int, end: int, ours: int, theirs: int) -> float:
        total = 0.0
        for entry in range(start, end if theirs < 121 else start):
            if ours >= 121:
                total += self.weight[entry]
                continue
            for at in range(4 * self.root[entry], 4 * self.root[entry] + 4):
                if self.show_share[at] > 0:
                    chance = self.after_their_show(ours, theirs + self.their_show[at])
                    total += self.weight[entry] * self.show_share[at] * chance
        return total

    def after_their_show(self, ours: int, theirs: int) -> float:
        """Our chance over every crib. `theirs` has their show in it, and `ours` has not ours."""
        cell = 152 * ours + min(theirs, 151)
        if self.known_in[cell] != self.searches:
            pone = min(theirs, 151) if self.role else ours + self.show
            dealer = self.crib_nobs + (ours + self.show if self.role else min(theirs, 150))
            chance = 0.0
            for points in range(25):
                after = self.after_show[176 * pone + dealer + points]
                chance += self.cribs[self.crib_at + points] * (1 - after if self.role else after)
            self.known[cell], self.known_in[cell] = chance, self.searches
        return self.known[cell]
