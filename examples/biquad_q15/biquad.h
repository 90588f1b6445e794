#ifndef BIQUAD_H
#define BIQUAD_H

#include <stddef.h>
#include <stdint.h>

typedef int16_t q15_t;

typedef struct {
    q15_t x1, x2, y1, y2;
} biquad_t;

void biquad_init(biquad_t *state);

/* Filters one block of a stream. */
void biquad_process(biquad_t *state, const q15_t *in, q15_t *out, size_t count);

#endif
