/* Feeds one case to the user's C, and measures how far off its outputs are. */
#include <time.h>

#include "gg_fork_server.h"
#include "gg_input_types.h" /* written for the twin by server_builder.py */
#include "gg_properties.h"
#include "gg_rule.h"

#define WORDS(bytes) (((bytes) + 7) / 8)
#define STACK_BYTES 32768

static const word *header, *lengths;
static const request *current;
static result *found;
static unsigned char *next_kept;

static word expectation(void)
{
    return lengths[-1];
}

size_t gg_length(unsigned length)
{
    return (size_t)lengths[length];
}

void gg_record_value(const char *name, unsigned long buffer, uint64_t place)
{
    if (!found->stray) {
        found->stray = (word)name[0];
        found->stray_buffer = buffer;
        found->stray_place = place;
    }
}

static gg_type type_of(unsigned output)
{
    const word *port = &header[PORTS + 2 * output];
    const gg_type type = {(char)port[0], (unsigned)port[1]};
    return type;
}

/* Returns where the case holds an input. Past the last one come the expected outputs. */
static const word *input_at(unsigned port)
{
    const word *at = lengths + header[LENGTHS];
    while (port--) {
        at += 1 + WORDS(at[0]);
    }
    return at;
}

static const word *past_output(const word *at, word width)
{
    return at + 3 + WORDS(at[0]) + at[0] / width;
}

/* A variable that is never set then holds the same in every run, and another in each filling. */
static void fill_the_stack(void)
{
    static void *(*const volatile fill)(void *, int, size_t) = memset;
    static const int bytes[] = {[GG_POISON] = 0x7B, [GG_HIGHEST] = 0, [GG_LOWEST] = 0xFF};
    unsigned char room[STACK_BYTES];
    fill(room, bytes[current->filling], sizeof room);
}

static void toggle_zones(unsigned port)
{
    const gg_zones zones = {(gg_filling)current->zone_filling, (unsigned)current->zone_count};
    gg_toggle_zones(port, 0, gg_input_types[port], zones);
}

static void fill_the_buffers(void)
{
    const word *at = input_at(header[INPUTS]);
    unsigned port;
    size_t i;
    for (port = 0; port < header[INPUTS]; port++) {
        gg_set_guards(port, 0);
        toggle_zones(port);
        memcpy(gg_buffers[port].values, input_at(port) + 1, (size_t)input_at(port)[0]);
    }
    for (port = 0; port < header[OUTPUTS]; port++) {
        const gg_buffer *buffer = &gg_buffers[header[INPUTS] + port];
        const gg_type type = type_of(port);
        const size_t count = buffer->used / type.width;
        const size_t known = expectation() >= VALUES ? at[0] / type.width : 0;
        gg_set_guards(header[INPUTS] + port, 0);
        for (i = 0; i < count; i++) {
            const word expected = i < known ? fetch(at + 3, type.width, i) : 0;
            store(buffer->values, type.width, i, initial_value(type, current->filling, expected));
        }
        at = expectation() >= VALUES ? past_output(at, type.width) : at;
    }
}

/* Neither may be inlined. */
static void (*const volatile fill_buffers)(void) = fill_the_buffers;
static void (*const volatile fill_stack)(void) = fill_the_stack;

/* The last call is a jump, so that no frame of ours is left on the filled stack. */
void gg_prepare(void)
{
    fill_buffers();
    fill_stack();
}

static void measure(const word *at, gg_type type, const void *values)
{
    const double scale = ((const double *)at)[1], limit = ((const double *)at)[2];
    const double *allowed = (const double *)at + 3 + WORDS(at[0]);
    const size_t count = at[0] / type.width;
    volatile double noise = 0;
    size_t i;
    for (i = 0; i < count; i++) {
        const word got = fetch(values, type.width, i), expected = fetch(at + 3, type.width, i);
        found->digest = (found->digest ^ got) * UINT64_C(0x100000001B3);
        found->digest ^= found->digest >> 32;
        if (got != expected) {
            found->excess = larger(found->excess, excess(type, got, expected, allowed[i]));
            if (limit > 0) {
                add_noise(&noise, type, got, expected, scale);
            }
        }
    }
    if (limit > 0 && found->excess < BEYOND_ALL) {
        /* The roots may round a noise that is just past its limit down to it. */
        const double least = noise > limit ? 1 + DBL_EPSILON : 0;
        const double share = larger(least, __builtin_sqrt(noise) / __builtin_sqrt(limit));
        found->excess = larger(found->excess, share < BEYOND_ALL ? share : BEYOND_ALL);
    }
}

