/* clang-format off */
/* Written by `golden-guard update` from the JSON vectors. Do not edit. */
#ifndef GG_VECTORS_H
#define GG_VECTORS_H

#include <stdint.h>

#define GG_FORMAT 2
#define GG_CONTRACT_HASH "a2cde373cf64"
#define GG_SCENE_COUNT 10
#define GG_COMPARISON_COUNT 8943
#define GG_INPUT_COUNT 5
#define GG_OUTPUT_COUNT 7
#define GG_LENGTH_COUNT 4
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
    {"x", 'f', 8, 0.0, 0.0, 0, 0},
    {"table", 'i', 1, 0.0, 0.0, 0, 0},
    {"key", 'u', 8, 0.0, 0.0, 0, 0},
    {"z", 'f', 4, 0.0, 0.0, 0, 0},
    {"negates", 'u', 1, 0.0, 0.0, 0, 0},
};

static const char *const gg_names_ends[] = {
    "first", "last", "zero", "residue",
};
static const gg_port gg_outputs[] = {
    {"steps", 'f', 4, 0.0, 0.0, 0, 0},
    {"ends", 'f', 4, 0.0, 1e-06, gg_names_ends, 4},
    {"positive", 'f', 8, 0.0, 0.0, 0, 0},
    {"mixed", 'u', 8, 0.0, 0.0, 0, 0},
    {"turned", 'f', 8, 0.0, 0.0, 0, 0},
    {"is_loud", 'u', 1, 0.0, 0.0, 0, 0},
    {"side", 'u', 1, 0.0, 0.0, 0, 0},
};

static const unsigned long gg_0_lengths[] = {3, 1, 2, 1};
static const char *const gg_0_inputs_x[] = {
    "AAAAAAAAAICcV3cnJmyhNwAAAAAAAPh/",
};
static const int8_t gg_0_inputs_table[] = {
    -77,
};
static const uint64_t gg_0_inputs_key[] = {
    18446744073709551615ULL,
};
static const float gg_0_inputs_z[] = {
    1.0f, -0.0f,
    0.5f, 2.0f,
};
static const uint8_t gg_0_inputs_negates[] = {
    1,
};
static const gg_array gg_0_inputs[] = {{3, 0, gg_0_inputs_x}, {1, gg_0_inputs_table, 0}, {1, gg_0_inputs_key, 0}, {4, gg_0_inputs_z, 0}, {1, gg_0_inputs_negates, 0}};
static const float gg_0_expected_steps[] = {
    1e-41f, -1e-41f,
};
static const char *const gg_0_expected_ends[] = {
    "AAAAgAAAwH8AAAAAyvJJcQ==",
};
static const double gg_0_expected_positive[] = {
    1e-40,
};
static const uint64_t gg_0_expected_mixed[] = {
    18446744073709551537ULL,
};
static const double gg_0_expected_turned[] = {
    -0.0, -1.0,
    2.0, -0.5,
};
static const uint8_t gg_0_expected_is_loud[] = {
    0,
};
static const uint8_t gg_0_expected_side[] = {
    0,
};
static const gg_array gg_0_expected[] = {{2, gg_0_expected_steps, 0}, {4, 0, gg_0_expected_ends}, {1, gg_0_expected_positive, 0}, {1, gg_0_expected_mixed, 0}, {4, gg_0_expected_turned, 0}, {1, gg_0_expected_is_loud, 0}, {1, gg_0_expected_side, 0}};

