// Objects whose destructor frees memory, and whose copy shares it.
// RUN: %tidy -checks='-*,cuda-use-after-free' %s -- %cuda_flags \
// RUN:   | FileCheck %s --implicit-check-not='{{[.]cu:[0-9:]+ (warning|error)}}'
struct Matrix {
  float *cells;
  explicit Matrix(int n) { cudaMalloc(&cells, n * sizeof(float)); }
  ~Matrix() {
    if (cells != nullptr)
      cudaFree(cells);
  }
};

__global__ void clear(Matrix m) { m.cells[threadIdx.x] = 0; }

void launch() {
  Matrix m(32);
  clear<<<1, 32>>>(m);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the copy shares 'cells' with the original
  // CHECK: note: the destructor releases it here
}

void resize(Matrix &m) {
  m = Matrix(64);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the copy shares 'cells'
}

struct Layer {
  Matrix weights;
};
void train(Layer layer);
void fit(Layer &layer) {
  train(layer);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the copy shares 'cells'
}

class Queue {
  cudaStream_t stream;
  void close() { cudaStreamDestroy(stream); }

public:
  ~Queue() { close(); }
};
void drain(Queue queue);
void finish(Queue &queue) {
  drain(queue);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the copy shares 'stream'
}

Matrix make() {
  Matrix m(32);
  return m;
}
void takeOver(Matrix &from) {
  Matrix made = make(), moved = from;
  from.cells = nullptr;
  clear<<<1, 32>>>(Matrix(32));
}

struct View {
  float *cells;
  bool owns;
  ~View() {
    if (owns)
      cudaFree(cells);
  }
};
struct Deep {
  float *cells;
  Deep(const Deep &);
  ~Deep() { cudaFree(cells); }
};
void use(View, Deep);
void harmless(View &view, Deep &deep) { use(view, deep); }

template <bool Owns> struct Span {
  float *cells = nullptr;
  void allocate() { cudaMalloc(&cells, 4); }
  ~Span() {
    if (Owns)
      cudaFree(cells);
  }
};
void look(Span<false>);
void reset(Span<false> &borrowed, Span<true> &owned) {
  look(borrowed);
  Span<true> old = owned;
  owned.allocate();
  owned = Span<true>();
}
