// Flags of GCC's that clang knows, and still refuses for a value or a target.

#ifndef CUDA_TIDY_COMMAND_REFUSEDFLAGS_H
#define CUDA_TIDY_COMMAND_REFUSEDFLAGS_H

#include "command/Command.h"

namespace cuda_tidy {

/// Keeps to the host's pass what clang refuses for the device, and counts as
/// unknown what it refuses for the host too. Clang itself is asked.
void setAsideRefusedFlags(Command &Result);

} // namespace cuda_tidy

#endif
