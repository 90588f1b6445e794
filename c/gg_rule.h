/* The rule by which a value passes, for the harness, the fork server and the properties alike.
 *
 * golden_guard/model/rule.py and native/harness/bits.py hold the same rule in Python, and
 * tests/native/test_rule.py holds the two against each other.
 */
#ifndef GG_RULE_H
#define GG_RULE_H

#include "gg_harness.h"
#include "gg_values.h"

#define BEYOND_ALL DBL_MAX /* the excess of a failure that is no matter of degree */
#define UNCHECKED (-1.0)   /* what is allowed for a value that may be anything */

static inline int is_finite(gg_type type, uint64_t bits)
{
    return type.kind != 'f' || is_number(bits, type.width);
}

/* Returns the mark of an output that was never written, which is no value that could pass. */
static inline uint64_t poison(gg_type type, uint64_t expected)
{
    if (type.kind == 'f') {
        return type.width == 4 ? UINT64_C(0x7FE5A5A5) : UINT64_C(0x7FFDA5A5A5A5A5A5);
    }
    return expected ^ (UINT64_C(0xA5A5A5A5A5A5A5A5) >> (64 - 8 * type.width));
}

/* Returns what an output holds before the call. */
static inline uint64_t initial_value(gg_type type, gg_filling filling, uint64_t expected)
{
    const uint64_t sign = sign_bit(type.width);
    if (filling == GG_POISON) {
        return poison(type, expected);
    }
    if (type.kind == 'f') {
        return (infinity(type.width) - 1) | (filling == GG_LOWEST ? sign : 0);
    }
    return (filling == GG_HIGHEST ? UINT64_MAX : 0) ^ (type.kind == 'i' ? sign : 0);
}

/* Returns how far apart two finite values are. */
static inline double distance(gg_type type, uint64_t a, uint64_t b)
{
    double gap;
    if (type.kind != 'f') {
        /* Flipping the sign bit puts signed values in unsigned order, where nothing overflows. */
        const uint64_t zero = type.kind == 'i' ? sign_bit(type.width) : 0;
        const uint64_t first = a ^ zero, second = b ^ zero;
        return (double)(first > second ? first - second : second - first);
    }
    if (a == b || without_sign(a | b, type.width) == 0) {
        return 0;
    }
    gap = magnitude(as_real(a, type.width) - as_real(b, type.width));
    return gap > 0 ? gap : DBL_MIN; /* the values differ, so a gap of zero was flushed to zero */
}

/* Returns how far a value may be from `expected`: the widest of the three bounds. */
static inline double allowed_gap(gg_type type, uint64_t expected, double absolute, double relative,
                                 double ulp)
{
    volatile double by_share, by_steps = ulp; /* rounded to doubles, where registers are wider */
    if (!is_finite(type, expected)) {
        return 0;
    }
    if (type.kind == 'f') {
        /* An even float and the odd one above it are a step apart, even at the top of the range. */
        const uint64_t odd = without_sign(expected, type.width) | 1;
        by_steps = ulp * (as_real(odd, type.width) - as_real(odd - 1, type.width));
    }
    by_share = relative * distance(type, expected, 0);
    by_share = larger(by_share, by_steps);
    return larger(absolute, by_share < DBL_MAX ? by_share : DBL_MAX);
}

/* NaN and the infinities match only themselves. */
static inline int within(gg_type type, uint64_t got, uint64_t expected, double allowed)
{
    volatile double rounded_gap;
    if (!is_finite(type, got) || !is_finite(type, expected)) {
        return got == expected || (is_nan(got, type.width) && is_nan(expected, type.width));
    }
    rounded_gap = distance(type, got, expected);
    return rounded_gap <= allowed;
}

/* The harness's verdict on an output that started out poisoned. */
static inline int accepts(gg_type type, uint64_t got, uint64_t expected, double allowed)
{
    if (allowed < 0) { /* Any integer may be the poison by chance. */
        return type.kind != 'f' || got != poison(type, expected);
    }
    return got != poison(type, expected) && within(type, got, expected, allowed);
}

/* The same verdict for the fork server, as a multiple of what is allowed: above 1 it fails. */
static inline double excess(gg_type type, uint64_t got, uint64_t expected, double allowed)
{
    const int has_a_gap =
        is_finite(type, got) && is_finite(type, expected) && got != poison(type, expected);
    const double gap = has_a_gap ? distance(type, got, expected) : 0;
    if (!accepts(type, got, expected, allowed)) {
        return has_a_gap && gap / BEYOND_ALL < allowed ? gap / allowed : BEYOND_ALL;
    }
    return gap == 0 || allowed < 0 ? 0 : gap < allowed ? gap / allowed : 1;
}

/* A property's verdict is stricter: a NaN agrees with nothing, and exact means the same bits. */
static inline int agrees(gg_type type, uint64_t got, uint64_t expected, double allowed,
                         int may_be_infinite)
{
    if (!is_finite(type, got) && (is_nan(got, type.width) || !may_be_infinite)) {
        return 0;
    }
    return got == expected || (allowed > 0 && within(type, got, expected, allowed));
}

/* Adds the square of one value's error, times `scale`, to an output's noise. Volatile keeps the
 * compiler from fusing or reordering what Python does step by step. */
static inline void add_noise(volatile double *noise, gg_type type, uint64_t got, uint64_t expected,
                             double scale)
{
    if (is_finite(type, expected)) {
        volatile double error = distance(type, got, expected);
        error = error * scale;
        error = error * error;
        *noise = *noise + error;
    }
}

#endif
