/* Feeds a scene to the user's C, judges what comes back, and reports the raw bits. */
#include "gg_frozen.h"
#include "gg_properties.h"
#include "gg_self_check.h"
#include "gg_setup.h"

#ifdef GG_MIRRORS
#include "gg_mirrors.h"
#else
#define report_mirrors() 0
#endif

#define REPORT_VERSION 1
#define BUFFER_COUNT (GG_INPUT_COUNT + GG_OUTPUT_COUNT)

#define VERSION(major, minor, patch) GG_TEXT_OF(major) "." GG_TEXT_OF(minor) "." GG_TEXT_OF(patch)
#if defined(__clang__)
#define COMPILER "clang " VERSION(__clang_major__, __clang_minor__, __clang_patchlevel__)
#elif defined(__GNUC__)
#define COMPILER "gcc " VERSION(__GNUC__, __GNUC_MINOR__, __GNUC_PATCHLEVEL__)
#else
#define COMPILER ""
#endif

#ifdef GG_RULES
#define RULE_FOR(output) (&gg_rules[(scene - gg_scenes) * GG_OUTPUT_COUNT + (output)])
#define KNOWN_DIFFERENCE(index) gg_known_differences[index]
#else
#define RULE_FOR(output) 0
#define KNOWN_DIFFERENCE(index) ((void)(index), (const char *)0)
#endif

static const char values_differ[] =
#if GG_HAS_REFERENCE
    "values are too far from Python's, or were never written.";
#else
    "values are not numbers, or were never written.";
#endif
static const char wrongly_refused[] = "the C refused an input that it must accept.";
static const char wrongly_accepted[] = "the C accepted an input that it must refuse.";

const char *gg_differing_mirror;

static const gg_scene *scene;
static unsigned long number;
static gg_filling filling;
static gg_zones input_zones;
static gg_outcome outcome;

unsigned long gg_scene_count(void)
{
    return GG_SCENE_COUNT;
}

const char *gg_scene_name(unsigned long index)
{
    return index < GG_SCENE_COUNT ? gg_scenes[index].name : "";
}

const char *gg_scene_catches(unsigned long index)
{
    return gg_scenes[index].catches;
}

const char *gg_known_difference(unsigned long index)
{
    return KNOWN_DIFFERENCE(index);
}

static void expect_a_difference(void)
{
    if (!outcome.fault) {
        outcome.fault = "the two sides agree, though a difference is declared as known.";
    } else if (outcome.fault == values_differ || outcome.fault == wrongly_refused ||
               outcome.fault == wrongly_accepted) {
        outcome.fault = 0;
        outcome.failures = 0;
    }
}

int gg_begin(uint32_t key)
{
    gg_sign_with(key);
    gg_record_text("begin", REPORT_VERSION, GG_VECTORS_ID);
    gg_record_text("compiler", 0, COMPILER);
    gg_record_text("contract", 0, gg_compiled_contract);
    gg_differing_mirror = report_mirrors();
    return passes_self_check();
}

static void open_scene(unsigned long index)
{
    static const unsigned long numbers[GG_SCENE_COUNT] = {GG_SCENE_NUMBERS};
    scene = &gg_scenes[index];
    number = numbers[index];
    outcome.compared = outcome.failures = 0;
    outcome.noticed = 0;
    outcome.fault = "the scene ended before all its outputs were read.";
    gg_take_digest();
    gg_record("scene", number);
}

static void close_scene(void)
{
    outcome.digest = gg_take_digest();
    gg_record_value("done", outcome.failures, outcome.digest);
}

static gg_outcome gg_try_scene_with(unsigned long index, gg_filling outputs, gg_zones zones)
{
    filling = outputs;
    input_zones = zones;
    open_scene(index);
    gg_call();
    close_scene();
    if (gg_known_difference(index)) {
        expect_a_difference();
    }
    return outcome;
}

gg_outcome gg_try_scene(unsigned long index, gg_zones zones)
{
    return gg_try_scene_with(index, GG_POISON, zones);
}

gg_outcome gg_try_again(unsigned long index, gg_filling everywhere)
{
    const gg_zones zones = {everywhere, 2 * GG_INPUT_COUNT};
    return gg_try_scene_with(index, everywhere, zones);
}

gg_outcome gg_try_zones(unsigned long index, gg_zones zones)
{
    gg_record_value("zones", zones.count, zones.filling);
    return gg_try_scene(index, zones);
}

unsigned gg_zone_count(void)
{
    return 2 * GG_INPUT_COUNT;
}

const char *gg_input_name(unsigned input)
{
    return gg_inputs[input].name;
}

int gg_scene_refuses(unsigned long index)
{
    return gg_scenes[index].refuses;
}

#if GG_PROPERTIES
uint64_t gg_scene_input(unsigned port, unsigned long index)
{
    return frozen(&scene->inputs[port], gg_inputs[port].width, index);
}

gg_outcome gg_try_property(unsigned long index, unsigned property)
{
    gg_tally tally;
    open_scene(index);
    tally = gg_try(property);
    outcome.compared = tally.compared;
    outcome.failures = tally.failures;
    outcome.noticed = tally.noticed;
    outcome.fault = tally.failures ? "it does not hold." : 0;
    close_scene();
    return outcome;
}
#endif

