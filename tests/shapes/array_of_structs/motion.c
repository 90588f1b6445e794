#include "motion.h"
#include <math.h>

void motion_features(const reading_t *readings, int count, float features[3])
{
    float sum = 0, squares = 0, low = INFINITY, high = -INFINITY;
    for (int i = 0; i < count; i++) {
        const float x = readings[i].x / 4096.0f, y = readings[i].y / 4096.0f, z = readings[i].z / 4096.0f;
        sum += x;
        squares += x * x + y * y + z * z;
        low = fminf(low, z);
        high = fmaxf(high, z);
    }
    features[0] = sum / count;
    features[1] = high - low;
    features[2] = sqrtf(squares / count);
}
