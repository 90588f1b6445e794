#include "envelope.h"
#include <math.h>
#include <stdlib.h>

struct envelope { int length, started; float level; };

envelope_t *envelope_create(int frame_length)
{
    envelope_t *handle = calloc(1, sizeof *handle);
    handle->length = frame_length;
    return handle;
}

float envelope_frame(envelope_t *handle, const int16_t *frame)
{
    float sum = 0, level;
    for (int i = 0; i < handle->length; i++) sum += (frame[i] / 32768.0f) * (frame[i] / 32768.0f);
    level = 10 * log10f(sum / handle->length + 1e-9f);
    handle->level = handle->started++ ? 0.8f * handle->level + 0.2f * level : level;
    return handle->level;
}

void envelope_destroy(envelope_t *handle) { free(handle); }
