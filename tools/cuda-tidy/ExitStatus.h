// Users' scripts depend on these.

#ifndef CUDA_TIDY_EXITSTATUS_H
#define CUDA_TIDY_EXITSTATUS_H

namespace cuda_tidy {

constexpr int Analysed = 0;
/// Every file was analysed, and a finding counts as an error.
constexpr int FoundErrors = 1;
/// Bad usage, a file that was not analysed, or a fix that was refused.
constexpr int NotAnalysed = 2;

} // namespace cuda_tidy

#endif
