#include "logmel.h"

#include <math.h>

#define RATE_HZ 16000
#define WINDOW 480
#define STRIDE 320
#define FFT_SIZE 512
#define BINS (FFT_SIZE / 2 + 1)
#define TWO_PI 6.2831853f

static const float lowest_hz = 60.0f;
static const float highest_hz = 7600.0f;
static const float log_offset = 1e-6f;

static float hann[WINDOW];
static float cosine[FFT_SIZE / 2], sine[FFT_SIZE / 2];
static float position[BINS]; /* of each bin, in bands: band b peaks at b + 1 */

static float mel(float hz)
{
    return 2595.0f * log10f(1.0f + hz / 700.0f);
}

void logmel_init(void)
{
    const float spacing = (mel(highest_hz) - mel(lowest_hz)) / (KWS_BANDS + 1);
    for (int i = 0; i < WINDOW; i++) {
        hann[i] = 0.5f - 0.5f * cosf(TWO_PI * i / WINDOW);
    }
    for (int i = 0; i < FFT_SIZE / 2; i++) {
        cosine[i] = cosf(TWO_PI * i / FFT_SIZE);
        sine[i] = -sinf(TWO_PI * i / FFT_SIZE);
    }
    for (int k = 0; k < BINS; k++) {
        position[k] = (mel((float)k * RATE_HZ / FFT_SIZE) - mel(lowest_hz)) / spacing;
    }
}

static int bit_reversed(int index)
{
    int reversed = 0;
    for (int bit = 1; bit < FFT_SIZE; bit *= 2) {
        reversed = 2 * reversed + ((index & bit) != 0);
    }
    return reversed;
}

/* Radix 2, in place. The input is in bit-reversed order. */
static void fft(float re[FFT_SIZE], float im[FFT_SIZE])
{
    for (int half = 1; half < FFT_SIZE; half *= 2) {
        for (int start = 0; start < FFT_SIZE; start += 2 * half) {
            for (int k = 0; k < half; k++) {
                const int a = start + k, b = a + half, turn = k * (FFT_SIZE / 2 / half);
                const float x = re[b] * cosine[turn] - im[b] * sine[turn];
                const float y = re[b] * sine[turn] + im[b] * cosine[turn];
                re[b] = re[a] - x;
                im[b] = im[a] - y;
                re[a] += x;
                im[a] += y;
            }
        }
    }
}

static void one_frame(const int16_t *samples, float bands[KWS_BANDS])
{
    static float re[FFT_SIZE], im[FFT_SIZE];
    float energy[KWS_BANDS + 2] = {0}; /* with a spare at each end */
    for (int i = 0; i < FFT_SIZE; i++) {
        re[bit_reversed(i)] = i < WINDOW ? samples[i] / 32768.0f * hann[i] : 0.0f;
        im[i] = 0.0f;
    }
    fft(re, im);
    for (int k = 0; k < BINS; k++) {
        if (position[k] > 0 && position[k] < KWS_BANDS + 1) {
            const int below = (int)position[k];
            const float power = re[k] * re[k] + im[k] * im[k], share = position[k] - below;
            energy[below] += (1.0f - share) * power;
            energy[below + 1] += share * power;
        }
    }
    for (int band = 0; band < KWS_BANDS; band++) {
        bands[band] = logf(energy[band + 1] + log_offset);
    }
}

void logmel_compute(const int16_t clip[KWS_CLIP], float features[KWS_FRAMES][KWS_BANDS])
{
    for (int frame = 0; frame < KWS_FRAMES; frame++) {
        one_frame(clip + frame * STRIDE, features[frame]);
    }
}
