# The one sum in the standings whose cost for each round is more than reading it.


def faster_sums_of_products(plain):
    def compiled(list rows not None, list pairs not None):
        cdef Py_ssize_t size = len(pairs), index
        cdef long long[64] numbers
        cdef long long[512] sums
        cdef int[512] firsts, seconds
        if size > 512 or len(rows) > 1 << 20:
            return plain(rows, pairs)
        for index in range(size):
            firsts[index], seconds[index] = pairs[index]
            if (firsts[index] | seconds[index]) >> 6:
                return plain(rows, pairs)
        memset(sums, 0, sizeof(sums))
        memset(numbers, 0, sizeof(numbers))
        for row in rows:
            for index in range(min(len(<tuple?> row), 64)):
                numbers[index] = (<tuple> row)[index]
                if numbers[index] >> 20:
                    return plain(rows, pairs)
            for index in range(size):
                sums[index] += numbers[firsts[index]] * numbers[seconds[index]]
        return [sums[index] for index in range(size)]

    return compiled
