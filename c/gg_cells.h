/* Values travel as their bits, so that no NaN passes through a float register on the way. */
#ifndef GG_CELLS_H
#define GG_CELLS_H

#include <stdint.h>
#include <string.h>

typedef union {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
} cell;

static inline uint64_t fetch(const void *values, unsigned width, unsigned long index)
{
    const unsigned char *at = (const unsigned char *)values + index * width;
    cell value;
    /* With a constant size, each copy is one load. */
    switch (width) {
    case 1: memcpy(&value, at, 1); return value.u8;
    case 2: memcpy(&value, at, 2); return value.u16;
    case 4: memcpy(&value, at, 4); return value.u32;
    default: memcpy(&value, at, 8); return value.u64;
    }
}

static inline void store(void *values, unsigned width, unsigned long index, uint64_t bits)
{
    unsigned char *at = (unsigned char *)values + index * width;
    cell value;
    switch (width) {
    case 1: value.u8 = (uint8_t)bits; memcpy(at, &value, 1); break;
    case 2: value.u16 = (uint16_t)bits; memcpy(at, &value, 2); break;
    case 4: value.u32 = (uint32_t)bits; memcpy(at, &value, 4); break;
    default: value.u64 = bits; memcpy(at, &value, 8); break;
    }
}

#endif
