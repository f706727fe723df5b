/* What the throws and the cards of three or four players have in common. */

#ifndef MULTIPLAYER_H
#define MULTIPLAYER_H

#include "weighing.h"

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

Table table_of(const Champion *champion, const SeatView *view);

/* Find the stakes, and begin a position's features with them. Each side is expected to peg `usual`. */
void find_stakes(const Table *table, const Race *race, int show, const int usual[3], Stakes *stakes, Features *row);

/* The chance that is stated for an estimate, which may pass 1. */
double stated(const MultiplayerModel *model, double estimate);

#endif
