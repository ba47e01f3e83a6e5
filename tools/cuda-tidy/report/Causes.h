// Makes one finding of those with one cause: a macro, or a habit.

#ifndef CUDA_TIDY_REPORT_CAUSES_H
#define CUDA_TIDY_REPORT_CAUSES_H

#include "formats/Fingerprint.h"

namespace cuda_tidy {

/// The first use keeps its place and its fingerprint, and takes the others as
/// notes, with their edits. \p Prints is empty, or has one for each finding.
/// The report of a whole project joins minor findings sooner.
void joinByCause(std::vector<Finding> &Findings,
                 std::vector<Fingerprint> &Prints, bool IsOfProject);

/// Keeps the first few of those notes, for a terminal.
void shortenUses(Finding &F);

} // namespace cuda_tidy

#endif
