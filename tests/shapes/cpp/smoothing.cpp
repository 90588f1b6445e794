#include "smoothing.hpp"

namespace dsp {
constexpr std::size_t kWidth = 5;

template <std::size_t Width> class Window {
    float held_[Width] = {};
    std::size_t next_ = 0;

public:
    float push(float value)
    {
        held_[next_++ % Width] = value;
        float sum = 0;
        for (float held : held_) sum += held;
        return sum / Width;
    }
};

void moving_average(const float *x, std::size_t n, float *y)
{
    Window<kWidth> window;
    for (std::size_t i = 0; i < n; i++) y[i] = window.push(x[i]);
}
}
