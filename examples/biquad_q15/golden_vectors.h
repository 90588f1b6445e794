/* clang-format off */
/* Written by `golden-guard update` from the JSON vectors. Do not edit. */
#ifndef GG_VECTORS_H
#define GG_VECTORS_H

#include <stdint.h>

#define GG_FORMAT 2
#define GG_CONTRACT_HASH "ad46f7dae289"
#define GG_SCENE_COUNT 36
#define GG_COMPARISON_COUNT 1416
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
    {"x", 'i', 2, 0.0, 0.0, 0, 0},
};

static const gg_port gg_outputs[] = {
    {"y", 'i', 2, 0.0, 0.0, 0, 0},
};

static const unsigned long gg_0_lengths[] = {100};
static const int16_t gg_0_inputs_x[] = {
    1614, 5960, 11421, -1349, -1351, 6375, 9150, 559,
    -5201, 7129, -2324, 2556, -1093, 729, -1553, -8074,
    3524, 7646, 4406, 9319, -10524, -10150, -100, -9139,
    -5167, -10962, 376, 5183, -11063, 12069, 2373, 2100,
    -2493, -1479, -5983, 722, 1059, 6019, 7712, 4087,
    8773, 5048, -6393, 3788, 8945, 8228, -4257, -8264,
    9552, 10007, -4805, -8933, -4227, 10673, -2578, -9997,
    2596, -8354, 11113, 9108, 641, -10466, 6119, 826,
    5344, -5336, -11216, -11590, 1660, -9214, -8203, 7840,
    11462, 4633, 1591, -713, 3006, 8733, 7414, -9480,
    3627, -6771, -1874, 9388, 4487, 10689, 6076, -9050,
    -7833, 5773, 6799, -2713, -9777, 10982, 2351, -9847,
    8631, 8336, -12121, -4639,
};
static const gg_array gg_0_inputs[] = {{100, gg_0_inputs_x, 0}};
static const int16_t gg_0_expected_y[] = {
    32, 234, 846, 1722, 2294, 2523, 2880, 3384,
    3537, 3297, 3013, 2690, 2301, 1889, 1449, 841,
    99, -252, 9, 693, 1327, 1188, 382, -557,
    -1587, -2731, -3782, -4253, -4220, -3958, -3162, -2018,
    -1040, -417, -214, -322, -435, -295, 236, 1070,
    2014, 2993, 3631, 3669, 3602, 3870, 4156, 3834,
    3094, 2789, 2867, 2515, 1547, 667, 341, 15,
    -596, -1204, -1557, -1197, -268, 348, 431, 502,
    771, 1006, 744, -274, -1562, -2614, -3580, -4269,
    -3988, -2777, -1329, -151, 680, 1440, 2372, 3062,
    3100, 2695, 1982, 1343, 1255, 1681, 2461, 3041,
    2770, 1993, 1546, 1470, 1134, 601, 503, 517,
    310, 469, 798, 532,
};
static const gg_array gg_0_expected[] = {{100, gg_0_expected_y, 0}};

static const unsigned long gg_1_lengths[] = {1};
static const int16_t gg_1_inputs_x[] = {
    1614,
};
static const gg_array gg_1_inputs[] = {{1, gg_1_inputs_x, 0}};
static const int16_t gg_1_expected_y[] = {
    32,
};
static const gg_array gg_1_expected[] = {{1, gg_1_expected_y, 0}};

static const unsigned long gg_2_lengths[] = {17};
static const int16_t gg_2_inputs_x[] = {
    1614, 5960, 11421, -1349, -1351, 6375, 9150, 559,
    -5201, 7129, -2324, 2556, -1093, 729, -1553, -8074,
    3524,
};
static const gg_array gg_2_inputs[] = {{17, gg_2_inputs_x, 0}};
static const int16_t gg_2_expected_y[] = {
    32, 234, 846, 1722, 2294, 2523, 2880, 3384,
    3537, 3297, 3013, 2690, 2301, 1889, 1449, 841,
    99,
};
static const gg_array gg_2_expected[] = {{17, gg_2_expected_y, 0}};

