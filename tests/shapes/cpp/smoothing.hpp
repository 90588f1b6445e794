#include <cstddef>

namespace dsp {
void moving_average(const float *x, std::size_t n, float *y);
}
