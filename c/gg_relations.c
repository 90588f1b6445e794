/* prefix, batch and same_as: a derived call must give a part of what the scene's own call gave. */
#include "gg_properties.h"
#include "gg_rule.h"

/* What is wrong on purpose in a null arm, apart from the place. */
typedef enum { AS_IT_IS, LAST_BIT, OTHER_SIGN } corruption;

static int is_exact(void)
{
    return gg_tried->absolute + gg_tried->relative + gg_tried->ulp + gg_tried->rms == 0;
}

/* The root is found by Newton's method, since a board need not have libm. */
static double root_mean_square(unsigned buffer)
{
    const gg_shape *shape = &gg_shapes[buffer];
    const size_t count = gg_values_in(buffer, gg_whole);
    double squares = 0, root = 0, last;
    size_t i;
    for (i = 0; i < count; i++) {
        const uint64_t bits = fetch(shape->saved, shape->type.width, i);
        if (is_finite(shape->type, bits)) {
            const double size = distance(shape->type, bits, 0);
            squares += size / (double)count * size;
            root = larger(root, size);
        }
    }
    for (i = 0, last = 2 * root; i < 200 && root < last && squares > 0; i++) {
        last = root;
        root = (root + squares / root) / 2;
    }
    return root;
}

static uint64_t corrupted(gg_type type, uint64_t bits, corruption how)
{
    const uint64_t sign = sign_bit(type.width);
    if (how == OTHER_SIGN) {
        return bits ^ (type.kind == 'f' ? sign : sign | (sign - 1));
    }
    return how == LAST_BIT ? bits ^ 1 : bits;
}

/* Compares an output of the last call with the scene's own, from `item` on. */
static void compare_output(unsigned buffer, size_t item, corruption how, int is_null_arm)
{
    const gg_shape *shape = &gg_shapes[buffer];
    const gg_type type = shape->type;
    const size_t count = gg_values_in(buffer, gg_part);
    const double by_rms = gg_tried->rms > 0 ? gg_tried->rms * root_mean_square(buffer) : 0;
    const double absolute = larger(gg_tried->absolute, by_rms), relative = gg_tried->relative;
    const int has_tolerance = !is_exact();
    size_t i;
    for (i = 0; i < count && !(is_null_arm && gg_trial.noticed); i++) {
        const size_t place = gg_place_in_whole(buffer, i, item);
        if (place != GG_NOWHERE) {
            const uint64_t expected = fetch(shape->saved, type.width, place);
            const uint64_t got = fetch(gg_buffers[buffer].values, type.width, i);
            const double allowed =
                has_tolerance ? allowed_gap(type, expected, absolute, relative, gg_tried->ulp) : 0;
            const int is_wrong =
                !agrees(type, corrupted(type, got, how), expected, allowed, shape->may_be_infinite);
            if (is_null_arm) {
                gg_trial.noticed = is_wrong;
                continue;
            }
            gg_trial.compared++;
            if (is_wrong) {
                gg_wrong(buffer, place, got, expected, allowed);
            }
        }
    }
}

/* Compares the outputs from `item` on. The null arm takes them from `wrong_item`, and corrupted. */
static void compare(size_t item, size_t wrong_item, corruption how)
{
    unsigned buffer;
    for (buffer = gg_input_count; buffer < gg_input_count + gg_output_count; buffer++) {
        if (gg_tried->compares[buffer]) {
            compare_output(buffer, item, AS_IT_IS, 0);
            compare_output(buffer, wrong_item, how, 1);
        }
    }
}

static void compare_counts(int may_be_fewer)
{
    const unsigned first = gg_input_count + gg_output_count;
    unsigned i;
    for (i = gg_size_count; i < gg_length_count; i++) {
        if (gg_tried->compares[first + i]) {
            gg_trial.compared++;
            if (gg_part[i] > gg_whole[i] || (gg_part[i] < gg_whole[i] && !may_be_fewer)) {
                gg_wrong(first + i, 0, gg_part[i], gg_whole[i], 0);
            }
        }
    }
}

/* The null arm takes the long run one step late. */
void gg_prefix(void)
{
    const long *length;
    for (length = gg_tried->lengths; *length; length++) {
        const size_t steps = (size_t)(*length < 0 ? -*length : *length);
        if (steps < gg_whole[gg_tried->along] && gg_derive(gg_tried->call, steps, 0, *length < 0)) {
            compare_counts(1);
            compare(0, 1, AS_IT_IS);
        }
    }
}

/* The null arm takes the next item's results. */
void gg_batch(void)
{
    const size_t items = gg_whole[gg_tried->along];
    size_t item;
    for (item = 0; items > 1 && item < items; item++) {
        if (gg_derive(gg_tried->call, 1, item, 0)) {
            compare(item, (item + 1) % items, AS_IT_IS);
        }
    }
}

/* The null arm flips the last bit, or under a tolerance the sign. */
void gg_same_as(void)
{
    if (gg_derive(gg_tried->other, 0, 0, 0)) {
        compare_counts(0);
        compare(0, 0, is_exact() ? LAST_BIT : OTHER_SIGN);
    }
}
