// Where a pointer points: pageable, pinned, device or managed memory.

#ifndef CUDA_TIDY_ANALYSIS_HOST_ORIGINS_H
#define CUDA_TIDY_ANALYSIS_HOST_ORIGINS_H

#include "analysis/host/EventGraphs.h"

namespace cuda_tidy {

/// A function's flow says where its own pointers come from. For a pointer that
/// it finds in a field or a variable, this asks what the whole unit puts there.
class Origins {
public:
  explicit Origins(Unit &U);

  /// The allocation, variable or stream behind \p Pointer, or one of several
  /// that were made alike. Null if it is not known.
  const Region *of(const Address &Pointer);

  /// The same for all that the unit puts in a variable or a field.
  const Region *ofHolder(const clang::ValueDecl &Decl);

  Space spaceOf(const Address &Pointer);

  /// Whether the unit pins memory that it did not allocate itself.
  bool registersAnything() const { return RegistersAnything; }

private:
  struct Holder {
    llvm::SmallVector<Address, 2> Stored;
    /// It is also written in a way that no flow records.
    bool IsOpen = false;
    std::optional<const Region *> Origin;
  };

  void findOtherWrites();

  Unit &U;
  std::map<const clang::ValueDecl *, Holder> Holders;
  llvm::DenseSet<const clang::Expr *> Recorded;
  bool KnowsOtherWrites = false;
  unsigned Depth = 0;
  llvm::SmallPtrSet<const Region *, 4> Registered;
  bool RegistersAnything = false;
};

} // namespace cuda_tidy

#endif
