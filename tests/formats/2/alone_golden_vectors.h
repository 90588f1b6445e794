/* clang-format off */
/* Written by `golden-guard update` from the JSON vectors. Do not edit. */
#ifndef GG_VECTORS_H
#define GG_VECTORS_H

#include <stdint.h>

#define GG_FORMAT 2
#define GG_CONTRACT_HASH "44136fa355b3"
#define GG_SCENE_COUNT 1
#define GG_COMPARISON_COUNT 1
#define GG_INPUT_COUNT 1
#define GG_OUTPUT_COUNT 1
#define GG_LENGTH_COUNT 1
#define GG_PACKED_BYTES 384

typedef struct {
    const char *name;
    char kind;      /* 'i' signed, 'u' unsigned, 'f' IEEE 754 */
    unsigned width; /* bytes a value */
    double abs_tolerance, rel_tolerance;
    const char *const *names; /* of the last axis, or null */
    unsigned long name_count;
} gg_port;

typedef struct {
    unsigned long count;
    const void *values;        /* row-major, or null where packed */
    const char *const *packed; /* little-endian, in base 64, GG_PACKED_BYTES to a string */
} gg_array;

typedef struct {
    const char *name;
    const char *catches;
    int refuses;
    const unsigned long *lengths; /* the sizes, then the counts */
    const gg_array *inputs;
    const gg_array *expected;
} gg_scene;

static const gg_port gg_inputs[] = {
    {"x", 'f', 4, 0.0, 0.0, 0, 0},
};

static const gg_port gg_outputs[] = {
    {"y", 'f', 4, 0.0, 0.0, 0, 0},
};

static const unsigned long gg_0_lengths[] = {4};
static const float gg_0_inputs_x[] = {
    0.66561574f, 1.2289088f, 1.1775069f, -0.069550976f,
};
static const gg_array gg_0_inputs[] = {{4, gg_0_inputs_x, 0}};
static const gg_array gg_0_expected[] = {{0, 0, 0}};

static const gg_scene gg_scenes[] = {
    {"noise", "a sum that looks ahead", 0,
     gg_0_lengths, gg_0_inputs, gg_0_expected},
};

#endif
