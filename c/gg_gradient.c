/* gradient: central differences of one output must give another.
 *
 * The input holds an item for each value of `of`, and one coordinate of every item moves at once.
 * A sweep of steps on a few coordinates finds the best step, at which all of them are judged.
 * Neither that choice nor the noise depends on the gradient under test.
 */
#include "gg_properties.h"
#include "gg_values.h"

#define MOST_STEPS 8
#define SWEPT_COORDINATES 12
#define MARGIN 4 /* times the noise is allowed, since the noise is only an estimate */
#define NULL_ARM 1.01 /* a gradient that is this many times too large must not pass */
#define KINK_SHARE 1e-5 /* of a value: a larger jump is a kink in the function, and no rounding */
#define SUDDEN_FALL 3000 /* truncation alone makes a gap only 100 times smaller at the next step */
#define LEAST_SHARE(width) ((width) == 4 ? 1e-5 : 1e-6) /* of the largest slope is always allowed */
#define UNUSABLE DBL_MAX /* no difference could be taken */
#define OUTSIDE (-DBL_MAX) /* of the declared range, or of where the function is finite */

typedef struct {
    double step;
    double size; /* the largest difference */
    double gap; /* from the next step's differences */
    double discrepancy, noise;
} row;

static unsigned of, is, wrt; /* the buffers, named as in the config */
static double *work;
static size_t items, coordinates, coordinate;
static double shift;
static row table[MOST_STEPS];
static unsigned rows;
static double quantum; /* by which `of` is seen to move in jumps, since something in it is rounded */
static double largest_quantum; /* more than this is no rounding, but a kink */

static uint64_t input_at(size_t item, double by)
{
    const unsigned width = gg_shapes[wrt].type.width;
    const uint64_t bits = gg_scene_input(wrt, item * coordinates + coordinate);
    return by == 0 || !is_number(bits, width) ? bits : as_bits(as_real(bits, width) + by, width);
}

static uint64_t saved(unsigned buffer, size_t index)
{
    return fetch(gg_shapes[buffer].saved, gg_shapes[buffer].type.width, index);
}

static double size_of(size_t item)
{
    const unsigned width = gg_shapes[of].type.width;
    return is_number(saved(of, item), width) ? magnitude(as_real(saved(of, item), width)) : 0;
}

/* Returns the size of what may have been added and taken away again, as in 1 - cos(x). */
static double scale_at(size_t item)
{
    return larger(1, magnitude(as_real(input_at(item, 0), gg_shapes[wrt].type.width)));
}

static double epsilon(void)
{
    return gg_shapes[of].type.width == 4 ? (double)FLT_EPSILON : DBL_EPSILON;
}

static int is_outside(size_t item, double step)
{
    const gg_shape *shape = &gg_shapes[wrt];
    const unsigned width = gg_shapes[of].type.width;
    const double at = as_real(input_at(item, 0), shape->type.width);
    const int is_infinite = without_sign(saved(of, item), width) == infinity(width);
    return !is_number(input_at(item, 0), shape->type.width) || at - step < shape->low ||
           at + step > shape->high || (is_infinite && gg_shapes[of].may_be_infinite);
}

static void move(void)
{
    size_t item;
    for (item = 0; item < items; item++) {
        const uint64_t bits = input_at(item, is_outside(item, magnitude(shift)) ? 0 : shift);
        store(gg_buffers[wrt].values, gg_shapes[wrt].type.width, item * coordinates + coordinate,
              bits);
    }
}

static int is_usable(double difference)
{
    return difference > OUTSIDE && difference < UNUSABLE;
}

