#include "baseline.h"

void baseline_init(baseline_t *state, float pole)
{
    state->pole = pole;
    state->last_in = state->last_out = 0;
}

float baseline_step(baseline_t *state, float sample)
{
    state->last_out = sample - state->last_in + state->pole * state->last_out;
    state->last_in = sample;
    return state->last_out;
}
