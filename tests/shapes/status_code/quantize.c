#include "quantize.h"
#include <math.h>

quant_status_t quantize_input(const float *x, size_t n, int8_t *q)
{
    if (n == 0 || n > QUANT_MAX_LEN) return QUANT_BAD_LENGTH;
    for (size_t i = 0; i < n; i++) q[i] = (int8_t)fminf(fmaxf(rintf(x[i] / 0.05f) - 3, -128), 127);
    return QUANT_OK;
}
