// --help: examples, cuda-tidy's options, then clang-tidy's.

#ifndef CUDA_TIDY_MANUAL_HELP_H
#define CUDA_TIDY_MANUAL_HELP_H

namespace cuda_tidy {

void printHelp();

} // namespace cuda_tidy

#endif
