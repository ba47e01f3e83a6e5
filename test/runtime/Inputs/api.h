void declared_in_a_header(float *v);
void finish(float *v);
