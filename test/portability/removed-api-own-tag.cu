// CUDA 13 has no cub::Sum, so this declares the user's own class.
// REQUIRES: cuda13
// RUN: %cuda_tidy --checks='-*,cuda-removed-api' --arch=sm_80 %s -- | count 0
#include <cub/block/block_reduce.cuh>
using namespace cub;

namespace app {
using Tag = struct Sum *;
}
