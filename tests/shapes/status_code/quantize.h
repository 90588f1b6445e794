#include <stddef.h>
#include <stdint.h>
#define QUANT_MAX_LEN 128
typedef enum { QUANT_OK, QUANT_BAD_LENGTH } quant_status_t;
quant_status_t quantize_input(const float *x, size_t n, int8_t *q);
