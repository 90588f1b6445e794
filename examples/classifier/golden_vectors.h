/* clang-format off */
/* Written by `golden-guard update` from the JSON vectors. Do not edit. */
#ifndef GG_VECTORS_H
#define GG_VECTORS_H

#include <stdint.h>

#define GG_FORMAT 2
#define GG_CONTRACT_HASH "6fe0645dd60b"
#define GG_SCENE_COUNT 16
#define GG_COMPARISON_COUNT 240
#define GG_INPUT_COUNT 1
#define GG_OUTPUT_COUNT 3
#define GG_LENGTH_COUNT 0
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
    {"window", 'i', 2, 0.0, 0.0, 0, 0},
};

static const char *const gg_names_features[] = {
    "mean_g", "std_g", "jerk_g", "sway_db", "stride_db", "fast_db", "impact_db",
};
static const char *const gg_names_scaled[] = {
    "mean_g", "std_g", "jerk_g", "sway_db", "stride_db", "fast_db", "impact_db",
};
static const gg_port gg_outputs[] = {
    {"features", 'f', 4, 0.0, 0.0, gg_names_features, 7},
    {"scaled", 'f', 4, 0.0, 0.0, gg_names_scaled, 7},
    {"activity", 'u', 1, 0.0, 0.0, 0, 0},
};

static const unsigned long gg_0_lengths[] = {0};
static const int16_t gg_0_inputs_window[] = {
    25, 93, 178,
    -21, -21, 99,
    143, 9, -81,
    111, -36, 40,
    -17, 11, -24,
    -126, 55, 119,
    69, 145, -164,
    -158, -2, -143,
    -81, -171, 6,
    81, -173, 188,
    37, 33, -39,
    -23, -93, 11,
    17, 94, 120,
    64, 137, 79,
    -100, 59, 139,
    128, -66, -129,
    149, 156, -75,
    -139, -66, 166,
    -40, -156, 40,
    -130, 173, 142,
    10, -163, 95,
    13, 83, -83,
    -175, -181, 26,
    -144, -128, 122,
    179, 72, 25,
    -11, 47, 136,
    116, -148, 57,
    -106, -29, 146,
    70, 167, 95,
    -141, -122, 90,
    106, -42, -152,
    171, 37, -154,
    135, 130, -189,
    -72, 89, 34,
    62, -6, -14,
    185, 53, -178,
    132, 155, -43,
    -133, 52, 37,
    -119, -151, 185,
    -36, -10, 24,
    73, 91, 178,
    -9, -107, -115,
    -154, -40, -99,
    -67, -98, 8,
    33, -160, -15,
    -171, 61, -175,
    -157, -42, 58,
    90, 33, 18,
    154, -95, 122,
    17, 125, -94,
    -96, 4, -107,
    117, -102, -80,
    145, -77, -129,
    165, -188, -128,
    84, 104, -80,
    -56, 135, -23,
    -43, -165, -27,
    -29, -180, 144,
    -66, -175, -146,
    -61, 161, 110,
    -73, -20, -145,
    -27, 68, -68,
    125, 158, -79,
    -163, -74, 87,
};
static const gg_array gg_0_inputs[] = {{192, gg_0_inputs_window, 0}};
static const float gg_0_expected_features[] = {
    1.4086192f, 0.43800992f, 0.4956703f, -27.469498f, -32.551937f, -29.296135f, -19.799887f,
};
static const float gg_0_expected_scaled[] = {
    39.191433f, 3.2753525f, 8.543052f, 1.6909059f, -0.018234795f, 0.5349383f, 2.7250795f,
};
static const uint8_t gg_0_expected_activity[] = {
    3,
};
static const gg_array gg_0_expected[] = {{7, gg_0_expected_features, 0}, {7, gg_0_expected_scaled, 0}, {1, gg_0_expected_activity, 0}};

static const unsigned long gg_1_lengths[] = {0};
static const int16_t gg_1_inputs_window[] = {
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
    98, 98, 98,
};
static const gg_array gg_1_inputs[] = {{192, gg_1_inputs_window, 0}};
static const float gg_1_expected_features[] = {
    1.3261014f, 0.0f, 0.0f, -60.0f, -60.0f, -60.0f, -60.0f,
};
static const float gg_1_expected_scaled[] = {
    31.194578f, -1.7933075f, -1.9456569f, -3.8746343f, -3.0774896f, -2.5776186f, -4.036667f,
};
static const uint8_t gg_1_expected_activity[] = {
    0,
};
static const gg_array gg_1_expected[] = {{7, gg_1_expected_features, 0}, {7, gg_1_expected_scaled, 0}, {1, gg_1_expected_activity, 0}};

