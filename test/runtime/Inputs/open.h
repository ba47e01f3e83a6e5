struct Open {
  float *data;
};
extern float *exported;
