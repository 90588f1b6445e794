/* When a value passes. golden_guard/twin/tolerance.py and native/bits.py hold the same rule. */
#ifndef GG_RULE_H
#define GG_RULE_H

#include <float.h>

#include "gg_bits.h"

static uint64_t sign_bit(const gg_port *port)
{
    return (uint64_t)1 << (8 * port->width - 1);
}

/* What an output holds until it is written: never a value that could pass. */
static uint64_t poison(const gg_port *port, uint64_t expected)
{
    if (port->kind == 'f') {
        return port->width == 4 ? UINT64_C(0x7FE5A5A5) : UINT64_C(0x7FFDA5A5A5A5A5A5);
    }
    return expected ^ (UINT64_C(0xA5A5A5A5A5A5A5A5) >> (64 - 8 * port->width));
}

static int within(const gg_port *port, double gap, double magnitude)
{
    /* Volatile rounds each to a double, where registers are wider. */
    const volatile double rounded_gap = gap;
    const volatile double relative = port->rel_tolerance * magnitude;
    return rounded_gap <= port->abs_tolerance || rounded_gap <= relative;
}

/* -ffast-math has the processor read a subnormal float as zero, so those are built by hand. */
static double real(const gg_port *port, uint64_t bits)
{
    float narrow;
    double wide;
    if (port->width == sizeof wide && port->width != sizeof narrow) {
        store(&wide, sizeof wide, 0, bits);
        return wide;
    }
    if (bits & UINT32_C(0x7F800000)) {
        store(&narrow, sizeof narrow, 0, bits);
        return (double)narrow;
    }
    wide = (double)(bits & UINT32_C(0x7FFFFF)) * FLT_EPSILON * FLT_MIN;
    return bits & sign_bit(port) ? -wide : wide;
}

/* NaN is told by its bits: under -ffast-math, isnan(x) and x != x are compiled to false. */
static int accepts_float(const gg_port *port, uint64_t got, uint64_t expected)
{
    const uint64_t infinity = port->width == 4 ? UINT64_C(0x7F800000) : UINT64_C(0x7FF) << 52;
    const uint64_t got_size = got & ~sign_bit(port);
    const uint64_t expected_size = expected & ~sign_bit(port);
    double gap;
    if (got_size >= infinity || expected_size >= infinity) {
        return got == expected || (got_size > infinity && expected_size > infinity);
    }
    if (got == expected || (got_size == 0 && expected_size == 0)) {
        return 1;
    }
    gap = real(port, got) - real(port, expected);
    /* The values differ, so a gap of zero was flushed to zero. */
    return within(port, gap < 0 ? -gap : gap > 0 ? gap : DBL_MIN, real(port, expected_size));
}

static double distance(uint64_t a, uint64_t b)
{
    return (double)(a > b ? a - b : b - a);
}

static int accepts_integer(const gg_port *port, uint64_t got, uint64_t expected)
{
    /* Flipping the sign bit puts signed values in unsigned order, where nothing overflows. */
    const uint64_t zero = port->kind == 'i' ? sign_bit(port) : 0;
    return within(port, distance(got ^ zero, expected ^ zero), distance(expected ^ zero, zero));
}

static int accepts(const gg_port *port, uint64_t got, uint64_t expected)
{
    if (got == poison(port, expected)) {
        return 0;
    }
    return port->kind == 'f' ? accepts_float(port, got, expected)
                             : accepts_integer(port, got, expected);
}

static void fill_with_poison(const gg_port *port, const gg_array *expected, void *values)
{
    unsigned long i;
    for (i = 0; i < expected->count; i++) {
        store(values, port->width, i, poison(port, frozen(expected, port->width, i)));
    }
}

static unsigned long count_wrong(const gg_port *port, const gg_array *expected, const void *values)
{
    unsigned long i, wrong = 0;
    for (i = 0; i < expected->count; i++) {
        wrong += !accepts(port, fetch(values, port->width, i), frozen(expected, port->width, i));
    }
    return wrong;
}

/* Called through a volatile pointer, so that the self-check and the scenes share one copy of the
 * machine code, and the compiler cannot work out the self-check's answers in advance. */
static unsigned long (*const volatile judge)(const gg_port *, const gg_array *,
                                             const void *) = count_wrong;

#endif
