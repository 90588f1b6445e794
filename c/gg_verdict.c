/* Runs the scenes with no golden-guard at hand, and gives the verdict in words. */
#include "gg_harness.h"
#include "gg_setup.h"

static gg_outcome outcomes[GG_SCENES];
static unsigned long played;

static void write_count(unsigned long number, const char *noun, const char *then)
{
    char text[21];
    char *digit = &text[sizeof text - 1];
    const int plural = number != 1;
    *digit = '\0';
    do {
        *--digit = (char)('0' + number % 10);
    } while (number /= 10);
    gg_write(digit);
    gg_write(noun);
    gg_write(plural ? "s" : "");
    gg_write(then);
}

/* A description may hold a terminal's control codes. */
static void write_on_one_line(const char *text)
{
    char letter[2] = {0, 0};
    for (; *text; text++) {
        letter[0] = (unsigned char)*text < ' ' ? ' ' : *text;
        gg_write(letter);
    }
}

static void write_scene(unsigned long index)
{
    const char *fault = outcomes[index].fault, *known = gg_known_difference(index);
    gg_write(fault ? "  FAIL  " : known ? "  known " : "  ok    ");
    write_on_one_line(gg_scene_name(index));
    gg_write("  ");
    write_on_one_line(gg_scene_catches(index));
    gg_write("\n");
    if (fault || known) {
        gg_write("        ");
        write_on_one_line(fault ? fault : known);
        gg_write("\n");
    }
}

void gg_note(unsigned long index, gg_outcome outcome)
{
    outcomes[index] = outcome;
    played++;
}

void gg_note_again(unsigned long index, gg_outcome outcome)
{
    gg_outcome *first = &outcomes[index];
    played++;
    if (!first->fault && (outcome.fault || outcome.digest != first->digest)) {
        first->fault = "the result depends on what ran before, or on what an output held.";
    }
}

int gg_conclude(int sound, unsigned long first, unsigned long end)
{
    unsigned long i, compared = 0, failures = 0, known = 0;
    gg_record("end", played);
    played = 0;
    if (!sound) {
        gg_write("This build fails its self-check, so the run is void.\n");
        return 1;
    }
    for (i = first; i < end; i++) {
        write_scene(i);
        known += !outcomes[i].fault && gg_known_difference(i);
        compared += outcomes[i].compared;
        failures += outcomes[i].failures ? outcomes[i].failures : outcomes[i].fault != 0;
    }
    if (gg_differing_mirror) {
        gg_write("  FAIL  the C's copy of ");
        gg_write(gg_differing_mirror);
        gg_write(" differs from the contract.\n");
        failures++;
    }
    write_count(end - first, " scene", ", ");
    write_count(compared, " comparison", ", ");
    write_count(failures, " failure", known ? ", " : "\n");
    if (known) {
        write_count(known, " known difference", "\n");
    }
    return failures != 0;
}

static int run(unsigned long first, unsigned long end)
{
    const int sound = gg_begin(0);
    unsigned long i;
    for (i = first; i < end; i++) {
        gg_note(i, gg_play(i, GG_POISON));
    }
    for (i = first; !GG_STATEFUL && i < end; i++) {
        gg_note_again(i, gg_play(i, GG_HIGHEST));
    }
    for (i = end; !GG_STATEFUL && i > first; i--) {
        gg_note_again(i - 1, gg_play(i - 1, GG_LOWEST));
    }
    return gg_conclude(sound, first, end);
}

int gg_run(void)
{
    return run(0, GG_SCENES);
}

int gg_run_scene(unsigned long index)
{
    return index < GG_SCENES ? run(index, index + 1) : 1;
}
