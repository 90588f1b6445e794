/* clang-format off */
/* Written by `golden-guard update` from the contract. Edit the contract, not this file. */
#ifndef GG_CONTRACT_D5A07FE0A05F_H
#define GG_CONTRACT_D5A07FE0A05F_H

#define CONTRACT_HASH "d5a07fe0a05f"

#define SAMPLE_RATE_HZ 50
#define WINDOW_MS 2000
#define WINDOW_SAMPLES 100
#define SAMPLE_INTERVAL_MS 20.0f
#define SAMPLE_INTERVAL_MS_F64 20.0
#define CHANNELS {"ax", "ay", "az", "gx", "gy", "gz"}
#define CHANNELS_AX 0
#define CHANNELS_AY 1
#define CHANNELS_AZ 2
#define CHANNELS_GX 3
#define CHANNELS_GY 4
#define CHANNELS_GZ 5
#define N_CHANNELS 6
#define STATS {"mean", "std", "min", "max"}
#define STATS_MEAN 0
#define STATS_STD 1
#define STATS_MIN 2
#define STATS_MAX 3
#define N_STATS 4
#define N_FEATURES 24
#define FEATURE_LAYOUT "channel_major"
#define STD_DDOF 0
#define ACCEL_TICKS_PER_G 4096.0f
#define ACCEL_TICKS_PER_G_F64 4096.0
#define GYRO_TICKS_PER_DPS 16.384f
#define GYRO_TICKS_PER_DPS_F64 16.384
#define SENTINEL_MISSING (-32768.0f)
#define SENTINEL_MISSING_F64 (-32768.0)
#define GOLDEN_REL_TOL 0.0001f
#define GOLDEN_REL_TOL_F64 0.0001
#define GOLDEN_ABS_TOL 0.001f
#define GOLDEN_ABS_TOL_F64 0.001
#define DETECTION_THRESHOLD ("DETECTION_THRESHOLD is undecided in the contract" +)
#define ALERT_HOLD_S ("ALERT_HOLD_S is undecided in the contract" +)

#endif
