// Makes one finding of those that one macro causes at each of its uses.

#ifndef CUDA_TIDY_REPORT_CAUSES_H
#define CUDA_TIDY_REPORT_CAUSES_H

#include "formats/Fingerprint.h"

namespace cuda_tidy {

/// The first use keeps its place and its fingerprint, and takes the others as
/// notes, with their edits. \p Prints is empty, or has one for each finding.
void joinByCause(std::vector<Finding> &Findings,
                 std::vector<Fingerprint> &Prints);

} // namespace cuda_tidy

#endif
