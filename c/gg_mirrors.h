/* Reports the C's own copies of contract constants. golden_guard/verdict/mirrors.py judges too. */
#ifndef GG_MIRRORS_H
#define GG_MIRRORS_H

#include "gg_bits.h"
#include "gg_harness.h"

typedef struct {
    const char *name;
    void (*read)(void (*tell)(double));
    const double *values;
    unsigned long count;
    double slack; /* as a share of each value */
} mirror;

#include "gg_mirror_table.h"

static const mirror *reading;
static unsigned long told, agreeing;

static void tell(double value)
{
    gg_add(fetch(&value, sizeof value, 0), sizeof value);
    if (told < reading->count) {
        const double wanted = reading->values[told];
        const double most = reading->slack * (wanted < 0 ? -wanted : wanted);
        agreeing += value - wanted <= most && wanted - value <= most;
    }
    told++;
}

/* The name of the first that differs, or null. */
static const char *report_mirrors(void)
{
    const char *differing = 0;
    unsigned long i;
    for (i = 0; i < sizeof mirrors / sizeof *mirrors; i++) {
        reading = &mirrors[i];
        told = agreeing = 0;
        gg_open(sizeof(double) == 8 ? "mirror" : "mirrorf", i);
        reading->read(tell);
        gg_close();
        if (!differing && (told != reading->count || agreeing != told)) {
            differing = reading->name;
        }
    }
    return differing;
}

#endif
