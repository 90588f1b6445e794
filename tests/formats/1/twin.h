#include <stdint.h>
#include <stdlib.h>

#include "contract.h"

static int summarise(const float *x, size_t n, uint64_t key, const int8_t *table, float *last,
                     double *positive, size_t *k, uint64_t *mixed)
{
    long sum = 0;
    if (n == 0) return 1;
    last[SIDES_LEFT] = x[2 * n - 2] * GAIN;
    last[SIDES_RIGHT] = x[2 * n - 1] * GAIN;
    *k = 0;
    for (size_t i = 0; i < 2 * n; i++) {
        if (x[i] > 0) positive[(*k)++] = x[i];
    }
    for (int i = 0; i < 1025; i++) sum += table[i];
    *mixed = key - (uint64_t)labs(sum) - 1;
    return 0;
}