static const unsigned long gg_3_lengths[] = {100};
static const int16_t gg_3_inputs_x[] = {
    981, 981, 981, 981, 981, 981, 981, 981,
    981, 981, 981, 981, 981, 981, 981, 981,
    981, 981, 981, 981, 981, 981, 981, 981,
    981, 981, 981, 981, 981, 981, 981, 981,
    981, 981, 981, 981, 981, 981, 981, 981,
    981, 981, 981, 981, 981, 981, 981, 981,
    981, 981, 981, 981, 981, 981, 981, 981,
    981, 981, 981, 981, 981, 981, 981, 981,
    981, 981, 981, 981, 981, 981, 981, 981,
    981, 981, 981, 981, 981, 981, 981, 981,
    981, 981, 981, 981, 981, 981, 981, 981,
    981, 981, 981, 981, 981, 981, 981, 981,
    981, 981, 981, 981,
};
static const gg_array gg_3_inputs[] = {{100, gg_3_inputs_x, 0}};
static const int16_t gg_3_expected_y[] = {
    20, 90, 206, 343, 482, 611, 723, 816,
    889, 943, 981, 1005, 1018, 1023, 1023, 1020,
    1015, 1009, 1003, 997, 992, 988, 985, 983,
    982, 981, 980, 979, 979, 979, 979, 979,
    979, 979, 979, 979, 979, 979, 979, 979,
    979, 979, 979, 979, 979, 979, 979, 979,
    979, 979, 979, 979, 979, 979, 979, 979,
    979, 979, 979, 979, 979, 979, 979, 979,
    979, 979, 979, 979, 979, 979, 979, 979,
    979, 979, 979, 979, 979, 979, 979, 979,
    979, 979, 979, 979, 979, 979, 979, 979,
    979, 979, 979, 979, 979, 979, 979, 979,
    979, 979, 979, 979,
};
static const gg_array gg_3_expected[] = {{100, gg_3_expected_y, 0}};

static const unsigned long gg_4_lengths[] = {1};
static const int16_t gg_4_inputs_x[] = {
    981,
};
static const gg_array gg_4_inputs[] = {{1, gg_4_inputs_x, 0}};
static const int16_t gg_4_expected_y[] = {
    20,
};
static const gg_array gg_4_expected[] = {{1, gg_4_expected_y, 0}};

static const unsigned long gg_5_lengths[] = {17};
static const int16_t gg_5_inputs_x[] = {
    981, 981, 981, 981, 981, 981, 981, 981,
    981, 981, 981, 981, 981, 981, 981, 981,
    981,
};
static const gg_array gg_5_inputs[] = {{17, gg_5_inputs_x, 0}};
static const int16_t gg_5_expected_y[] = {
    20, 90, 206, 343, 482, 611, 723, 816,
    889, 943, 981, 1005, 1018, 1023, 1023, 1020,
    1015,
};
static const gg_array gg_5_expected[] = {{17, gg_5_expected_y, 0}};

static const unsigned long gg_6_lengths[] = {100};
static const int16_t gg_6_inputs_x[] = {
    0, 1, 0, 1, -1, 0, 1, 1,
    -1, 1, 0, 0, 0, 0, 1, -1,
    -1, 0, 0, -1, -1, 0, 0, -1,
    1, 1, 0, 0, -1, -1, 1, 0,
    -1, 0, 1, 0, -1, -1, 1, -1,
    1, -1, -1, 1, 1, 0, 1, 1,
    -1, 0, 0, 1, -1, 0, 0, -1,
    0, 0, 0, -1, 1, 0, 1, -1,
    -1, 0, 0, -1, 0, 1, -1, -1,
    0, 1, 1, -1, 0, 0, 0, 1,
    1, 0, -1, -1, -1, 0, 1, 1,
    1, 1, -1, 1, 0, -1, 0, 0,
    0, 1, -1, 0,
};
static const gg_array gg_6_inputs[] = {{100, gg_6_inputs_x, 0}};
static const int16_t gg_6_expected_y[] = {
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0,
};
static const gg_array gg_6_expected[] = {{100, gg_6_expected_y, 0}};

static const unsigned long gg_7_lengths[] = {1};
static const int16_t gg_7_inputs_x[] = {
    0,
};
static const gg_array gg_7_inputs[] = {{1, gg_7_inputs_x, 0}};
static const int16_t gg_7_expected_y[] = {
    0,
};
static const gg_array gg_7_expected[] = {{1, gg_7_expected_y, 0}};

static const unsigned long gg_8_lengths[] = {17};
static const int16_t gg_8_inputs_x[] = {
    0, 1, 0, 1, -1, 0, 1, 1,
    -1, 1, 0, 0, 0, 0, 1, -1,
    -1,
};
static const gg_array gg_8_inputs[] = {{17, gg_8_inputs_x, 0}};
static const int16_t gg_8_expected_y[] = {
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0,
};
static const gg_array gg_8_expected[] = {{17, gg_8_expected_y, 0}};

