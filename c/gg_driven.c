/* main() for `golden-guard test`, which starts the program many times, each time with a plan.
 *
 * A plan is text: the run's key in eight hex digits; '0' to run the scenes once, '1' to run them a
 * second time in reverse, or '2' to try the properties on them; and a '1' for each scene to run. An
 * emulator or a board has no command line, so there the plan is written into a copy of the program,
 * after the mark.
 */
#include "gg_properties.h"

#define KEY_DIGITS 8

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

static int run_plan(const volatile char *plan)
{
    const volatile char *chosen = plan + KEY_DIGITS + 1;
    const int and_back = plan[KEY_DIGITS] == '1';
    uint32_t key = 0;
    unsigned long i, started = 0;
    for (i = 0; i < KEY_DIGITS; i++) {
        key = key << 4 | (uint32_t)(plan[i] <= '9' ? plan[i] - '0' : plan[i] - 'a' + 10);
    }
    gg_begin(key);
    for (i = 0; i < gg_scene_count(); i++) {
        if (chosen[i] == '1' && plan[KEY_DIGITS] == '2') {
            started += try_properties(i);
        } else if (chosen[i] == '1') {
            gg_try_scene(i, and_back ? GG_HIGHEST : GG_POISON);
            started++;
        }
    }
    while (and_back && i--) {
        if (chosen[i] == '1') {
            gg_try_scene(i, GG_LOWEST);
            started++;
        }
    }
    gg_record("end", started);
    return 0;
}

#ifndef GG_ON_A_PIPE

#include "gg_setup.h"

#define MARK "golden-guard plan:"

static volatile char marked[sizeof MARK + KEY_DIGITS + 1 + GG_SCENES] = MARK;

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
