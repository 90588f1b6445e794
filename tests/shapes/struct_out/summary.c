#include "summary.h"
#include <math.h>

summary_t summarise(const uint16_t samples[40])
{
    summary_t found = {0, 0, 0};
    for (int i = 0; i < 40; i++) {
        if (samples[i] == NO_DATA) continue;
        const float step = samples[i] - found.mean;
        found.mean += step / ++found.valid;
        found.deviation += step * (samples[i] - found.mean);
    }
    if (found.valid) found.deviation = sqrtf(found.deviation / found.valid);
    return found;
}