static const unsigned long gg_9_lengths[] = {100};
static const int16_t gg_9_inputs_x[] = {
    -25332, 13126, 7404, -27992, -18583, 8927, -23910, 25474,
    -586, 25462, 13004, 13886, -1300, -10748, 14246, 19587,
    -12710, -25958, -21428, 5767, 20933, 28553, 11117, -20243,
    8024, 25567, -18626, -24842, 9255, 24374, 12790, 14719,
    -20380, 26135, -4698, -18874, -1741, 11115, -7971, -8540,
    -22464, 524, 13549, 23351, -11970, 4788, 25856, -31631,
    2944, -22601, 12079, 12900, 2245, 2653, -5536, -4748,
    -23131, 11044, 6384, -8514, -10462, -19942, 25108, -5551,
    590, -8150, 1076, 24770, 14637, -3829, -12906, -28867,
    3941, -2804, -10999, -27670, 1114, -18522, -6711, 18368,
    19766, -11488, -11662, -18341, 14270, 25358, -32319, 27099,
    -6817, -19987, 30403, 30643, -7477, 15332, -30809, 28814,
    24110, -7629, 25490, -5312,
};
static const gg_array gg_9_inputs[] = {{100, gg_9_inputs_x, 0}};
static const int16_t gg_9_expected_y[] = {
    -509, -1548, -1923, -2010, -3253, -4918, -6086, -6616,
    -5893, -3957, -1126, 2093, 4782, 6133, 6335, 6705,
    7221, 6334, 3528, 179, -1762, -1335, 836, 2775,
    3367, 3905, 4750, 4177, 2288, 1255, 1913, 3480,
    4644, 5019, 5402, 5171, 3720, 2265, 1401, 466,
    -1125, -3118, -4304, -3695, -2038, -727, 643, 1969,
    1969, 840, -558, -1119, -583, 210, 742, 759,
    -57, -1378, -2007, -1942, -2168, -3130, -4002, -3743,
    -2983, -2507, -2294, -1596, 290, 2485, 3574, 2810,
    755, -1101, -2457, -4183, -6264, -7978, -9293, -9663,
    -8124, -5552, -3755, -3368, -3533, -2641, -1201, -426,
    408, 779, 625, 1911, 4273, 6068, 6579, 6027,
    6212, 7225, 7984, 8593,
};
static const gg_array gg_9_expected[] = {{100, gg_9_expected_y, 0}};

static const unsigned long gg_10_lengths[] = {1};
static const int16_t gg_10_inputs_x[] = {
    -25332,
};
static const gg_array gg_10_inputs[] = {{1, gg_10_inputs_x, 0}};
static const int16_t gg_10_expected_y[] = {
    -509,
};
static const gg_array gg_10_expected[] = {{1, gg_10_expected_y, 0}};

static const unsigned long gg_11_lengths[] = {17};
static const int16_t gg_11_inputs_x[] = {
    -25332, 13126, 7404, -27992, -18583, 8927, -23910, 25474,
    -586, 25462, 13004, 13886, -1300, -10748, 14246, 19587,
    -12710,
};
static const gg_array gg_11_inputs[] = {{17, gg_11_inputs_x, 0}};
static const int16_t gg_11_expected_y[] = {
    -509, -1548, -1923, -2010, -3253, -4918, -6086, -6616,
    -5893, -3957, -1126, 2093, 4782, 6133, 6335, 6705,
    7221,
};
static const gg_array gg_11_expected[] = {{17, gg_11_expected_y, 0}};

static const unsigned long gg_12_lengths[] = {100};
static const int16_t gg_12_inputs_x[] = {
    22905, 23117, 23102, 22933, 22889, 22977, 23130, 22913,
    22791, 22954, 23072, 23027, 22957, 23020, 23098, 23072,
    22986, 22785, 23057, 22769, 22875, 22713, 22989, 22768,
    22954, 23124, 22966, 23107, 22822, 23012, 23137, 22732,
    22859, 22792, 23114, 23105, 22989, 23160, 23093, 22799,
    23050, 23156, 22709, 22827, 22782, 22939, 23151, 22910,
    23129, 22876, 23059, 22920, 22948, 22829, 23038, 23096,
    23115, 23019, 22771, 22786, 22956, 22910, 23011, 22731,
    22860, 22795, 22793, 22878, 23044, 22884, 23015, 22785,
    22878, 22819, 22710, 22723, 22870, 23093, 22918, 23144,
    22878, 22957, 23025, 22834, 23059, 22729, 22983, 23029,
    22721, 22959, 22850, 22925, 22753, 23148, 22921, 22990,
    22902, 23051, 22995, 22714,
};
static const gg_array gg_12_inputs[] = {{100, gg_12_inputs_x, 0}};
static const int16_t gg_12_expected_y[] = {
    460, 2102, 4839, 8058, 11320, 14344, 16978, 19154,
    20853, 22104, 22974, 23537, 23857, 23993, 24002, 23933,
    23818, 23675, 23521, 23374, 23239, 23118, 23017, 22940,
    22885, 22855, 22851, 22864, 22883, 22900, 22919, 22938,
    22944, 22937, 22929, 22932, 22946, 22964, 22987, 23006,
    23013, 23018, 23021, 23009, 22983, 22954, 22935, 22931,
    22936, 22945, 22954, 22962, 22967, 22966, 22961, 22961,
    22971, 22987, 22997, 22991, 22974, 22957, 22945, 22935,
    22920, 22902, 22883, 22865, 22856, 22859, 22869, 22880,
    22886, 22886, 22880, 22865, 22847, 22839, 22846, 22864,
    22888, 22910, 22928, 22942, 22951, 22954, 22950, 22946,
    22943, 22934, 22923, 22914, 22904, 22897, 22900, 22910,
    22920, 22930, 22942, 22949,
};
static const gg_array gg_12_expected[] = {{100, gg_12_expected_y, 0}};

