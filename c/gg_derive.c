/* Calls the user's C on a scene's inputs, or on a part of them. */
#include "gg_properties.h"
#include "gg_values.h"

#define MOST_REPORTED 8
#define CALLS_A_HEARTBEAT 32

enum { FINE, REFUSED, MISCOUNTED, RETURNED_EARLY, STRAYED };

void (*gg_on_heartbeat)(void);
const gg_property *gg_tried;
gg_tally gg_trial;

static size_t part_length, part_item;
static int state, is_first, reported;
static void (*adjustment)(void); /* of a repeated call's inputs */

static size_t axis_length(long axis, const size_t *lengths)
{
    return axis < 0 ? lengths[-axis - 1] : (size_t)axis;
}

/* Returns how many values a buffer has at these lengths, or GG_NOWHERE if they would not fit. */
size_t gg_values_in(unsigned buffer, const size_t *lengths)
{
    const gg_shape *shape = &gg_shapes[buffer];
    const size_t room = gg_buffers[buffer].size / shape->type.width;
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

/* Returns where a value of a derived call lies in the scene's own call. The derived call begins at
 * `item` on the axis of the property's size, or of a count. */
size_t gg_place_in_whole(unsigned buffer, size_t index, size_t item)
{
    const gg_shape *shape = &gg_shapes[buffer];
    size_t place = 0, stride = 1;
    unsigned axis = shape->rank;
    while (axis--) {
        const long name = shape->axes[axis], number = -name - 1;
        const size_t part = axis_length(name, gg_part), whole = axis_length(name, gg_whole);
        const int moves = name < 0 && (number == gg_tried->along || number >= (long)gg_size_count);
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

static void load_input(unsigned port)
{
    const size_t count = gg_values_in(port, gg_part);
    size_t i;
    for (i = 0; i < count; i++) {
        const size_t place = gg_place_in_whole(port, i, part_item);
        store(gg_buffers[port].values, gg_shapes[port].type.width, i, gg_scene_input(port, place));
    }
}

/* Floats become NaN. Integers get another pattern in the first call, so two calls cannot agree. */
static void poison_output(unsigned buffer)
{
    const int pattern = gg_shapes[buffer].type.kind == 'f' ? 0xFF : is_first ? 0xA5 : 0x5A;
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
            load_input(buffer);
        } else if (!is_input && (!adjustment || gg_tried->compares[buffer])) {
            poison_output(buffer);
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
        const size_t values = gg_tried->compares[i] ? gg_values_in(i, gg_part) : 0;
        if (!gg_guards_hold(i, 0)) {
            state = STRAYED;
        } else if (state == FINE && values > gg_buffers[i].used / gg_shapes[i].type.width) {
            state = MISCOUNTED;
        }
    }
}

static void heartbeat(void)
{
    gg_record("beat", 0);
    if (gg_on_heartbeat) {
        gg_on_heartbeat();
    }
}

/* Calls with the size at `length`, from `item` on. Returns whether there are outputs to compare. */
int gg_derive(void (*call)(void), size_t length, size_t item, int may_refuse)
{
    unsigned size;
    for (size = 0; size < gg_size_count; size++) {
        gg_part[size] = (int)size == gg_tried->along ? length : gg_whole[size];
    }
    part_length = length;
    part_item = item;
    adjustment = 0;
    state = RETURNED_EARLY;
    heartbeat();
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

/* Makes the scene's own call again, at the least cost, after `adjust` has changed its inputs. */
int gg_repeat(void (*adjust)(void))
{
    static unsigned calls;
    if (++calls % CALLS_A_HEARTBEAT == 0) {
        heartbeat();
    }
    adjustment = adjust;
    state = RETURNED_EARLY;
    gg_tried->call();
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
    if (reported < MOST_REPORTED) {
        reported++;
        gg_open("wrong", 0);
        gg_add(buffer, 4);
        gg_add(part_length, 4);
        gg_add(part_item, 4);
        gg_add(index, 4);
        gg_add(got, 8);
        gg_add(expected, 8);
        gg_add_float(allowed);
        gg_close();
    }
}

gg_tally gg_try(unsigned property)
{
    const gg_tally nothing = {0, 0, 0, 0};
    unsigned i;
    gg_tried = &gg_properties[property];
    gg_trial = nothing;
    reported = 0;
    gg_record("property", property);
    for (i = 0; i < gg_size_count; i++) {
        gg_whole[i] = gg_length(i);
    }
    is_first = 1;
    if (gg_derive(gg_tried->call, gg_tried->along < 0 ? 0 : gg_whole[gg_tried->along], 0, 0)) {
        is_first = 0;
        memcpy(gg_whole, gg_part, gg_length_count * sizeof *gg_whole);
        for (i = gg_input_count; i < gg_input_count + gg_output_count; i++) {
            if (gg_tried->compares[i]) {
                memcpy(gg_shapes[i].saved, gg_buffers[i].values, gg_buffers[i].used);
            }
        }
        for (i = gg_size_count; i < gg_length_count; i++) {
            gg_open("count", i);
            gg_add(gg_whole[i], 8);
            gg_close();
        }
        gg_tried->check();
    }
    gg_trial.noticed &= !gg_tried->is_idle;
    gg_open("tally", 0);
    gg_add(gg_trial.compared, 4);
    gg_add((uint64_t)gg_trial.noticed, 1);
    gg_add((uint64_t)gg_trial.varies, 1);
    gg_close();
    return gg_trial;
}
