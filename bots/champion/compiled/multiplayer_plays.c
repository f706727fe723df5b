/* This mirrors `multiplayer/plays.py` and `multiplayer/belief.py`. */

#include "multiplayer.h"

/* Where the rows of each kind begin in the table `by_rank`. */
enum {
    BY_PLACE = 1,
    BY_TURN = BY_PLACE + 4,
    BY_EARLIER_RANK = BY_TURN + 3 * 13,
    BY_COUNT = BY_EARLIER_RANK + 14 * 13,
    BY_TOP = BY_COUNT + 31,
};

/* A position with all that its net reads. */
typedef struct {
    Table table;
    Position at;
    Stakes stakes;
    double beliefs[4][13]; /* by seat */
    Features position;
    int size;
    Option options[4];
    Features features[4];
    double base[4], estimates[4]; /* each option's chance, without the net and with it */
} Choices;

INLINE int kind_of(int points) { return points < 0 ? 4 : most(least(points, 4) - 1, 0); }

static void believe(const Table *table, const Position *at, int offset, double belief[13]) {
    const MultiplayerModel *model = table->model;
    const Seat *seat = &at->seats[offset];
    double total = 0;
    for (int rank = 0; rank < 13; rank++) {
        double odds = model->by_rank[BY_PLACE + (table->place + offset) % table->players][rank];
        belief[rank] = odds * at->unseen[rank] * (VALUES[rank] > seat->floor && seat->played < 4);
    }
    for (int each = 0; each < least(seat->played, 3); each++) {
        Turn turn = seat->turns[each];
        int earlier = each ? seat->turns[each - 1].rank : NO_RANK;
        const double *by_turn = model->by_rank[BY_TURN + 13 * each + turn.rank];
        const double *by_earlier = model->by_rank[BY_EARLIER_RANK + 13 * earlier + turn.rank];
        const double *by_count = model->by_rank[BY_COUNT + turn.count], *by_top = model->by_rank[BY_TOP + turn.top];
        int pegged = points_for(table->exact, turn.tail, turn.count, turn.rank);
        const double *by_points = model->by_points + 1 + 5 * kind_of(pegged);
        for (int rank = 0; rank < 13; rank++) {
            int kind = kind_of(points_for(table->exact, turn.tail, turn.count, rank));
            belief[rank] *= by_turn[rank] * by_earlier[rank] * by_count[rank] * by_top[rank] * by_points[kind];
        }
    }
    for (int rank = 0; rank < 13; rank++)
        total += belief[rank];
    double share = 1 / (total + 1e-9);
    for (int rank = 0; rank < 13; rank++)
        belief[rank] *= share;
}

static void describe_position(Choices *choices, int starter) {
    const Table *table = &choices->table;
    const Position *at = &choices->at;
    Features *row = &choices->position;
    for (int depth = 0; depth < 3; depth++)
        put_one_hot(row, at->pile[depth], 13);
    for (int rank = 0; rank < 13; rank++)
        put(row, at->unseen[rank] - 3);
    for (int seat = 1; seat < table->players; seat++)
        for (int rank = 0; rank < 13; rank++)
            put(row, __builtin_popcount(at->seats[seat].laid >> 4 * rank & 15));
    for (int seat = 1; seat < table->players; seat++)
        put_one_hot(row, 4 - at->seats[seat].played, 5);
    for (int seat = 1; seat < table->players; seat++)
        put(row, at->seats[seat].floor / 5.0);
    for (int seat = 1; seat < table->players; seat++)
        for (int rank = 0; rank < 13; rank++)
            put(row, 5 * choices->beliefs[seat][rank]);
    double shows[4];
    for (int seat = 1; seat < table->players; seat++) {
        shows[seat] = likely_show_of(table->exact, 0, &at->seats[seat], starter / 4);
        put(row, shows[seat] / 4 - 2);
    }
    for (int seat = 1; seat < table->players; seat++)
        put(row, clip((table->needs[seat % table->sides] - shows[seat]) / 8, -1, 2));
}

/* Put what the seat after the next one can peg on its reply, and what we could. */
static void put_after_the_reply(Features *row, const Choices *choices, const Option *option) {
    const Model *exact = choices->table.exact;
    int next_left = 4 - choices->at.seats[1].played, later_left = 4 - choices->at.seats[2].played;
    double theirs[2] = {0}, ours[2] = {0}; /* after replies that peg nothing, and that peg */
    for (int reply = 0; reply < 13 && option->follow[reply] >= 0; reply++) {
        int tail = exact->next_tail[option->tail][reply], count = option->count + VALUES[reply];
        int follow[14] = {0}, fitting = ranks_that_fit(count);
        double pegs = 0;
        for (int rank = 0; rank < fitting; rank++) {
            follow[rank] = points_for(exact, tail, count, rank);
            pegs += follow[rank] * choices->beliefs[2][rank];
        }
        int best = most(follow[option->rest[0]], most(follow[option->rest[1]], follow[option->rest[2]]));
        bool scores = option->follow[reply] > 0;
        theirs[scores] += choices->beliefs[1][reply] * pegs;
        ours[scores] += choices->beliefs[1][reply] * best;
    }
    put(row, theirs[0] * later_left);
    put(row, theirs[1] * later_left * next_left);
    put(row, ours[0]);
    put(row, ours[1] * next_left);
}