static const unsigned long gg_13_lengths[] = {1};
static const int16_t gg_13_inputs_x[] = {
    22905,
};
static const gg_array gg_13_inputs[] = {{1, gg_13_inputs_x, 0}};
static const int16_t gg_13_expected_y[] = {
    460,
};
static const gg_array gg_13_expected[] = {{1, gg_13_expected_y, 0}};

static const unsigned long gg_14_lengths[] = {17};
static const int16_t gg_14_inputs_x[] = {
    22905, 23117, 23102, 22933, 22889, 22977, 23130, 22913,
    22791, 22954, 23072, 23027, 22957, 23020, 23098, 23072,
    22986,
};
static const gg_array gg_14_inputs[] = {{17, gg_14_inputs_x, 0}};
static const int16_t gg_14_expected_y[] = {
    460, 2102, 4839, 8058, 11320, 14344, 16978, 19154,
    20853, 22104, 22974, 23537, 23857, 23993, 24002, 23933,
    23818,
};
static const gg_array gg_14_expected[] = {{17, gg_14_expected_y, 0}};

static const unsigned long gg_15_lengths[] = {100};
static const int16_t gg_15_inputs_x[] = {
    -20857, -29902, -8468, -16175, -19339, -24261, -18963, -22354,
    -27054, -20292, -27798, -7035, -8050, -9182, -9359, -17015,
    -8981, -22396, -15297, -11946, -13953, -27722, -21958, -20034,
    -8425, -7024, -28450, -20440, -8442, -20246, -6762, -28994,
    -21018, -23457, -16792, -15597, -28473, -7634, -25206, -26042,
    -14697, -8006, -21046, -28892, -29336, -22561, -17423, -10235,
    -9812, -14698, -14050, -21542, -28738, -24186, -16403, -24923,
    -18219, -22170, -16474, -15366, -21697, -21324, -9112, -20572,
    -19072, -21622, -10992, -11448, -6426, -7175, -21479, -29702,
    -17529, -18740, -14417, -7511, -24956, -21634, -17496, -13133,
    -15233, -22685, -11659, -22398, -29960, -26439, -14797, -23182,
    -10128, -24161, -7163, -28687, -19603, -7098, -13443, -16472,
    -28001, -8727, -6075, -7296,
};
static const gg_array gg_15_inputs[] = {{100, gg_15_inputs_x, 0}};
static const int16_t gg_15_expected_y[] = {
    -419, -2092, -4787, -7396, -9683, -11961, -14205, -16201,
    -18002, -19654, -21051, -21921, -21721, -20497, -18784, -17078,
    -15664, -14651, -14211, -14091, -13949, -14094, -14889, -16044,
    -16911, -16990, -16699, -16865, -17179, -17157, -16883, -16612,
    -16826, -17509, -18242, -18705, -19035, -19328, -19348, -19495,
    -19871, -19790, -19188, -18847, -19286, -20230, -21056, -21253,
    -20630, -19468, -18228, -17261, -16979, -17507, -18317, -19010,
    -19624, -20119, -20407, -20368, -20091, -19908, -19667, -19140,
    -18657, -18462, -18326, -17872, -16955, -15637, -14384, -14028,
    -14649, -15547, -16268, -16530, -16463, -16685, -17209, -17564,
    -17566, -17487, -17483, -17450, -17762, -18719, -19790, -20478,
    -20706, -20547, -20112, -19566, -19334, -19138, -18424, -17499,
    -16994, -16936, -16573, -15575,
};
static const gg_array gg_15_expected[] = {{100, gg_15_expected_y, 0}};

