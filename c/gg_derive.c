/* Calls the user's C on a scene's inputs, or on a part of them. */
#include "gg_properties.h"
#include "gg_reals.h"

#define MOST_REPORTED 8
#define CALLS_A_BEAT 32

enum { FINE, REFUSED, MISCOUNTED, UNFINISHED, STRAYED };

void (*gg_on_beat)(void);
gg_tally gg_trial;

static const gg_property *current;
static size_t part_length, part_item;
static int state, is_first, reported;
static void (*adjustment)(void); /* of a repeated call's inputs */

static size_t axis_length(long axis, const size_t *lengths)
{
    return axis < 0 ? lengths[-axis - 1] : (size_t)axis;
}

/* GG_NOWHERE where they would not fit the buffer. */
size_t gg_values_in(unsigned buffer, const size_t *lengths)
{
    const gg_shape *shape = &gg_shapes[buffer];
    const size_t room = gg_buffers[buffer].size / shape->width;
    size_t values = 1;
    unsigned axis;
    for (axis = 0; axis < shape->rank; axis++) {
        const size_t length = axis_length(shape->axes[axis], lengths);
        if (length && values > room / length) {
            return GG_NOWHERE;
        }
        values *= length;
    }
    return values;
}

/* The part begins at `item` on the axis of the property's size, or of a count. */
size_t gg_place_in_whole(const gg_property *it, unsigned buffer, size_t index, size_t item)
{
    const gg_shape *shape = &gg_shapes[buffer];
    size_t place = 0, stride = 1;
    unsigned axis = shape->rank;
    while (axis--) {
        const long name = shape->axes[axis], number = -name - 1;
        const size_t part = axis_length(name, gg_part), whole = axis_length(name, gg_whole);
        const int moves = name < 0 && (number == it->along || number >= (long)gg_size_count);
        const size_t at = index % part + (moves ? item : 0);
        if (at >= whole) {
            return GG_NOWHERE;
        }
        place += at * stride;
        stride *= whole;
        index /= part;
    }
    return place;
}

static void feed(unsigned port)
{
    const size_t count = gg_values_in(port, gg_part);
    size_t i;
    for (i = 0; i < count; i++) {
        const size_t place = gg_place_in_whole(current, port, i, part_item);
        store(gg_buffers[port].values, gg_shapes[port].width, i, gg_scene_input(port, place));
    }
}

/* A NaN; or for an integer another pattern in the first call, so that the two cannot agree. */
static void poison(unsigned buffer)
{
    const int pattern = gg_shapes[buffer].kind == 'f' ? 0xFF : is_first ? 0xA5 : 0x5A;
    memset(gg_buffers[buffer].values, pattern, gg_buffers[buffer].used);
}

void gg_before_derived(void)
{
    unsigned buffer;
    for (buffer = 0; buffer < gg_input_count + gg_output_count; buffer++) {
        const int is_input = buffer < gg_input_count;
        if (!adjustment) {
            gg_set_guards(buffer, 0);
        }
        if (is_input && (!adjustment || gg_buffers[buffer].may_change)) {
            feed(buffer);
        } else if (!is_input && (!adjustment || current->compares[buffer])) {
            poison(buffer);
        }
    }
    if (adjustment) {
        adjustment();
    }
}

void gg_after_derived(int refused, const size_t *counts)
{
    unsigned i;
    state = refused ? REFUSED : FINE;
    for (i = gg_size_count; i < gg_length_count; i++) {
        gg_part[i] = counts[i - gg_size_count];
    }
    for (i = 0; !adjustment && i < gg_input_count + gg_output_count; i++) {
        const size_t values = current->compares[i] ? gg_values_in(i, gg_part) : 0;
        if (!gg_guards_hold(i, 0)) {
            state = STRAYED;
        } else if (state == FINE && values > gg_buffers[i].used / gg_shapes[i].width) {
            state = MISCOUNTED;
        }
    }
}

static void beat(void)
{
    gg_record("beat", 0);
    if (gg_on_beat) {
        gg_on_beat();
    }
}

/* With the size at `length`, from `item` on. Non-zero when there are outputs to compare. */
int gg_derive(const gg_property *it, void (*call)(void), size_t length, size_t item, int may_refuse)
{
    unsigned size;
    for (size = 0; size < gg_size_count; size++) {
        gg_part[size] = (int)size == it->along ? length : gg_whole[size];
    }
    part_length = length;
    part_item = item;
    adjustment = 0;
    state = UNFINISHED;
    beat();
    call();
    if (state != FINE && !(state == REFUSED && may_refuse)) {
        gg_trial.compared++;
        gg_trial.failures++;
        gg_open("broke", 0);
        gg_add((uint64_t)state, 4);
        gg_add(length, 4);
        gg_add(item, 4);
        gg_close();
    }
    return state == FINE;
}

/* The scene's own call again, at the least cost, after `adjust` has changed its inputs. */
int gg_repeat(const gg_property *it, void (*adjust)(void))
{
    static unsigned calls;
    if (++calls % CALLS_A_BEAT == 0) {
        beat();
    }
    adjustment = adjust;
    state = UNFINISHED;
    it->call();
    return state == FINE;
}

void gg_add_float(double value)
{
    gg_add(as_bits(value > FLT_MAX ? FLT_MAX : value, 4), 4);
}

/* `buffer` may also be past the last, for a count. */
void gg_wrong(unsigned buffer, size_t index, uint64_t got, uint64_t expected, double allowed)
{
    gg_trial.failures++;
    if (reported++ < MOST_REPORTED) {
        gg_open("wrong", 0);
        gg_add(buffer, 4);
        gg_add(part_length, 4);
        gg_add(part_item, 4);
        gg_add(index, 4);
        gg_add(got, 8);
        gg_add(expected, 8);
        gg_add_float(allowed);
        gg_close();
    } else {
        reported = MOST_REPORTED;
    }
}

gg_tally gg_try(unsigned property)
{
    const gg_property *it = current = &gg_properties[property];
    const gg_tally nothing = {0, 0, 0, 0};
    unsigned i;
    gg_trial = nothing;
    reported = 0;
    gg_record("property", property);
    for (i = 0; i < gg_size_count; i++) {
        gg_whole[i] = gg_length(i);
    }
    is_first = 1;
    if (gg_derive(it, it->call, it->along < 0 ? 0 : gg_whole[it->along], 0, 0)) {
        is_first = 0;
        memcpy(gg_whole, gg_part, gg_length_count * sizeof *gg_whole);
        for (i = gg_input_count; i < gg_input_count + gg_output_count; i++) {
            if (it->compares[i]) {
                memcpy(gg_shapes[i].spare, gg_buffers[i].values, gg_buffers[i].used);
            }
        }
        for (i = gg_size_count; i < gg_length_count; i++) {
            gg_open("count", i);
            gg_add(gg_whole[i], 8);
            gg_close();
        }
        it->check(it);
    }
    gg_trial.noticed &= !it->is_idle;
    gg_open("tally", 0);
    gg_add(gg_trial.compared, 4);
    gg_add((uint64_t)gg_trial.noticed, 1);
    gg_add((uint64_t)gg_trial.varies, 1);
    gg_close();
    return gg_trial;
}