static void differentiate(double step, double *differences)
{
    const unsigned width = gg_shapes[of].type.width, in = gg_shapes[wrt].type.width;
    int side;
    size_t item;
    for (side = 1; side >= -1; side -= 2) {
        int ran;
        shift = side * step;
        ran = gg_repeat(move);
        for (item = 0; item < items; item++) {
            const uint64_t bits = fetch(gg_buffers[of].values, width, item);
            const double run = as_real(input_at(item, step), in) - as_real(input_at(item, -step), in);
            double *found = &differences[item];
            if (is_outside(item, step)) {
                *found = OUTSIDE;
            } else if (!ran || !is_number(bits, width) || run <= 0) {
                *found = UNUSABLE;
            } else if (side > 0) {
                *found = as_real(bits, width);
            } else if (is_usable(*found)) {
                *found = (*found - as_real(bits, width)) / run;
            }
        }
    }
    shift = 0;
    move();
}

/* The steps start at a tenth of the input's usual size, and go down by tens. */
static void lay_out_steps(void)
{
    const unsigned width = gg_shapes[wrt].type.width;
    const row blank = {0, 0, -1, 0, 0};
    double mean = 0, step = 1;
    size_t i;
    for (i = 0; i < items * coordinates; i++) {
        const uint64_t bits = gg_scene_input(wrt, i);
        const double size = is_number(bits, width) ? magnitude(as_real(bits, width)) : 0;
        mean += size / (double)(items * coordinates);
    }
    while (mean > 0 && step > 5 * mean) {
        step /= 10;
    }
    while (step < mean / 2) {
        step *= 10;
    }
    rows = width == 4 ? MOST_STEPS - 2 : MOST_STEPS;
    for (i = 0; i < rows; i++) {
        table[i] = blank;
        table[i].step = step /= 10;
    }
}

/* One step moved `of` by so much, and the next did not. */
static void note_a_jump(double by)
{
    quantum = by < largest_quantum ? larger(quantum, by / 2) : quantum;
}

static void sweep_one_coordinate(void)
{
    const unsigned width = gg_shapes[is].type.width;
    unsigned k;
    size_t item;
    for (k = 0; k < rows; k++) {
        double *now = work + k % 2 * items, *before = work + (k + 1) % 2 * items;
        differentiate(table[k].step, now);
        for (item = 0; item < items; item++) {
            const double scale = larger(scale_at(item), size_of(item));
            const uint64_t claimed = saved(is, item * coordinates + coordinate);
            if (is_usable(now[item])) {
                const double off = is_number(claimed, width) ? as_real(claimed, width) - now[item] : 0;
                table[k].size = larger(table[k].size, magnitude(now[item]));
                table[k].discrepancy = larger(table[k].discrepancy, magnitude(off));
            }
            largest_quantum = larger(largest_quantum, scale * KINK_SHARE);
            if (k && now[item] == 0 && is_usable(before[item])) {
                note_a_jump(table[k - 1].step * magnitude(before[item]));
            }
            if (k && before[item] > OUTSIDE) {
                const int has_both = is_usable(before[item]) && is_usable(now[item]);
                const double gap = has_both ? magnitude(before[item] - now[item]) : UNUSABLE;
                table[k - 1].gap = larger(table[k - 1].gap, gap);
            }
        }
    }
}

/* From one step to the next, truncation falls a hundredfold and rounding grows tenfold. So each
 * of the three nearest gaps bounds this step's error, and one that is small by chance is no matter. */
static double noise_at(unsigned k)
{
    double noise = table[k].gap, least_move = quantum;
    size_t item;
    if (noise < 0 || noise >= UNUSABLE) {
        return UNUSABLE;
    }
    for (item = 0; item < items; item++) {
        least_move = larger(least_move, size_of(item) * epsilon());
    }
    noise = larger(noise, least_move / table[k].step);
    noise = larger(noise, k && table[k - 1].gap < UNUSABLE ? table[k - 1].gap / 30 : 0);
    return larger(noise, table[k + 1].gap < UNUSABLE ? table[k + 1].gap / 10 : 0);
}

