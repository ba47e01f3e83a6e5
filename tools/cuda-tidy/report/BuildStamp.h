// --stamp and --depfile: let a build system repeat a run only when needed.

#ifndef CUDA_TIDY_REPORT_BUILDSTAMP_H
#define CUDA_TIDY_REPORT_BUILDSTAMP_H

#include "Session.h"
#include "llvm/Support/Chrono.h"

namespace cuda_tidy {

/// The stamp gets the time \p Start, so that a file saved during the run is
/// newer.
llvm::Error writeBuildStamp(const Options &Given,
                            llvm::ArrayRef<Outcome> Outcomes,
                            llvm::sys::TimePoint<> Start);

} // namespace cuda_tidy

#endif
