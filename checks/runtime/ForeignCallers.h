// Calls from other files that count on a function to go on after a failure. A
// check that is added to the function would stop them.

#ifndef CUDA_TIDY_RUNTIME_FOREIGNCALLERS_H
#define CUDA_TIDY_RUNTIME_FOREIGNCALLERS_H

#include "analysis/code/Unit.h"

namespace cuda_tidy {

/// The topic of the fixes that check an allocation in \p Callee.
std::string testedPointerTopic(const clang::FunctionDecl &Callee);

/// The topic of those that check a launch which is empty if the parameter
/// \p Index of \p Callee is 0.
std::string zeroArgumentTopic(const clang::FunctionDecl &Callee,
                              unsigned Index);

/// Objects to the topics that this unit's calls into other files speak against.
/// Several checks ask for it, and the unit builds it once.
struct ObjectionsAsCaller {
  explicit ObjectionsAsCaller(Unit &U);
};

} // namespace cuda_tidy

#endif