static const unsigned long gg_2_lengths[] = {0};
static const int16_t gg_2_inputs_window[] = {
    0, 1, 0,
    1, -1, 0,
    1, 1, -1,
    1, 0, 0,
    0, 0, 1,
    -1, -1, 0,
    0, -1, -1,
    0, 0, -1,
    1, 1, 0,
    0, -1, -1,
    1, 0, -1,
    0, 1, 0,
    -1, -1, 1,
    -1, 1, -1,
    -1, 1, 1,
    0, 1, 1,
    -1, 0, 0,
    1, -1, 0,
    0, -1, 0,
    0, 0, -1,
    1, 0, 1,
    -1, -1, 0,
    0, -1, 0,
    1, -1, -1,
    0, 1, 1,
    -1, 0, 0,
    0, 1, 1,
    0, -1, -1,
    -1, 0, 1,
    1, 1, 1,
    -1, 1, 0,
    -1, 0, 0,
    0, 1, -1,
    0, 1, 1,
    0, 1, -1,
    0, 1, 1,
    -1, 1, 1,
    -1, 0, 1,
    0, 1, 1,
    -1, 1, 0,
    0, -1, 0,
    0, 1, 0,
    -1, 0, 0,
    0, 0, -1,
    1, 0, 0,
    -1, -1, 0,
    0, 1, -1,
    1, 1, 0,
    1, 1, 0,
    -1, -1, 1,
    1, -1, -1,
    1, -1, 1,
    -1, -1, 1,
    1, -1, 1,
    -1, 1, 1,
    -1, -1, -1,
    0, 0, 1,
    1, 1, 0,
    0, 1, 1,
    0, 0, 0,
    1, -1, -1,
    -1, -1, -1,
    1, -1, 0,
    1, -1, -1,
};
static const gg_array gg_2_inputs[] = {{192, gg_2_inputs_window, 0}};
static const float gg_2_expected_features[] = {
    0.01067591f, 0.0024875498f, 0.0020206438f, -59.498226f, -59.55961f, -59.60878f, -59.684803f,
};
static const float gg_2_expected_scaled[] = {
    -96.28424f, -1.7645216f, -1.9028988f, -3.7887874f, -3.0284052f, -2.5379596f, -3.98365f,
};
static const uint8_t gg_2_expected_activity[] = {
    0,
};
static const gg_array gg_2_expected[] = {{7, gg_2_expected_features, 0}, {7, gg_2_expected_scaled, 0}, {1, gg_2_expected_activity, 0}};

static const unsigned long gg_3_lengths[] = {0};
static const int16_t gg_3_inputs_window[] = {
    -395, 205, 115,
    -437, -290, 139,
    -373, 397, -9,
    397, 203, 217,
    -20, -168, 222,
    305, -198, -405,
    -334, 90, 326,
    445, 173, -316,
    125, 399, -290,
    -387, 144, 380,
    199, 230, -318,
    408, -73, -294,
    -27, 173, -124,
    -133, -350, 8,
    211, 364, -187,
    75, 403, -493,
    46, -352, 188,
    201, 35, 41,
    -86, -74, -361,
    172, 100, -133,
    -163, -311, 392,
    -87, 9, -127,
    17, 386, 228,
    -60, -201, -450,
    61, -44, -172,
    -432, 17, -289,
    -105, 286, 308,
    -179, -182, -286,
    223, 395, -504,
    423, -106, -312,
    474, 478, -117,
    239, -480, 449,
    376, -119, 398,
    -83, 161, -434,
    362, -191, 81,
    -434, -170, 213,
    495, -265, -53,
    -70, 172, -342,
    -129, -85, -283,
    -243, -234, 354,
    -481, -405, 139,
    480, 478, -225,
    -142, -218, -12,
    154, 23, 378,
    42, 435, 362,
    82, -477, 429,
    265, -508, -135,
    305, -162, -113,
    376, -147, 222,
    490, -445, -335,
    455, 97, 361,
    -188, -436, 257,
    -205, 252, -332,
    340, 456, 121,
    425, 488, -195,
    -309, 358, -80,
    -339, -166, -215,
    -484, -411, -152,
    -478, -262, -55,
    423, -112, -112,
    -423, 62, -385,
    100, 161, -313,
    354, -13, -68,
    256, -435, 295,
};
static const gg_array gg_3_inputs[] = {{192, gg_3_inputs_window, 0}};
static const float gg_3_expected_features[] = {
    3.7868419f, 1.0389322f, 1.1414165f, -13.070898f, -16.398718f, -18.287132f, -11.27846f,
};
static const float gg_3_expected_scaled[] = {
    269.6667f, 10.229238f, 22.207466f, 4.1543164f, 1.7821405f, 1.6509588f, 4.158402f,
};
static const uint8_t gg_3_expected_activity[] = {
    3,
};
static const gg_array gg_3_expected[] = {{7, gg_3_expected_features, 0}, {7, gg_3_expected_scaled, 0}, {1, gg_3_expected_activity, 0}};