static const unsigned long gg_1_lengths[] = {3, 1025, 2, 2};
static const double gg_1_inputs_x[] = {
    30.0, -7.5, 0.3,
};
static const char *const gg_1_inputs_table[] = {
    "sygXq8cbt07+Tigq/N8rPNmxvxJAVyLCGE7HtBxKJy3CUPLG+yLo5rsCKUfbD0+fCbslJwcI7/K5IhPm4MNN7wLnA0wt9NmoDPferAPH7Dg83dzILE2dU+vDXV7pL6JYSulO8CCrR9sQq98qYcz28iK95+/J0dJForEbXl3U5NX+HgRKCFVHEKNUNJ3mPODqSuMrYKm+WRNH26sy2DG/Q1kYU1/aw0bwvt/WobDios31U+rqrQy1FCDDRf3zMqs6M8O4GN3Bw9sdqxbAKSUNCuacVM0DJLq6HdfMIycrG9haB1ITFuag01Vf7Uf24RXazKDb+KhUVzcdozWpD8Iv6kY+XUG/ulpYrTfMvrcE4AUYBRypw0qoPSrzIMgi4rC4w+Xd2VQ2uaneFthgzcE7uBkxJjXRpwj3PlMs161k3CEvthVew7i01qg6zzlC6CAj1hr49cOq7QzLNMT8YrLtNrKeJQ8Pz7hWPgSs+1ZDWCUmNNFNBMOu7xQlpdz5nkQH",
    "AzBF4L4Q4V2nUi/BTmPRT0vNWbfTR0sGuye8CBrQOhas2iHh6p7cYxBZo7qsyGA20qUSXLu2ytGj20WdGC+zMkjwMTue+csWuEo2Nf2kDdwmRkLiRqQOycYwY63z5bFgYjw1YRkeNbJEXDKjO9gACs635vzXqaf+Yzn6A6gfGzIhGZ+dzjm0UF4Y/an85OT84z/mPi6zMBMVzd49zQ69oWJaGhjP9/3S5AMqE8XEWBcB4jjBs1Qts87T+A+u9RDb0d9c4R7dZALL2lVSEaPCnAPNTDrmIhdS7xi2xyjz8jr5BOYT/rjQDDjEtUz24w+voDQs9hA6EV+t9KkQMchJrCIeEyrv32LQRgPFtR9iuF2jUqHOyrn0qNq7szfZtF5GtPLtxPHEY0LiHx+1rdwdCLEcvaLeLeu19LET/V5hSOEeE0PWyhESFbkKrOtWA1yyoqzW7w4090O41gz8nxs0VdAWYEmp7RkAB0M/9coO/wwaE77vs1XSvgs53jTRI94Q",
    "GQnxG1zYJ60SXOIRQVzaDB1KomHNU/sJWlfJQFHGFDfnRtALMkkKJh5E+mM7z8NbOTXKtcchVcFIRMJISfo39vrKHb0eI9XU42FA8wMwSFWoHfcqodkc/fwtPcMnEL7XVV/pKf7K1T7YvdUR5rH3Hi7VAkn1MhBjMuZGuOpS874SMF0yBF75tLnRXT6fnQEy3rM6TeDuOtYpRf00HD743lm8Tu5IFM/y4PIIwmJYx9jeMd4A2foS4KTR28w4UNGz5lj6GKLjVVExpwnftb8n/D/fojO4twolYxzaqkmxTyLctDKtOxNbp84GXQtN3k4S1xdV/7cv1NehIU/Ezg839Qc=",
};
static const uint64_t gg_1_inputs_key[] = {
    18446744073709551615ULL,
};
static const float gg_1_inputs_z[] = {
    1.0f, -0.0f,
    0.5f, 2.0f,
};
static const uint8_t gg_1_inputs_negates[] = {
    0,
};
static const gg_array gg_1_inputs[] = {{3, gg_1_inputs_x, 0}, {1025, 0, gg_1_inputs_table}, {1, gg_1_inputs_key, 0}, {4, gg_1_inputs_z, 0}, {1, gg_1_inputs_negates, 0}};
static const float gg_1_expected_steps[] = {
    -3.75f, 0.78f,
};
static const float gg_1_expected_ends[] = {
    3.0f, 0.03f, 0.0f, 1e+30f,
};
static const double gg_1_expected_positive[] = {
    30.0, 0.3,
};
static const uint64_t gg_1_expected_mixed[] = {
    18446744073709551431ULL,
};
static const double gg_1_expected_turned[] = {
    0.0, 1.0,
    -2.0, 0.5,
};
static const uint8_t gg_1_expected_is_loud[] = {
    1,
};
static const uint8_t gg_1_expected_side[] = {
    1,
};
static const gg_array gg_1_expected[] = {{2, gg_1_expected_steps, 0}, {4, gg_1_expected_ends, 0}, {2, gg_1_expected_positive, 0}, {1, gg_1_expected_mixed, 0}, {4, gg_1_expected_turned, 0}, {1, gg_1_expected_is_loud, 0}, {1, gg_1_expected_side, 0}};

