// Launches with numbers in place of their sizes, which a simulation can replay.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_WITNESSES_H
#define CUDA_TIDY_ANALYSIS_DEVICE_WITNESSES_H

#include "analysis/device/Simulator.h"
#include "analysis/value/Launches.h"

namespace cuda_tidy {

/// The memory that a launch gives to a pointer among the parameters.
struct Buffer {
  /// From the pointer to the end of the allocation, and back to its start.
  int64_t After = 0, Before = 0;
  const clang::Expr *Allocated = nullptr;
};

struct Witness {
  BlockShape Shape;
  /// Null for a launch in another file.
  const Launch *From = nullptr;
  std::map<ParameterPart, Buffer> Buffers = {};
  /// The pointer parameters whose memory comes from outside the function.
  llvm::SmallVector<const clang::VarDecl *, 4> Foreign = {};
  /// What each count that the grid is computed from was set to; 0 if there is
  /// none. Memory of a constant size may be a capacity that the counts are kept
  /// within, so such a witness has only the sizes that grow with them.
  int64_t Count = 0;
  /// How many items each side of the grid is for, where it is rounded up and so
  /// has more threads; else 0.
  std::array<int64_t, 3> Items{};
  /// Whether the grid has a block to spare for a whole number of blocks, as it
  /// does if it is for one item more than the count.
  bool HasSpareBlock = false;
  /// Whether a condition around the launch may rule that count out.
  bool IsOptional = false;
  bool HasSeveralBlocks = false;
  /// The dynamic shared memory; 0 if its size is not known.
  int64_t SharedBytes = 0;
  /// Whether the width of the block is a variable, which was given a number
  /// too.
  bool IsBlockChosen = false;
  /// The parameter that was given Count, if the grid does not rest on it.
  const clang::VarDecl *LoopBound = nullptr;
  /// Whether it is the dynamic shared memory that rests on Count.
  bool IsOfSharedSize = false;
  /// The same launch for WholeCount, with no thread too many.
  BlockShape Whole = {};

  /// A whole number of any usual block.
  static constexpr int64_t WholeCount = 1024;

  /// For a note on one that has a count.
  std::string assumption() const;
};

class Witnesses {
public:
  explicit Witnesses(Unit &U);

  /// For each distinct launch whose block is known: one with its constants, and
  /// one with a number for the counts behind its grid.
  llvm::ArrayRef<Witness> of(const Function &Kernel);

  /// For each launch here whose grid is rounded up: one whose last block has
  /// threads too many. It has no buffers, and all memory that is not padded
  /// counts as foreign.
  std::vector<Witness> roundedUp(const Function &Kernel);

  /// For each launch here of a kernel that loops over the grid up to an
  /// argument: one where that count just fills the first block.
  std::vector<Witness> ofOneRound(const Program &Kernel);

private:
  std::vector<Witness> find(const Function &Kernel);

  Unit &U;
  std::map<const Function *, std::vector<Witness>> Known;
  llvm::DenseMap<const Function *, llvm::SmallVector<const Launch *, 1>>
      Written;
};

/// For a launch whose dynamic shared memory grows with one count that \p Kernel
/// is given too. It has no buffers.
std::optional<Witness> witnessOfSharedSize(Unit &U, const Launch &L,
                                           const Function &Kernel,
                                           int64_t Count);

} // namespace cuda_tidy

#endif