/* Write an option's features, and give what the reply to it is expected to be worth. */
static double describe_option(Features *row, const Choices *choices, const Option *option) {
    const Table *table = &choices->table;
    const Position *at = &choices->at;
    const Stakes *stakes = &choices->stakes;
    const double (*beliefs)[13] = choices->beliefs;
    double unasked = 1, swing = 0, replies[4][6];
    for (int seat = 1; seat < table->players; seat++) {
        static const int AT_LEAST[5] = {0, 2, 3, 4, 6};
        double shares[5] = {0}, holds[5], pegs = 0;
        for (int rank = 0; rank < 13 && option->follow[rank] >= 0; rank++) {
            shares[0] += beliefs[seat][rank];
            pegs += beliefs[seat][rank] * option->follow[rank];
            for (int kind = 1; kind < 5 && option->follow[rank] >= AT_LEAST[kind]; kind++)
                shares[kind] += beliefs[seat][rank];
        }
        for (int kind = 0; kind < 5; kind++)
            holds[kind] = any_of(4 - at->seats[seat].played, shares[kind]);
        int side = seat % table->sides, size = least((int) rint(pegs / (shares[1] + 1e-9)), 12);
        swing += unasked * holds[1] * (side ? -stakes->loss[side - 1][size] : stakes->gain[size]);
        for (int kind = 1; kind < 5; kind++)
            replies[seat][kind - 1] = 3 * unasked * holds[kind];
        replies[seat][4] = unasked * holds[0];
        replies[seat][5] = 3 * unasked * holds[1] * (size >= table->needs[side]);
        unasked *= 1 - holds[0];
    }
    put_option(row, at, option);
    put(row, fmin(stakes->gain[option->points] / 2, 4));
    put(row, clip(swing, -4, 4));
    for (int seat = 1; seat < table->players; seat++)
        for (int each = 0; each < 6; each++)
            put(row, replies[seat][each]);
    put(row, unasked * (option->count < 31));
    put(row, unasked * (option->then >= 0));
    put(row, unasked * most(option->then, 0));
    put(row, most(option->then, -1) / 2.0);
    put_after_the_reply(row, choices, option);
    return swing;
}

static void find_choices(const Champion *champion, const SeatView *view, Choices *choices) {
    const Table *table = &choices->table;
    const Position *at = &choices->at;
    const Stakes *stakes = &choices->stakes;
    double shared[WIDE], outputs[MOST_OUTPUTS];
    int usual[3] = {0};
    choices->table = table_of(champion, view);
    find_position(table->exact, view, &choices->at);
    for (int seat = 0; seat < table->players; seat++)
        usual[seat % table->sides] += 4 - at->seats[seat].played;
    for (int side = 0; side < table->sides; side++)
        usual[side] /= 2;
    for (int seat = 1; seat < table->players; seat++)
        believe(table, at, seat, choices->beliefs[seat]);
    find_stakes(table, &table->model->from_show, at->show, usual, &choices->stakes, &choices->position);
    describe_position(choices, view->starter);
    see_position(&table->model->pegging, &choices->position, shared);

    choices->size = list_options(table->exact, at, choices->options);
    for (int each = 0; each < choices->size; each++) {
        const Option *option = &choices->options[each];
        double swing = describe_option(&choices->features[each], choices, option);
        score_option(&table->model->pegging, shared, &choices->features[each], outputs);
        choices->base[each] = stakes->chance[option->points] + stakes->scale * swing;
        choices->estimates[each] = choices->base[each] + stakes->scale * outputs[0];
    }
}

INLINE bool pegs_out(const Choices *choices, int option) {
    return choices->options[option].points >= choices->table.needs[0];
}

void weigh_multiplayer_plays(const Champion *champion, const SeatView *view, Judgement *found) {
    Choices choices;
    double by_rank[13];
    find_choices(champion, view, &choices);
    for (int each = 0; each < choices.size; each++) {
        double chance = pegs_out(&choices, each) ? 1 : stated(choices.table.model, choices.estimates[each]);
        by_rank[choices.options[each].rank] = chance;
    }
    list_plays(view, &choices.at, by_rank, found);
}

static void write_out(const Features *row, float *dense) {
    for (int each = 0; each < row->size; each++)
        dense[row->columns[each]] = row->values[each];
}

bool describe_lesson(const Champion *champion, const SeatView *view, Lesson *lesson) {
    Choices choices;
    find_choices(champion, view, &choices);
    memset(lesson, 0, sizeof *lesson);
    lesson->size = choices.size;
    lesson->scale = choices.stakes.scale;
    write_out(&choices.position, lesson->position);
    for (int each = 0; each < choices.size; each++) {
        if (pegs_out(&choices, each))
            return false;
        CardSet cards = view->hand & (CardSet) 15 << 4 * choices.options[each].rank;
        lesson->moves[each] = cards & -cards;
        lesson->base[each] = choices.base[each];
        lesson->estimates[each] = choices.estimates[each];
        write_out(&choices.features[each], lesson->options[each]);
    }
    for (int rank = 0; rank < 13; rank++)
        lesson->unseen[rank] = choices.at.unseen[rank];
    for (int other = 0; other < view->players - 1; other++) {
        const Seat *seat = &choices.at.seats[other + 1];
        lesson->floor[other] = seat->floor;
        for (int each = 0; each < 3; each++) {
            Turn turn = each < seat->played ? seat->turns[each] : (Turn){.rank = NO_RANK, .top = NO_RANK};
            memcpy(lesson->turns[other][each], (int16_t[4]){turn.rank, turn.tail, turn.count, turn.top}, 8);
        }
    }
    return choices.size > 1;
}