static const unsigned long gg_2_lengths[] = {8800, 1, 8799, 0};
static const char gg_block_0_gg_2_inputs_x[] = "AAAAAAAA8L8AAAAAAAAIwAAAAAAAAPC/AAAAAAAACMAAAAAAAADwvwAAAAAAAAjAAAAAAAAA8L8AAAAAAAAIwAAAAAAAAPC/AAAAAAAACMAAAAAAAADwvwAAAAAAAAjAAAAAAAAA8L8AAAAAAAAIwAAAAAAAAPC/AAAAAAAACMAAAAAAAADwvwAAAAAAAAjAAAAAAAAA8L8AAAAAAAAIwAAAAAAAAPC/AAAAAAAACMAAAAAAAADwvwAAAAAAAAjAAAAAAAAA8L8AAAAAAAAIwAAAAAAAAPC/AAAAAAAACMAAAAAAAADwvwAAAAAAAAjAAAAAAAAA8L8AAAAAAAAIwAAAAAAAAPC/AAAAAAAACMAAAAAAAADwvwAAAAAAAAjAAAAAAAAA8L8AAAAAAAAIwAAAAAAAAPC/AAAAAAAACMAAAAAAAADwvwAAAAAAAAjAAAAAAAAA8L8AAAAAAAAIwAAAAAAAAPC/AAAAAAAACMAAAAAAAADwvwAAAAAAAAjA";
static const char *const gg_2_inputs_x[] = {
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    gg_block_0_gg_2_inputs_x,
    "AAAAAAAA8L8AAAAAAAAIwAAAAAAAAPC/AAAAAAAACMAAAAAAAADwvwAAAAAAAAjAAAAAAAAA8L8AAAAAAAAIwAAAAAAAAPC/AAAAAAAACMAAAAAAAADwvwAAAAAAAAjAAAAAAAAA8L8AAAAAAAAIwAAAAAAAAPC/AAAAAAAACMA=",
};
static const int8_t gg_2_inputs_table[] = {
    -77,
};
static const uint64_t gg_2_inputs_key[] = {
    18446744073709551615ULL,
};
static const float gg_2_inputs_z[] = {
    1.0f, -0.0f,
    0.5f, 2.0f,
};
static const uint8_t gg_2_inputs_negates[] = {
    1,
};
static const gg_array gg_2_inputs[] = {{8800, 0, gg_2_inputs_x}, {1, gg_2_inputs_table, 0}, {1, gg_2_inputs_key, 0}, {4, gg_2_inputs_z, 0}, {1, gg_2_inputs_negates, 0}};
static const char gg_block_0_gg_2_expected_steps[] = "zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+";
static const char *const gg_2_expected_steps[] = {
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    gg_block_0_gg_2_expected_steps,
    "zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+zcxMPs3MTL7NzEw+zcxMvs3MTD7NzEy+",
};
static const float gg_2_expected_ends[] = {
    -0.1f, -0.3f, 0.0f, 1e+30f,
};
static const uint64_t gg_2_expected_mixed[] = {
    18446744073709551537ULL,
};
static const double gg_2_expected_turned[] = {
    -0.0, -1.0,
    2.0, -0.5,
};
static const uint8_t gg_2_expected_is_loud[] = {
    0,
};
static const uint8_t gg_2_expected_side[] = {
    0,
};
static const gg_array gg_2_expected[] = {{8799, 0, gg_2_expected_steps}, {4, gg_2_expected_ends, 0}, {0, 0, 0}, {1, gg_2_expected_mixed, 0}, {4, gg_2_expected_turned, 0}, {1, gg_2_expected_is_loud, 0}, {1, gg_2_expected_side, 0}};

