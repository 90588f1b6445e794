"""Small correct pairs, as people write them. Each is the Python, the C, and a mistake in the C."""

PAIRS = {
    "features of mixed units from int16": (
        """
        def features(x):
            return np.array([x.mean(), x.std(), np.sum(x * x), np.mean(np.diff(x < 0))])
        """,
        """
        void features(const int16_t *x, int n, float *out) {
            float sum = 0, squares = 0, spread = 0, crossings = 0;
            for (int i = 0; i < n; i++) sum += x[i], squares += (float)x[i] * x[i];
            for (int i = 0; i < n; i++) spread += (x[i] - sum / n) * (x[i] - sum / n);
            for (int i = 1; i < n; i++) crossings += (x[i] < 0) != (x[i - 1] < 0);
            out[0] = sum / n, out[1] = sqrtf(spread / n), out[2] = squares;
            out[3] = crossings / (n - 1);
        }
        """,
        ("crossings / (n - 1)", "crossings / n"),
    ),
    "a mean removed in place": (
        "def centre(x): return x - x.mean()",
        """
        void centre(float *buffer, size_t length) {
            float sum = 0;
            for (size_t i = 0; i < length; i++) sum += buffer[i];
            for (size_t i = 0; i < length; i++) buffer[i] -= sum / length;
        }
        """,
        ("sum / length", "sum / (length + 1)"),
    ),
    "a division by the deviation, with no const": (
        "def z_score(x): return (x - x.mean()) / (x.std() + 1e-6)",
        """
        #define WINDOW 100
        void z_score(float x[WINDOW], float z[WINDOW]) {
            float mean = 0, spread = 0;
            for (int i = 0; i < WINDOW; i++) mean += x[i] / WINDOW;
            for (int i = 0; i < WINDOW; i++) spread += (x[i] - mean) * (x[i] - mean);
            spread = sqrtf(spread / WINDOW) + 1e-6f;
            for (int i = 0; i < WINDOW; i++) z[i] = (x[i] - mean) / spread;
        }
        """,
        ("spread / WINDOW", "spread / (WINDOW - 1)"),
    ),
    "a high-pass at half a hertz, over 5,000 samples": (
        """
        def highpass(ecg):
            b, a = [0.99556697, -1.99113394, 0.99556697], [-1.99111429, 0.9911536]
            y, z1, z2 = [], 0, 0
            for v in ecg.tolist():
                y.append(b[0] * v + z1)
                z1, z2 = b[1] * v - a[0] * y[-1] + z2, b[2] * v - a[1] * y[-1]
            return y
        """,
        """
        enum { SAMPLES = 5000 };
        void highpass(const float *ecg, float *y) {
            float z1 = 0, z2 = 0;
            for (int i = 0; i < SAMPLES; i++) {
                y[i] = 0.99556697f * ecg[i] + z1;
                z1 = -1.99113394f * ecg[i] + 1.99111429f * y[i] + z2;
                z2 = 0.99556697f * ecg[i] - 0.9911536f * y[i];
            }
        }
        """,
        ("0.9911536f", "0.99116f"),
    ),
    "interleaved channels behind a flat pointer": (
        "def axis_peaks(rows): return np.abs(rows / 4096).max(axis=0)",
        """
        #define AXES 3
        void axis_peaks(const short *rows, unsigned count, float *peaks) {
            for (int a = 0; a < AXES; a++) {
                peaks[a] = 0;
                for (unsigned i = 0; i < count; i++)
                    peaks[a] = fmaxf(peaks[a], fabsf(rows[i * AXES + a] / 4096.0f));
            }
        }
        """,
        ("i = 0", "i = 1"),
    ),
    "a spectrum whose length follows from the input's": (
        "def magnitudes(x): return np.abs(np.fft.rfft(x))",
        """
        bool magnitudes(const float *pSrc, float *pDst, uint32_t blockSize) {
            if (!pSrc) return false;
            for (uint32_t k = 0; k <= blockSize / 2; k++) {
                float re = 0, im = 0;
                for (uint32_t i = 0; i < blockSize; i++) {
                    re += pSrc[i] * cosf(6.2831853f * (k * i % blockSize) / blockSize);
                    im += pSrc[i] * sinf(6.2831853f * (k * i % blockSize) / blockSize);
                }
                pDst[k] = hypotf(re, im);
            }
            return true;
        }
        """,
        ("hypotf(re, im)", "hypotf(re, im) * 1.001f"),
    ),
    "a count, and a scalar that both sides take": (
        "def above(x, level): return np.flatnonzero(x > level)",
        """
        int above(const double *x, int n, double level, int *places, int capacity) {
            int found = 0;
            for (int i = 0; i < n && found < capacity; i++) if (x[i] > level) places[found++] = i;
            return found;
        }
        """,
        ("i < n &&", "i < n - 1 &&"),
    ),
    "a tuple through two pointers": (
        "def extremes(x): return x.max(), x.min()",
        """
        void extremes(const uint8_t x[], int n, uint8_t *low, uint8_t *high) {
            *low = *high = x[0];
            for (int i = 1; i < n; i++) {
                if (x[i] < *low) *low = x[i];
                if (x[i] > *high) *high = x[i];
            }
        }
        """,
        ("*low = *high = x[0]", "*low = *high = 0"),
    ),
    "a dict by feature name, from two arrays": (
        'def compare(a, b): return {"dot": a @ b, "widest": np.abs(a - b).max()}',
        """
        void compare(const float *a, const float *b, int n, float out[2]) {
            out[0] = out[1] = 0;
            for (int i = 0; i < n; i++) out[0] += a[i] * b[i];
            for (int i = 0; i < n; i++) out[1] = fmaxf(out[1], fabsf(a[i] - b[i]));
        }
        """,
        ("fabsf(a[i] - b[i])", "a[i] - b[i]"),
    ),
    "an echo that is longer than the usual signal, from a table that an init call fills": (
        "def echo(x): return x + 0.5 * np.concatenate([np.zeros(100), x])[: len(x)]",
        """
        #define DELAY 100
        static float gain;
        void tables_init(void) { gain = 0.5f; }
        void echo(const float *x, float *y, int n) {
            for (int i = 0; i < n; i++) y[i] = x[i] + (i < DELAY ? 0 : gain * x[i - DELAY]);
        }
        """,
        ("0.5f", "0.9f"),
    ),
    "a quantiser, with limits under other names and in another order": (
        """
        def quantize(x, hi=2.0, lo=-1.0):
            return np.rint((np.clip(x, lo, hi) - lo) * 83) - 128
        """,
        """
        void quantize(const float *x, int n, float min_val, float max_val, int8_t *q) {
            for (int i = 0; i < n; i++)
                q[i] = lrintf((fminf(fmaxf(x[i], min_val), max_val) - min_val) * 83) - 128;
        }
        """,
        ("- 128", "- 127"),
    ),
    "a median that sorts its input": (
        "def median(x): return np.sort(x)[len(x) // 2]",
        """
        int16_t median(int16_t *x, int n) {
            for (int i = 0; i < n; i++)
                for (int k = 0; k < i; k++)
                    if (x[k] > x[i]) { int16_t t = x[k]; x[k] = x[i]; x[i] = t; }
            return x[n / 2];
        }
        """,
        ("x[n / 2]", "x[(n - 1) / 2]"),
    ),
    "one value returned": (
        "def rms(x): return np.sqrt(np.mean(x**2))",
        """
        float rms(const float *x, int n) {
            float sum = 0;
            for (int i = 0; i < n; i++) sum += x[i] * x[i];
            return sqrtf(sum / n);
        }
        """,
        ("sum / n", "sum / n + 1e-10f"),
    ),
}

INCLUDES = "".join(f"#include <{name}.h>\n" for name in ("math", "stdbool", "stddef", "stdint"))


def write_pair(project, name):
    python, c, _ = PAIRS[name]
    project.write("model.py", python)
    project.write("model.py", "import numpy as np\n\n" + project.read("model.py"))
    project.write("dsp.c", c)
    project.write("dsp.c", INCLUDES + project.read("dsp.c"))
