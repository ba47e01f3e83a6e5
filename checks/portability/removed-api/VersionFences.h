// The `#if` lines that keep code from newer toolkits.

#ifndef CUDA_TIDY_PORTABILITY_REMOVED_API_VERSIONFENCES_H
#define CUDA_TIDY_PORTABILITY_REMOVED_API_VERSIONFENCES_H

#include "analysis/preprocessor/Variants.h"
#include "arch/RemovedApis.h"

namespace cuda_tidy {

/// The macros that tell the version, as \p Release would define them.
Build buildWith(Unit &U, ToolkitVersion Release);

/// Whether \p Release would read the text at \p Loc, which this parse has read.
bool isReadBy(Unit &U, ToolkitVersion Release, clang::SourceLocation Loc);

/// Whether a test that no Build can evaluate keeps \p W, a use of \p Api, from
/// newer toolkits. It asks `__has_include`, or has a macro that only the build
/// system defines. Either that is compared with a version, as in
/// `#if MY_CUDA < 13000`, or the branch holds only what needs a version test.
bool isFencedOtherwise(Unit &U, const RemovedApi &Api, const TextToken &W,
                       const Variants &Text);

/// Whether some macros of the build would lead a toolkit without \p Api to \p
/// W, which this parse has left out.
bool mayBeBuiltWith(Unit &U, const RemovedApi &Api, const TextToken &W,
                    const Variants &Text);

} // namespace cuda_tidy

#endif
