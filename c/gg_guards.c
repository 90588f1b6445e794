/* The zones on each side of an input or output, which the user's code must leave alone. */
#include <string.h>

#include "gg_harness.h"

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

void *gg_values(unsigned buffer)
{
    return (unsigned char *)gg_buffers[buffer].room + GG_GUARD_BYTES;
}

void gg_set_guards(unsigned buffer, unsigned long scene)
{
    const gg_buffer *it = &gg_buffers[buffer];
    ALLOW(it->room, it->size);
    memset(it->room, pattern(buffer, scene), it->size);
    FORBID(it->room, it->size);
    ALLOW(gg_values(buffer), it->used);
}

int gg_guards_hold(unsigned buffer, unsigned long scene)
{
    const gg_buffer *it = &gg_buffers[buffer];
    const volatile unsigned char *room = (const unsigned char *)it->room;
    const unsigned char untouched = pattern(buffer, scene);
    size_t before = GG_GUARD_BYTES, after = GG_GUARD_BYTES + it->used;
    ALLOW(it->room, it->size);
    while (before > 0 && room[before - 1] == untouched) {
        before--;
    }
    while (after < it->size && room[after] == untouched) {
        after++;
    }
    if (before > 0) {
        gg_record_value("before", buffer, GG_GUARD_BYTES - before + 1);
    }
    if (after < it->size) {
        gg_record_value("after", buffer, after - GG_GUARD_BYTES);
    }
    return before == 0 && after == it->size;
}
