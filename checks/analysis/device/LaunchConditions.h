// Whether the conditions around a launch allow the counts of a witness.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_LAUNCHCONDITIONS_H
#define CUDA_TIDY_ANALYSIS_DEVICE_LAUNCHCONDITIONS_H

#include "analysis/value/HostNumbers.h"
#include "analysis/value/Launches.h"

namespace cuda_tidy {

/// Whether a condition around \p L may rule out some counts. With \p Chosen,
/// one that holds for its numbers does not. With \p Only, nor does one on other
/// counts.
bool mayRuleOutCounts(Unit &U, const Launch &L, HostNumbers *Chosen = nullptr,
                      const Operand &Only = {});

/// The parameters of \p Kernel whose arguments those conditions test.
llvm::SmallVector<const clang::VarDecl *, 1>
testedParameters(Unit &U, const Launch &L, const Function &Kernel);

/// Whether such a condition may keep all large counts from \p L.
bool mayBoundCounts(Unit &U, const Launch &L);

} // namespace cuda_tidy

#endif
