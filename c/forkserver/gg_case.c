/* Feeds one case of the deck to the user's C, and measures how far off its outputs are. */
#include <float.h>
#include <string.h>
#include <time.h>

#include "gg_cells.h"
#include "gg_properties.h"
#include "gg_fork_server.h"

#define BEYOND_ALL DBL_MAX
#define WORDS(bytes) (((bytes) + 7) / 8)
#define STACK_BYTES 32768

static const word *head, *lengths;
static const play *now;
static result *found;
static unsigned char *keep;

static word demand(void)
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

/* As in gg_rule.h and gg_scenes.c. */
static word filling(word kind, word width, word expected)
{
    const word sign = (word)1 << (8 * width - 1), is_lowest = now->filling == GG_LOWEST;
    if (now->filling == GG_POISON && kind == 'f') {
        return width == 4 ? 0x7FE5A5A5 : UINT64_C(0x7FFDA5A5A5A5A5A5);
    }
    if (now->filling == GG_POISON) {
        return expected ^ UINT64_C(0xA5A5A5A5A5A5A5A5) >> (64 - 8 * width);
    }
    if (kind == 'f') {
        return (width == 4 ? 0x7F7FFFFF : UINT64_C(0x7FEFFFFFFFFFFFFF)) | sign * is_lowest;
    }
    return (is_lowest - 1) ^ (kind == 'i' ? sign : 0);
}

static const word *past_output(const word *at, word width)
{
    return at + 3 + WORDS(at[0]) + at[0] / width;
}

/* So that a variable that is never set holds the same in every run, and another in each filling. */
static void soil_the_stack(void)
{
    static void *(*const volatile fill)(void *, int, size_t) = memset;
    unsigned char room[STACK_BYTES];
    fill(room, now->filling == GG_POISON ? 0x7B : now->filling == GG_HIGHEST ? 0 : 0xFF, sizeof room);
}

static void fill_the_buffers(void)
{
    const word *at = lengths + head[LENGTHS];
    unsigned port;
    size_t i;
    for (port = 0; port < head[INPUTS]; port++, at += 1 + WORDS(at[0])) {
        gg_set_guards(port, 0);
        memcpy(gg_buffers[port].values, at + 1, (size_t)at[0]);
    }
    for (port = 0; port < head[OUTPUTS]; port++) {
        const gg_buffer *buffer = &gg_buffers[head[INPUTS] + port];
        const word kind = head[PORTS + 2 * port], width = head[PORTS + 2 * port + 1];
        const size_t known = demand() >= VALUES ? at[0] / width : 0;
        gg_set_guards(head[INPUTS] + port, 0);
        for (i = 0; i < buffer->used / width; i++) {
            const word expected = i < known ? fetch(at + 3, width, i) : 0;
            store(buffer->values, width, i, filling(kind, width, expected));
        }
        at = demand() >= VALUES ? past_output(at, width) : at;
    }
}

/* Neither may be inlined. */
static void (*const volatile fill_them)(void) = fill_the_buffers;
static void (*const volatile soil)(void) = soil_the_stack;

/* The last call is a jump, so that no frame of ours is left unsoiled. */
void gg_prepare(void)
{
    fill_them();
    soil();
}

static double real(const void *values, word width, size_t index)
{
    return width == 4 ? ((const float *)values)[index] : ((const double *)values)[index];
}

static double distance(word kind, word width, const void *got, const void *wanted, size_t i)
{
    const word sign = (word)1 << (8 * width - 1), zero = kind == 'i' ? sign : 0;
    const word a = fetch(got, width, i) ^ zero, b = fetch(wanted, width, i) ^ zero;
    const word infinity = width == 4 ? 0x7F800000 : UINT64_C(0x7FF) << 52;
    double gap;
    if (now->filling == GG_POISON && (a ^ zero) == filling(kind, width, b ^ zero)) {
        return BEYOND_ALL;
    }
    if (kind != 'f' || a == b) {
        return (double)(a > b ? a - b : b - a);
    }
    if ((a & ~sign) >= infinity || (b & ~sign) >= infinity) {
        return (a & ~sign) > infinity && (b & ~sign) > infinity ? 0 : BEYOND_ALL;
    }
    gap = real(got, width, i) - real(wanted, width, i);
    return gap < 0 ? -gap : gap;
}