static const unsigned long gg_4_lengths[] = {0};
static const int16_t gg_4_inputs_window[] = {
    357, 361, 360,
    358, 357, 358,
    361, 357, 355,
    358, 360, 359,
    358, 359, 360,
    360, 358, 355,
    360, 355, 357,
    354, 359, 355,
    358, 361, 358,
    360, 356, 359,
    361, 355, 356,
    355, 360, 360,
    359, 361, 360,
    356, 359, 361,
    354, 356, 355,
    358, 361, 357,
    361, 357, 360,
    357, 358, 356,
    359, 360, 360,
    359, 355, 355,
    358, 357, 359,
    354, 357, 355,
    355, 357, 359,
    357, 359, 355,
    357, 356, 354,
    354, 357, 360,
    357, 361, 357,
    358, 359, 356,
    360, 354, 358,
    359, 354, 358,
    356, 358, 355,
    361, 357, 359,
    357, 359, 359,
    354, 361, 355,
    358, 361, 355,
    354, 360, 355,
    360, 361, 356,
    356, 359, 357,
    355, 359, 357,
    360, 355, 359,
    360, 359, 361,
    355, 358, 354,
    356, 354, 356,
    356, 355, 358,
    354, 360, 359,
    357, 361, 361,
    359, 359, 356,
    355, 358, 356,
    355, 356, 359,
    355, 354, 357,
    354, 359, 360,
    356, 360, 359,
    358, 356, 360,
    355, 355, 360,
    361, 356, 357,
    361, 354, 355,
    358, 359, 355,
    358, 354, 358,
    361, 360, 358,
    361, 360, 361,
    359, 359, 356,
    355, 355, 356,
    361, 360, 357,
    357, 359, 357,
};
static const gg_array gg_4_inputs[] = {{192, gg_4_inputs_window, 0}};
static const float gg_4_expected_features[] = {
    4.839455f, 0.017800914f, 0.020682052f, -53.06904f, -57.23145f, -55.4616f, -46.748123f,
};
static const float gg_4_expected_scaled[] = {
    371.6762f, -1.587315f, -1.5080111f, -2.6888385f, -2.7689176f, -2.1175456f, -1.8076727f,
};
static const uint8_t gg_4_expected_activity[] = {
    0,
};
static const gg_array gg_4_expected[] = {{7, gg_4_expected_features, 0}, {7, gg_4_expected_scaled, 0}, {1, gg_4_expected_activity, 0}};

static const unsigned long gg_5_lengths[] = {0};
static const int16_t gg_5_inputs_window[] = {
    -325, -466, -132,
    -252, -302, -378,
    -296, -349, -422,
    -316, -434, -110,
    -126, -143, -146,
    -265, -140, -349,
    -239, -186, -218,
    -432, -342, -312,
    -131, -110, -444,
    -319, -132, -316,
    -105, -452, -328,
    -366, -262, -243,
    -444, -119, -393,
    -406, -229, -125,
    -328, -451, -458,
    -352, -272, -160,
    -153, -229, -219,
    -336, -448, -377,
    -256, -389, -284,
    -346, -257, -240,
    -338, -333, -142,
    -321, -297, -337,
    -171, -179, -100,
    -112, -335, -463,
    -273, -292, -225,
    -117, -389, -337,
    -273, -205, -238,
    -354, -182, -349,
    -467, -412, -231,
    -362, -158, -377,
    -112, -447, -306,
    -111, -210, -257,
    -437, -136, -95,
    -114, -172, -452,
    -423, -347, -108,
    -204, -229, -160,
    -190, -102, -222,
    -393, -279, -229,
    -120, -112, -323,
    -101, -335, -344,
    -266, -241, -394,
    -234, -239, -408,
    -128, -233, -252,
    -325, -100, -156,
    -372, -209, -196,
    -424, -362, -264,
    -299, -384, -133,
    -438, -371, -238,
    -231, -444, -351,
    -244, -95, -149,
    -441, -256, -156,
    -282, -214, -154,
    -380, -396, -375,
    -180, -444, -358,
    -370, -399, -361,
    -113, -176, -291,
    -330, -378, -101,
    -345, -470, -283,
    -449, -340, -191,
    -363, -319, -384,
    -257, -129, -169,
    -343, -265, -112,
    -235, -145, -188,
    -406, -270, -140,
};
static const gg_array gg_5_inputs[] = {{192, gg_5_inputs_window, 0}};
static const float gg_5_expected_features[] = {
    3.9058523f, 0.8617504f, 1.037754f, -19.523699f, -21.001993f, -23.271917f, -14.842748f,
};
static const float gg_5_expected_scaled[] = {
    281.20007f, 8.178886f, 20.0139f, 3.0503275f, 1.2690772f, 1.1456338f, 3.5588808f,
};
static const uint8_t gg_5_expected_activity[] = {
    3,
};
static const gg_array gg_5_expected[] = {{7, gg_5_expected_features, 0}, {7, gg_5_expected_scaled, 0}, {1, gg_5_expected_activity, 0}};

static const unsigned long gg_6_lengths[] = {0};
static const int16_t gg_6_inputs_window[] = {
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
    -512, -512, -512,
};
static const gg_array gg_6_inputs[] = {{192, gg_6_inputs_window, 0}};
static const float gg_6_expected_features[] = {
    6.928203f, 0.0f, 0.0f, -60.0f, -60.0f, -60.0f, -60.0f,
};
static const float gg_6_expected_scaled[] = {
    574.0982f, -1.7933075f, -1.9456569f, -3.8746343f, -3.0774896f, -2.5776186f, -4.036667f,
};
static const uint8_t gg_6_expected_activity[] = {
    0,
};
static const gg_array gg_6_expected[] = {{7, gg_6_expected_features, 0}, {7, gg_6_expected_scaled, 0}, {1, gg_6_expected_activity, 0}};