/* Once rounding has taken over, smaller steps only seem quiet: they no longer move the result. */
static unsigned best_step(void)
{
    unsigned k, best = 0;
    int is_past = 0;
    /* Where the gaps end all at once, one term has gone flat while another still moves. */
    for (k = 0; k + 2 < rows; k++) {
        const double next = table[k + 1].gap;
        if (table[k].gap < UNUSABLE && next >= 0 && table[k].gap / SUDDEN_FALL > next) {
            note_a_jump(table[k].step * table[k].gap);
        }
    }
    for (k = 0; k < rows; k++) {
        table[k].noise = k + 1 < rows ? noise_at(k) : UNUSABLE;
        is_past |= table[k].noise < UNUSABLE && table[k].noise / 30 > table[best].noise;
        is_past |= table[k].size == 0 && table[best].size > 0 && table[best].noise < UNUSABLE;
        best = !is_past && table[k].noise < table[best].noise ? k : best;
    }
    return best;
}

static void report_table(unsigned best)
{
    const double size = table[best].size > 0 ? table[best].size : 1;
    unsigned k;
    for (k = 0; k < rows; k++) {
        gg_open("step", 0);
        gg_add(k == best, 4);
        gg_add_float(table[k].step);
        gg_add_float(table[k].discrepancy / size);
        gg_add_float(table[k].noise < UNUSABLE ? table[k].noise / size : -1);
        gg_close();
    }
}

static int has_a_gap(const double *differences)
{
    size_t item;
    for (item = 0; item < 2 * items; item++) {
        if (!is_usable(differences[item]) && !is_outside(item % items, table[rows - 1].step)) {
            return 1;
        }
    }
    return 0;
}

static void judge_value(size_t item, double noise, double size, double step)
{
    const unsigned width = gg_shapes[is].type.width;
    const size_t index = item * coordinates + coordinate;
    const uint64_t bits = saved(is, index);
    const double found = work[item], next = work[items + item];
    double allowed = larger(gg_tried->absolute, size * LEAST_SHARE(width));
    if (found <= OUTSIDE && is_number(bits, width)) {
        return;
    }
    gg_trial.compared++;
    if (!is_usable(found) || !is_usable(next)) {
        gg_wrong(is, index, bits, infinity(width) | 1, 0);
        return;
    }
    if (found == 0) { /* it did not move, which a slope too slight for it would explain too */
        noise = larger(noise, epsilon() * scale_at(item) / step);
    }
    allowed = larger(allowed, gg_tried->relative * magnitude(found));
    allowed = larger(allowed, MARGIN * larger(noise, magnitude(found - next)));
    if (!is_number(bits, width) || magnitude(as_real(bits, width) - found) > allowed) {
        gg_wrong(is, index, bits, as_bits(found, width), allowed);
    } else {
        gg_trial.varies |= as_real(bits, width) != 0;
        gg_trial.noticed |= magnitude(NULL_ARM * as_real(bits, width) - found) > allowed;
    }
}

/* Near an edge of the domain, a coordinate takes a smaller step, and the noise that goes with it. */
static void judge_one_coordinate(unsigned best)
{
    double noise = table[best].noise < UNUSABLE ? table[best].noise / 10 : 0;
    unsigned k = best;
    size_t item;
    do {
        noise *= 10;
        differentiate(table[k].step, work);
        differentiate(table[k + 1].step, work + items);
    } while (has_a_gap(work) && ++k + 1 < rows);
    for (item = 0; item < items; item++) {
        judge_value(item, noise, table[best].size, table[k + 1 < rows ? k : rows - 2].step);
    }
}

void gg_gradient(void)
{
    size_t i, swept;
    unsigned best;
    of = gg_tried->of;
    is = gg_tried->is;
    wrt = gg_tried->wrt;
    work = gg_tried->work;
    items = gg_values_in(of, gg_whole);
    coordinates = items ? gg_values_in(wrt, gg_whole) / items : 0;
    swept = coordinates < SWEPT_COORDINATES ? coordinates : SWEPT_COORDINATES;
    quantum = largest_quantum = 0;
    lay_out_steps();
    for (i = 0; i < swept; i++) {
        coordinate = swept > 1 ? i * (coordinates - 1) / (swept - 1) : 0;
        sweep_one_coordinate();
    }
    best = best_step();
    report_table(best);
    for (coordinate = 0; coordinate < coordinates; coordinate++) {
        judge_one_coordinate(best);
    }
}
