#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "contract.h"

#define TWIN_LIMIT 20

static double known(double value) { return isnan(value) ? 0 : value; }

static int summarise(const double *x, size_t n, float *steps, float *ends, double *positive,
                     size_t *k)
{
    if (n == 0 || x[n - 1] > 99) return 1;
    *k = 0;
    for (size_t i = 0; i < n; i++) {
        if (i) steps[i - 1] = (float)((known(x[i]) - known(x[i - 1])) * GAIN_F64);
        if (x[i] > 0) positive[(*k)++] = x[i];
    }
    ends[ENDS_FIRST] = (float)(x[0] * GAIN_F64);
    ends[ENDS_LAST] = (float)(x[n - 1] * GAIN_F64);
    ends[ENDS_ZERO] = 0;
    ends[ENDS_RESIDUE] = 1e30f;
    return 0;
}

static uint64_t mix(const int8_t *table, size_t m, uint64_t key)
{
    long sum = 0;
    for (size_t i = 0; i < m; i++) sum += table[i];
    return key - (uint64_t)labs(sum) - 1;
}

static void turn(const float *z, int negates, double *turned)
{
    const double sign = negates ? -1 : 1;
    for (int i = 0; i < 4; i += 2) {
        turned[i] = -sign * z[i + 1];
        turned[i + 1] = sign * z[i];
    }
}
