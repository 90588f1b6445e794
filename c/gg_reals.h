/* Floats from their bits. NaN is told by its bits too: -ffast-math compiles isnan() to false. */
#ifndef GG_REALS_H
#define GG_REALS_H

#include <float.h>

#include "gg_cells.h"

static inline uint64_t without_sign(uint64_t bits, unsigned width)
{
    return bits & (UINT64_MAX >> (65 - 8 * width));
}

static inline uint64_t infinity(unsigned width)
{
    return width == 4 ? UINT64_C(0x7F800000) : UINT64_C(0x7FF) << 52;
}

static inline int is_number(uint64_t bits, unsigned width)
{
    return without_sign(bits, width) < infinity(width);
}

static inline double as_real(uint64_t bits, unsigned width)
{
    float narrow;
    double wide;
    if (width == sizeof narrow) {
        store(&narrow, sizeof narrow, 0, bits);
        return (double)narrow;
    }
    store(&wide, sizeof wide, 0, bits);
    return wide;
}

static inline uint64_t as_bits(double value, unsigned width)
{
    const float narrow = (float)value;
    return width == sizeof narrow ? fetch(&narrow, width, 0) : fetch(&value, sizeof value, 0);
}

static inline double magnitude(double value)
{
    return value < 0 ? -value : value;
}

static inline double larger(double a, double b)
{
    return a > b ? a : b;
}

#endif
