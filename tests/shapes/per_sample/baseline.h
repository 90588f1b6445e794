typedef struct { float pole, last_in, last_out; } baseline_t;
void baseline_init(baseline_t *state, float pole);
float baseline_step(baseline_t *state, float sample);
