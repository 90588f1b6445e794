"""Correct pairs that no plain call joins. Each is its files, and mistakes in the last of them."""

_C = "#include <math.h>\n#include <stdbool.h>\n#include <stdint.h>\n#include <stdlib.h>\n"
_NUMPY = "import numpy as np\n"

SHAPES = {
    "a method against a class, by blocks": (
        """
        class Follower:
            def __init__(self, sample_rate=8000.0, attack_ms=2.0):
                self.k, self.level = 1 - np.exp(-1000 / (attack_ms * sample_rate)), 0.0
            def run(self, block):
                out = np.empty(len(block))
                for i, x in enumerate(np.abs(block)):
                    out[i] = self.level = self.level + self.k * (x - self.level)
                return out
        """,
        """
        namespace fx {
        class Follower {
            float k_, level_ = 0;
        public:
            Follower(float attackMs, float fs) : k_(1 - expf(-1000 / (attackMs * fs))) {}
            void run(const float *in, float *out, size_t count) {
                float y = level_;
                for (size_t i = 0; i < count; i++) out[i] = y += k_ * (fabsf(in[i]) - y);
                level_ = y;
            }
        };
        }
        """,
        [("level_ = y;", ""), ("fabsf(in[i])", "in[i]")],
    ),
    "a method of one sample against a class with begin(), with the project's own settings": (
        """
        RATE = 50
        class Tilt:
            def __init__(self, alpha, rate):
                self.alpha, self.dt, self.angle = alpha, 1 / rate, 0.0
            def run(self, accel, gyro):
                self.angle = self.alpha * (self.angle + gyro * self.dt) + (1 - self.alpha) * accel
                return self.angle
        def replay(rows):
            tilt = Tilt(0.9, RATE)
        """,
        """
        class Tilt {
        public:
            void begin(float sampleRate, float alpha) { a = alpha, dt = 1 / sampleRate, angle = 0; }
            float run(float accel, float gyro) {
                return angle = a * (angle + gyro * dt) + (1 - a) * accel;
            }
        private:
            float a, dt, angle;
        };
        """,
        [("gyro * dt", "gyro")],
    ),
    "a handle with a struct of settings, and a dataclass against a struct": (
        """
        from dataclasses import dataclass
        @dataclass
        class Stats:
            peak: float
            above: int
        def run(x, *, gain=0.5, limit=100):
            return Stats(np.abs(gain * x).max(), int((x > limit).sum()))
        """,
        """
        typedef struct { int limit; float gain; } meter_config_t;
        typedef struct { uint16_t above; float peak; } meter_stats_t;
        typedef struct meter *meter_handle_t;
        struct meter { meter_config_t config; };
        int meter_create(const meter_config_t *config, meter_handle_t *made) {
            (*made = calloc(1, sizeof **made))->config = *config;
            return 0;
        }
        void meter_destroy(meter_handle_t meter) { free(meter); }
        meter_stats_t run(meter_handle_t meter, const int16_t *x, int n) {
            meter_stats_t s = {0, 0};
            for (int i = 0; i < n; i++) {
                s.peak = fmaxf(s.peak, fabsf(meter->config.gain * x[i]));
                s.above += x[i] > meter->config.limit;
            }
            return s;
        }
        """,
        [("fabsf(", "(")],
    ),
    "a clip against a frame, with the hop in the C": (
        """
        def run(clip, size=32, hop=12):
            frames = np.lib.stride_tricks.sliding_window_view(clip, size)[::hop]
            return np.stack([frames.max(axis=1), np.abs(frames).mean(axis=1)])
        """,
        """
        enum { WINDOW = 32, STRIDE = 12 };
        void run(const float *frame, float *out) {
            out[0] = frame[0], out[1] = 0;
            for (int i = 0; i < WINDOW; i++)
                out[0] = fmaxf(out[0], frame[i]), out[1] += fabsf(frame[i]) / WINDOW;
        }
        """,
        [("STRIDE = 12", "STRIDE = 13")],
    ),
    "a clip against a frame of any length, with a handle": (
        """
        FRAME_LEN = 20
        def run(clip):
            return np.cumsum(np.abs(clip.reshape(-1, FRAME_LEN)).max(axis=1))
        """,
        """
        typedef struct { float total; } sum_t;
        sum_t *sum_new(void) { return calloc(1, sizeof(sum_t)); }
        void sum_free(sum_t *sum) { free(sum); }
        float run(sum_t *sum, const float *frame, int length) {
            float top = 0;
            while (length--) top = fmaxf(top, fabsf(frame[length]));
            return sum->total += top;
        }
        """,
        [("total += top", "total = top")],
    ),
    "a DataFrame against an array of structs, and a dict against a struct": (
        """
        import pandas as pd
        def run(df):
            hours = df["time_s"].diff() / 3600
            return {"energy": (df["volts"] * df["amps"] * hours).sum(), "low": df["volts"].min()}
        """,
        """
        struct row { uint32_t time_s; float amps, volts; };
        struct report { float low, energy; };
        bool run(const struct row *rows, unsigned count, struct report *report) {
            if (!count) return false;
            report->low = rows[0].volts, report->energy = 0;
            for (unsigned i = 1; i < count; i++) {
                float hours = (rows[i].time_s - rows[i - 1].time_s) / 3600.0f;
                report->energy += rows[i].volts * rows[i].amps * hours;
                report->low = fminf(report->low, rows[i].volts);
            }
            return true;
        }
        """,
        [("rows[i].amps", "rows[i - 1].amps")],
    ),
    "records against an array of structs of a fixed length, and a namedtuple": (
        """
        from collections import namedtuple
        Span = namedtuple("Span", "wide is_tall")
        def run(points):
            xs, ys = [p["x"] for p in points], [p["y"] for p in points]
            return Span(max(xs) - min(xs), max(ys) > 10)
        """,
        """
        #define POINTS 12
        typedef struct { int16_t y, x; } point_t;
        typedef struct { bool isTall; int32_t wide; } span_t;
        void run(const point_t *points, span_t *span) {
            int low = points[0].x, high = low;
            span->isTall = false;
            for (int i = 0; i < POINTS; i++) {
                if (points[i].x < low) low = points[i].x;
                if (points[i].x > high) high = points[i].x;
                span->isTall |= points[i].y > 10;
            }
            span->wide = high - low;
        }
        """,
        [("x < low", "x > low")],
    ),
    "pixels, width and height": (
        "def run(image): return np.concatenate([image[0, :4], image.mean(axis=1)[-2:]])",
        """
        void run(const uint8_t *pixels, int width, int height, float *out) {
            for (int x = 0; x < 4; x++) out[x] = pixels[x];
            for (int y = 0; y < 2; y++) {
                float sum = 0;
                for (int x = 0; x < width; x++) sum += pixels[(height - 2 + y) * width + x];
                out[4 + y] = sum / width;
            }
        }
        """,
        [("sum / width", "sum / height")],
    ),
    "pixels of three channels": (
        "def run(rgb): return rgb.mean(axis=(0, 1))",
        """
        void run(const uint8_t *rgb, uint16_t w, uint16_t h, float *means) {
            for (int c = 0; c < 3; c++) {
                uint32_t sum = 0;
                for (int i = 0; i < w * h; i++) sum += rgb[3 * i + c];
                means[c] = (float)sum / (w * h);
            }
        }
        """,
        [("3 * i + c", "3 * i + 2 - c")],
    ),
    "a complex result in structs": (
        "def run(x): return np.fft.rfft(x)",
        """
        typedef struct { float re, im; } cpx;
        void run(const float x[16], cpx *bins) {
            for (int k = 0; k <= 8; k++) {
                bins[k].re = bins[k].im = 0;
                for (int i = 0; i < 16; i++) {
                    bins[k].re += x[i] * cos(M_PI * k * i / 8);
                    bins[k].im -= x[i] * sin(M_PI * k * i / 8);
                }
            }
        }
        """,
        [("im -=", "im +=")],
    ),
    "a complex result in two arrays": (
        "def run(x): return x[::2] + 1j * x[1::2]",
        """
        void run(const float x[8], float *im, float *re) {
            for (int k = 0; k < 4; k++) re[k] = x[2 * k], im[k] = x[2 * k + 1];
        }
        """,
        [("= x[2 * k + 1]", "= -x[2 * k + 1]")],
    ),
    "one item of a tuple, a keyword that the project fixes, and a length named bins": (
        """
        def run(x, squared=False):
            return np.arange(len(x)) / 2, x**2 if squared else x, "label"
        def train(x):
            print(run(x, squared=True))
        """,
        """
        void run(const float *x, float *power, int bins) {
            for (int i = 0; i < bins; i++) power[i] = x[i] * x[i];
        }
        """,
        [("x[i] * x[i]", "fabsf(x[i])")],
    ),
    "a flag, among macros and attributes": (
        "def run(x): return bool(np.abs(x / 1).max() > 1000)",
        """
        #define DSP_API
        #define FAST_CODE
        #define RESTRICT restrict
        DSP_API __attribute__((hot)) bool FAST_CODE run(const int16_t *RESTRICT x, int n) {
            int top = 0;
            while (n--) top = abs(x[n]) > top ? abs(x[n]) : top;
            return top > 1000;
        }
        """,
        [("top > 1000", "top < 1000")],
    ),
    "vectors in and out": (
        "def run(x): return np.diff(x)",
        """
        #include <vector>
        namespace dsp {
        std::vector<float> run(const std::vector<float> &x) {
            std::vector<float> steps;
            for (size_t i = 1; i < x.size(); i++) steps.push_back(x[i] - x[i - 1]);
            return steps;
        }
        }
        """,
        [("i = 1", "i = 2")],
    ),
}


def write_shape(project, name):
    """Write the pair, and return the C's file and the arguments of `init` that name the two."""
    python, c, _ = SHAPES[name]
    file = "dsp.cpp" if "class " in c or "namespace " in c else "dsp.c"
    for path, head, text in (("model.py", _NUMPY, python), (file, _C, c)):
        project.write(path, text)
        project.write(path, head + project.read(path))
    owner = [line.split()[1][:-1] + "." for line in python.splitlines() if "class " in line]
    method = owner[0] if "(self" in python else ""
    return file, ("--reference", f"model.py:{method}run", "--c", f"{file}:run")