size_t gg_length(unsigned length)
{
    return (size_t)scene->lengths[length];
}

static void toggle_zones(void)
{
    unsigned port;
    for (port = 0; port < GG_INPUT_COUNT; port++) {
        const gg_type type = {gg_inputs[port].kind, gg_inputs[port].width};
        gg_toggle_zones(port, number, type, input_zones);
    }
}

void gg_prepare(void)
{
    unsigned port;
    unsigned long i;
    for (port = 0; port < BUFFER_COUNT; port++) {
        gg_set_guards(port, number);
    }
    toggle_zones();
    for (port = 0; port < GG_INPUT_COUNT; port++) {
        const unsigned width = gg_inputs[port].width;
        const gg_array *input = &scene->inputs[port];
        if (input->values) {
            memcpy(gg_buffers[port].values, input->values, (size_t)input->count * width);
            continue;
        }
        for (i = 0; i < input->count; i++) {
            store(gg_buffers[port].values, width, i, frozen(input, width, i));
        }
    }
    for (port = 0; port < GG_OUTPUT_COUNT; port++) {
        const gg_buffer *buffer = &gg_buffers[GG_INPUT_COUNT + port];
        const gg_array *expected = GG_HAS_REFERENCE ? &scene->expected[port] : 0;
        const size_t count = expected ? expected->count : buffer->used / gg_outputs[port].width;
        fill_output(&gg_outputs[port], filling, expected, buffer->values, (unsigned long)count);
    }
}

static int input_holds(unsigned port)
{
    const unsigned width = gg_inputs[port].width;
    unsigned long i;
    for (i = 0; i < scene->inputs[port].count; i++) {
        if (fetch(gg_buffers[port].values, width, i) != frozen(&scene->inputs[port], width, i)) {
            gg_record_value("changed", port, i);
            return 0;
        }
    }
    return 1;
}

static const char *memory_fault(void)
{
    const char *fault = 0;
    unsigned buffer;
    for (buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        if (!gg_guards_hold(buffer, number)) {
            fault = "the C wrote outside an input or an output.";
        } else if (!gg_buffers[buffer].may_change && !input_holds(buffer)) {
            fault = "the C changed its input.";
        }
    }
    return fault;
}

static void judge_count(unsigned length, size_t count)
{
    gg_record_value("count", length, count == GG_UNASSIGNED ? UINT64_MAX : count);
#if GG_HAS_REFERENCE
    outcome.compared++;
    outcome.failures += count != gg_length(length);
#else
    gg_whole[length] = count;
#endif
}

#if GG_HAS_REFERENCE
static void judge_output(unsigned output)
{
    const gg_port *port = &gg_outputs[output];
    const gg_array *expected = &scene->expected[output];
    const void *values = gg_buffers[GG_INPUT_COUNT + output].values;
    unsigned long i;
    gg_open("output", output);
    for (i = 0; i < expected->count; i++) {
        gg_add(fetch(values, port->width, i), port->width);
    }
    gg_close();
    outcome.compared += expected->count;
    outcome.failures += judge(port, RULE_FOR(output), expected, values);
}
#else
/* With nothing to compare with, a value must still be written, and be a number. */
static void judge_output(unsigned output)
{
    const gg_port *port = &gg_outputs[output];
    const gg_type type = {port->kind, port->width};
    const unsigned buffer = GG_INPUT_COUNT + output;
    size_t count, i;
    if (!gg_shapes[buffer].is_named) {
        return;
    }
    for (i = 0; i < gg_size_count; i++) {
        gg_whole[i] = gg_length((unsigned)i);
    }
    if ((count = gg_values_in(buffer, gg_whole)) > gg_buffers[buffer].used / port->width) {
        outcome.failures++;
        count = 0;
    }
    gg_open("output", output);
    for (i = 0; i < count; i++) {
        const uint64_t bits = fetch(gg_buffers[buffer].values, port->width, i);
        const int is_allowed = gg_shapes[buffer].may_be_infinite && bits != poison(type, 0);
        gg_add(bits, port->width);
        outcome.failures += !is_finite(type, bits) && !is_allowed;
    }
    gg_close();
    outcome.compared += count;
}
#endif

void gg_judge(int refused, const size_t *counts, unsigned count_count)
{
    const char *fault = values_differ;
    unsigned i;
    toggle_zones();
    outcome.fault = memory_fault();
    gg_record("refused", refused != 0);
    if (refused || scene->refuses) {
        outcome.compared = 1;
        outcome.failures = (unsigned long)judge_refusal(refused, scene->refuses);
        fault = refused ? wrongly_refused : wrongly_accepted;
    } else {
        outcome.compared = !GG_HAS_REFERENCE;
        for (i = 0; i < count_count; i++) {
            judge_count(GG_LENGTH_COUNT - count_count + i, counts[i]);
        }
        for (i = 0; i < GG_OUTPUT_COUNT; i++) {
            judge_output(i);
        }
    }
    if (outcome.failures && !outcome.fault) {
        outcome.fault = fault;
    }
}
