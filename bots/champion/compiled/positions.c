/* This mirrors `positions.py` and `multiplayer/views.py`: what follows from a view. */

#include "weighing.h"

void find_needs(const SeatView *view, int needs[3]) {
    int excess = 0;
    for (int side = 0; side < sides_of(view); side++) {
        needs[side] = view->target - view->scores[(view->seat + side) % view->players];
        excess = most(excess, needs[side] - TARGET_SCORE);
    }
    for (int side = 0; excess && side < sides_of(view); side++)
        needs[side] = most(needs[side] - excess, least(needs[side], 30));
}

int show_of(const Model *model, const int kept[4], int starter) {
    int points = model->show[kept[0] / 4][kept[1] / 4][kept[2] / 4][kept[3] / 4][starter / 4];
    bool flush = true;
    for (int slot = 0; slot < 4; slot++) {
        flush &= kept[slot] % 4 == kept[0] % 4;
        points += kept[slot] == 4 * JACK_RANK + starter % 4;
    }
    return points + flush * (4 + (kept[0] % 4 == starter % 4));
}

static void lay_card(const Model *model, Position *at, Seat *seat, int card) {
    int rank = card / 4;
    bool alone = at->seats[0].said_go || at->seats[0].played == 4;
    seat->turns[seat->played++] = (Turn){rank, at->tail, at->count, at->pile[0], alone};
    seat->laid |= only_card(card);
    at->tail = model->next_tail[at->tail][rank];
    at->count += VALUES[rank];
    at->pile[2] = at->pile[1];
    at->pile[1] = at->pile[0];
    at->pile[0] = rank;
    at->unseen[rank]--;
}

static void start_count(Position *at) {
    at->tail = at->count = 0;
    at->pile[0] = at->pile[1] = at->pile[2] = NO_RANK;
    for (int seat = 0; seat < 4; seat++)
        at->seats[seat].said_go = false;
}

void find_position(const Model *model, const SeatView *view, Position *at) {
    int cards[7];
    memset(at, 0, sizeof *at);
    start_count(at);
    for (int rank = 0; rank < 13; rank++)
        at->unseen[rank] = 4;
    int seen = list_cards(view->hand | view->thrown | only_card(view->starter), cards);
    for (int each = 0; each < seen; each++)
        at->unseen[cards[each] / 4]--;

    for (int event = 0; event < view->events; event++) {
        int what = view->history[event] % 64;
        int offset = view->history[event] / 64 - view->seat;
        Seat *seat = &at->seats[offset < 0 ? offset + view->players : offset];
        if (what == COUNT_RESET) {
            start_count(at);
        } else if (what == SAID_GO) {
            seat->said_go = true;
            seat->floor = most(seat->floor, 31 - at->count);
        } else {
            lay_card(model, at, seat, what);
        }
    }

    at->held = list_cards(view->hand, cards);
    for (int slot = 0; slot < 4; slot++)
        at->hand[slot] = slot < at->held ? cards[slot] / 4 : NO_RANK;
    list_cards(view->hand | at->seats[0].laid, cards);
    at->show = show_of(model, cards, view->starter);
}

/* List each different rank that fits, and give how many there are. */
int list_options(const Model *model, const Position *at, Option options[4]) {
    int size = 0;
    for (int slot = 0; slot < 4 && at->count + VALUES[at->hand[slot]] <= 31; slot++) {
        int rank = at->hand[slot];
        if (slot && rank == at->hand[slot - 1])
            continue;
        Option *option = &options[size++];
        option->rank = rank;
        option->points = least(points_for(model, at->tail, at->count, rank), 12);
        option->tail = model->next_tail[at->tail][rank];
        option->count = at->count + VALUES[rank];
        for (int next = 0; next < 14; next++)
            option->follow[next] = points_for(model, option->tail, option->count, next);
        option->then = -99;
        for (int other = 0; other < 3; other++) {
            option->rest[other] = at->hand[other + (other >= slot)];
            option->then = most(option->then, option->follow[option->rest[other]]);
        }
    }
    return size;
}

/* Begin an option's features with those that every table size has. */
void put_option(Features *row, const Position *at, const Option *option) {
    int kept[14] = {0};
    for (int slot = 0; slot < 3; slot++)
        kept[option->rest[slot]]++;
    begin(row);
    put_one_hot(row, option->rank, 13);
    put_one_hot(row, option->count - 1, 31);
    for (int rank = 0; rank < 13; rank++)
        put(row, kept[rank]);
    put(row, at->held - 3);
    put(row, kept[option->rank]);
    put(row, at->unseen[option->rank] - 2);
    put(row, option->points / 2.0);
}

/* List the cards that fit, in order, each with the chance of its rank. */
void list_plays(const SeatView *view, const Position *at, const double by_rank[13], Judgement *found) {
    int cards[4];
    int held = list_cards(view->hand, cards);
    found->size = 0;
    for (int slot = 0; slot < held && at->count + VALUES[cards[slot] / 4] <= 31; slot++) {
        found->moves[slot] = only_card(cards[slot]);
        found->chances[slot] = by_rank[cards[slot] / 4];
        found->size++;
    }
}