static const unsigned long gg_7_lengths[] = {0};
static const int16_t gg_7_inputs_window[] = {
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
    511, 511, 511,
};
static const gg_array gg_7_inputs[] = {{192, gg_7_inputs_window, 0}};
static const float gg_7_expected_features[] = {
    6.9146714f, 0.0f, 0.0f, -60.0f, -60.0f, -60.0f, -60.0f,
};
static const float gg_7_expected_scaled[] = {
    572.78687f, -1.7933075f, -1.9456569f, -3.8746343f, -3.0774896f, -2.5776186f, -4.036667f,
};
static const uint8_t gg_7_expected_activity[] = {
    0,
};
static const gg_array gg_7_expected[] = {{7, gg_7_expected_features, 0}, {7, gg_7_expected_scaled, 0}, {1, gg_7_expected_activity, 0}};

static const unsigned long gg_8_lengths[] = {0};
static const int16_t gg_8_inputs_window[] = {
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
    511, 511, 511,
    -512, -512, -512,
};
static const gg_array gg_8_inputs[] = {{192, gg_8_inputs_window, 0}};
static const float gg_8_expected_features[] = {
    6.9214373f, 0.0067658233f, 0.013531647f, -60.0f, -60.0f, -60.0f, -60.0f,
};
static const float gg_8_expected_scaled[] = {
    573.44257f, -1.7150134f, -1.6593183f, -3.8746343f, -3.0774896f, -2.5776186f, -4.036667f,
};
static const uint8_t gg_8_expected_activity[] = {
    0,
};
static const gg_array gg_8_expected[] = {{7, gg_8_expected_features, 0}, {7, gg_8_expected_scaled, 0}, {1, gg_8_expected_activity, 0}};

static const unsigned long gg_9_lengths[] = {0};
static const int16_t gg_9_inputs_window[] = {
    189, 189, 189,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
};
static const gg_array gg_9_inputs[] = {{192, gg_9_inputs_window, 0}};
static const float gg_9_expected_features[] = {
    0.039960645f, 0.31717777f, 0.04059494f, -39.965252f, -60.0f, -60.0f, -60.0f,
};
static const float gg_9_expected_scaled[] = {
    -93.446236f, 1.8770803f, -1.0866413f, -0.4469529f, -3.0774896f, -2.5776186f, -4.036667f,
};
static const uint8_t gg_9_expected_activity[] = {
    0,
};
static const gg_array gg_9_expected[] = {{7, gg_9_expected_features, 0}, {7, gg_9_expected_scaled, 0}, {1, gg_9_expected_activity, 0}};

static const unsigned long gg_10_lengths[] = {0};
static const int16_t gg_10_inputs_window[] = {
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    189, 189, 189,
};
static const gg_array gg_10_inputs[] = {{192, gg_10_inputs_window, 0}};
static const float gg_10_expected_features[] = {
    0.039960645f, 0.31717777f, 0.04059494f, -39.882427f, -59.920334f, -59.881042f, -59.727337f,
};
static const float gg_10_expected_scaled[] = {
    -93.446236f, 1.8770803f, -1.0866413f, -0.432783f, -3.0686104f, -2.5655596f, -3.9908044f,
};
static const uint8_t gg_10_expected_activity[] = {
    0,
};
static const gg_array gg_10_expected[] = {{7, gg_10_expected_features, 0}, {7, gg_10_expected_scaled, 0}, {1, gg_10_expected_activity, 0}};

static const unsigned long gg_11_lengths[] = {0};
static const int16_t gg_11_inputs_window[] = {
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    0, 0, 0,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
    189, 189, 189,
};
static const gg_array gg_11_inputs[] = {{192, gg_11_inputs_window, 0}};
static const float gg_11_expected_features[] = {
    1.2787406f, 1.2787406f, 0.04059494f, -5.8832355f, -17.290756f, -19.461754f, -20.070328f,
};
static const float gg_11_expected_scaled[] = {
    26.604813f, 13.004306f, -1.0866413f, 5.384031f, 1.6827174f, 1.5318835f, 2.6795905f,
};
static const uint8_t gg_11_expected_activity[] = {
    3,
};
static const gg_array gg_11_expected[] = {{7, gg_11_expected_features, 0}, {7, gg_11_expected_scaled, 0}, {1, gg_11_expected_activity, 0}};

