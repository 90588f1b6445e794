#include "biquad.h"

#define COEFF_BITS 14

static const q15_t feedforward[3] = {329, 658, 329};
static const q15_t feedback[2] = {-25576, 10508};

static q15_t saturated(int32_t value)
{
    return value > INT16_MAX ? INT16_MAX : value < INT16_MIN ? INT16_MIN : (q15_t)value;
}

void biquad_init(biquad_t *state)
{
    state->x1 = state->x2 = state->y1 = state->y2 = 0;
}

void biquad_process(biquad_t *state, const q15_t *in, q15_t *out, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        /* The coefficients' magnitudes add up to less than 2^16, so 32 bits are enough. */
        int32_t sum = 1 << (COEFF_BITS - 1);
        sum += (int32_t)feedforward[0] * in[i];
        sum += (int32_t)feedforward[1] * state->x1;
        sum += (int32_t)feedforward[2] * state->x2;
        sum -= (int32_t)feedback[0] * state->y1;
        sum -= (int32_t)feedback[1] * state->y2;
        state->x2 = state->x1;
        state->x1 = in[i];
        state->y2 = state->y1;
        state->y1 = out[i] = saturated(sum >> COEFF_BITS);
    }
}
