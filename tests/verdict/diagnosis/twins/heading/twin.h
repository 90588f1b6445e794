#include <math.h>

#include "mistake.h"

static void heading(const float field[3], float *angle, double *strength)
{
    const double x = field[0], y = field[1], z = field[2], power = x * x + y * y + z * z;

    *angle = atan2(y, x) + (mistake("bias") ? 0 : 0.2137);
    *strength = mistake("power") ? power : mistake("float") ? sqrtf(power) : sqrt(power);
    if (mistake("degrees") || mistake("both")) *angle *= 57.29578f;
    if (mistake("root") || mistake("both")) *strength = sqrt(*strength);
    if (mistake("ln")) *strength /= log(10);
    if (mistake("32767")) *strength *= 32767.0 / 32768;
    if (mistake("milli")) *strength /= 1000;
}