static const unsigned long gg_16_lengths[] = {1};
static const int16_t gg_16_inputs_x[] = {
    -20857,
};
static const gg_array gg_16_inputs[] = {{1, gg_16_inputs_x, 0}};
static const int16_t gg_16_expected_y[] = {
    -419,
};
static const gg_array gg_16_expected[] = {{1, gg_16_expected_y, 0}};

static const unsigned long gg_17_lengths[] = {17};
static const int16_t gg_17_inputs_x[] = {
    -20857, -29902, -8468, -16175, -19339, -24261, -18963, -22354,
    -27054, -20292, -27798, -7035, -8050, -9182, -9359, -17015,
    -8981,
};
static const gg_array gg_17_inputs[] = {{17, gg_17_inputs_x, 0}};
static const int16_t gg_17_expected_y[] = {
    -419, -2092, -4787, -7396, -9683, -11961, -14205, -16201,
    -18002, -19654, -21051, -21921, -21721, -20497, -18784, -17078,
    -15664,
};
static const gg_array gg_17_expected[] = {{17, gg_17_expected_y, 0}};

static const unsigned long gg_18_lengths[] = {100};
static const int16_t gg_18_inputs_x[] = {
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768,
};
static const gg_array gg_18_inputs[] = {{100, gg_18_inputs_x, 0}};
static const int16_t gg_18_expected_y[] = {
    -658, -3001, -6895, -11471, -16116, -20433, -24193, -27293,
    -29721, -31523, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768,
};
static const gg_array gg_18_expected[] = {{100, gg_18_expected_y, 0}};

static const unsigned long gg_19_lengths[] = {1};
static const int16_t gg_19_inputs_x[] = {
    -32768,
};
static const gg_array gg_19_inputs[] = {{1, gg_19_inputs_x, 0}};
static const int16_t gg_19_expected_y[] = {
    -658,
};
static const gg_array gg_19_expected[] = {{1, gg_19_expected_y, 0}};

static const unsigned long gg_20_lengths[] = {17};
static const int16_t gg_20_inputs_x[] = {
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768, -32768, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768,
};
static const gg_array gg_20_inputs[] = {{17, gg_20_inputs_x, 0}};
static const int16_t gg_20_expected_y[] = {
    -658, -3001, -6895, -11471, -16116, -20433, -24193, -27293,
    -29721, -31523, -32768, -32768, -32768, -32768, -32768, -32768,
    -32768,
};
static const gg_array gg_20_expected[] = {{17, gg_20_expected_y, 0}};

static const unsigned long gg_21_lengths[] = {100};
static const int16_t gg_21_inputs_x[] = {
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767,
};
static const gg_array gg_21_inputs[] = {{100, gg_21_inputs_x, 0}};
static const int16_t gg_21_expected_y[] = {
    658, 3001, 6895, 11471, 16116, 20433, 24192, 27292,
    29720, 31522, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767,
};
static const gg_array gg_21_expected[] = {{100, gg_21_expected_y, 0}};

static const unsigned long gg_22_lengths[] = {1};
static const int16_t gg_22_inputs_x[] = {
    32767,
};
static const gg_array gg_22_inputs[] = {{1, gg_22_inputs_x, 0}};
static const int16_t gg_22_expected_y[] = {
    658,
};
static const gg_array gg_22_expected[] = {{1, gg_22_expected_y, 0}};

static const unsigned long gg_23_lengths[] = {17};
static const int16_t gg_23_inputs_x[] = {
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767, 32767, 32767, 32767, 32767, 32767, 32767, 32767,
    32767,
};
static const gg_array gg_23_inputs[] = {{17, gg_23_inputs_x, 0}};
static const int16_t gg_23_expected_y[] = {
    658, 3001, 6895, 11471, 16116, 20433, 24192, 27292,
    29720, 31522, 32767, 32767, 32767, 32767, 32767, 32767,
    32767,
};
static const gg_array gg_23_expected[] = {{17, gg_23_expected_y, 0}};

