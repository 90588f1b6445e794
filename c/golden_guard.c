/* Feeds scenes to the user's C, judges what comes back, and reports the raw bits.
 *
 * The report is lines of text, with every number in hex:
 *
 *     gg begin CONTRACT     the text of CONTRACT_HASH, as the user's headers define it
 *     gg scene INDEX
 *     gg refused FLAG
 *     gg count LENGTH VALUE
 *     gg output INDEX BITS  each value's bits at full width, most significant first
 *     gg done FAILURES
 */
#include "golden_guard.h"

#include <string.h>

#include "gg_vectors.h"

static const gg_scene *scene;
static unsigned long failures;

/* Values travel as their bits, so that no NaN passes through a float register on the way. */

typedef union {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
} cell;

static uint64_t fetch(const void *values, unsigned width, unsigned long index)
{
    cell value = {0};
    memcpy(&value, (const unsigned char *)values + index * width, width);
    return width == 1 ? value.u8 : width == 2 ? value.u16 : width == 4 ? value.u32 : value.u64;
}

static void store(void *values, unsigned width, unsigned long index, uint64_t bits)
{
    cell value;
    switch (width) {
    case 1: value.u8 = (uint8_t)bits; break;
    case 2: value.u16 = (uint16_t)bits; break;
    case 4: value.u32 = (uint32_t)bits; break;
    default: value.u64 = bits; break;
    }
    memcpy((unsigned char *)values + index * width, &value, width);
}

static uint64_t frozen(const gg_array *array, unsigned width, unsigned long index)
{
    const unsigned long offset = index * width;
    const char *bytes;
    uint64_t bits = 0;
    if (!array->packed) {
        return fetch(array->values, width, index);
    }
    bytes = array->packed[offset / GG_PACKED_BYTES] + offset % GG_PACKED_BYTES;
    while (width--) {
        bits = bits << 8 | (unsigned char)bytes[width];
    }
    return bits;
}

/* The rule. golden_guard/twin/tolerance.py and golden_guard/native/bits.py hold the same. */

static uint64_t sign_bit(const gg_port *port)
{
    return (uint64_t)1 << (8 * port->width - 1);
}

/* What an output holds until it is written: never a value that could pass. */
static uint64_t poison(const gg_port *port, uint64_t expected)
{
    if (port->kind == 'f') {
        return port->width == 4 ? UINT64_C(0x7FE5A5A5) : UINT64_C(0x7FFDA5A5A5A5A5A5);
    }
    return expected ^ (UINT64_C(0xA5A5A5A5A5A5A5A5) >> (64 - 8 * port->width));
}

static int within(const gg_port *port, double gap, double magnitude)
{
    return gap <= port->abs_tolerance || gap <= port->rel_tolerance * magnitude;
}

static double real(const gg_port *port, uint64_t bits)
{
    float narrow;
    double wide;
    if (port->width == 4) {
        store(&narrow, 4, 0, bits);
        return (double)narrow;
    }
    store(&wide, 8, 0, bits);
    return wide;
}

/* NaN is told by its bits: under -ffast-math, isnan(x) and x != x are compiled to false. */
static int accepts_float(const gg_port *port, uint64_t got, uint64_t expected)
{
    const uint64_t infinity = port->width == 4 ? UINT64_C(0x7F800000) : UINT64_C(0x7FF) << 52;
    const uint64_t got_size = got & ~sign_bit(port);
    const uint64_t expected_size = expected & ~sign_bit(port);
    double gap;
    if (got_size >= infinity || expected_size >= infinity) {
        return got == expected || (got_size > infinity && expected_size > infinity);
    }
    gap = real(port, got) - real(port, expected);
    return within(port, gap < 0 ? -gap : gap, real(port, expected_size));
}

static double distance(uint64_t a, uint64_t b)
{
    return (double)(a > b ? a - b : b - a);
}

static int accepts_integer(const gg_port *port, uint64_t got, uint64_t expected)
{
    /* Flipping the sign bit puts signed values in unsigned order, where nothing overflows. */
    const uint64_t zero = port->kind == 'i' ? sign_bit(port) : 0;
    return within(port, distance(got ^ zero, expected ^ zero), distance(expected ^ zero, zero));
}

static int accepts(const gg_port *port, uint64_t got, uint64_t expected)
{
    if (got == poison(port, expected)) {
        return 0;
    }
    return port->kind == 'f' ? accepts_float(port, got, expected)
                             : accepts_integer(port, got, expected);
}

/* The report. */

static void write_hex(uint64_t bits, unsigned width)
{
    char text[17];
    unsigned digit = 2 * width;
    text[digit] = '\0';
    while (digit--) {
        text[digit] = "0123456789abcdef"[bits & 15];
        bits >>= 4;
    }
    gg_write(text);
}

static void write_record(const char *start, unsigned long number, const char *end)
{
    gg_write(start);
    write_hex(number, 4);
    gg_write(end);
}

void gg_begin(void)
{
    gg_write("gg begin ");
    gg_write(gg_compiled_contract);
    gg_write("\n");
}

int gg_run_scene(unsigned long index)
{
    if (index >= GG_SCENE_COUNT) {
        return 1;
    }
    scene = &gg_scenes[index];
    failures = 0;
    write_record("gg scene ", index, "\n");
    gg_call();
    write_record("gg done ", failures, "\n");
    return failures != 0;
}

size_t gg_length(unsigned length)
{
    return (size_t)scene->lengths[length];
}

void gg_load(unsigned input, void *values)
{
    const unsigned width = gg_inputs[input].width;
    const gg_array *array = &scene->inputs[input];
    unsigned long i;
    for (i = 0; i < array->count; i++) {
        store(values, width, i, frozen(array, width, i));
    }
}

void gg_poison(unsigned output, void *values)
{
    const gg_port *port = &gg_outputs[output];
    const gg_array *array = &scene->expected[output];
    unsigned long i;
    for (i = 0; i < array->count; i++) {
        store(values, port->width, i, poison(port, frozen(array, port->width, i)));
    }
}

int gg_judge_refusal(int refused)
{
    write_record("gg refused ", refused != 0, "\n");
    failures += !refused != !scene->refuses;
    return !refused && !scene->refuses;
}

void gg_judge_count(unsigned length, size_t count)
{
    write_record("gg count ", length, " ");
    write_hex(count == GG_UNASSIGNED ? UINT64_MAX : count, 8);
    gg_write("\n");
    failures += count != gg_length(length);
}

void gg_judge(unsigned output, const void *values)
{
    const gg_port *port = &gg_outputs[output];
    const gg_array *array = &scene->expected[output];
    unsigned long i;
    write_record("gg output ", output, " ");
    for (i = 0; i < array->count; i++) {
        const uint64_t got = fetch(values, port->width, i);
        write_hex(got, port->width);
        failures += !accepts(port, got, frozen(array, port->width, i));
    }
    gg_write("\n");
}