static void note(double error, double allowed)
{
    const int is_beyond = error >= BEYOND_ALL || error / BEYOND_ALL > allowed || allowed == 0;
    const double excess = is_beyond ? BEYOND_ALL : error / allowed;
    if (error > 0 && excess > found->excess) {
        found->excess = excess;
    }
}

static void measure(const word *at, word kind, word width, const void *got)
{
    const double *noise = (const double *)at + 1, *allowed = (const double *)at + 3 + WORDS(at[0]);
    double energy = 0;
    size_t i;
    for (i = 0; i < at[0] / width; i++) {
        const double gap = distance(kind, width, got, at + 3, i);
        found->digest = (found->digest ^ fetch(got, width, i)) * UINT64_C(0x100000001B3);
        found->digest ^= found->digest >> 32;
        if (gap > 0) {
            note(gap, allowed[i]);
            energy += gap * noise[0] * (gap * noise[0]);
        }
    }
    if (noise[1] > 0 && found->excess < BEYOND_ALL) {
        note(__builtin_sqrt(energy), __builtin_sqrt(noise[1]));
    }
}

static const word *check_inputs(void)
{
    const word *at = lengths + head[LENGTHS];
    unsigned port;
    for (port = 0; port < head[INPUTS]; port++, at += 1 + WORDS(at[0])) {
        const unsigned char *is = (const unsigned char *)gg_buffers[port].values;
        const unsigned char *was = (const unsigned char *)(at + 1);
        size_t byte = 0;
        if (gg_guards_hold(port, 0) && !gg_buffers[port].may_change && memcmp(is, was, at[0])) {
            while (is[byte] == was[byte]) {
                byte++;
            }
            gg_record_value("changed", port, byte);
        }
    }
    return at;
}

static void hand_over(const void *data, size_t bytes)
{
    if (keep) {
        memcpy(keep, data, bytes);
        keep += 8 * WORDS(bytes);
    }
}

void gg_judge(int refused, const size_t *counts, unsigned count_count)
{
    const word *at = check_inputs();
    unsigned i;
    int counts_differ = 0;
    const int is_wrong = !refused != (demand() != REFUSAL);
    for (i = 0; i < count_count; i++) {
        const word count = counts[i] == GG_UNASSIGNED ? UINT64_MAX : counts[i];
        counts_differ |= demand() >= VALUES && count != lengths[head[LENGTHS] - count_count + i];
        hand_over(&count, sizeof count);
    }
    for (i = 0; i < head[OUTPUTS]; i++) {
        const gg_buffer *buffer = &gg_buffers[head[INPUTS] + i];
        const word kind = head[PORTS + 2 * i], width = head[PORTS + 2 * i + 1];
        gg_guards_hold(head[INPUTS] + i, 0);
        hand_over(buffer->values, buffer->used);
        if (demand() >= VALUES && !counts_differ) {
            measure(at, kind, width, buffer->values);
            at = past_output(at, width);
        }
    }
    if (demand() == LIKENESS && found->excess < BEYOND_ALL) {
        found->excess = found->excess > 0 || counts_differ;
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
    const word *at = lengths + head[LENGTHS];
    unsigned before;
    for (before = 0; before < port; before++) {
        at += 1 + WORDS(at[0]);
    }
    return fetch(at + 1, gg_shapes[port].width, index);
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

void gg_perform(const word *deck, const play *it, result *outcome, unsigned char *kept)
{
    const clock_t start = kept ? clock() : 0;
    head = deck;
    lengths = deck + it->start + 1;
    now = it;
    found = outcome;
    found->state = DIED;
    keep = kept ? kept + 8 * WORDS(head[SITES]) : 0;
    if (kept && !it->is_fresh) { /* else what constructors reached before main() counts too */
        memset(gg_reached, 0, head[SITES]);
    }
    gg_site = it->site;
    gg_mutant = it->mutant;
    gg_loop_limit = (long long)it->fuel;
    if (it->start) {
        soil(); /* for the variables of c.call */
        gg_call();
    } else {
        found->state = DONE;
    }
    if (it->start && it->with_properties && found->state == DONE && demand() != REFUSAL) {
        try_properties();
    }
    found->turns = it->fuel - (word)gg_loop_limit;
    if (kept) {
        memcpy(kept, gg_reached, head[SITES]);
        found->seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    }
}
