/* This mirrors `multiplayer/stakes.py`. */

#include "multiplayer.h"

static const int NEEDS[8] = {1, 2, 3, 4, 6, 8, 11, 15};

Table table_of(const Champion *champion, const SeatView *view) {
    Table table = {
        .exact = &champion->model,
        .model = &champion->multiplayer[view->players - 3],
        .players = view->players,
        .sides = sides_of(view),
        .place = (view->seat - view->dealer - 1 + view->players) % view->players,
    };
    find_needs(view, table.needs);
    return table;
}

VECTORISED void find_stakes(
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

double stated(const MultiplayerModel *model, double estimate) {
    estimate = fmin(estimate, 2) - (estimate == 1) * 1e-9;
    double inside = 0.9999 * softly_bent(estimate) + 1e-5 * (2 + tanh(estimate - 0.5));
    return rounded(sigmoid(model->slope * log(inside / (1 - inside)) + model->offset), 1e10);
}
