/* This mirrors `multiplayer/throws.py`. */

#include "multiplayer.h"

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

VECTORISED void weigh_multiplayer_throws(const Champion *champion, const SeatView *view, Judgement *found) {
    const Table seated = table_of(champion, view), *table = &seated;
    CardSet hand = view->hand;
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
