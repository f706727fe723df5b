/* This mirrors `net.py`. Most inputs and hidden units are zero, and their rows are passed over. */

#include "weighing.h"

/* Write `start` plus the weighted rows of a matrix, for `width` columns from `first` on. */
INLINE void add_rows(
    double *sums, const double *start, const Features *row, const double *matrix, int stride,
    int first, int width
) {
    Doubles totals[12];
    UNROLLED for (int part = 0; part < width / 4; part++)
        totals[part] = DOUBLES(start + first + 4 * part);
    for (int each = 0; each < row->size; each++) {
        const double *weights = matrix + stride * row->columns[each] + first;
        UNROLLED for (int part = 0; part < width / 4; part++)
            totals[part] += row->values[each] * DOUBLES(weights + 4 * part);
    }
    UNROLLED for (int part = 0; part < width / 4; part++)
        DOUBLES(sums + first + 4 * part) = totals[part];
}

INLINE void add_wide_rows(double *sums, const double *start, const Features *row, const double *matrix) {
    for (int first = 0; first < WIDE; first += 32)
        add_rows(sums, start, row, matrix, WIDE, first, 32);
}

INLINE void keep_positive(Features *row, const double *units, int width) {
    int size = 0;
    for (int unit = 0; unit < width; unit++) {
        row->columns[size] = unit;
        row->values[size] = units[unit];
        size += units[unit] > 0;
    }
    row->size = size;
}

VECTORISED void see_position(const Net *net, const Features *position, double shared[WIDE]) {
    add_wide_rows(shared, net->bias1, position, net->of_position);
}

VECTORISED void score_option(
    const Net *net, const double shared[WIDE], const Features *option, double *outputs
) {
    double first[WIDE], second[NARROW];
    Features active;
    add_wide_rows(first, shared, option, net->of_option);
    keep_positive(&active, first, WIDE);
    add_rows(second, net->bias2, &active, net->middle, NARROW, 0, NARROW);
    keep_positive(&active, second, NARROW);
    if (net->outputs <= 4)
        add_rows(outputs, net->bias3, &active, net->last, 4, 0, 4);
    else
        add_rows(outputs, net->bias3, &active, net->last, MOST_OUTPUTS, 0, MOST_OUTPUTS);
}

static double softplus(double x) {
    return fmax(x, 0) + (fabs(x) < 40 ? log1p(exp(-fabs(x))) : 0);
}

/* An estimate, bent at the ends to lie between 0 and 1. */
double softly_bent(double chance) {
    const double edge = 0.002;
    return edge * (softplus(chance / edge) - softplus((chance - 1) / edge));
}
