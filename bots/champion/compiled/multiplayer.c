/* The twin of `multiplayer/`: throws and cards with three or four players. */

#include "weighing.h"

static const int NEEDS[8] = {1, 2, 3, 4, 6, 8, 11, 15};

/* A seat, and the model of its table. */
typedef struct {
    const Model *exact;
    const MultiplayerModel *model;
    int players, sides, place;
    int needs[3];
} Table;

/* What a point is worth to each side. */
typedef struct {
    double chance[13]; /* by the points that our side pegs */
    double scale;
    double gain[13], loss[2][13]; /* in units of `scale` */
} Stakes;

/* The race */

INLINE double dot(const double *these, const double *those) {
    Doubles sums = {0};
    UNROLLED for (int step = 0; step < RACE_STEPS; step += 4)
        sums += DOUBLES(these + step) * DOUBLES(those + step);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

INLINE const double *lasting_of(const Table *table, const Race *race, int rival, int need) {
    return race->lasting[table->place * (table->sides - 1) + rival][most(need, 0)];
}

/* Write the chance, at each of our steps, that no rival has won yet. */
INLINE void all_lasting(const Table *table, const Race *race, const int needs[3], double lasting[RACE_STEPS]) {
    const double *first = lasting_of(table, race, 0, needs[1]);
    for (int step = 0; step < RACE_STEPS; step++)
        lasting[step] = first[step] * (table->sides == 3 ? lasting_of(table, race, 1, needs[2])[step] : 1);
}

INLINE double race_chance(const Table *table, const Race *race, const double *lasting, int show, int need) {
    return need <= 0 ? 1 : dot(race->finishing[table->place][show][need], lasting);
}

/* Find the stakes, and begin a position's features with them. Each side is expected to peg `usual`. */
VECTORISED static void find_stakes(
    const Table *table, const Race *race, int show, const int usual[3], Stakes *stakes, Features *row
) {
    int nearer[3], rivals = table->sides - 1;
    double lasting[RACE_STEPS], down[2][13], squares = 0;
    for (int side = 0; side < table->sides; side++)
        nearer[side] = most(table->needs[side] - usual[side], 1);
    all_lasting(table, race, nearer, lasting);
    for (int points = 0; points < 13; points++) {
        int need = table->needs[0] <= points ? 0 : most(nearer[0] - points, 1);
        stakes->chance[points] = race_chance(table, race, lasting, show, need);
    }
    for (int rival = 0; rival < rivals; rival++) {
        double rest[RACE_STEPS];
        const double *finishing = race->finishing[table->place][show][nearer[0]];
        for (int step = 0; step < RACE_STEPS; step++)
            rest[step] = finishing[step] * (rivals > 1 ? lasting_of(table, race, 1 - rival, nearer[2 - rival])[step] : 1);
        for (int points = 0; points < 13; points++)
            down[rival][points] = stakes->chance[0] - dot(lasting_of(table, race, rival, nearer[1 + rival] - points), rest);
    }

    double spread[3][6];
    for (int side = 0; side < table->sides; side++) {
        for (int each = 0; each < 6; each++) {
            int points = SAMPLED[each];
            spread[side][each] = (side ? down[side - 1][points] : stakes->chance[points] - stakes->chance[0]) / points;
            squares += spread[side][each] * spread[side][each];
        }
    }
    stakes->scale = sqrt(squares / (6 * table->sides)) + 0.003;
    double per_scale = 1 / stakes->scale;
    for (int points = 0; points < 13; points++) {
        stakes->gain[points] = (stakes->chance[points] - stakes->chance[0]) * per_scale;
        for (int rival = 0; rival < rivals; rival++)
            stakes->loss[rival][points] = down[rival][points] * per_scale;
    }

    begin(row);
    put_one_hot(row, table->place, 4);
    for (int side = 0; side < table->sides; side++)
        for (int each = 0; each < 6; each++)
            put(row, spread[side][each] * per_scale);
    for (int side = 0; side < table->sides; side++)
        for (int each = 0; each < 8; each++)
            put(row, table->needs[side] <= NEEDS[each]);
    for (int each = 0; each < 6; each++)
        put(row, table->needs[0] - show < NEEDS[each]);
    put(row, 2 * stakes->chance[0] - 1);
    put(row, log(stakes->scale) + 4);
}

/* The chance that is stated for an estimate, which may pass 1. */
static double stated(const MultiplayerModel *model, double estimate) {
    estimate = fmin(estimate, 2) - (estimate == 1) * 1e-9;
    double inside = 0.9999 * softly_bent(estimate) + 1e-5 * (2 + tanh(estimate - 0.5));
    return rounded(sigmoid(model->slope * log(inside / (1 - inside)) + model->offset), 1e10);
}

/* Throws */

static void describe_keep(Features *row, const int kept[4], const int starters[30], int need) {
    int held[14] = {0}, total = 0, lows = 0, neighbours = 0, out = 0, nearly_out = 0;
    for (int slot = 0; slot < 4; slot++) {
        held[kept[slot] / 4]++;
        total += VALUES[kept[slot] / 4];
        lows += kept[slot] / 4 < 4;
    }
    for (int show = most(need - 4, 0); show < 30; show++) {
        out += starters[show] * (show >= need);
        nearly_out += starters[show];
    }
    begin(row);
    for (int rank = 0; rank < 13; rank++) {
        put(row, held[rank] > 0);
        neighbours += held[rank] * held[rank + 1] > 0;
    }
    for (int rank = 0; rank < 13; rank++)
        put(row, held[rank] > 1);
    put(row, lows / 2.0);
    put(row, total / 10.0 - 2.5);
    put(row, neighbours / 2.0);
    put(row, out / 47.0);
    put(row, nearly_out / 47.0);
}

/* Count the starters that give each show, and give the sum of their shows. */
static int count_shows(const Model *exact, CardSet hand, const int kept[4], int starters[30]) {
    const int8_t *by_rank = exact->show[kept[0] / 4][kept[1] / 4][kept[2] / 4][kept[3] / 4];
    int by_suit[4], total = 0;
    for (int suit = 0; suit < 4; suit++)
        by_suit[suit] = show_of(exact, kept, suit) - by_rank[0];
    memset(starters, 0, 30 * sizeof *starters);
    for (int card = 0; card < 52; card++) {
        if (!(hand & only_card(card))) {
            int show = by_rank[card / 4] + by_suit[card % 4];
            starters[show]++;
            total += show;
        }
    }
    return total;
}

VECTORISED static void weigh_throws_of_one(const Table *table, CardSet hand, Judgement *found) {
    const MultiplayerModel *model = table->model;
    int cards[5], kept[5][4], starters[5][30], best_total = 0, need = table->needs[0];
    list_cards(hand, cards);
    for (int slot = 0; slot < 5; slot++) {
        list_cards(hand ^ only_card(cards[slot]), kept[slot]);
        best_total = most(best_total, count_shows(table->exact, hand, kept[slot], starters[slot]));
    }
    int usual = (int) rint(best_total / 47.0);
    double lasting[RACE_STEPS], by_show[30];
    all_lasting(table, &model->from_play, table->needs, lasting);
    for (int show = 0; show < 30; show++)
        by_show[show] = race_chance(table, &model->from_play, lasting, show, need);
    all_lasting(table, &model->with_better_crib, table->needs, lasting);
    double a_crib_point = race_chance(table, &model->with_better_crib, lasting, usual, need) - by_show[usual];

    Stakes stakes;
    Features row;
    double shared[WIDE], outputs[MOST_OUTPUTS];
    find_stakes(table, &model->from_play, usual, (int[3]){0}, &stakes, &row);
    see_position(&model->throwing, &row, shared);
    found->size = 5;
    for (int slot = 0; slot < 5; slot++) {
        double base = 0;
        for (int show = 0; show < 30; show++)
            base += starters[slot][show] * by_show[show];
        base = base / 47 + a_crib_point * model->thrown_worth[table->place][cards[slot] / 4];
        describe_keep(&row, kept[slot], starters[slot], need);
        score_option(&model->throwing, shared, &row, outputs);
        found->moves[slot] = only_card(cards[slot]);
        found->chances[slot] = stated(model, base + stakes.scale * outputs[0]);
    }
}

/* Cards */

static void describe_position(Features *row, const Table *table, const Position *at) {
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
}

static void believe(const Position *at, const Seat *seat, double belief[13]) {
    double total = 0;
    for (int rank = 0; rank < 13; rank++)
        total += belief[rank] = at->unseen[rank] * (VALUES[rank] > seat->floor);
    for (int rank = 0; rank < 13; rank++)
        belief[rank] /= total + 1e-9;
}

/* Write an option's features, and give what the reply to it is expected to be worth. */
static double describe_option(
    Features *row, const Table *table, const Position *at, const Stakes *stakes, double beliefs[4][13],
    const Option *option
) {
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
    return swing;
}

static void weigh_cards(const Table *table, const SeatView *view, Judgement *found) {
    const MultiplayerModel *model = table->model;
    Position at;
    Stakes stakes;
    Features row;
    Option options[4];
    double beliefs[4][13], shared[WIDE], outputs[MOST_OUTPUTS], by_rank[13];
    int usual[3] = {0};
    find_position(table->exact, view, &at);
    for (int seat = 0; seat < table->players; seat++)
        usual[seat % table->sides] += 4 - at.seats[seat].played;
    for (int side = 0; side < table->sides; side++)
        usual[side] /= 2;
    for (int seat = 1; seat < table->players; seat++)
        believe(&at, &at.seats[seat], beliefs[seat]);
    find_stakes(table, &model->from_show, at.show, usual, &stakes, &row);
    describe_position(&row, table, &at);
    see_position(&model->pegging, &row, shared);

    int size = list_options(table->exact, &at, options);
    for (const Option *option = options; option < options + size; option++) {
        double swing = describe_option(&row, table, &at, &stakes, beliefs, option);
        score_option(&model->pegging, shared, &row, outputs);
        double estimate = stakes.chance[option->points] + stakes.scale * (swing + outputs[0]);
        by_rank[option->rank] = option->points >= table->needs[0] ? 1 : stated(model, estimate);
    }
    list_plays(view, &at, by_rank, found);
}

void weigh_multiplayer(const Champion *champion, const SeatView *view, Judgement *found) {
    Table table = {
        .exact = &champion->model,
        .model = &champion->multiplayer[view->players - 3],
        .players = view->players,
        .sides = sides_of(view),
        .place = (view->seat - view->dealer - 1 + view->players) % view->players,
    };
    find_needs(view, table.needs);
    if (view->thrown)
        weigh_cards(&table, view, found);
    else
        weigh_throws_of_one(&table, view->hand, found);
}
