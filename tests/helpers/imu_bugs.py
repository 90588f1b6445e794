"""Realistic bugs that the ten scenes of builtin:imu let through."""

_TEST = "            if (window[i][ch] != SENTINEL_MISSING) {"
_SUMMARY = "        if (n > 0) {\n            summarise(units, n, stats);\n"
_IN_TICKS = """
uint32_t squares = 0;
double sum = 0;
for (int i = 0; i < WINDOW_SAMPLES; i++) {
    const int32_t ticks = window[i][ch] == SENTINEL_MISSING ? 0 : window[i][ch];
    squares += (uint32_t)(ticks * ticks);
    sum += ticks;
}
stats[STATS_STD] = sqrt(fmax(0, (double)squares / n - sum * sum / n / n)) / scale;
"""

BUGS = {
    "stopping at the first gap": (_TEST, "if (window[i][ch] < -32767) break;\n{"),
    "dividing by the window's length": ("squares / (n - STD_DDOF)", "squares / 100.0"),
    "a missing first reading": (_SUMMARY, f"if (window[0][ch] == -32768) n = 0;\n{_SUMMARY}"),
    "one valid reading": (_SUMMARY, f"if (n < 2) n = 0;\n{_SUMMARY}"),
    "an unsigned overflow at full scale": (_SUMMARY, _SUMMARY + _IN_TICKS),
}
