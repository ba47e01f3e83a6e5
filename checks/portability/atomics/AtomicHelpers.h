// Writes the source of the functions that stand in for missing atomics.

#ifndef CUDA_TIDY_PORTABILITY_ATOMICS_ATOMICHELPERS_H
#define CUDA_TIDY_PORTABILITY_ATOMICS_ATOMICHELPERS_H

#include "arch/Atomics.h"

namespace cuda_tidy {

/// "portableAtomicAdd_block". All types of one function share the name.
std::string helperName(AtomicFunction Function);

/// The type of the same size on which the toolkit's function leaves the same
/// bits: `unsigned long long` for an addition to `int64_t`.
std::optional<AtomicType> exactStandIn(AtomicOverload Overload,
                                       unsigned LongBits);

/// The atomic that the helper needs at the least; none if no helper is right.
std::optional<AtomicOverload> helperFoundation(AtomicOverload Overload,
                                               unsigned LongBits);

/// A block that needs nothing around it and is harmless when repeated. It
/// holds no blank line, and ends with one.
std::string helperSource(AtomicOverload Overload, unsigned LongBits);

/// A block of the same kind that passes every type without a helper on to the
/// toolkit.
std::string forwarderSource(AtomicFunction Function);

/// The macro that one of these blocks defines.
llvm::StringRef guardOf(llvm::StringRef Block);

} // namespace cuda_tidy

#endif
