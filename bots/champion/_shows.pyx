"""The twin of `shows.py`. It too works in doubles and rounds to singles, and so agrees with it."""

import numpy as np

from libc.string cimport memset

cdef enum:
    BOARD = 176
    SHOWS = 25
    PEGS = 16
    TOTALS = 40  # the dealer's pegs and crib together
    REACH = 48


cdef inline void weigh_rows(
    double* sums, int columns, const double* weights, int rows, const double* row, int stride
) noexcept:
    """The product of a vector and a matrix. Its rows lie `stride` apart, and come in fours."""
    cdef double a, b, c, d
    cdef int at, _
    memset(sums, 0, columns * sizeof(double))
    for _ in range(rows // 4):
        a, b, c, d = weights[0], weights[1], weights[2], weights[3]
        for at in range(columns):
            sums[at] += (
                a * row[at] + b * row[at + stride] + c * row[at + 2 * stride] + d * row[at + 3 * stride]
            )
        weights, row = weights + 4, row + 4 * stride


cdef inline double dot(const double* these, const double* those, int size) noexcept:
    cdef double even = 0, odd = 0
    cdef int at
    for at in range(0, size, 2):
        even, odd = even + these[at] * those[at], odd + these[at + 1] * those[at + 1]
    return even + odd


def through_the_show(
    const float[:, :, ::1] boards not None, const float[:, :, :, ::1] cribs not None, bint role, ahead
):
    cdef const Py_ssize_t[:, :, :] start = ahead.start.astype(np.intp)
    cdef const Py_ssize_t[:, :, :] shows = ahead.shows.astype(np.intp)
    cdef const Py_ssize_t[:, :, :] thrown = ahead.thrown.astype(np.intp)
    cdef const double[:, :, ::1] pone_pegs = ahead.pone_pegs.astype(float, order="C")
    cdef const double[:, :, ::1] dealer_pegs = ahead.dealer_pegs.astype(float, order="C")
    cdef Py_ssize_t hands = shows.shape[0], throws = shows.shape[1]
    cdef Py_ssize_t hand, starter, throw, row, column, show
    shapes = [part.shape[1:] if len(part) == hands else None for part in ahead]
    shapes += [boards.base.shape, cribs.base.shape]
    fitting = [(13, 2), (throws, 13), (throws, 2), (throws, PEGS), (throws, PEGS)]
    if shapes != [*fitting, (13, BOARD, BOARD), (13, 13, 13, SHOWS)]:
        raise ValueError(f"these shapes do not fit together: {shapes}")
    for part, most in zip(ahead, (BOARD - REACH, REACH - 1, 12)):
        if hands and not 0 <= part.min() <= part.max() <= most:
            raise ValueError("a score, a show or a rank is out of bounds")

    found = np.empty((hands, throws, 13), np.float32)
    cdef float[:, :, ::1] chance = found
    cdef double[REACH + TOTALS][TOTALS] board  # with its last row repeated
    cdef double[TOTALS + 1] total
    cdef double[TOTALS] by_their_total
    cdef double[PEGS + TOTALS] padded  # a crib's shares, with zeros on both sides
    cdef double* crib = &padded[PEGS]
    cdef const double* pone
    cdef const float* source
    cdef Py_ssize_t ours = TOTALS if role else PEGS, theirs = PEGS if role else TOTALS
    memset(padded, 0, sizeof(padded))
    total[TOTALS] = 0
    for hand in range(hands):
        for starter in range(13):
            show = 0
            for throw in range(throws):
                show = max(show, shows[hand, throw, starter])
            for row in range(show + ours):
                source = &boards[starter, start[hand, starter, 0] + min(row, <int> REACH - 1), 0]
                source += start[hand, starter, 1]
                for column in range(theirs):
                    board[row][column] = source[column]
            for throw in range(throws):
                source = &cribs[thrown[hand, throw, 0], thrown[hand, throw, 1], starter, 0]
                for column in range(<int> SHOWS):
                    crib[column] = source[column]
                weigh_rows(total, TOTALS, &dealer_pegs[hand, throw, 0], PEGS, crib, -1)
                total[1] += total[0]
                show, pone = shows[hand, throw, starter], &pone_pegs[hand, throw, 0]
                if role:
                    weigh_rows(by_their_total, PEGS, &total[1], TOTALS, board[show], TOTALS)
                    chance[hand, throw, starter] = dot(by_their_total, pone, PEGS)
                else:
                    weigh_rows(by_their_total, TOTALS, pone, PEGS, board[show], TOTALS)
                    chance[hand, throw, starter] = dot(by_their_total, &total[1], TOTALS)
    return found
