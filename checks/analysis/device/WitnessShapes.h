// What all kinds of witness are built from: a launch's sizes and arguments as
// numbers.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_WITNESSSHAPES_H
#define CUDA_TIDY_ANALYSIS_DEVICE_WITNESSSHAPES_H

#include "analysis/device/Witnesses.h"
#include "analysis/value/HostNumbers.h"

namespace cuda_tidy {

/// The odd one fills no whole blocks, but still suits code that takes 2, 4 or 8
/// elements at a time.
constexpr int64_t EvenCount = Witness::WholeCount, OddCount = 1000;
constexpr int64_t UsualWidth = 128;

using Sides = std::array<unsigned, 3>;

/// None unless each is known, and from 1 to that of \p Most.
std::optional<Sides> sidesOf(HostNumbers &Numbers, const Operand &Size,
                             const Extent &Most, bool MayChoose);

BlockShape shapeOf(const Launch &L, const Function &Kernel, Sides Block,
                   std::optional<Sides> Grid, HostNumbers &Numbers);

/// Gives \p W the sizes of the memory that its launching function allocates.
void addBuffers(Unit &U, HostNumbers &Numbers, Witness &W);

} // namespace cuda_tidy

#endif
