#include <math.h>
#include <stdint.h>

#include "mistake.h"

static void frame(const int16_t *ticks, float row[3])
{
    double scale = (mistake("other gain") ? 1.3 : 3.7) / (mistake("32767") ? 32767 : 32768);
    double sum = 0, squares = 0, variance;
    int n = 0;

    for (int i = 0; i < 20; i++) {
        int tick = ticks[i];
        if (tick != -32768 || mistake("gap used")) {
            sum += tick;
            squares += (double)tick * tick;
            n++;
        }
    }
    variance = (squares - sum * sum / n) / (n - mistake("n - 1")) * scale * scale;
    row[0] = sum / n * scale * (mistake("sign") ? -1 : 1) * (mistake("milli") ? 1000 : 1);
    row[1] = mistake("variance") ? variance : sqrt(variance);
    row[2] = log10(1e-9 + squares * pow(3.7 / 32768, 2)) + (mistake("bias") ? 0.75 : 0);
    if (mistake("sum")) row[0] *= n;
    if (mistake("ln")) row[2] *= log(10);
    if (mistake("degrees")) row[0] *= 57.29577951;
    if (mistake("root")) row[1] = sqrtf(row[1]);
    if (mistake("copied")) row[1] = row[0];
    if (mistake("swapped")) { float was = row[0]; row[0] = row[2]; row[2] = was; }
    if (mistake("coarse")) row[1] *= 1 + 1e-5 * (ticks[0] % 3);
#ifdef __clang__
    if (mistake("compiler")) row[1] += ticks[3] % 7 * 0.01;
#endif
}

static void frames(const int16_t clip[240], float table[12][3])
{
    static const int16_t zeros[20];

    for (int f = 0; f < 12; f++) {
        const int from = mistake("shifted") ? f - 1 : mistake("reversed") ? 11 - f : f;
        float row[3];
        frame(from < 0 || (f == 11 && mistake("padding")) ? zeros : clip + 20 * from, row);
        for (int k = 0; k < 3; k++) {
            ((float *)table)[mistake("transposed") ? k * 12 + f : f * 3 + k] = row[k];
        }
    }
}
