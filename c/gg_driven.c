/* main() for `golden-guard test`, which starts the program many times, each time with a plan.
 *
 * A plan is text. In hex digits, it has the run's key (8), the way to run (1), and the filling (1)
 * and count (4) of a gg_zones. Then comes a '1' for each scene to run. An emulator or a board has
 * no command line, so there the plan is written into a copy of the program, after the mark.
 */
#include "gg_properties.h"

#define HEAD_DIGITS 14

enum { ONCE, IN_PASSES, PROPERTIES, ZONES };

#ifdef GG_WITH_PROPERTIES
static unsigned try_properties(unsigned long scene)
{
    unsigned property;
    for (property = 0; property < gg_property_count; property++) {
        gg_try_property(scene, property);
    }
    return gg_property_count;
}
#else
#define try_properties(scene) 0
#endif

static uint32_t from_hex(const volatile char *text, unsigned digits)
{
    uint32_t number = 0;
    for (; digits--; text++) {
        number = number << 4 | (uint32_t)(*text <= '9' ? *text - '0' : *text - 'a' + 10);
    }
    return number;
}

static int run_plan(const volatile char *plan)
{
    const volatile char *chosen = plan + HEAD_DIGITS;
    const uint32_t way = from_hex(plan + 8, 1);
    const gg_zones zones = {(gg_filling)from_hex(plan + 9, 1), (unsigned)from_hex(plan + 10, 4)};
    unsigned long step, started = 0;
    unsigned pass;
    gg_begin(from_hex(plan, 8));
    for (pass = 0; pass < (way == IN_PASSES ? GG_PASSES : 1); pass++) {
        for (step = 0; step < gg_scene_count(); step++) {
            const unsigned long i = GG_PLACE_IN(pass, step, gg_scene_count());
            if (chosen[i] != '1') {
                continue;
            }
            if (way == PROPERTIES) {
                started += try_properties(i);
                continue;
            }
            if (way == IN_PASSES) {
                gg_try_again(i, GG_FILLING_OF(pass));
            } else {
                (way == ZONES ? gg_try_zones : gg_try_scene)(i, zones);
            }
            started++;
        }
    }
    gg_record("end", started);
    return 0;
}

#ifndef GG_ON_A_PIPE

#include "gg_setup.h"

#define MARK "golden-guard plan:"

static volatile char marked[sizeof MARK + HEAD_DIGITS + GG_SCENES] = MARK;

int main(void)
{
    return run_plan(marked + sizeof MARK);
}

#else

int main(int argc, char **argv)
{
    return argc == 2 ? run_plan(argv[1]) : 1;
}

#endif