static const unsigned long gg_12_lengths[] = {0};
static const int16_t gg_12_inputs_window[] = {
    -7, -29, 91,
    -12, -23, 76,
    -3, -21, 86,
    -3, -30, 108,
    1, -37, 145,
    -8, -35, 152,
    -11, -42, 149,
    -4, -49, 152,
    -6, -36, 144,
    -6, -39, 126,
    -7, -40, 141,
    0, -42, 120,
    -4, -23, 113,
    5, -34, 83,
    2, -28, 67,
    -1, -21, 79,
    -13, -19, 88,
    -3, -25, 120,
    -5, -44, 147,
    -4, -42, 161,
    -3, -49, 161,
    -10, -34, 151,
    -3, -46, 141,
    -10, -38, 153,
    4, -30, 133,
    -14, -33, 131,
    -15, -17, 95,
    -14, -25, 84,
    -9, -17, 80,
    -11, -19, 85,
    6, -32, 123,
    -10, -30, 152,
    -16, -38, 163,
    -1, -51, 154,
    -11, -13, 150,
    -15, -33, 142,
    -1, -36, 132,
    -2, -42, 132,
    -8, -26, 97,
    6, -23, 88,
    -3, -15, 79,
    7, -23, 91,
    -3, -21, 129,
    4, -39, 152,
    -7, -37, 151,
    -17, -36, 154,
    11, -39, 141,
    -11, -38, 153,
    -8, -24, 133,
    -11, -19, 92,
    -6, -25, 76,
    -2, -30, 77,
    -4, -29, 97,
    -2, -28, 152,
    7, -41, 166,
    -9, -25, 161,
    -18, -45, 142,
    -18, -35, 151,
    -13, -56, 125,
    -20, -31, 106,
    4, -22, 91,
    -9, -17, 86,
    -9, -15, 108,
    -8, -39, 150,
};
static const gg_array gg_12_inputs[] = {{192, gg_12_inputs_window, 0}};
static const float gg_12_expected_features[] = {
    0.99467224f, 0.23644179f, 0.12736043f, -40.276173f, -22.474667f, -25.112118f, -29.256853f,
};
static const float gg_12_expected_scaled[] = {
    -0.9244556f, 0.9428017f, 0.7493733f, -0.50014716f, 1.1049387f, 0.9590865f, 1.1343971f,
};
static const uint8_t gg_12_expected_activity[] = {
    3,
};
static const gg_array gg_12_expected[] = {{7, gg_12_expected_features, 0}, {7, gg_12_expected_scaled, 0}, {1, gg_12_expected_activity, 0}};

static const unsigned long gg_13_lengths[] = {0};
static const int16_t gg_13_inputs_window[] = {
    5, 8, 100,
    2, -3, 100,
    2, 2, 111,
    8, -3, 124,
    5, -7, 128,
    5, -10, 134,
    1, 0, 146,
    8, 6, 141,
    1, 3, 139,
    3, 3, 142,
    4, -2, 143,
    -4, -1, 152,
    1, -2, 146,
    1, 6, 124,
    3, 17, 118,
    -4, 3, 119,
    -5, -5, 115,
    12, 12, 104,
    10, -3, 117,
    8, 7, 112,
    14, 1, 121,
    5, 5, 116,
    2, 26, 122,
    6, 0, 130,
    -9, 1, 142,
    -4, 7, 137,
    8, 5, 142,
    3, 2, 142,
    -5, 0, 149,
    7, 9, 137,
    10, 12, 129,
    7, -2, 132,
    3, -3, 132,
    -3, 16, 128,
    3, -6, 111,
    5, 9, 115,
    0, 7, 115,
    6, -4, 107,
    4, 9, 108,
    5, -4, 110,
    -11, -3, 118,
    10, -5, 117,
    15, 10, 142,
    0, 2, 141,
    -7, 12, 146,
    8, -1, 148,
    0, 9, 138,
    -4, 15, 148,
    12, 4, 140,
    -7, -3, 147,
    8, 2, 135,
    -6, 13, 130,
    13, 9, 120,
    6, 1, 125,
    0, -9, 94,
    3, 9, 101,
    6, 15, 104,
    8, 16, 99,
    9, 7, 112,
    7, 3, 111,
    -1, -1, 136,
    8, 1, 130,
    -7, -7, 146,
    11, 21, 142,
};
static const gg_array gg_13_inputs[] = {{192, gg_13_inputs_window, 0}};
static const float gg_13_expected_features[] = {
    0.9936468f, 0.11958939f, 0.0576137f, -29.738548f, -31.501432f, -42.336445f, -41.916775f,
};
static const float gg_13_expected_scaled[] = {
    -1.0238339f, -0.40941665f, -0.7265132f, 1.3027012f, 0.098850474f, -0.7870032f, -0.9950295f,
};
static const uint8_t gg_13_expected_activity[] = {
    2,
};
static const gg_array gg_13_expected[] = {{7, gg_13_expected_features, 0}, {7, gg_13_expected_scaled, 0}, {1, gg_13_expected_activity, 0}};

