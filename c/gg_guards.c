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

static gg_zones filled; /* for the call that is being made */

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
    filled.count = 0;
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
    filled = zones;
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

/* A struct mixes types, so each byte is one that makes a float and an integer extreme alike. The
 * usual one makes a signed integer very low. */
static unsigned char copy_zone_byte(unsigned buffer, unsigned side)
{
    if (2 * buffer + side >= filled.count) {
        return pattern(buffer, 0);
    }
    return filled.filling == GG_HIGHEST ? 0x7F : filled.filling == GG_LOWEST ? 0xFE : 0;
}

static unsigned char *copy_zone(const gg_copy *copy, unsigned side)
{
    return side ? copy->values + copy->used : copy->values - GG_GUARD_BYTES;
}

void gg_begin_copy(gg_copy *copy, unsigned char *room, size_t used, const void *port)
{
    unsigned buffer = 0, side;
    while (gg_buffers[buffer + 1].room && gg_buffers[buffer].values != port) {
        buffer++;
    }
    room += GG_GUARD_BYTES;
    copy->values = room + (GG_COPY_ALIGNMENT - (uintptr_t)room % GG_COPY_ALIGNMENT);
    copy->used = used;
    copy->port = &gg_buffers[buffer];
    copy->is_sealed = 0;
    memset(copy->values, 0, used);
    for (side = 0; side < 2; side++) {
        copy->zones[side] = copy_zone_byte(buffer, side);
        memset(copy_zone(copy, side), copy->zones[side], GG_GUARD_BYTES);
        FORBID(copy_zone(copy, side), GG_GUARD_BYTES);
    }
}

static uint32_t copy_digest(const gg_copy *copy)
{
    uint32_t digest = 0;
    size_t i;
    for (i = 0; i < copy->used; i++) {
        digest = (digest ^ copy->values[i]) * UINT32_C(16777619);
    }
    return digest;
}

void gg_seal_copy(gg_copy *copy)
{
    copy->is_sealed = 1;
    copy->digest = copy_digest(copy);
}

/* Does to the port what the C did to its copy, so that the usual checks report it. */
void gg_check_copy(const gg_copy *copy)
{
    unsigned char *values = (unsigned char *)copy->port->values;
    unsigned side, i;
    for (side = 0; side < 2; side++) {
        const unsigned char *zone = copy_zone(copy, side);
        unsigned char *beside = side ? values + copy->port->used : values - 1;
        ALLOW(zone, GG_GUARD_BYTES);
        for (i = 0; i < GG_GUARD_BYTES; i++) {
            if (zone[i] != copy->zones[side]) {
                ALLOW(beside, 1);
                *beside = 0x55;
            }
        }
    }
    if (copy->is_sealed && copy->digest != copy_digest(copy)) {
        values[0]++;
    }
}
