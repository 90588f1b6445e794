#ifndef LOGMEL_H
#define LOGMEL_H

#include <stdint.h>

#define KWS_CLIP 16000
#define KWS_FRAMES 49
#define KWS_BANDS 32

/* Fills the tables. Call it once, before logmel_compute(). */
void logmel_init(void);

void logmel_compute(const int16_t clip[KWS_CLIP], float features[KWS_FRAMES][KWS_BANDS]);

#endif