static const unsigned long gg_24_lengths[] = {100};
static const int16_t gg_24_inputs_x[] = {
    32767, -32768, 32767, -32768, 32767, -32768, 32767, -32768,
    32767, -32768, 32767, -32768, 32767, -32768, 32767, -32768,
    32767, -32768, 32767, -32768, 32767, -32768, 32767, -32768,
    32767, -32768, 32767, -32768, 32767, -32768, 32767, -32768,
    32767, -32768, 32767, -32768, 32767, -32768, 32767, -32768,
    32767, -32768, 32767, -32768, 32767, -32768, 32767, -32768,
    32767, -32768, 32767, -32768, 32767, -32768, 32767, -32768,
    32767, -32768, 32767, -32768, 32767, -32768, 32767, -32768,
    32767, -32768, 32767, -32768, 32767, -32768, 32767, -32768,
    32767, -32768, 32767, -32768, 32767, -32768, 32767, -32768,
    32767, -32768, 32767, -32768, 32767, -32768, 32767, -32768,
    32767, -32768, 32767, -32768, 32767, -32768, 32767, -32768,
    32767, -32768, 32767, -32768,
};
static const gg_array gg_24_inputs[] = {{100, gg_24_inputs_x, 0}};
static const int16_t gg_24_expected_y[] = {
    658, 1685, 2208, 2366, 2277, 2037, 1719, 1377,
    1047, 751, 501, 300, 147, 37, -37, -82,
    -104, -110, -105, -93, -78, -62, -47, -34,
    -23, -14, -7, -2, 1, 3, 4, 4,
    4, 4, 4, 4, 4, 4, 4, 4,
    4, 4, 4, 4, 4, 4, 4, 4,
    4, 4, 4, 4, 4, 4, 4, 4,
    4, 4, 4, 4, 4, 4, 4, 4,
    4, 4, 4, 4, 4, 4, 4, 4,
    4, 4, 4, 4, 4, 4, 4, 4,
    4, 4, 4, 4, 4, 4, 4, 4,
    4, 4, 4, 4, 4, 4, 4, 4,
    4, 4, 4, 4,
};
static const gg_array gg_24_expected[] = {{100, gg_24_expected_y, 0}};

static const unsigned long gg_25_lengths[] = {1};
static const int16_t gg_25_inputs_x[] = {
    32767,
};
static const gg_array gg_25_inputs[] = {{1, gg_25_inputs_x, 0}};
static const int16_t gg_25_expected_y[] = {
    658,
};
static const gg_array gg_25_expected[] = {{1, gg_25_expected_y, 0}};

static const unsigned long gg_26_lengths[] = {17};
static const int16_t gg_26_inputs_x[] = {
    32767, -32768, 32767, -32768, 32767, -32768, 32767, -32768,
    32767, -32768, 32767, -32768, 32767, -32768, 32767, -32768,
    32767,
};
static const gg_array gg_26_inputs[] = {{17, gg_26_inputs_x, 0}};
static const int16_t gg_26_expected_y[] = {
    658, 1685, 2208, 2366, 2277, 2037, 1719, 1377,
    1047, 751, 501, 300, 147, 37, -37, -82,
    -104,
};
static const gg_array gg_26_expected[] = {{17, gg_26_expected_y, 0}};

static const unsigned long gg_27_lengths[] = {100};
static const int16_t gg_27_inputs_x[] = {
    12124, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0,
};
static const gg_array gg_27_inputs[] = {{100, gg_27_inputs_x, 0}};
static const int16_t gg_27_expected_y[] = {
    243, 866, 1439, 1691, 1717, 1596, 1390, 1146,
    897, 665, 463, 296, 165, 68, 0, -44,
    -69, -79, -79, -73, -63, -52, -41, -31,
    -22, -14, -8, -4, -1, 1, 2, 2,
    2, 2, 2, 2, 2, 2, 2, 2,
    2, 2, 2, 2, 2, 2, 2, 2,
    2, 2, 2, 2, 2, 2, 2, 2,
    2, 2, 2, 2, 2, 2, 2, 2,
    2, 2, 2, 2, 2, 2, 2, 2,
    2, 2, 2, 2, 2, 2, 2, 2,
    2, 2, 2, 2, 2, 2, 2, 2,
    2, 2, 2, 2, 2, 2, 2, 2,
    2, 2, 2, 2,
};
static const gg_array gg_27_expected[] = {{100, gg_27_expected_y, 0}};

static const unsigned long gg_28_lengths[] = {1};
static const int16_t gg_28_inputs_x[] = {
    12124,
};
static const gg_array gg_28_inputs[] = {{1, gg_28_inputs_x, 0}};
static const int16_t gg_28_expected_y[] = {
    243,
};
static const gg_array gg_28_expected[] = {{1, gg_28_expected_y, 0}};

static const unsigned long gg_29_lengths[] = {17};
static const int16_t gg_29_inputs_x[] = {
    12124, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0,
};
static const gg_array gg_29_inputs[] = {{17, gg_29_inputs_x, 0}};
static const int16_t gg_29_expected_y[] = {
    243, 866, 1439, 1691, 1717, 1596, 1390, 1146,
    897, 665, 463, 296, 165, 68, 0, -44,
    -69,
};
static const gg_array gg_29_expected[] = {{17, gg_29_expected_y, 0}};

