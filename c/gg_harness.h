/* What the parts of the harness, and the generated adapter, call in one another. */
#ifndef GG_HARNESS_H
#define GG_HARNESS_H

#include <stddef.h>
#include <stdint.h>

#include "golden_guard.h"

#ifdef __cplusplus
extern "C" {
#endif

/* How much is watched on each side of every input and output. A multiple of 16. */
#ifndef GG_GUARD_BYTES
#if SIZE_MAX > 0xFFFFFFFF
#define GG_GUARD_BYTES 1024
#elif SIZE_MAX > 0xFFFF
#define GG_GUARD_BYTES 128
#else
#define GG_GUARD_BYTES 16
#endif
#endif

#ifdef __GNUC__
#define GG_ALIGNED __attribute__((aligned(GG_GUARD_BYTES % 32 ? 16 : 32)))
#define GG_WEAK __attribute__((weak))
#else
#define GG_ALIGNED
#define GG_WEAK
#endif

/* What a count holds until the call assigns it. */
#define GG_UNASSIGNED ((size_t)-1)

#define GG_QUOTE(text) #text
#define GG_TEXT_OF(macro) GG_QUOTE(macro)

typedef struct {
    char kind; /* 'i' signed, 'u' unsigned, 'f' IEEE 754 */
    unsigned width; /* bytes a value */
} gg_type;

/* An input or an output: a guard zone, `used` bytes of values, and guard zone to the end. */
typedef struct {
    void *room;
    void *values;
    size_t size;
    size_t used;
    int may_change;
} gg_buffer;

/* What the call hands the C in place of an input or an output, such as an array of structs. */
typedef struct {
    unsigned char *values;
    size_t used;
    const gg_buffer *port; /* which answers for what the C does to the copy */
    unsigned char zones[2]; /* the byte before the values, and the byte past them */
    int is_sealed;
    uint32_t digest;
} gg_copy;

/* For c.call. GG_COPY declares `type *name`, which points to `count` zeroed values between guard
 * zones. GG_WIDENED is the port itself where that has the type's size. */
#define GG_COPY(type, name, count, port) \
    GG_COPY_ROOM(name, (count) * sizeof(type), port); \
    type *name = GG_CONSTRUCTED(type, gg_copy_##name)
#define GG_WIDENED(type, name, count, port) \
    GG_COPY_ROOM(name, sizeof(type) == sizeof *(port) ? 0 : (count) * sizeof(type), port); \
    type *name = (type *)(gg_copy_##name.used ? (void *)gg_copy_##name.values : (void *)(port))
#define GG_SEAL(name) gg_seal_copy(&gg_copy_##name)
#define GG_CHECK(name) gg_check_copy(&gg_copy_##name)

#define GG_COPY_ALIGNMENT 32
#define GG_COPY_ROOM(name, bytes, port) \
    unsigned char gg_bytes_##name[(bytes) + 2 * GG_GUARD_BYTES + GG_COPY_ALIGNMENT]; \
    gg_copy gg_copy_##name; \
    gg_begin_copy(&gg_copy_##name, gg_bytes_##name, bytes, port)

typedef struct {
    unsigned long compared;
    unsigned long failures;
    uint32_t digest;   /* of all that the scene reported */
    int noticed;       /* of a property: its null arm failed, as it must */
    const char *fault; /* why it failed, in words; null when it passed */
    unsigned zone_read; /* the guard zone that the result depends on, from 1; 0: none */
} gg_outcome;

/* What outputs hold before the call. A running maximum drops a NaN, so poison is not enough. */
typedef enum { GG_POISON, GG_HIGHEST, GG_LOWEST } gg_filling;

/* What the inputs' guard zones hold: the first `count` have this filling, and the rest their usual
 * bytes. They are counted from the zone before the first input, and then the one past it. */
typedef struct {
    gg_filling filling;
    unsigned count;
} gg_zones;

/* The passes over all the scenes that follow their first run. The second goes backwards. */
#define GG_PASSES 3
#define GG_FILLING_OF(pass) ((pass) == 0 ? GG_HIGHEST : (pass) == 1 ? GG_LOWEST : GG_POISON)
#define GG_PLACE_IN(pass, step, count) ((pass) == 1 ? (count) - 1 - (step) : (step))

/* The adapter. gg_call() makes the user's call once, between gg_prepare() and gg_judge(). */
extern const char gg_compiled_contract[];
extern gg_buffer gg_buffers[]; /* the inputs, then the outputs, then one with no room */
void gg_call(void);

/* gg_scenes.c */
extern const char *gg_differing_mirror; /* set by gg_begin() */
int gg_begin(uint32_t key); /* non-zero when the self-check holds */
gg_outcome gg_try_scene(unsigned long index, gg_zones zones); /* with poisoned outputs */
gg_outcome gg_try_again(unsigned long index, gg_filling filling); /* of outputs and zones alike */
gg_outcome gg_try_zones(unsigned long index, gg_zones zones); /* as a trial of those zones */
gg_outcome gg_try_property(unsigned long index, unsigned property);
int gg_scene_refuses(unsigned long index);
const char *gg_scene_catches(unsigned long index);
const char *gg_known_difference(unsigned long index); /* its reason, or null */
unsigned gg_zone_count(void);
const char *gg_input_name(unsigned input);
size_t gg_length(unsigned length);
void gg_prepare(void);
void gg_judge(int refused, const size_t *counts, unsigned count_count);

/* gg_guards.c */
void gg_set_guards(unsigned buffer, unsigned long scene);
void gg_toggle_zones(unsigned input, unsigned long scene, gg_type type, gg_zones zones);
int gg_guards_hold(unsigned buffer, unsigned long scene);
void gg_begin_copy(gg_copy *copy, unsigned char *room, size_t used, const void *port);
void gg_seal_copy(gg_copy *copy);
void gg_check_copy(const gg_copy *copy);

/* gg_report.c */
void gg_print(const char *text); /* the one caller of gg_write() */
void gg_sign_with(uint32_t key);
void gg_open(const char *word, unsigned long number);
void gg_add(uint64_t bits, unsigned width);
void gg_close(void);
void gg_record(const char *word, unsigned long number);
void gg_record_value(const char *word, unsigned long number, uint64_t value);
void gg_record_text(const char *word, unsigned long number, const char *text);
uint32_t gg_take_digest(void); /* of the records since the last call */

/* gg_verdict.c */
void gg_note(unsigned long index, gg_outcome outcome);
void gg_note_again(unsigned long index, gg_outcome outcome);
void gg_look_for_reads(unsigned long index, gg_outcome (*try_zones)(unsigned long, gg_zones));
void gg_note_property(unsigned long index, unsigned property, gg_outcome outcome);
int gg_conclude(int sound, unsigned long first, unsigned long end);

#ifdef __cplusplus
}

/* Not every target has <new>. */
inline void *operator new(size_t, const gg_copy &copy, size_t at) { return copy.values + at; }

template <typename T> T *gg_constructed(const gg_copy &copy)
{
    for (size_t at = 0; at < copy.used; at += sizeof(T)) {
        ::new (copy, at) T();
    }
    return static_cast<T *>(static_cast<void *>(copy.values));
}
#define GG_CONSTRUCTED(type, copy) gg_constructed<type>(copy)
#else
#define GG_CONSTRUCTED(type, copy) (type *)(void *)(copy).values
#endif

#endif
