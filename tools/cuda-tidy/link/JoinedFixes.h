// Makes one fix of the parts that several findings and files have.

#ifndef CUDA_TIDY_LINK_JOINEDFIXES_H
#define CUDA_TIDY_LINK_JOINEDFIXES_H

#include "run/Finding.h"

namespace cuda_tidy {

/// Each finding with a part gets all the edits, so that none is ever applied
/// alone. If one part is declined or in doubt, so is the whole.
void joinFixesAcrossFiles(std::vector<Finding> &Findings);

} // namespace cuda_tidy

#endif
