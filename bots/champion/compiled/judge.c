/* This mirrors `judge.py`. */

#include <stdlib.h>

#include "weighing.h"

static const double DECIDED = 0.03;
static const double FOR_POINTS = 0.02;
static const int SKUNK_MARGIN = 30;

/* Put the moves in order of their keys, highest first. Equal ones keep their order. */
void sort_moves(Judgement *found, const double *keys) {
    Judgement before = *found;
    double copied[MOST_MOVES];
    memcpy(copied, keys, found->size * sizeof *keys);
    for (int each = 0; each < before.size; each++) {
        int place = 0;
        for (int other = 0; other < before.size; other++)
            place += other < each ? copied[other] >= copied[each] : copied[other] > copied[each];
        found->moves[place] = before.moves[each];
        found->chances[place] = before.chances[each];
    }
}

static int best_of(const Judgement *found) {
    int best = 0;
    for (int each = 1; each < found->size; each++)
        best = found->chances[each] > found->chances[best] ? each : best;
    return best;
}

static bool weigh(Champion *champion, const SeatView *view, bool may_search, Judgement *found) {
    if (view->players > 2 && view->thrown)
        weigh_multiplayer_plays(champion, view, found);
    else if (view->players > 2)
        weigh_multiplayer_throws(champion, view, found);
    else if (!view->thrown)
        weigh_throws(champion, view, false, found);
    else if (may_search && __builtin_popcountll(view->hand) < 4)
        return weigh_by_search(champion, view, found);
    else
        weigh_plays(champion, view, found);
    return true;
}

static bool is_against_one_card(const SeatView *view) {
    int theirs = 0;
    for (int event = 0; event < view->events; event++)
        theirs += view->history[event] % 64 < SAID_GO && view->history[event] / 64 != view->seat;
    return view->players == 2 && theirs >= 3;
}

static bool skunk_is_all_that_is_left(const SeatView *view, double best) {
    int lowest = view->scores[0];
    for (int seat = 1; seat < view->players; seat++)
        lowest = least(lowest, view->scores[seat]);
    return !(DECIDED < best && best < 1 - DECIDED) && view->target - lowest > SKUNK_MARGIN;
}

static void tip_by_level_game(Champion *champion, const SeatView *view, double best, Judgement *found) {
    SeatView level_view = *view;
    Judgement level;
    level_view.target = TARGET_SCORE;
    memset(level_view.scores, 0, sizeof level_view.scores);
    weigh(champion, &level_view, false, &level);
    double base = level.chances[0], weight = is_against_one_card(view) ? 1e-11 : FOR_POINTS;
    for (int each = 1; each < level.size; each++)
        base = best > 0.5 ? fmax(base, level.chances[each]) : fmin(base, level.chances[each]);
    for (int each = 0; each < found->size; each++) {
        int same = 0;
        while (level.moves[same] != found->moves[each])
            same++;
        if (found->chances[each] < 1)
            found->chances[each] += weight * (level.chances[same] - base);
    }
}

static void tip_if_decided(Champion *champion, const SeatView *view, Judgement *found) {
    double best = found->chances[best_of(found)];
    if (skunk_is_all_that_is_left(view, best))
        tip_by_level_game(champion, view, best, found);
}

bool judge(Champion *champion, const SeatView *view, Judgement *found) {
    if (!weigh(champion, view, true, found))
        return false;
    Judgement merits = *found;
    tip_if_decided(champion, view, &merits);
    sort_moves(found, merits.chances);
    for (int each = 1; each < found->size; each++)
        found->chances[each] = fmin(found->chances[each], found->chances[each - 1]);
    return true;
}

/* The cards that fit the count. */
static CardSet legal_cards(const SeatView *view) {
    int count = 0;
    for (int event = 0; event < view->events; event++) {
        int what = view->history[event] % 64;
        count = what == COUNT_RESET ? 0 : what == SAID_GO ? count : count + VALUES[what / 4];
    }
    return view->hand & (only_card(4 * ranks_that_fit(count)) - 1);
}

CardSet best_move(Champion *champion, const SeatView *view) {
    Judgement found;
    CardSet legal = legal_cards(view);
    if (view->thrown && __builtin_ctzll(legal) / 4 == (63 - __builtin_clzll(legal)) / 4)
        return legal & -legal;
    if (view->players == 2 && !view->thrown) {
        weigh_throws(champion, view, true, &found);
        int best = best_of(&found);
        if (!skunk_is_all_that_is_left(view, found.chances[best]))
            return found.moves[best];
        if (found.size == MOST_MOVES) {
            tip_by_level_game(champion, view, found.chances[best], &found);
            return found.moves[best_of(&found)];
        }
    }
    if (!weigh(champion, view, true, &found))
        return 0;
    tip_if_decided(champion, view, &found);
    return found.moves[best_of(&found)];
}

bool keep_work(Champion *champion) {
    if (!champion->throws)
        champion->throws = new_known_throws();
    if (!champion->searches)
        champion->searches = new_known_searches();
    return champion->throws && champion->searches;
}

void drop_work(Champion *champion) {
    free(champion->throws);
    free(champion->searches);
    champion->throws = NULL;
    champion->searches = NULL;
}