static const unsigned long gg_3_lengths[] = {4, 1, 3, 4};
static const double gg_3_inputs_x[] = {
    1.5471384051884765, 8.042036508431424, 13.615864996831455, 20.208379922001633,
};
static const int8_t gg_3_inputs_table[] = {
    -77,
};
static const uint64_t gg_3_inputs_key[] = {
    18446744073709551615ULL,
};
static const float gg_3_inputs_z[] = {
    1.0f, -0.0f,
    0.5f, 2.0f,
};
static const uint8_t gg_3_inputs_negates[] = {
    1,
};
static const gg_array gg_3_inputs[] = {{4, gg_3_inputs_x, 0}, {1, gg_3_inputs_table, 0}, {1, gg_3_inputs_key, 0}, {4, gg_3_inputs_z, 0}, {1, gg_3_inputs_negates, 0}};
static const float gg_3_expected_steps[] = {
    0.6494898f, 0.5573828f, 0.6592515f,
};
static const float gg_3_expected_ends[] = {
    0.15471384f, 2.020838f, 0.0f, 1e+30f,
};
static const double gg_3_expected_positive[] = {
    1.5471384051884765, 8.042036508431424, 13.615864996831455, 20.208379922001633,
};
static const uint64_t gg_3_expected_mixed[] = {
    18446744073709551537ULL,
};
static const double gg_3_expected_turned[] = {
    -0.0, -1.0,
    2.0, -0.5,
};
static const uint8_t gg_3_expected_is_loud[] = {
    0,
};
static const uint8_t gg_3_expected_side[] = {
    1,
};
static const gg_array gg_3_expected[] = {{3, gg_3_expected_steps, 0}, {4, gg_3_expected_ends, 0}, {4, gg_3_expected_positive, 0}, {1, gg_3_expected_mixed, 0}, {4, gg_3_expected_turned, 0}, {1, gg_3_expected_is_loud, 0}, {1, gg_3_expected_side, 0}};

static const unsigned long gg_4_lengths[] = {2, 1, 1, 2};
static const double gg_4_inputs_x[] = {
    1.5471384051884765, 8.042036508431424,
};
static const int8_t gg_4_inputs_table[] = {
    -77,
};
static const uint64_t gg_4_inputs_key[] = {
    18446744073709551615ULL,
};
static const float gg_4_inputs_z[] = {
    1.0f, -0.0f,
    0.5f, 2.0f,
};
static const uint8_t gg_4_inputs_negates[] = {
    1,
};
static const gg_array gg_4_inputs[] = {{2, gg_4_inputs_x, 0}, {1, gg_4_inputs_table, 0}, {1, gg_4_inputs_key, 0}, {4, gg_4_inputs_z, 0}, {1, gg_4_inputs_negates, 0}};
static const float gg_4_expected_steps[] = {
    0.6494898f,
};
static const float gg_4_expected_ends[] = {
    0.15471384f, 0.8042036f, 0.0f, 1e+30f,
};
static const double gg_4_expected_positive[] = {
    1.5471384051884765, 8.042036508431424,
};
static const uint64_t gg_4_expected_mixed[] = {
    18446744073709551537ULL,
};
static const double gg_4_expected_turned[] = {
    -0.0, -1.0,
    2.0, -0.5,
};
static const uint8_t gg_4_expected_is_loud[] = {
    0,
};
static const uint8_t gg_4_expected_side[] = {
    1,
};
static const gg_array gg_4_expected[] = {{1, gg_4_expected_steps, 0}, {4, gg_4_expected_ends, 0}, {2, gg_4_expected_positive, 0}, {1, gg_4_expected_mixed, 0}, {4, gg_4_expected_turned, 0}, {1, gg_4_expected_is_loud, 0}, {1, gg_4_expected_side, 0}};

static const unsigned long gg_5_lengths[] = {4, 1, 3, 4};
static const double gg_5_inputs_x[] = {
    25.0, 6.0, 7.0, 8.0,
};
static const int8_t gg_5_inputs_table[] = {
    -77,
};
static const uint64_t gg_5_inputs_key[] = {
    18446744073709551615ULL,
};
static const float gg_5_inputs_z[] = {
    1.0f, -0.0f,
    0.5f, 2.0f,
};
static const uint8_t gg_5_inputs_negates[] = {
    1,
};
static const gg_array gg_5_inputs[] = {{4, gg_5_inputs_x, 0}, {1, gg_5_inputs_table, 0}, {1, gg_5_inputs_key, 0}, {4, gg_5_inputs_z, 0}, {1, gg_5_inputs_negates, 0}};
static const float gg_5_expected_steps[] = {
    -1.9f, 0.1f, 0.1f,
};
static const float gg_5_expected_ends[] = {
    2.5f, 0.8f, 0.0f, 1e+30f,
};
static const double gg_5_expected_positive[] = {
    25.0, 6.0, 7.0, 8.0,
};
static const uint64_t gg_5_expected_mixed[] = {
    18446744073709551537ULL,
};
static const double gg_5_expected_turned[] = {
    -0.0, -1.0,
    2.0, -0.5,
};
static const uint8_t gg_5_expected_is_loud[] = {
    1,
};
static const uint8_t gg_5_expected_side[] = {
    1,
};
static const gg_array gg_5_expected[] = {{3, gg_5_expected_steps, 0}, {4, gg_5_expected_ends, 0}, {4, gg_5_expected_positive, 0}, {1, gg_5_expected_mixed, 0}, {4, gg_5_expected_turned, 0}, {1, gg_5_expected_is_loud, 0}, {1, gg_5_expected_side, 0}};

