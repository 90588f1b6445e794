#include <math.h>

#define N 400
#define TURN 6.2831853f

/* In direct form II, whose state is thousands of times its input. */
static void high_pass(const float *x, float *y)
{
    float w1 = 0, w2 = 0;
    for (int i = 0; i < N; i++) {
        const float w = x[i] + 1.988892906f * w1 - 0.988954250f * w2;
        y[i] = 0.994461789f * (w - 2 * w1 + w2);
        w2 = w1;
        w1 = w;
    }
}

static void average(const float *x, float *y)
{
    float sum = 0;
    for (int i = 0; i < N; i++) {
        sum += x[i] - (i >= 10 ? x[i - 10] : 0);
        y[i] = sum * 0.1f;
    }
}

static void welch(const float *x, float *psd)
{
    for (int k = 0; k <= 8; k++) {
        psd[k] = 0;
        for (const float *part = x; part < x + N; part += 16) {
            float mean = 0, re = 0, im = 0;
            for (int i = 0; i < 16; i++) mean += part[i] / 16;
            for (int i = 0; i < 16; i++) {
                const float v = (part[i] - mean) * (0.5f - 0.5f * cosf(TURN * i / 16));
                re += v * cosf(TURN * (k * i % 16) / 16);
                im += v * sinf(TURN * (k * i % 16) / 16);
            }
            psd[k] += (k % 8 ? 2 : 1) * (re * re + im * im) / (6 * 25);
        }
    }
}

static void describe(const float *x, float *shape)
{
    float mean = 0, m2 = 0, m3 = 0;
    int crossings = 0;
    for (int i = 0; i < N; i++) mean += x[i];
    mean /= N;
    for (int i = 0; i < N; i++) {
        const float d = x[i] - mean;
        m2 += d * d;
        m3 += d * d * d;
        crossings += i && x[i] * x[i - 1] < 0;
    }
    shape[0] = sqrtf(m2 / N);
    shape[1] = m3 / N / powf(m2 / N, 1.5f);
    shape[2] = crossings / (N - 1.0f);
}
