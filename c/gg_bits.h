/* Reads the frozen values, which are in a list or packed into strings. */
#ifndef GG_BITS_H
#define GG_BITS_H

#include "gg_cells.h"
#include "gg_vectors.h"

static uint64_t frozen(const gg_array *array, unsigned width, unsigned long index)
{
    const unsigned long offset = index * width;
    const char *bytes;
    uint64_t bits = 0;
    if (!array->packed) {
        return fetch(array->values, width, index);
    }
    bytes = array->packed[offset / GG_PACKED_BYTES] + offset % GG_PACKED_BYTES;
    while (width--) {
        bits = bits << 8 | (unsigned char)bytes[width];
    }
    return bits;
}

#endif
