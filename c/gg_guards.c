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

void gg_set_guards(unsigned buffer, unsigned long scene)
{
    const gg_buffer *it = &gg_buffers[buffer];
    ALLOW(it->room, it->size);
    memset(it->room, pattern(buffer, scene), it->size);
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
