// What the printf checks share. Each edits its own conversions and their
// arguments, so that both fixes apply to one call.

#ifndef CUDA_TIDY_PORTABILITY_PRINTF_PRINTFFIX_H
#define CUDA_TIDY_PORTABILITY_PRINTF_PRINTFFIX_H

#include "portability/printf/FormatCalls.h"

namespace cuda_tidy {

/// All instantiations and expansions of one call.
using FormatSite = llvm::ArrayRef<const FormatCall *>;

/// Whether \p C has `z`, `t`, `j` or `hh`, and so is the concern of
/// cuda-printf-zu-portability alone.
bool isUnportable(const FormatCall::Conversion &C);

/// The argument of \p C if a cast of it would reach printf; else declines.
const clang::Expr *castableArgument(const FormatCall &Call,
                                    const FormatCall::Conversion &C, Fix &F);

/// Declines if a macro uses the format or \p Value outside \p Site.
void checkMacroCopies(Unit &U, const FormatCall &Call, FormatSite Site,
                      const clang::Expr *Value, Fix &F);

/// The edits for the first call of \p Site, unless one of its calls declines.
Fix formatFix(Unit &U, FormatSite Site,
              llvm::function_ref<void(const FormatCall &, Fix &)> Rewrite);

} // namespace cuda_tidy

#endif
