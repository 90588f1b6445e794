#include <stdint.h>
typedef struct { uint32_t time_ms; int16_t x, y, z; } reading_t;
void motion_features(const reading_t *readings, int count, float features[3]);