static const unsigned long gg_30_lengths[] = {100};
static const int16_t gg_30_inputs_x[] = {
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 12124,
};
static const gg_array gg_30_inputs[] = {{100, gg_30_inputs_x, 0}};
static const int16_t gg_30_expected_y[] = {
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 243,
};
static const gg_array gg_30_expected[] = {{100, gg_30_expected_y, 0}};

static const unsigned long gg_31_lengths[] = {1};
static const int16_t gg_31_inputs_x[] = {
    12124,
};
static const gg_array gg_31_inputs[] = {{1, gg_31_inputs_x, 0}};
static const int16_t gg_31_expected_y[] = {
    243,
};
static const gg_array gg_31_expected[] = {{1, gg_31_expected_y, 0}};

static const unsigned long gg_32_lengths[] = {17};
static const int16_t gg_32_inputs_x[] = {
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    12124,
};
static const gg_array gg_32_inputs[] = {{17, gg_32_inputs_x, 0}};
static const int16_t gg_32_expected_y[] = {
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    243,
};
static const gg_array gg_32_expected[] = {{17, gg_32_expected_y, 0}};

static const unsigned long gg_33_lengths[] = {100};
static const int16_t gg_33_inputs_x[] = {
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 12124, 12124, 12124, 12124, 12124, 12124,
    12124, 12124, 12124, 12124, 12124, 12124, 12124, 12124,
    12124, 12124, 12124, 12124, 12124, 12124, 12124, 12124,
    12124, 12124, 12124, 12124, 12124, 12124, 12124, 12124,
    12124, 12124, 12124, 12124, 12124, 12124, 12124, 12124,
    12124, 12124, 12124, 12124, 12124, 12124, 12124, 12124,
    12124, 12124, 12124, 12124,
};
static const gg_array gg_33_inputs[] = {{100, gg_33_inputs_x, 0}};
static const int16_t gg_33_expected_y[] = {
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 243, 1110, 2551, 4244, 5963, 7560,
    8951, 10098, 10996, 11663, 12128, 12426, 12593, 12662,
    12663, 12620, 12553, 12476, 12398, 12326, 12264, 12213,
    12173, 12143, 12122, 12109, 12102, 12099, 12099, 12101,
    12104, 12108, 12112, 12116, 12119, 12121, 12123, 12124,
    12125, 12126, 12126, 12126, 12126, 12126, 12126, 12126,
    12126, 12126, 12126, 12126,
};
static const gg_array gg_33_expected[] = {{100, gg_33_expected_y, 0}};

static const unsigned long gg_34_lengths[] = {1};
static const int16_t gg_34_inputs_x[] = {
    12124,
};
static const gg_array gg_34_inputs[] = {{1, gg_34_inputs_x, 0}};
static const int16_t gg_34_expected_y[] = {
    243,
};
static const gg_array gg_34_expected[] = {{1, gg_34_expected_y, 0}};

static const unsigned long gg_35_lengths[] = {17};
static const int16_t gg_35_inputs_x[] = {
    0, 0, 0, 0, 0, 0, 0, 0,
    12124, 12124, 12124, 12124, 12124, 12124, 12124, 12124,
    12124,
};
static const gg_array gg_35_inputs[] = {{17, gg_35_inputs_x, 0}};
static const int16_t gg_35_expected_y[] = {
    0, 0, 0, 0, 0, 0, 0, 0,
    243, 1110, 2551, 4244, 5963, 7560, 8951, 10098,
    10996,
};
static const gg_array gg_35_expected[] = {{17, gg_35_expected_y, 0}};

