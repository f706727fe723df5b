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
        self.tops, self.shows, self.kinds = tables["tops"], tables["shows"], tables["kinds"]
        self.after_show, self.cribs = tables["after_show"], tables["cribs"]
        self.keeping, self.first_card = tables["keeping"], tables["first_card"]
        self.by_points, self.by_count = tables["by_points"], tables["by_count"]
        self.by_tail, self.by_count_held = tables["by_tail"], tables["by_count_held"]
        self.by_top_held = tables["by_top_held"]
        self.doubt, self.unlikely, self.rare = tables["doubt"], tables["unlikely"], tables["rare"]
        # A stack of weighted hands. Each level has a group for each rank, and one for a go.
        self.held, self.root = array("i", [0]) * (455 * 14 * 12), array("i", [0]) * (455 * 14 * 12)
        self.weight, self.sizes = array("d", [0]) * (455 * 14 * 12), array("i", [0]) * (14 * 12)
        # For each hand of the root, the shows that it may have and their chances, ended by a 0.
        self.their_show, self.show_share = array("i", [0]) * (455 * 5), array("d", [0]) * (455 * 5)
        self.known, self.known_in = array("d", [0]) * (121 * 121), array("i", [0]) * (121 * 121)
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
        if total == 0:
            raise ValueError("the other seat can hold no hand that fits its goes")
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
        kept, least = (
            0,
            self.unlikely * (1 if left == 3 else 0.2) * total / max(size, 1) if left > 1 else 0.0,
        )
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
        for size in range(left + 1, 5):
            at = 4 * (4 - size)
            rank, tail, count = self.plays[at], self.plays[at + 1], self.plays[at + 2]
            hand, slot = self.more[13 * hand + rank], 0
            if size == 1:
                continue
            while self.cards[4 * hand + slot] != rank:
                slot += 1
            if size == 4:
                share = self.first_card[4 * (2380 * self.tops[tail] + hand) + slot]
                choices = self.kinds[hand]
            else:
                choices = self.list_odds(hand, size, tail, count, self.plays[at + 3])
                share = self.odds[slot]
            chance *= (1 - self.doubt) * share + self.doubt / choices
        return chance * self.keeping[2380 * (1 - self.role) + hand]

    def list_odds(self, hand: int, size: int, tail: int, count: int, alone: int) -> int:
        """Fill `odds` with the chance that the other seat plays from each slot of a hand of two or
        three. Gives the number of different ranks that fit, which must not be 0."""
        stage, first = 2 * (3 * (1 - self.role) + size - 2) + alone, 4 * hand
        on_count, on_top = 13 * (32 * stage + count), 13 * (14 * stage + self.tops[tail])
        on_tail, choices, total, last = 13 * (12 * tail + stage), 0, 0.0, 13
        for slot in range(size):
            rank, odds = self.cards[first + slot], 0.0
            if rank != last and count + self.values[rank] <= 31:
                odds = self.by_count[on_count + rank] * self.by_tail[on_tail + rank]
                odds *= self.by_points[16 * stage + self.points(tail, count, rank)]
                for other in range(size):
                    if other != slot:
                        pair = 13 * rank + self.cards[first + other]
                        odds *= self.by_count_held[13 * on_count + pair]
                        odds *= self.by_top_held[13 * on_top + pair]
                choices, total = choices + 1, total + odds
            self.odds[slot], last = odds, rank
        for slot in range(size):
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
        at = self.add_show(5 * entry, points, 1 - flush - nobs + both)
        at = self.add_show(at, points + 1, nobs - both)
        at = self.add_show(at, points + self.flush_points, flush - both)
        at = self.add_show(at, points + self.flush_points + 1, both)
        self.show_share[at] = 0

    def add_show(self, at: int, points: int, share: float) -> int:
        self.their_show[at], self.show_share[at] = points, share
        return at + 1 if share > 1e-9 else at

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
        if left == 0:
            return self.they_cannot(1, start, end, level, hand, 0, tail, count, ours, theirs)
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
        if left == 0:
            return self.they_cannot(0, start, end, level, hand, 0, tail, count, ours, theirs)
        return self.their_turn(0, start, end, level, hand, left, tail, count, ours, theirs)

    def their_turn(
        self, we_played: int, start: int, end: int, level: int,
        hand: int, left: int, tail: int, count: int, ours: int, theirs: int,
    ) -> float:
        if left == 0 or count == 31:
            return self.they_cannot(
                we_played, start, end, level, hand, left, tail, count, ours, theirs)
        if left == 1:
            return self.their_last(we_played, start, end, level, hand, tail, count, ours, theirs)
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

    def their_last(
        self, we_played: int, start: int, end: int, level: int,
        hand: int, tail: int, count: int, ours: int, theirs: int,
    ) -> float:
        """Each entry is one card, and they are in order, so those that do not fit come last."""
        total = 0.0
        for entry in range(start, end):
            rank = self.cards[4 * self.held[entry]]
            if count + self.values[rank] > 31:
                return total + self.they_cannot(
                    we_played, entry, end, level, hand, 1, tail, count, ours, theirs)
            pegged = theirs + self.points(tail, count, rank)
            if pegged < 121:
                total += self.our_turn(
                    entry, entry + 1, level, hand, 0,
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
            if count + self.values[self.cards[4 * hand]] > 31:
                self.add(14 * level + 13, entry, hand, 1.0)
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
            at = 5 * self.root[entry]
            while self.show_share[at] > 0:
                chance = self.after_their_show(ours, theirs + self.their_show[at])
                total, at = total + self.weight[entry] * self.show_share[at] * chance, at + 1
        return total

    def after_their_show(self, ours: int, theirs: int) -> float:
        """Our chance over every crib. `theirs` has their show in it, and `ours` has not ours."""
        if ours + self.show >= 121 and (theirs < 121 or not self.role):  # pone counts first
            return 1.0
        if theirs >= 121:
            return 0.0
        cell = 121 * ours + theirs
        if self.known_in[cell] != self.searches:
            pone = theirs if self.role else ours + self.show
            dealer, chance = self.crib_nobs + (ours + self.show if self.role else theirs), 0.0
            for points in range(25):
                after = self.after_show[176 * pone + dealer + points]
                chance += self.cribs[self.crib_at + points] * (1 - after if self.role else after)
            self.known[cell], self.known_in[cell] = chance, self.searches
        return self.known[cell]
