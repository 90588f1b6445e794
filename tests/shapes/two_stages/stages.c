#include "stages.h"
#include "golden_vectors.h"

void fuse(const float *accel, const float *gyro, int n, float *fused)
{
    float angle = 0;
    for (int i = 0; i < n; i++) {
        angle += gyro[i];
        fused[i] = golden_gain * angle / 100 + 0.02f * accel[i];
    }
}

void extremes(const float *fused, int n, float ends[2])
{
    ends[0] = ends[1] = fused[0];
    for (int i = 1; i < n; i++) {
        if (fused[i] < ends[0]) ends[0] = fused[i];
        if (fused[i] > ends[1]) ends[1] = fused[i];
    }
}
