/* The project's own, from before golden-guard. */
static const float golden_gain = 0.98f;
