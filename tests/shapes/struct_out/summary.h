#include <stdint.h>
#define NO_DATA 0xFFFF
typedef struct { float mean, deviation; uint8_t valid; } summary_t;
summary_t summarise(const uint16_t samples[40]);
