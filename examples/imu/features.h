#ifndef IMU_FEATURES_H
#define IMU_FEATURES_H

#include <stdint.h>

#include "contract_data.h"

/* The mean, deviation, min and max of each channel, in g or degrees a second. */
void features_extract(int16_t window[WINDOW_SAMPLES][N_CHANNELS], float features[N_FEATURES]);

#endif
