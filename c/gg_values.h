/* Values travel as their bits, so that no NaN passes through a float register on the way. */
#ifndef GG_VALUES_H
#define GG_VALUES_H

#include <float.h>
#include <stdint.h>
#include <string.h>

typedef union {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
} cell;

static inline uint64_t fetch(const void *values, unsigned width, unsigned long index)
{
    const unsigned char *at = (const unsigned char *)values + index * width;
    cell value;
    /* With a constant size, each copy is one load. */
    switch (width) {
    case 1: memcpy(&value, at, 1); return value.u8;
    case 2: memcpy(&value, at, 2); return value.u16;
    case 4: memcpy(&value, at, 4); return value.u32;
    default: memcpy(&value, at, 8); return value.u64;
    }
}

static inline void store(void *values, unsigned width, unsigned long index, uint64_t bits)
{
    unsigned char *at = (unsigned char *)values + index * width;
    cell value;
    switch (width) {
    case 1: value.u8 = (uint8_t)bits; memcpy(at, &value, 1); break;
    case 2: value.u16 = (uint16_t)bits; memcpy(at, &value, 2); break;
    case 4: value.u32 = (uint32_t)bits; memcpy(at, &value, 4); break;
    default: value.u64 = bits; memcpy(at, &value, 8); break;
    }
}

static inline uint64_t sign_bit(unsigned width)
{
    return (uint64_t)1 << (8 * width - 1);
}

static inline uint64_t without_sign(uint64_t bits, unsigned width)
{
    return bits & ~sign_bit(width);
}

static inline uint64_t infinity(unsigned width)
{
    return width == 4 ? UINT64_C(0x7F800000) : UINT64_C(0x7FF) << 52;
}

/* NaN is told by its bits: under -ffast-math, isnan(x) and x != x are compiled to false. */
static inline int is_nan(uint64_t bits, unsigned width)
{
    return without_sign(bits, width) > infinity(width);
}

static inline int is_number(uint64_t bits, unsigned width)
{
    return without_sign(bits, width) < infinity(width);
}

/* -ffast-math has the processor read a subnormal float as zero, so those are built by hand. */
static inline double as_real(uint64_t bits, unsigned width)
{
    float narrow;
    double wide;
    if (width != sizeof narrow) {
        store(&wide, sizeof wide, 0, bits);
        return wide;
    }
    if (bits & infinity(width)) {
        store(&narrow, sizeof narrow, 0, bits);
        return (double)narrow;
    }
    wide = (double)(bits & UINT32_C(0x7FFFFF)) * (double)FLT_EPSILON * (double)FLT_MIN;
    return bits & sign_bit(width) ? -wide : wide;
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
