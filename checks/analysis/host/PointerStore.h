// The pointers that memory holds at one point of a function.

#ifndef CUDA_TIDY_ANALYSIS_HOST_POINTERSTORE_H
#define CUDA_TIDY_ANALYSIS_HOST_POINTERSTORE_H

#include "analysis/host/Regions.h"
#include "llvm/ADT/SetVector.h"

namespace cuda_tidy {

/// What all stores of one function share.
struct CallFrame {
  Regions &All;
  const clang::FunctionDecl &Decl;
  /// Own variables whose address is kept somewhere, at any time.
  llvm::SmallPtrSet<const Region *, 8> Escaped;

  /// Whether \p R ends with the call.
  bool owns(const Region &R) const;

  /// Whether only code that names \p R can change it.
  bool isPrivate(const Region &R) const {
    return owns(R) && !Escaped.contains(&R);
  }
};

class PointerStore {
public:
  struct Cell {
    const Region *Base;
    int64_t Offset;

    bool operator<(const Cell &Other) const {
      return std::pair(Base->Number, Offset) <
             std::pair(Other.Base->Number, Other.Offset);
    }
  };

  explicit PointerStore(const CallFrame &Own) : Own(&Own) {}

  /// The pointer at \p Place, which is read as \p Holder.
  Address load(Address Place, const clang::ValueDecl *Holder) const;
  void store(Address Place, Address Value);

  void forget(const Region &R);
  /// Forgets all that unknown code could change.
  void forgetShared();
  void forgetEscaped();

  /// Keeps what also holds in \p Other. Returns whether anything was lost.
  bool join(const PointerStore &Other);

  const std::map<Cell, Address> &cells() const { return Cells; }
  llvm::ArrayRef<const Region *> forgotten() const {
    return Forgotten.getArrayRef();
  }
  bool hasForgottenShared() const { return HasForgottenShared; }

private:
  bool comesFromCaller(const Region &R) const;

  const CallFrame *Own;
  std::map<Cell, Address> Cells;
  /// Regions whose other cells no longer hold what the caller put there.
  llvm::SmallSetVector<const Region *, 4> Forgotten;
  bool HasForgottenShared = false;
};

} // namespace cuda_tidy

#endif