static const unsigned long gg_14_lengths[] = {0};
static const int16_t gg_14_inputs_window[] = {
    39, 20, 117,
    33, 21, 115,
    31, 17, 112,
    34, 21, 113,
    29, 14, 110,
    31, 21, 122,
    38, 17, 108,
    35, 23, 113,
    36, 15, 113,
    38, 19, 115,
    32, 18, 118,
    40, 24, 123,
    40, 16, 128,
    40, 25, 130,
    42, 23, 129,
    33, 24, 126,
    48, 19, 134,
    40, 23, 133,
    36, 28, 133,
    41, 19, 124,
    36, 22, 127,
    40, 20, 127,
    42, 17, 125,
    35, 18, 124,
    42, 22, 122,
    39, 20, 118,
    39, 11, 121,
    38, 21, 119,
    38, 18, 115,
    40, 22, 112,
    39, 17, 112,
    38, 27, 116,
    33, 16, 112,
    38, 22, 117,
    36, 16, 115,
    33, 21, 121,
    39, 17, 118,
    37, 26, 121,
    45, 22, 134,
    41, 27, 128,
    41, 21, 131,
    44, 16, 117,
    39, 19, 126,
    40, 20, 125,
    45, 27, 123,
    35, 31, 125,
    37, 21, 120,
    39, 22, 127,
    42, 25, 123,
    39, 16, 114,
    33, 19, 118,
    33, 22, 115,
    42, 21, 118,
    37, 19, 115,
    33, 15, 107,
    34, 20, 109,
    51, 22, 118,
    43, 17, 112,
    32, 21, 122,
    38, 29, 120,
    43, 23, 127,
    40, 24, 128,
    45, 18, 129,
    48, 20, 124,
};
static const gg_array gg_14_inputs[] = {{192, gg_14_inputs_window, 0}};
static const float gg_14_expected_features[] = {
    1.0019358f, 0.057521213f, 0.036028486f, -34.92174f, -46.19602f, -45.971863f, -42.36564f,
};
static const float gg_14_expected_scaled[] = {
    -0.22053982f, -1.1276709f, -1.1832705f, 0.41592506f, -1.5389512f, -1.155538f, -1.0705289f,
};
static const uint8_t gg_14_expected_activity[] = {
    0,
};
static const gg_array gg_14_expected[] = {{7, gg_14_expected_features, 0}, {7, gg_14_expected_scaled, 0}, {1, gg_14_expected_activity, 0}};

static const unsigned long gg_15_lengths[] = {0};
static const int16_t gg_15_inputs_window[] = {
    17, 4, 129,
    15, 17, 120,
    23, 5, 148,
    5, 8, 139,
    24, 14, 140,
    5, 5, 139,
    23, 11, 130,
    25, 8, 129,
    6, 3, 125,
    8, 3, 123,
    11, 11, 109,
    15, 3, 101,
    0, 11, 114,
    13, 8, 124,
    18, 4, 139,
    19, 9, 137,
    18, 20, 139,
    12, 9, 147,
    12, 4, 129,
    11, 10, 137,
    26, 6, 125,
    7, 0, 120,
    13, 9, 107,
    9, 1, 106,
    11, 14, 113,
    15, 14, 132,
    11, 12, 141,
    15, 9, 143,
    12, 4, 149,
    18, 10, 145,
    12, 5, 143,
    14, 14, 142,
    14, 1, 125,
    23, 16, 133,
    22, 7, 109,
    5, 3, 107,
    7, 1, 109,
    4, 10, 100,
    11, 10, 122,
    13, 12, 138,
    11, 8, 141,
    16, 6, 146,
    12, 9, 138,
    14, 2, 130,
    4, 8, 137,
    17, 4, 129,
    8, 15, 130,
    10, 10, 120,
    15, 5, 117,
    4, 4, 104,
    16, 12, 103,
    13, 4, 120,
    13, 7, 116,
    6, 11, 126,
    7, 5, 142,
    15, 16, 144,
    13, 10, 149,
    11, 17, 143,
    14, 9, 140,
    9, 23, 136,
    13, 11, 143,
    16, 9, 135,
    9, 1, 128,
    8, 9, 132,
};
static const gg_array gg_15_inputs[] = {{192, gg_15_inputs_window, 0}};
static const float gg_15_expected_features[] = {
    1.016431f, 0.106399134f, 0.06304383f, -41.401f, -27.620821f, -34.952633f, -36.482674f,
};
static const float gg_15_expected_scaled[] = {
    1.1841966f, -0.5620546f, -0.611608f, -0.69259053f, 0.53136826f, -0.038480558f, -0.0810013f,
};
static const uint8_t gg_15_expected_activity[] = {
    1,
};
static const gg_array gg_15_expected[] = {{7, gg_15_expected_features, 0}, {7, gg_15_expected_scaled, 0}, {1, gg_15_expected_activity, 0}};

