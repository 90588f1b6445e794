/* The zones on each side of an input or output, which the user's code must leave alone. */
#include <string.h>

#include "gg_rule.h"

#if defined(__has_feature) && !defined(__SANITIZE_ADDRESS__)
#if __has_feature(address_sanitizer)
#define __SANITIZE_ADDRESS__ 1
#endif
#endif

/* Under AddressSanitizer, a zone cannot even be read. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define FORBID(start, size) __asan_poison_memory_region(start, size)
#define ALLOW(start, size) __asan_unpoison_memory_region(start, size)
#else
#define FORBID(start, size) ((void)0)
#define ALLOW(start, size) ((void)0)
#endif

/* Differs between buffers, or copying one value too many would leave no trace, and between
 * scenes, or one wrong byte could always hide. As a float it is tiny, so adding to it shows. */
static unsigned char pattern(unsigned buffer, unsigned long scene)
{
    return (unsigned char)(0x90 + (5 * buffer + scene) % 32);
}

void gg_set_guards(unsigned buffer, unsigned long scene)
{
    const gg_buffer *it = &gg_buffers[buffer];
    ALLOW(it->room, it->size);
    memset(it->room, pattern(buffer, scene), it->size);
    FORBID(it->room, it->size);
    ALLOW(it->values, it->used);
}

/* Returns a value that shows in a result if the C reads it from this zone. */
static uint64_t zone_value(gg_type type, gg_filling filling, unsigned zone)
{
    const uint64_t value = initial_value(type, filling, 0);
    if (type.kind != 'f') {
        return filling == GG_POISON ? (uint64_t)(type.kind == 'u') : value;
    }
    if (filling == GG_POISON) {
        return value - 1; /* a NaN, but not the one that means "never written" */
    }
    /* Each zone has half of the one before, or a[n] - b[n] would be zero. */
    return value - ((uint64_t)(zone % 16) << (type.width == 4 ? 23 : 52));
}

/* Turns the usual bytes beside an input into the zones' values, or those back into the usual
 * bytes. It flips bits, so a write that comes between the two calls still shows afterwards. */
void gg_toggle_zones(unsigned input, unsigned long scene, gg_type type, gg_zones zones)
{
    const gg_buffer *it = &gg_buffers[input];
    const uint64_t usual = pattern(input, scene) * UINT64_C(0x0101010101010101);
    unsigned zone, i;
    ALLOW(it->room, it->size);
    for (zone = 2 * input; zone < 2 * input + 2 && zone < zones.count; zone++) {
        unsigned char *values = (unsigned char *)it->values;
        unsigned char *start = zone % 2 ? values + it->used : values - GG_GUARD_BYTES;
        const uint64_t flipped = usual ^ zone_value(type, zones.filling, zone);
        for (i = 0; i < GG_GUARD_BYTES / type.width; i++) {
            store(start, type.width, i, fetch(start, type.width, i) ^ flipped);
        }
    }
    FORBID(it->room, it->size);
    ALLOW(it->values, it->used);
}

int gg_guards_hold(unsigned buffer, unsigned long scene)
{
    const gg_buffer *it = &gg_buffers[buffer];
    const volatile unsigned char *room = (const unsigned char *)it->room;
    const unsigned char untouched = pattern(buffer, scene);
    const size_t start = (size_t)((unsigned char *)it->values - (unsigned char *)it->room);
    size_t before = start, after = start + it->used;
    ALLOW(it->room, it->size);
    while (before > 0 && room[before - 1] == untouched) {
        before--;
    }
    while (after < it->size && room[after] == untouched) {
        after++;
    }
    if (before > 0) {
        gg_record_value("before", buffer, start - before + 1);
    }
    if (after < it->size) {
        gg_record_value("after", buffer, after - start);
    }
    return before == 0 && after == it->size;
}
