/* Shows the rule, as this compiler built it, values whose verdict is known.
 *
 * golden_guard/verdict/soundness.py names the probes, in this order.
 */
#ifndef GG_SELF_CHECK_H
#define GG_SELF_CHECK_H

#include "gg_frozen.h"

typedef struct {
    char kind;
    unsigned char width;
    unsigned char written;
    unsigned char must_fail;
    uint64_t expected;
    uint64_t got;
} probe;

#define ONE_32 UINT64_C(0x3F800000)
#define ONE_64 UINT64_C(0x3FF0000000000000)

/* Each is judged with a tolerance of 0.25. */
static const probe probes[] = {
    {'f', 4, 1, 0, ONE_32, UINT64_C(0x3F900000)}, /* 1.125 */
    {'f', 4, 1, 1, ONE_32, UINT64_C(0x3FC00000)}, /* 1.5 */
    {'f', 4, 1, 1, ONE_32, UINT64_C(0x7FC00000)}, /* NaN */
    {'f', 4, 0, 1, ONE_32, ONE_32},
    {'i', 4, 1, 0, 1, 1},
    {'i', 4, 1, 1, 1, 2},
    {'i', 4, 0, 1, 1, 1},
#if DBL_MANT_DIG == 53
    {'f', 8, 1, 0, ONE_64, UINT64_C(0x3FF2000000000000)},
    {'f', 8, 1, 1, ONE_64, UINT64_C(0x3FF8000000000000)},
    {'f', 8, 1, 1, ONE_64, UINT64_C(0x7FF8000000000000)},
    {'f', 8, 0, 1, ONE_64, ONE_64},
#endif
};

static int is_not_as_demanded(int refused, int must_refuse)
{
    return !refused != !must_refuse;
}

static int (*const volatile judge_refusal)(int, int) = is_not_as_demanded;

static int fails(const probe *sample)
{
    const gg_port port = {"probe", sample->kind, sample->width, 0.25, 0.0, 0, 0};
    cell expected = {0}, got = {0};
    const gg_array array = {1, &expected, 0};
    store(&expected, port.width, 0, sample->expected);
    store(&got, port.width, 0, sample->got);
    if (!sample->written) {
        fill_output(&port, GG_POISON, &array, &got, 1);
    }
    return judge(&port, 0, &array, &got) != 0;
}

static int passes_self_check(void)
{
    int sound = 1;
    unsigned i;
    gg_open("probes", 0);
    for (i = 0; i < 4; i++) { /* each answer, to each demand */
        const int failed = judge_refusal(i % 2 == 1, i >= 2);
        gg_add(failed != 0, 1);
        sound &= failed == (i == 1 || i == 2);
    }
    for (i = 0; i < sizeof probes / sizeof *probes; i++) {
        const int failed = fails(&probes[i]);
        gg_add(failed != 0, 1);
        sound &= failed == probes[i].must_fail;
    }
    gg_close();
    return sound;
}

#endif
