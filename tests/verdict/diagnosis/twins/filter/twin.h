#include <math.h>
#include <stddef.h>
#include <stdint.h>

#include "mistake.h"

static int32_t at(const int16_t *x, long i)
{
    if (i < 0) return mistake("padding") ? x[0] : 0;
    return x[i] == -32768 && !mistake("gap used") ? 0 : x[i];
}

static void smooth(const int16_t *x, size_t n, int16_t *y)
{
    for (size_t place = 0; place < n; place++) {
        long i = mistake("reversed") ? n - 1 - place : place - mistake("shifted");
        int32_t sum = at(x, i) + 2 * at(x, i - 1) + 3 * at(x, i - 2) + 2 * !mistake("floor");
        double value = sum >> (mistake("shift") ? 3 : 2);

        if (!mistake("wraps") && !mistake("shift")) value = fmax(-32768, fmin(32767, value));
        if (mistake("sign")) value = fmin(32767, -value);
        if (mistake("bias")) value = fmin(32767, value + 128);
        if (mistake("gain")) value = rint(value * 0.83);
        if (mistake("power")) value = fmin(32767, floor(value * value / 32768));
#ifdef __clang__
        if (mistake("compiler")) value = (int32_t)value / 7 % 100;
#endif
        y[place] = (int16_t)(int32_t)value;
    }
}
