#include <stddef.h>

static void running_sum(const float *x, size_t n, float *y)
{
    for (size_t i = 0; i < n; i++) y[i] = x[i] + (i ? y[i - 1] : 0);
}
