// Edits that are applied together, or the reason why there are none.

#ifndef CUDA_TIDY_FIX_FIX_H
#define CUDA_TIDY_FIX_FIX_H

#include "Protocol.h"
#include "clang/Basic/Diagnostic.h"

namespace cuda_tidy {

class Fix {
public:
  /// A fix that may change an argument which a macro also quotes. A checking
  /// macro quotes its call for a message, which should follow the change.
  static Fix ofCheckedCall() {
    Fix F;
    F.MayChangeQuoted = true;
    return F;
  }
  bool mayChangeQuoted() const { return MayChangeQuoted; }

  void add(const clang::FixItHint &Edit) { Edits.push_back(Edit); }

  /// The first reason stands. It completes "no automatic fix: ...".
  void decline(const llvm::Twine &Why) {
    if (Reason.empty())
      Reason = Why.str();
  }

  /// The fix is right for the uses in this unit, and perhaps for no others.
  void holdBack(const llvm::Twine &Why) {
    if (Condition.UnseenUses.empty())
      Condition.UnseenUses = Why.str();
  }

  /// The fix is right only for the types that this unit has there, or where
  /// \p Precision stands for double.
  void restOnTypes(llvm::StringRef Precision) {
    Condition.RestsOnTypes = true;
    Condition.Precision = Precision;
  }

  /// Other findings, of any file, have more parts of this fix under \p Key.
  void joinBy(const llvm::Twine &Key) {
    Condition.JoinedBy.push_back(Key.str());
  }
  void shareName(llvm::StringRef Name) {
    Condition.SharedNames.push_back(Name.str());
  }

  /// It is wrong if a file out of sight launches \p Kernel.
  void restOnLaunchesOf(llvm::StringRef Kernel) {
    Condition.Kernels.push_back(Kernel.str());
  }

  /// It is wrong if another file has both \p Call and \p Name.
  void addHazard(llvm::StringRef Call, llvm::StringRef Name,
                 bool Spreads = false) {
    Condition.Hazards.push_back({Call.str(), Name.str(), Spreads});
  }

  /// It is wrong if a file objects to \p Topic.
  void addTopic(std::string Topic) {
    Condition.Topics.push_back(std::move(Topic));
  }

  /// A fix with no edits, for another finding that this one mends.
  Fix withoutEdits() const {
    Fix Part = *this;
    Part.Edits.clear();
    return Part;
  }

  bool isDeclined() const { return !Reason.empty(); }
  llvm::StringRef reason() const { return Reason; }
  const FixCondition &condition() const { return Condition; }
  llvm::ArrayRef<clang::FixItHint> edits() const {
    return isDeclined() ? llvm::ArrayRef<clang::FixItHint>() : Edits;
  }

private:
  llvm::SmallVector<clang::FixItHint> Edits;
  std::string Reason;
  FixCondition Condition;
  bool MayChangeQuoted = false;
};

} // namespace cuda_tidy

#endif
