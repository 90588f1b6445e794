/* prefix, batch and same_as: a derived call must give a part of what the scene's own call gave. */
#include "gg_properties.h"
#include "gg_reals.h"

/* What is wrong on purpose in a null arm, apart from the place. */
typedef enum { AS_IT_IS, LAST_BIT, OTHER_SIGN } spoiling;

static int is_exact(const gg_property *it)
{
    return it->absolute == 0 && it->relative == 0 && it->ulp == 0 && it->rms == 0;
}

static double value_of(const gg_shape *shape, uint64_t bits)
{
    const uint64_t sign = (uint64_t)1 << (8 * shape->width - 1);
    if (shape->kind == 'f') {
        return as_real(bits, shape->width);
    }
    return shape->kind == 'i' && bits & sign ? -1 - (double)(~bits & (sign - 1)) : (double)bits;
}

/* Newton's way, since a board need not have libm. */
static double root_mean_square(unsigned buffer)
{
    const gg_shape *shape = &gg_shapes[buffer];
    const size_t count = gg_values_in(buffer, gg_whole);
    double squares = 0, root = 0, last;
    size_t i;
    for (i = 0; i < count; i++) {
        const uint64_t bits = fetch(shape->spare, shape->width, i);
        if (shape->kind != 'f' || is_number(bits, shape->width)) {
            squares += value_of(shape, bits) / (double)count * value_of(shape, bits);
            root = larger(root, magnitude(value_of(shape, bits)));
        }
    }
    for (i = 0, last = 2 * root; i < 200 && root < last && squares > 0; i++) {
        last = root;
        root = (root + squares / root) / 2;
    }
    return root;
}

static double allowed_for(const gg_property *it, const gg_shape *shape, uint64_t bits, double rms)
{
    double step = 1;
    if (is_exact(it) || (shape->kind == 'f' && !is_number(bits, shape->width))) {
        return 0;
    }
    if (shape->kind == 'f') {
        const uint64_t size = without_sign(bits, shape->width);
        step = as_real(size | 1, shape->width) - as_real(size & ~(uint64_t)1, shape->width);
    }
    return larger(larger(it->absolute, it->relative * magnitude(value_of(shape, bits))),
                  larger(it->ulp * step, it->rms * rms));
}

/* A NaN agrees with nothing, and an infinity only where the output allows one. */
static int agrees(const gg_shape *shape, uint64_t got, uint64_t expected, double allowed)
{
    if (shape->kind == 'f' && !(is_number(got, shape->width) && is_number(expected, shape->width))) {
        const int is_infinite = without_sign(got, shape->width) == infinity(shape->width);
        return got == expected && is_infinite && shape->may_be_infinite;
    }
    return got == expected ||
           (allowed > 0 && magnitude(value_of(shape, got) - value_of(shape, expected)) <= allowed);
}

static uint64_t spoilt(const gg_shape *shape, uint64_t bits, spoiling how)
{
    const uint64_t sign = (uint64_t)1 << (8 * shape->width - 1);
    if (how == OTHER_SIGN) {
        return bits ^ (shape->kind == 'f' ? sign : sign | (sign - 1));
    }
    return bits ^ (how == LAST_BIT);
}

/* Of the last call with the first, from `item` on. A null arm counts nothing, and only looks. */
static void compare(const gg_property *it, size_t item, spoiling how, int is_null)
{
    unsigned buffer;
    size_t i;
    for (buffer = gg_input_count; buffer < gg_input_count + gg_output_count; buffer++) {
        const gg_shape *shape = &gg_shapes[buffer];
        const size_t count = it->compares[buffer] ? gg_values_in(buffer, gg_part) : 0;
        const double rms = count && it->rms > 0 ? root_mean_square(buffer) : 0;
        for (i = 0; i < count && !(is_null && gg_trial.noticed); i++) {
            const size_t place = gg_place_in_whole(it, buffer, i, item);
            if (place != GG_NOWHERE) {
                const uint64_t expected = fetch(shape->spare, shape->width, place);
                const uint64_t got = fetch(gg_buffers[buffer].values, shape->width, i);
                const double allowed = allowed_for(it, shape, expected, rms);
                const int is_wrong = !agrees(shape, spoilt(shape, got, how), expected, allowed);
                gg_trial.compared += !is_null;
                gg_trial.noticed |= is_null && is_wrong;
                if (is_wrong && !is_null) {
                    gg_wrong(buffer, place, got, expected, allowed);
                }
            }
        }
    }
}

static void compare_counts(const gg_property *it, int may_be_fewer)
{
    const unsigned first = gg_input_count + gg_output_count;
    unsigned i;
    for (i = gg_size_count; i < gg_length_count; i++) {
        if (it->compares[first + i]) {
            gg_trial.compared++;
            if (gg_part[i] > gg_whole[i] || (gg_part[i] < gg_whole[i] && !may_be_fewer)) {
                gg_wrong(first + i, 0, gg_part[i], gg_whole[i], 0);
            }
        }
    }
}

/* The null arm takes the long run one step late. */
void gg_prefix(const gg_property *it)
{
    const long *length;
    for (length = it->lengths; *length; length++) {
        const size_t steps = (size_t)(*length < 0 ? -*length : *length);
        if (steps < gg_whole[it->along] && gg_derive(it, it->call, steps, 0, *length < 0)) {
            compare_counts(it, 1);
            compare(it, 0, AS_IT_IS, 0);
            compare(it, 1, AS_IT_IS, 1);
        }
    }
}

/* The null arm takes the next item's results. */
void gg_batch(const gg_property *it)
{
    const size_t items = gg_whole[it->along];
    size_t item;
    for (item = 0; items > 1 && item < items; item++) {
        if (gg_derive(it, it->call, 1, item, 0)) {
            compare(it, item, AS_IT_IS, 0);
            compare(it, (item + 1) % items, AS_IT_IS, 1);
        }
    }
}

/* The null arm flips the last bit, or under a tolerance the sign. */
void gg_same_as(const gg_property *it)
{
    if (gg_derive(it, it->other, 0, 0, 0)) {
        compare_counts(it, 0);
        compare(it, 0, AS_IT_IS, 0);
        compare(it, 0, is_exact(it) ? LAST_BIT : OTHER_SIGN, 1);
    }
}
