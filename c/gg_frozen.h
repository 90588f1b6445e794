/* Reads the frozen values in the vectors' header, and holds whole outputs to them. */
#ifndef GG_FROZEN_H
#define GG_FROZEN_H

#include "gg_rule.h"
#include "gg_vectors.h"

#ifndef GG_RULES
typedef struct {
    double absolute, relative, ulp;
} gg_bounds;

typedef struct {
    const gg_bounds *bounds;
    const unsigned long *groups;
    double scale, noise;
    const double *levels;
    gg_array places;
} gg_rule;
#endif

#ifdef GG_IN_FLASH
/* The values are in flash, or in a list. */
static uint64_t frozen(const gg_array *array, unsigned width, unsigned long index)
{
    unsigned char bytes[sizeof(uint64_t)];
    unsigned i;
    if (array->values) {
        return fetch(array->values, width, index);
    }
    for (i = 0; i < width; i++) {
        bytes[i] = array->flash[index * width + i];
    }
    return fetch(bytes, width, 0);
}
#else
/* A table, since the processor would mispredict a test of which range each letter is in. */
static const unsigned char base_64_digits['z' - '+' + 1] = {
    62, 0,  0,  0,  63, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 0,  0,  0,  0,  0,
    0,  0,  0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16, 17,
    18, 19, 20, 21, 22, 23, 24, 25, 0,  0,  0,  0,  0,  0,  26, 27, 28, 29, 30, 31,
    32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51,
};
#define DIGIT(letter) ((unsigned)base_64_digits[(letter) - '+'])

/* Four digits hold three bytes, so each byte lies within two of them. */
static unsigned packed_byte(const char *block, unsigned byte)
{
    const unsigned place = byte % 3;
    const char *digits = block + byte / 3 * 4 + place;
    return (DIGIT(digits[0]) << 6 | DIGIT(digits[1])) >> (4 - 2 * place) & 0xFF;
}

/* The values are in a list, or packed into strings. */
static uint64_t frozen(const gg_array *array, unsigned width, unsigned long index)
{
    const unsigned long offset = index * width;
    const unsigned start = (unsigned)(offset % GG_PACKED_BYTES);
    uint64_t bits = 0;
    if (!array->packed) {
        return fetch(array->values, width, index);
    }
    while (width--) {
        bits = bits << 8 | packed_byte(array->packed[offset / GG_PACKED_BYTES], start + width);
    }
    return bits;
}
#endif

/* `expected` is null for a twin with no reference. */
static void fill_output(const gg_port *port, gg_filling filling, const gg_array *expected,
                        void *values, unsigned long count)
{
    const gg_type type = {port->kind, port->width};
    unsigned long i;
    for (i = 0; i < count; i++) {
        const uint64_t wanted = expected ? frozen(expected, port->width, i) : 0;
        store(values, port->width, i, initial_value(type, filling, wanted));
    }
}

/* With no rule, the port's own tolerance counts. Too much noise is one failure, if the only. */
static unsigned long count_wrong(const gg_port *port, const gg_rule *rule, const gg_array *expected,
                                 const void *values)
{
    const gg_type type = {port->kind, port->width};
    const gg_bounds own = {port->abs_tolerance, port->rel_tolerance, 0};
    const int limits_noise = rule && rule->noise > 0;
    volatile double noise = 0;
    unsigned long i, wrong = 0;
    for (i = 0; i < expected->count; i++) {
        const unsigned long group = rule && rule->groups ? rule->groups[i % port->name_count] : 0;
        const gg_bounds *by = rule ? &rule->bounds[group] : &own;
        const uint64_t got = fetch(values, port->width, i);
        const uint64_t wanted = frozen(expected, port->width, i);
        const double measured = rule && rule->levels ? rule->levels[frozen(&rule->places, 1, i)] : 0;
        const double absolute = larger(by->absolute, measured);
        const double allowed =
            measured < 0 ? UNCHECKED : allowed_gap(type, wanted, absolute, by->relative, by->ulp);
        wrong += !accepts(type, got, wanted, allowed);
        if (limits_noise) {
            add_noise(&noise, type, got, wanted, rule->scale);
        }
    }
    if (!wrong && limits_noise && noise > rule->noise) {
        wrong = 1;
    }
    return wrong;
}

/* Called through a volatile pointer, so that the self-check and the scenes share one copy of the
 * machine code, and the compiler cannot work out the self-check's answers in advance. */
static unsigned long (*const volatile judge)(const gg_port *, const gg_rule *, const gg_array *,
                                             const void *) = count_wrong;

#endif
