// Finds the headers that NVIDIA's wheels install.

#ifndef CUDA_TIDY_COMMAND_NVIDIAWHEELS_H
#define CUDA_TIDY_COMMAND_NVIDIAWHEELS_H

#include "command/Command.h"

namespace cuda_tidy {

/// The folders such as `site-packages/nvidia/cu13`, each laid out as a toolkit,
/// the nearest environment's first.
const Strings &wheelToolkits();

/// Their include folders, since pip may have spread one toolkit over several
/// environments. Then those of libraries with a folder of their own: cuDNN,
/// NCCL, and all that a PyTorch for CUDA 12 brings.
Strings wheelIncludeFolders();

} // namespace cuda_tidy

#endif