static void check_input(unsigned port)
{
    const unsigned char *is = (const unsigned char *)gg_buffers[port].values;
    const word *at = input_at(port);
    const unsigned char *was = (const unsigned char *)(at + 1);
    size_t byte = 0;
    if (gg_guards_hold(port, 0) && !gg_buffers[port].may_change && memcmp(is, was, at[0])) {
        while (is[byte] == was[byte]) {
            byte++;
        }
        gg_record_value("changed", port, byte);
    }
}

static void keep_bytes(const void *data, size_t bytes)
{
    if (next_kept) {
        memcpy(next_kept, data, bytes);
        next_kept += 8 * WORDS(bytes);
    }
}

void gg_judge(int refused, const size_t *counts, unsigned count_count)
{
    const word *at = input_at(header[INPUTS]);
    const word *expected_counts = lengths + header[LENGTHS] - count_count;
    unsigned i;
    int counts_differ = 0;
    const int is_wrong = refused ? expectation() != REFUSAL : expectation() == REFUSAL;
    for (i = 0; i < header[INPUTS]; i++) {
        toggle_zones(i);
        check_input(i);
    }
    for (i = 0; i < count_count; i++) {
        const word count = counts[i] == GG_UNASSIGNED ? UINT64_MAX : counts[i];
        counts_differ |= expectation() >= VALUES && count != expected_counts[i];
        keep_bytes(&count, sizeof count);
    }
    for (i = 0; i < header[OUTPUTS]; i++) {
        const gg_buffer *buffer = &gg_buffers[header[INPUTS] + i];
        gg_guards_hold(header[INPUTS] + i, 0);
        keep_bytes(buffer->values, buffer->used);
        if (expectation() >= VALUES && !counts_differ) {
            measure(at, type_of(i), buffer->values);
            at = past_output(at, type_of(i).width);
        }
    }
    if (expectation() == UNJUDGED_VALUES && found->excess < BEYOND_ALL) {
        found->excess = found->excess > 0 || counts_differ ? 1 : 0;
    } else if (counts_differ) {
        found->excess = BEYOND_ALL;
    }
    found->excess = is_wrong || found->stray ? BEYOND_ALL : found->excess;
    found->refused = refused != 0;
    found->state = DONE;
}

#ifdef GG_WITH_PROPERTIES
uint64_t gg_scene_input(unsigned port, unsigned long index)
{
    return fetch(input_at(port) + 1, gg_shapes[port].type.width, index);
}

/* Only whether a property holds is of use here, so its records go nowhere. */
void gg_open(const char *name, unsigned long number) {}
void gg_add(uint64_t bits, unsigned width) {}
void gg_close(void) {}
void gg_record(const char *name, unsigned long number) {}

static void try_properties(void)
{
    unsigned property;
    found->state = DIED;
    for (property = 0; property < gg_property_count && found->excess <= 1; property++) {
        const gg_tally tally = gg_try(property);
        found->excess = tally.failures ? BEYOND_ALL : found->excess;
        found->noticed |= (word)tally.noticed << property % 64;
    }
    found->state = DONE;
}
#else
#define try_properties() ((void)0)
#endif

void gg_run_request(const word *cases, const request *asked, result *outcome, unsigned char *kept)
{
    const clock_t start = kept ? clock() : 0;
    header = cases;
    lengths = cases + asked->start + 1;
    current = asked;
    found = outcome;
    found->state = DIED;
    next_kept = kept ? kept + 8 * WORDS(header[SITES]) : 0;
    if (kept && !asked->is_fresh) { /* else what constructors reached before main() counts too */
        memset(gg_reached, 0, header[SITES]);
    }
    gg_site = asked->site;
    gg_mutant = asked->mutant;
    gg_loop_limit = (long long)asked->loop_limit;
    if (asked->start) {
        fill_stack(); /* for the variables of c.call */
        gg_call();
        if (asked->with_properties && found->state == DONE && expectation() != REFUSAL) {
            try_properties();
        }
    } else {
        found->state = DONE;
    }
    found->turns = asked->loop_limit - (word)gg_loop_limit;
    if (kept) {
        memcpy(kept, gg_reached, header[SITES]);
        found->seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    }
}
