// Makes one finding of the copies that passes and files produce.

#ifndef CUDA_TIDY_RUN_MERGE_H
#define CUDA_TIDY_RUN_MERGE_H

#include "run/Finding.h"
#include <set>

namespace cuda_tidy {

/// The result is sorted by place. A fix is dropped, with a note, if a copy
/// declined it or wants other text in the same place. One that a copy has on a
/// note stays there.
std::vector<Finding> mergeFindings(std::vector<Finding> Copies);

/// Whether \p E adds whole lines, such as a helper or an include. Those can be
/// shared by several fixes, and follow each other in any order.
bool insertsLines(const Edit &E);

bool isSameEdit(const Edit &A, const Edit &B);

/// A set of edits, for fixes with too many to compare in pairs.
class DistinctEdits {
public:
  explicit DistinctEdits(llvm::ArrayRef<Edit> Edits = {});

  /// False if the same edit is there already.
  bool add(const Edit &E);

private:
  std::set<std::tuple<unsigned, unsigned, std::string, std::string>> Keys;
};

/// Whether applying both could garble either.
bool areInConflict(const Edit &A, const Edit &B);

/// Adds the new ones among \p Parts. False if one is in conflict with \p Whole.
bool addParts(std::vector<Edit> &Whole, llvm::ArrayRef<Edit> Parts);

/// Code runs wherever either says.
void joinReach(Reach &Into, const Reach &More);

} // namespace cuda_tidy

#endif