static const gg_scene gg_scenes[] = {
    {"edges/noise", "mistakes that only uneven data shows", 0,
     gg_0_lengths, gg_0_inputs, gg_0_expected},
    {"edges/constant", "a division by a deviation that is only rounding, which a round constant hides", 0,
     gg_1_lengths, gg_1_inputs, gg_1_expected},
    {"edges/tiny", "an epsilon or a threshold that swallows a small signal", 0,
     gg_2_lengths, gg_2_inputs, gg_2_expected},
    {"edges/huge", "a sum or a square that overflows", 0,
     gg_3_lengths, gg_3_inputs, gg_3_expected},
    {"edges/offset", "cancellation, as in a variance from the mean of squares", 0,
     gg_4_lengths, gg_4_inputs, gg_4_expected},
    {"edges/negative", "a maximum started at 0, or a lost sign", 0,
     gg_5_lengths, gg_5_inputs, gg_5_expected},
    {"edges/low_rail", "a negation that overflows, or missing saturation", 0,
     gg_6_lengths, gg_6_inputs, gg_6_expected},
    {"edges/high_rail", "a sum that overflows, or a minimum started at 0", 0,
     gg_7_lengths, gg_7_inputs, gg_7_expected},
    {"edges/alternating", "a difference that overflows, or a filter that is wrong at the highest frequency", 0,
     gg_8_lengths, gg_8_inputs, gg_8_expected},
    {"edges/first_impulse", "a dropped first sample, or a wrong initial state", 0,
     gg_9_lengths, gg_9_inputs, gg_9_expected},
    {"edges/last_impulse", "a dropped last sample, or a delay", 0,
     gg_10_lengths, gg_10_inputs, gg_10_expected},
    {"edges/step", "a wrong gain at 0 Hz, or wrong padding at the ends", 0,
     gg_11_lengths, gg_11_inputs, gg_11_expected},
    {"run", "a mistake in a feature, the scaler or the forest, on ordinary motion", 0,
     gg_12_lengths, gg_12_inputs, gg_12_expected},
    {"cycle", "a mistake in a feature, the scaler or the forest, on ordinary motion", 0,
     gg_13_lengths, gg_13_inputs, gg_13_expected},
    {"still", "a mistake in a feature, the scaler or the forest, on ordinary motion", 0,
     gg_14_lengths, gg_14_inputs, gg_14_expected},
    {"walk", "a mistake in a feature, the scaler or the forest, on ordinary motion", 0,
     gg_15_lengths, gg_15_inputs, gg_15_expected},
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
static const double gg_levels_0[] = {
    5e-06, 1.5e-05, 0.0002, 0.0003, 0.0005,
};
static const uint8_t gg_places_0[] = {
    1, 0, 0, 3, 4, 3, 2,
};
static const double gg_levels_1[] = {
    3e-05, 5e-05, 7e-05, 0.0001, 0.001,
};
static const uint8_t gg_places_1[] = {
    4, 2, 3, 1, 1, 0, 0,
};
static const double gg_levels_3[] = {
    0.0, 1e-05, 1.5e-05, 0.0007,
};
static const uint8_t gg_places_3[] = {
    2, 1, 0, 3, 3, 3, 3,
};
static const double gg_levels_4[] = {
    2e-05, 3e-05, 5e-05, 0.0001, 0.001,
};
static const uint8_t gg_places_4[] = {
    4, 3, 0, 2, 2, 1, 2,
};
static const double gg_levels_6[] = {
    5e-08, 1.5e-07, 0.0007,
};
static const uint8_t gg_places_6[] = {
    1, 0, 0, 2, 2, 2, 2,
};
static const double gg_levels_7[] = {
    2e-05, 3e-05, 5e-05, 0.001,
};
static const uint8_t gg_places_7[] = {
    3, 0, 0, 2, 2, 1, 2,
};
static const double gg_levels_9[] = {
    1.5e-05, 5e-05, 0.00015, 0.0002,
};
static const uint8_t gg_places_9[] = {
    1, 0, 0, 2, 3, 3, 2,
};
static const double gg_levels_10[] = {
    2e-05, 5e-05, 0.00015, 0.0003, 0.003,
};
static const uint8_t gg_places_10[] = {
    4, 2, 3, 1, 0, 0, 1,
};
static const double gg_levels_12[] = {
    2e-06, 3e-06, 5e-05, 0.0015, 0.002, 0.005, 0.015,
};
static const uint8_t gg_places_12[] = {
    2, 0, 1, 6, 5, 4, 3,
};
static const double gg_levels_13[] = {
    3e-05, 7e-05, 0.0002, 0.0005, 0.002, 0.005,
};
static const uint8_t gg_places_13[] = {
    5, 0, 1, 4, 3, 2, 2,
};
static const double gg_levels_15[] = {
    1e-05, 1.5e-05, 5e-05, 0.00015, 0.0003,
};
static const uint8_t gg_places_15[] = {
    2, 0, 1, 4, 4, 4, 3,
};
static const double gg_levels_16[] = {
    1.5e-05, 3e-05, 5e-05, 0.0001, 0.0003, 0.003,
};
static const uint8_t gg_places_16[] = {
    5, 3, 4, 2, 0, 1, 2,
};
static const double gg_levels_18[] = {
    0.0, 7e-05, 0.0007,
};
static const uint8_t gg_places_18[] = {
    1, 1, 0, 2, 2, 2, 2,
};
static const double gg_levels_19[] = {
    2e-05, 3e-05, 5e-05, 0.0001, 0.0007, 0.007,
};
static const uint8_t gg_places_19[] = {
    5, 4, 0, 3, 2, 1, 2,
};
static const double gg_levels_21[] = {
    0.0, 5e-05, 7e-05, 0.0007,
};
static const uint8_t gg_places_21[] = {
    2, 1, 0, 3, 3, 3, 3,
};
static const double gg_levels_22[] = {
    2e-05, 3e-05, 5e-05, 0.0001, 0.0007, 0.007,
};
static const uint8_t gg_places_22[] = {
    5, 4, 0, 3, 2, 1, 2,
};
static const double gg_levels_24[] = {
    1.5e-05, 2e-05, 7e-05, 0.0007,
};
static const uint8_t gg_places_24[] = {
    2, 0, 1, 3, 3, 3, 3,
};
static const double gg_levels_25[] = {
    3e-05, 5e-05, 7e-05, 0.00015, 0.0005, 0.007,
};
static const uint8_t gg_places_25[] = {
    5, 3, 4, 2, 1, 0, 1,
};
static const double gg_levels_27[] = {
    5e-06, 2e-05, 0.0007, 0.0015,
};
static const uint8_t gg_places_27[] = {
    0, 1, 0, 3, 2, 2, 2,
};
static const double gg_levels_28[] = {
    3e-05, 5e-05, 0.00015, 0.0002, 0.0003, 0.001,
};
static const uint8_t gg_places_28[] = {
    5, 4, 2, 3, 1, 0, 1,
};
static const double gg_levels_30[] = {
    5e-06, 2e-05, 0.0007, 0.001,
};
static const uint8_t gg_places_30[] = {
    0, 1, 0, 3, 2, 2, 2,
};
static const double gg_levels_31[] = {
    3e-05, 5e-05, 0.00015, 0.0002, 0.0003, 0.001,
};
static const uint8_t gg_places_31[] = {
    5, 4, 2, 3, 1, 0, 1,
};
static const double gg_levels_33[] = {
    5e-06, 1.5e-05, 7e-05, 0.0002, 0.0003,
};
static const uint8_t gg_places_33[] = {
    1, 1, 0, 2, 3, 3, 4,
};
static const double gg_levels_34[] = {
    2e-05, 3e-05, 5e-05, 7e-05, 0.00015, 0.001,
};
static const uint8_t gg_places_34[] = {
    5, 4, 4, 3, 1, 0, 2,
};
static const double gg_levels_36[] = {
    1.5e-06, 3e-06, 1e-05, 0.0003, 0.0007,
};
static const uint8_t gg_places_36[] = {
    2, 1, 0, 4, 3, 3, 3,
};
static const double gg_levels_37[] = {
    1.5e-05, 3e-05, 0.0001, 0.0005,
};
static const uint8_t gg_places_37[] = {
    3, 0, 1, 2, 0, 0, 1,
};
static const double gg_levels_39[] = {
    1e-06, 1.5e-06, 1e-05, 0.0003, 0.0005,
};
static const uint8_t gg_places_39[] = {
    2, 1, 0, 3, 4, 4, 4,
};
static const double gg_levels_40[] = {
    7e-06, 2e-05, 3e-05, 5e-05, 0.0007,
};
static const uint8_t gg_places_40[] = {
    4, 0, 2, 2, 1, 2, 3,
};
static const double gg_levels_42[] = {
    7e-07, 1.5e-05, 0.0005,
};
static const uint8_t gg_places_42[] = {
    1, 0, 0, 2, 2, 2, 2,
};
static const double gg_levels_43[] = {
    1.5e-05, 3e-05, 5e-05, 7e-05, 0.0007,
};
static const uint8_t gg_places_43[] = {
    4, 0, 0, 1, 3, 2, 3,
};
static const double gg_levels_45[] = {
    7e-07, 1.5e-06, 1.5e-05, 0.0003, 0.0005,
};
static const uint8_t gg_places_45[] = {
    2, 1, 0, 4, 3, 4, 4,
};
static const double gg_levels_46[] = {
    1e-05, 1.5e-05, 2e-05, 7e-05, 0.0007,
};
static const uint8_t gg_places_46[] = {
    4, 0, 1, 3, 1, 1, 2,
};
/* For each scene, one for each output. */
static const gg_rule gg_rules[] = {
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_0, {7, gg_places_0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_1, {7, gg_places_1, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_3, {7, gg_places_3, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_4, {7, gg_places_4, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_6, {7, gg_places_6, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_7, {7, gg_places_7, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_9, {7, gg_places_9, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_10, {7, gg_places_10, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_12, {7, gg_places_12, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_13, {7, gg_places_13, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_15, {7, gg_places_15, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_16, {7, gg_places_16, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_18, {7, gg_places_18, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_19, {7, gg_places_19, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_21, {7, gg_places_21, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_22, {7, gg_places_22, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_24, {7, gg_places_24, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_25, {7, gg_places_25, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_27, {7, gg_places_27, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_28, {7, gg_places_28, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_30, {7, gg_places_30, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_31, {7, gg_places_31, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_33, {7, gg_places_33, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_34, {7, gg_places_34, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_36, {7, gg_places_36, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_37, {7, gg_places_37, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_39, {7, gg_places_39, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_40, {7, gg_places_40, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_42, {7, gg_places_42, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_43, {7, gg_places_43, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, 0, {0, 0, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_45, {7, gg_places_45, 0}},
    {gg_bounds_0, 0, 0.0, 0.0, gg_levels_46, {7, gg_places_46, 0}},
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
    0,
    0,
    0,
    0,
    0,
    0,
    0,
    0,
    0,
};

#endif
