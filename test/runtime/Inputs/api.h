void declared_in_a_header(float *v);
void finish(float *v);
void free_pool(void *p);
inline void unused_here(void *p) { cudaFree(p); }