static const unsigned long gg_6_lengths[] = {4, 1, 3, 3};
static const double gg_6_inputs_x[] = {
    -9.0, 0.7, 3.0, 1.0,
};
static const int8_t gg_6_inputs_table[] = {
    -77,
};
static const uint64_t gg_6_inputs_key[] = {
    18446744073709551615ULL,
};
static const float gg_6_inputs_z[] = {
    1.0f, -0.0f,
    0.5f, 2.0f,
};
static const uint8_t gg_6_inputs_negates[] = {
    1,
};
static const gg_array gg_6_inputs[] = {{4, gg_6_inputs_x, 0}, {1, gg_6_inputs_table, 0}, {1, gg_6_inputs_key, 0}, {4, gg_6_inputs_z, 0}, {1, gg_6_inputs_negates, 0}};
static const float gg_6_expected_steps[] = {
    0.97f, 0.23f, -0.2f,
};
static const float gg_6_expected_ends[] = {
    -0.9f, 0.1f, 0.0f, 1e+30f,
};
static const double gg_6_expected_positive[] = {
    0.7, 3.0, 1.0,
};
static const uint64_t gg_6_expected_mixed[] = {
    18446744073709551537ULL,
};
static const double gg_6_expected_turned[] = {
    -0.0, -1.0,
    2.0, -0.5,
};
static const uint8_t gg_6_expected_is_loud[] = {
    0,
};
static const uint8_t gg_6_expected_side[] = {
    0,
};
static const gg_array gg_6_expected[] = {{3, gg_6_expected_steps, 0}, {4, gg_6_expected_ends, 0}, {3, gg_6_expected_positive, 0}, {1, gg_6_expected_mixed, 0}, {4, gg_6_expected_turned, 0}, {1, gg_6_expected_is_loud, 0}, {1, gg_6_expected_side, 0}};

static const unsigned long gg_7_lengths[] = {2, 1, 1, 2};
static const double gg_7_inputs_x[] = {
    1.0, 100.0,
};
static const int8_t gg_7_inputs_table[] = {
    -77,
};
static const uint64_t gg_7_inputs_key[] = {
    18446744073709551615ULL,
};
static const float gg_7_inputs_z[] = {
    1.0f, -0.0f,
    0.5f, 2.0f,
};
static const uint8_t gg_7_inputs_negates[] = {
    1,
};
static const gg_array gg_7_inputs[] = {{2, gg_7_inputs_x, 0}, {1, gg_7_inputs_table, 0}, {1, gg_7_inputs_key, 0}, {4, gg_7_inputs_z, 0}, {1, gg_7_inputs_negates, 0}};
static const float gg_7_expected_steps[] = {
    9.9f,
};
static const float gg_7_expected_ends[] = {
    0.1f, 10.0f, 0.0f, 1e+30f,
};
static const double gg_7_expected_positive[] = {
    1.0, 100.0,
};
static const uint64_t gg_7_expected_mixed[] = {
    18446744073709551537ULL,
};
static const double gg_7_expected_turned[] = {
    -0.0, -1.0,
    2.0, -0.5,
};
static const uint8_t gg_7_expected_is_loud[] = {
    0,
};
static const uint8_t gg_7_expected_side[] = {
    1,
};
static const gg_array gg_7_expected[] = {{1, gg_7_expected_steps, 0}, {4, gg_7_expected_ends, 0}, {2, gg_7_expected_positive, 0}, {1, gg_7_expected_mixed, 0}, {4, gg_7_expected_turned, 0}, {1, gg_7_expected_is_loud, 0}, {1, gg_7_expected_side, 0}};

