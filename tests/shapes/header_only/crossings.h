#include <stdint.h>

static inline int zero_crossings(const int16_t *x, int n)
{
    int count = 0;
    for (int i = 1; i < n; i++) count += (x[i] < 0) != (x[i - 1] < 0);
    return count;
}
