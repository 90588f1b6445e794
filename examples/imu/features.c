#include "features.h"

#include <math.h>

static void summarise(const float *units, int n, float stats[N_STATS])
{
    double sum = 0.0, squares = 0.0, mean;
    float min = units[0], max = units[0];

    for (int i = 0; i < n; i++) {
        sum += units[i];
        min = fminf(min, units[i]);
        max = fmaxf(max, units[i]);
    }
    mean = sum / n;
    for (int i = 0; i < n; i++) {
        squares += (units[i] - mean) * (units[i] - mean);
    }
    stats[STATS_MEAN] = (float)mean;
    stats[STATS_STD] = (float)sqrt(squares / (n - STD_DDOF));
    stats[STATS_MIN] = min;
    stats[STATS_MAX] = max;
}

void features_extract(int16_t window[WINDOW_SAMPLES][N_CHANNELS], float features[N_FEATURES])
{
    for (int ch = 0; ch < N_CHANNELS; ch++) {
        const float scale = ch < CHANNELS_GX ? ACCEL_TICKS_PER_G : GYRO_TICKS_PER_DPS;
        float units[WINDOW_SAMPLES];
        float stats[N_STATS];
        int n = 0;

        for (int i = 0; i < WINDOW_SAMPLES; i++) {
            if (window[i][ch] != SENTINEL_MISSING) {
                units[n++] = window[i][ch] / scale;
            }
        }
        if (n > 0) {
            summarise(units, n, stats);
        }
        for (int s = 0; s < N_STATS; s++) {
            features[ch * N_STATS + s] = n > 0 ? stats[s] : SENTINEL_MISSING;
        }
    }
}