static const unsigned long gg_8_lengths[] = {2, 1, 1, 1};
static const double gg_8_inputs_x[] = {
    0.3333333333333333, -2.0,
};
static const int8_t gg_8_inputs_table[] = {
    -77,
};
static const uint64_t gg_8_inputs_key[] = {
    18446744073709551615ULL,
};
static const float gg_8_inputs_z[] = {
    1.0f, -0.0f,
    0.5f, 2.0f,
};
static const uint8_t gg_8_inputs_negates[] = {
    1,
};
static const gg_array gg_8_inputs[] = {{2, gg_8_inputs_x, 0}, {1, gg_8_inputs_table, 0}, {1, gg_8_inputs_key, 0}, {4, gg_8_inputs_z, 0}, {1, gg_8_inputs_negates, 0}};
static const float gg_8_expected_steps[] = {
    -0.23333333f,
};
static const float gg_8_expected_ends[] = {
    0.033333335f, -0.2f, 0.0f, 1e+30f,
};
static const double gg_8_expected_positive[] = {
    0.3333333333333333,
};
static const uint64_t gg_8_expected_mixed[] = {
    18446744073709551537ULL,
};
static const double gg_8_expected_turned[] = {
    -0.0, -1.0,
    2.0, -0.5,
};
static const uint8_t gg_8_expected_is_loud[] = {
    0,
};
static const uint8_t gg_8_expected_side[] = {
    1,
};
static const gg_array gg_8_expected[] = {{1, gg_8_expected_steps, 0}, {4, gg_8_expected_ends, 0}, {1, gg_8_expected_positive, 0}, {1, gg_8_expected_mixed, 0}, {4, gg_8_expected_turned, 0}, {1, gg_8_expected_is_loud, 0}, {1, gg_8_expected_side, 0}};

static const unsigned long gg_9_lengths[] = {0, 1, 0, 0};
static const int8_t gg_9_inputs_table[] = {
    -77,
};
static const uint64_t gg_9_inputs_key[] = {
    18446744073709551615ULL,
};
static const float gg_9_inputs_z[] = {
    1.0f, -0.0f,
    0.5f, 2.0f,
};
static const uint8_t gg_9_inputs_negates[] = {
    1,
};
static const gg_array gg_9_inputs[] = {{0, 0, 0}, {1, gg_9_inputs_table, 0}, {1, gg_9_inputs_key, 0}, {4, gg_9_inputs_z, 0}, {1, gg_9_inputs_negates, 0}};
static const gg_array gg_9_expected[] = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}};

static const gg_scene gg_scenes[] = {
    {"literal", "a \"quote\", \303\251 and \?\?/ in a description", 0,
     gg_0_lengths, gg_0_inputs, gg_0_expected},
    {"loose", "a tolerance of a scene's own", 0,
     gg_1_lengths, gg_1_inputs, gg_1_expected},
    {"long", "arrays and bounds that are packed in blocks", 0,
     gg_2_lengths, gg_2_inputs, gg_2_expected},
    {"rising", "a walk whose bits changed", 0,
     gg_3_lengths, gg_3_inputs, gg_3_expected},
    {"rising@n=2", "a walk whose bits changed", 0,
     gg_4_lengths, gg_4_inputs, gg_4_expected},
    {"recorded/a.csv:4", "a glob of recordings", 0,
     gg_5_lengths, gg_5_inputs, gg_5_expected},
    {"recorded/b.csv:0", "a glob of recordings", 0,
     gg_6_lengths, gg_6_inputs, gg_6_expected},
    {"highest", "the C's limit, which the Python lacks", 0,
     gg_7_lengths, gg_7_inputs, gg_7_expected},
    {"computed", "A scene from Python.", 0,
     gg_8_lengths, gg_8_inputs, gg_8_expected},
    {"refuses@n=0", "a missing refusal of n = 0", 1,
     gg_9_lengths, gg_9_inputs, gg_9_expected},
};

#define GG_RULES 1

typedef struct {
    double absolute, relative, ulp;
} gg_bounds;

typedef struct {
    const gg_bounds *bounds;
    const unsigned long *groups; /* which bounds each name has, or null for the first */
    double scale, noise; /* the most that the squares of error * scale may add up to, or 0 */
    const double *levels; /* the measured bounds, or null; a negative one checks nothing */
    gg_array places;      /* a byte for each value, which says which of them it has */
} gg_rule;

