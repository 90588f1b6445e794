#include <stdint.h>
typedef struct envelope envelope_t;
envelope_t *envelope_create(int frame_length);
float envelope_frame(envelope_t *handle, const int16_t *frame);
void envelope_destroy(envelope_t *handle);
