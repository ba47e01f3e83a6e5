struct Model {
  explicit Model(int device);
  void step();
  void flush();
};
void finish();
