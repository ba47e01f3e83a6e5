__device__ inline void included(double *d) { atomicAdd(d, 1.0); }
