void fuse(const float *accel, const float *gyro, int n, float *fused);
void extremes(const float *fused, int n, float ends[2]);
