/* Reports the C's own copies of contract constants. golden_guard/verdict/mirrors.py judges too. */
#ifndef GG_MIRRORS_H
#define GG_MIRRORS_H

#include "gg_harness.h"
#include "gg_values.h"

typedef struct {
    const char *name;
    void (*read)(void (*report)(double));
    const double *values;
    unsigned long count;
    double slack; /* as a share of each value */
} mirror;

#include "gg_mirror_table.h"

static const mirror *current;
static unsigned long reported, agreeing;

static void report(double value)
{
    gg_add(fetch(&value, sizeof value, 0), sizeof value);
    if (reported < current->count) {
        const double wanted = current->values[reported];
        const double most = current->slack * magnitude(wanted);
        agreeing += value - wanted <= most && wanted - value <= most;
    }
    reported++;
}

/* Returns the name of the first that differs, or null. */
static const char *report_mirrors(void)
{
    const char *differing = 0;
    unsigned long i;
    for (i = 0; i < sizeof mirrors / sizeof *mirrors; i++) {
        current = &mirrors[i];
        reported = agreeing = 0;
        gg_open(sizeof(double) == 8 ? "mirror" : "mirrorf", i);
        current->read(report);
        gg_close();
        if (!differing && (reported != current->count || agreeing != reported)) {
            differing = current->name;
        }
    }
    return differing;
}

#endif
