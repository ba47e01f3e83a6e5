__global__ void scale(float *x) { *x = *x * 0.1; }
static_assert(sizeof(NAME) == 4, "NAME is a string of three characters");
int main() { scale<<<1, 1>>>(nullptr); return cudaGetLastError(); }
