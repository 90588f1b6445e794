#include <math.h>
#include <stdint.h>

#define TURN 6.2831853f

static void log_bands(const int16_t *pcm, float *bands)
{
    float x[64];
    for (int i = 0; i < 64; i++) {
        x[i] = pcm[i] / 32768.0f * (0.5f - 0.5f * cosf(TURN * i / 64));
    }
    for (int band = 0; band < 8; band++) {
        float power = 0;
        for (int k = 4 * band; k < 4 * band + 4; k++) {
            float re = 0, im = 0;
            for (int i = 0; i < 64; i++) {
                re += x[i] * cosf(TURN * k * i / 64);
                im += x[i] * sinf(TURN * k * i / 64);
            }
            power += re * re + im * im;
        }
        bands[band] = logf(power + 1e-20f);
    }
}