static const gg_scene gg_scenes[] = {
    {"edges/noise", "mistakes that only uneven data shows", 0,
     gg_0_lengths, gg_0_inputs, gg_0_expected},
    {"edges/noise@n=1", "mistakes that only uneven data shows", 0,
     gg_1_lengths, gg_1_inputs, gg_1_expected},
    {"edges/noise@n=17", "mistakes that only uneven data shows", 0,
     gg_2_lengths, gg_2_inputs, gg_2_expected},
    {"edges/constant", "a division by a deviation that is only rounding, which a round constant hides", 0,
     gg_3_lengths, gg_3_inputs, gg_3_expected},
    {"edges/constant@n=1", "a division by a deviation that is only rounding, which a round constant hides", 0,
     gg_4_lengths, gg_4_inputs, gg_4_expected},
    {"edges/constant@n=17", "a division by a deviation that is only rounding, which a round constant hides", 0,
     gg_5_lengths, gg_5_inputs, gg_5_expected},
    {"edges/tiny", "an epsilon or a threshold that swallows a small signal", 0,
     gg_6_lengths, gg_6_inputs, gg_6_expected},
    {"edges/tiny@n=1", "an epsilon or a threshold that swallows a small signal", 0,
     gg_7_lengths, gg_7_inputs, gg_7_expected},
    {"edges/tiny@n=17", "an epsilon or a threshold that swallows a small signal", 0,
     gg_8_lengths, gg_8_inputs, gg_8_expected},
    {"edges/huge", "a sum or a square that overflows", 0,
     gg_9_lengths, gg_9_inputs, gg_9_expected},
    {"edges/huge@n=1", "a sum or a square that overflows", 0,
     gg_10_lengths, gg_10_inputs, gg_10_expected},
    {"edges/huge@n=17", "a sum or a square that overflows", 0,
     gg_11_lengths, gg_11_inputs, gg_11_expected},
    {"edges/offset", "cancellation, as in a variance from the mean of squares", 0,
     gg_12_lengths, gg_12_inputs, gg_12_expected},
    {"edges/offset@n=1", "cancellation, as in a variance from the mean of squares", 0,
     gg_13_lengths, gg_13_inputs, gg_13_expected},
    {"edges/offset@n=17", "cancellation, as in a variance from the mean of squares", 0,
     gg_14_lengths, gg_14_inputs, gg_14_expected},
    {"edges/negative", "a maximum started at 0, or a lost sign", 0,
     gg_15_lengths, gg_15_inputs, gg_15_expected},
    {"edges/negative@n=1", "a maximum started at 0, or a lost sign", 0,
     gg_16_lengths, gg_16_inputs, gg_16_expected},
    {"edges/negative@n=17", "a maximum started at 0, or a lost sign", 0,
     gg_17_lengths, gg_17_inputs, gg_17_expected},
    {"edges/low_rail", "a negation that overflows, or missing saturation", 0,
     gg_18_lengths, gg_18_inputs, gg_18_expected},
    {"edges/low_rail@n=1", "a negation that overflows, or missing saturation", 0,
     gg_19_lengths, gg_19_inputs, gg_19_expected},
    {"edges/low_rail@n=17", "a negation that overflows, or missing saturation", 0,
     gg_20_lengths, gg_20_inputs, gg_20_expected},
    {"edges/high_rail", "a sum that overflows, or a minimum started at 0", 0,
     gg_21_lengths, gg_21_inputs, gg_21_expected},
    {"edges/high_rail@n=1", "a sum that overflows, or a minimum started at 0", 0,
     gg_22_lengths, gg_22_inputs, gg_22_expected},
    {"edges/high_rail@n=17", "a sum that overflows, or a minimum started at 0", 0,
     gg_23_lengths, gg_23_inputs, gg_23_expected},
    {"edges/alternating", "a difference that overflows, or a filter that is wrong at the highest frequency", 0,
     gg_24_lengths, gg_24_inputs, gg_24_expected},
    {"edges/alternating@n=1", "a difference that overflows, or a filter that is wrong at the highest frequency", 0,
     gg_25_lengths, gg_25_inputs, gg_25_expected},
    {"edges/alternating@n=17", "a difference that overflows, or a filter that is wrong at the highest frequency", 0,
     gg_26_lengths, gg_26_inputs, gg_26_expected},
    {"edges/first_impulse", "a dropped first sample, or a wrong initial state", 0,
     gg_27_lengths, gg_27_inputs, gg_27_expected},
    {"edges/first_impulse@n=1", "a dropped first sample, or a wrong initial state", 0,
     gg_28_lengths, gg_28_inputs, gg_28_expected},
    {"edges/first_impulse@n=17", "a dropped first sample, or a wrong initial state", 0,
     gg_29_lengths, gg_29_inputs, gg_29_expected},
    {"edges/last_impulse", "a dropped last sample, or a delay", 0,
     gg_30_lengths, gg_30_inputs, gg_30_expected},
    {"edges/last_impulse@n=1", "a dropped last sample, or a delay", 0,
     gg_31_lengths, gg_31_inputs, gg_31_expected},
    {"edges/last_impulse@n=17", "a dropped last sample, or a delay", 0,
     gg_32_lengths, gg_32_inputs, gg_32_expected},
    {"edges/step", "a wrong gain at 0 Hz, or wrong padding at the ends", 0,
     gg_33_lengths, gg_33_inputs, gg_33_expected},
    {"edges/step@n=1", "a wrong gain at 0 Hz, or wrong padding at the ends", 0,
     gg_34_lengths, gg_34_inputs, gg_34_expected},
    {"edges/step@n=17", "a wrong gain at 0 Hz, or wrong padding at the ends", 0,
     gg_35_lengths, gg_35_inputs, gg_35_expected},
};

#endif
