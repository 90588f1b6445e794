/* When a value passes. golden_guard/model/rule.py and native/harness/bits.py hold the same rule. */
#ifndef GG_RULE_H
#define GG_RULE_H

#include <float.h>

#include "gg_bits.h"

#ifndef GG_RULES
typedef struct {
    double absolute, relative, ulp;
} gg_bounds;

typedef struct {
    const gg_bounds *bounds;
    const unsigned long *groups;
    double scale, noise;
} gg_rule;
#endif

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

static int within(const gg_bounds *bounds, double gap, double magnitude, double step)
{
    /* Volatile rounds each to a double, where registers are wider. */
    const volatile double rounded_gap = gap;
    const volatile double relative = bounds->relative * magnitude;
    const volatile double steps = bounds->ulp * step;
    return rounded_gap <= bounds->absolute || rounded_gap <= relative || rounded_gap <= steps;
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

static uint64_t size_of(const gg_port *port, uint64_t bits)
{
    return bits & ~sign_bit(port);
}

static uint64_t infinity_of(const gg_port *port)
{
    return port->width == 4 ? UINT64_C(0x7F800000) : UINT64_C(0x7FF) << 52;
}

/* NaN is told by its bits: under -ffast-math, isnan(x) and x != x are compiled to false. */
static int is_finite(const gg_port *port, uint64_t bits)
{
    return port->kind != 'f' || size_of(port, bits) < infinity_of(port);
}

/* Of two finite values. */
static double distance(const gg_port *port, uint64_t a, uint64_t b)
{
    double gap;
    if (port->kind != 'f') {
        /* Flipping the sign bit puts signed values in unsigned order, where nothing overflows. */
        const uint64_t zero = port->kind == 'i' ? sign_bit(port) : 0;
        return (double)((a ^ zero) > (b ^ zero) ? (a ^ zero) - (b ^ zero) : (b ^ zero) - (a ^ zero));
    }
    if (a == b || (size_of(port, a) == 0 && size_of(port, b) == 0)) {
        return 0;
    }
    gap = real(port, a) - real(port, b);
    /* The values differ, so a gap of zero was flushed to zero. */
    return gap < 0 ? -gap : gap > 0 ? gap : DBL_MIN;
}

static int accepts(const gg_port *port, const gg_bounds *bounds, uint64_t got, uint64_t expected)
{
    const uint64_t size = size_of(port, expected), limit = infinity_of(port);
    if (got == poison(port, expected)) {
        return 0;
    }
    if (!is_finite(port, got) || !is_finite(port, expected)) {
        return got == expected || (size_of(port, got) > limit && size > limit);
    }
    if (port->kind != 'f') {
        return within(bounds, distance(port, got, expected), distance(port, expected, 0), 1);
    }
    /* An even float and the odd one above it are a step apart, even at the top of the range. */
    return within(bounds, distance(port, got, expected), real(port, size),
                  real(port, size | 1) - real(port, size & ~(uint64_t)1));
}

static void fill_with_poison(const gg_port *port, const gg_array *expected, void *values)
{
    unsigned long i;
    for (i = 0; i < expected->count; i++) {
        store(values, port->width, i, poison(port, frozen(expected, port->width, i)));
    }
}

/* Volatile keeps the compiler from fusing or reordering what the host does step by step. */
static int is_noisy(const gg_port *port, const gg_rule *rule, const gg_array *expected,
                    const void *values)
{
    volatile double error, sum = 0;
    unsigned long i;
    for (i = 0; i < expected->count; i++) {
        const uint64_t wanted = frozen(expected, port->width, i);
        if (is_finite(port, wanted)) {
            error = distance(port, fetch(values, port->width, i), wanted);
            error = error * rule->scale;
            error = error * error;
            sum = sum + error;
        }
    }
    return sum > rule->noise;
}

/* With no rule, the port's own tolerance counts. Too much noise is one failure, if the only. */
static unsigned long count_wrong(const gg_port *port, const gg_rule *rule, const gg_array *expected,
                                 const void *values)
{
    gg_bounds own = {0, 0, 0};
    const gg_bounds *bounds = rule ? rule->bounds : &own;
    unsigned long i, wrong = 0;
    own.absolute = port->abs_tolerance;
    own.relative = port->rel_tolerance;
    for (i = 0; i < expected->count; i++) {
        const unsigned long group = rule && rule->groups ? rule->groups[i % port->name_count] : 0;
        const uint64_t got = fetch(values, port->width, i);
        wrong += !accepts(port, bounds + group, got, frozen(expected, port->width, i));
    }
    if (!wrong && rule && rule->noise > 0) {
        wrong = (unsigned long)is_noisy(port, rule, expected, values);
    }
    return wrong;
}

/* Called through a volatile pointer, so that the self-check and the scenes share one copy of the
 * machine code, and the compiler cannot work out the self-check's answers in advance. */
static unsigned long (*const volatile judge)(const gg_port *, const gg_rule *, const gg_array *,
                                             const void *) = count_wrong;

#endif