static const gg_bounds gg_bounds_0[] = {{0.0, 0.0, 0.0}};
static const gg_bounds gg_bounds_1[] = {{0.0, 1e-06, 2.0}, {0.0001, 0.0, 0.0}, {0.0, 0.0, 0.0}};
static const gg_bounds gg_bounds_2[] = {{1e-49, 0.0, 0.0}};
static const gg_bounds gg_bounds_3[] = {{0.01, 0.0, 0.0}};
static const gg_bounds gg_bounds_4[] = {{2.121426406925303e-08, 0.0, 0.0}};
static const gg_bounds gg_bounds_5[] = {{1.285338853310336e-08, 0.0, 0.0}};
static const gg_bounds gg_bounds_6[] = {{5.79085436044428e-09, 0.0, 0.0}};
static const gg_bounds gg_bounds_7[] = {{1.3910427743243557e-08, 0.0, 0.0}};
static const gg_bounds gg_bounds_8[] = {{1.8699376103674334e-09, 0.0, 0.0}};
static const gg_bounds gg_bounds_9[] = {{7.071421356417676e-08, 0.0, 0.0}};
static const gg_bounds gg_bounds_10[] = {{3.333333333333333e-10, 0.0, 0.0}};
static const unsigned long gg_groups_0[] = {
    0, 1, 0, 2,
};
static const double gg_levels_0[] = {
    2e-38,
};
static const uint8_t gg_places_0[] = {
    0, 0,
};
static const double gg_levels_1[] = {
    0.0, 1e+25,
};
static const uint8_t gg_places_1[] = {
    0, 0, 0, 1,
};
static const double gg_levels_4[] = {
    1e-05, 3e-05,
};
static const uint8_t gg_places_4[] = {
    0, 0,
    1, 1,
};
static const double gg_levels_8[] = {
    0.0, 1e+25,
};
static const uint8_t gg_places_8[] = {
    0, 0, 0, 1,
};
static const double gg_levels_11[] = {
    1e-05, 3e-05,
};
static const uint8_t gg_places_11[] = {
    0, 0,
    1, 1,
};
static const double gg_levels_14[] = {
    3e-06,
};
static const char gg_block_0_gg_places_14[] = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA";
static const char *const gg_places_14[] = {
    gg_block_0_gg_places_14,
    gg_block_0_gg_places_14,
    gg_block_0_gg_places_14,
    gg_block_0_gg_places_14,
    gg_block_0_gg_places_14,
    gg_block_0_gg_places_14,
    gg_block_0_gg_places_14,
    gg_block_0_gg_places_14,
    gg_block_0_gg_places_14,
    gg_block_0_gg_places_14,
    gg_block_0_gg_places_14,
    gg_block_0_gg_places_14,
    gg_block_0_gg_places_14,
    gg_block_0_gg_places_14,
    gg_block_0_gg_places_14,
    gg_block_0_gg_places_14,
    gg_block_0_gg_places_14,
    gg_block_0_gg_places_14,
    gg_block_0_gg_places_14,
    gg_block_0_gg_places_14,
    gg_block_0_gg_places_14,
    gg_block_0_gg_places_14,
    "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA",
};
static const double gg_levels_15[] = {
    -1.0, 0.0,
};
static const uint8_t gg_places_15[] = {
    1, 1, 1, 0,
};
static const double gg_levels_18[] = {
    1e-05, 3e-05,
};
static const uint8_t gg_places_18[] = {
    0, 0,
    1, 1,
};
static const double gg_levels_21[] = {
    7e-06,
};
static const uint8_t gg_places_21[] = {
    0, 0, 0,
};
static const double gg_levels_22[] = {
    -1.0, 0.0,
};
static const uint8_t gg_places_22[] = {
    1, 1, 1, 0,
};
static const double gg_levels_25[] = {
    1e-05, 3e-05,
};
static const uint8_t gg_places_25[] = {
    0, 0,
    1, 1,
};
static const double gg_levels_28[] = {
    7e-06,
};
static const uint8_t gg_places_28[] = {
    0,
};
static const double gg_levels_29[] = {
    -1.0, 0.0,
};
static const uint8_t gg_places_29[] = {
    1, 1, 1, 0,
};
static const double gg_levels_32[] = {
    1e-05, 3e-05,
};
static const uint8_t gg_places_32[] = {
    0, 0,
    1, 1,
};
static const double gg_levels_35[] = {
    1.5e-06, 2e-05,
};
static const uint8_t gg_places_35[] = {
    1, 0, 0,
};
static const double gg_levels_36[] = {
    0.0, 1e+25,
};
static const uint8_t gg_places_36[] = {
    0, 0, 0, 1,
};
static const double gg_levels_39[] = {
    1e-05, 3e-05,
};
static const uint8_t gg_places_39[] = {
    0, 0,
    1, 1,
};
static const double gg_levels_42[] = {
    3e-06, 1e-05,
};
static const uint8_t gg_places_42[] = {
    1, 0, 0,
};
static const double gg_levels_43[] = {
    -1.0, 0.0,
};
static const uint8_t gg_places_43[] = {
    1, 1, 1, 0,
};
static const double gg_levels_46[] = {
    1e-05, 3e-05,
};
static const uint8_t gg_places_46[] = {
    0, 0,
    1, 1,
};
static const double gg_levels_49[] = {
    0.0001,
};
static const uint8_t gg_places_49[] = {
    0,
};
static const double gg_levels_50[] = {
    -1.0, 0.0,
};
static const uint8_t gg_places_50[] = {
    1, 1, 1, 0,
};
static const double gg_levels_53[] = {
    1e-05, 3e-05,
};
static const uint8_t gg_places_53[] = {
    0, 0,
    1, 1,
};
static const double gg_levels_56[] = {
    3e-06,
};
static const uint8_t gg_places_56[] = {
    0,
};
static const double gg_levels_57[] = {
    -1.0, 0.0,
};
static const uint8_t gg_places_57[] = {
    1, 1, 1, 0,
};
static const double gg_levels_60[] = {
    1e-05, 3e-05,
};
static const uint8_t gg_places_60[] = {
    0, 0,
    1, 1,
};
/* For each scene, one for each output. */
static const gg_rule gg_rules[] = {
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_0, {2, gg_places_0, 0}},
    {gg_bounds_1, gg_groups_0, 0.0, 0.0, gg_levels_1, {4, gg_places_1, 0}},
    {gg_bounds_2, 0, 5.444517870735016e+39, 2.964277484475294e-10, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_4, {4, gg_places_4, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_3, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_1, gg_groups_0, 0.0, 0.0, gg_levels_8, {4, gg_places_8, 0}},
    {gg_bounds_4, 0, 0.03125, 8.789941406250001e-10, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_11, {4, gg_places_11, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_14, {8799, 0, gg_places_14}},
    {gg_bounds_1, gg_groups_0, 0.0, 0.0, gg_levels_15, {4, gg_places_15, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_18, {4, gg_places_18, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_21, {3, gg_places_21, 0}},
    {gg_bounds_1, gg_groups_0, 0.0, 0.0, gg_levels_22, {4, gg_places_22, 0}},
    {gg_bounds_5, 0, 0.03125, 6.453499874332537e-10, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_25, {4, gg_places_25, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_28, {1, gg_places_28, 0}},
    {gg_bounds_1, gg_groups_0, 0.0, 0.0, gg_levels_29, {4, gg_places_29, 0}},
    {gg_bounds_6, 0, 0.0625, 2.619843298740353e-10, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_32, {4, gg_places_32, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_35, {3, gg_places_35, 0}},
    {gg_bounds_1, gg_groups_0, 0.0, 0.0, gg_levels_36, {4, gg_places_36, 0}},
    {gg_bounds_7, 0, 0.03125, 7.55859375e-10, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_39, {4, gg_places_39, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_42, {3, gg_places_42, 0}},
    {gg_bounds_1, gg_groups_0, 0.0, 0.0, gg_levels_43, {4, gg_places_43, 0}},
    {gg_bounds_8, 0, 0.25, 6.556250000000001e-10, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_46, {4, gg_places_46, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_49, {1, gg_places_49, 0}},
    {gg_bounds_1, gg_groups_0, 0.0, 0.0, gg_levels_50, {4, gg_places_50, 0}},
    {gg_bounds_9, 0, 0.0078125, 6.104125976562501e-10, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_53, {4, gg_places_53, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_56, {1, gg_places_56, 0}},
    {gg_bounds_1, gg_groups_0, 0.0, 0.0, gg_levels_57, {4, gg_places_57, 0}},
    {gg_bounds_10, 0, 2.0, 4.4444444444444443e-10, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_60, {4, gg_places_60, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
};
static const char *const gg_known_differences[] = {
    0,
    0,
    0,
    0,
    0,
    0,
    0,
    "the C takes no value above 99",
    0,
    0,
};

#endif
