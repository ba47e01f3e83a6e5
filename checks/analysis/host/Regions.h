// Pieces of memory, and addresses in them.

#ifndef CUDA_TIDY_ANALYSIS_HOST_REGIONS_H
#define CUDA_TIDY_ANALYSIS_HOST_REGIONS_H

#include "analysis/code/UserCode.h"
#include "models/Api.h"
#include "clang/Lex/Preprocessor.h"
#include <map>

namespace cuda_tidy {

/// Two pointers into the same memory share a region. A stream's handle counts
/// as a pointer.
struct Region {
  enum Kind : uint8_t {
    Null,
    Variable,
    Temporary,
    This,
    Allocation,
    /// What a vector or a string holds.
    Elements,
    Stream,
    /// The data of one of PyTorch's tensors.
    Tensor,
    /// What a pointer at (Parent, Offset) pointed to when the function began.
    Given,
    /// Anything else, told apart by the expression that produced it.
    Opaque
  };

  Kind What;
  const clang::Expr *Site = nullptr;
  /// The variable itself, or the variable or field that the pointer was in.
  const clang::ValueDecl *Decl = nullptr;
  const Region *Parent = nullptr;
  int64_t Offset = 0;

  /// For a helper's region as its caller sees it: the helper's own.
  const Region *Original = nullptr;
  /// The function that holds Site.
  const Function *In = nullptr;
  Space Memory = Space::Unknown;
  Allocator By = Allocator::None;
  std::optional<int64_t> Bytes = std::nullopt;
  /// For a stream: whether the legacy default stream waits for it.
  bool IsBlocking = false;
  /// Orders regions alike in every run.
  unsigned Number = 0;

  /// Whether it says by itself where it lies or how it was made.
  bool isOrigin() const { return What != Null && What < Given && What != This; }
  bool isMadeLike(const Region &Other) const {
    return What == Other.What && Memory == Other.Memory && By == Other.By &&
           IsBlocking == Other.IsBlocking;
  }
  /// The variable whose elements it is, if that is a vector on the device.
  const clang::VarDecl *deviceVector() const {
    return What == Elements && Memory == Space::Device && Parent &&
                   Parent->What == Variable
               ? llvm::dyn_cast<clang::VarDecl>(Parent->Decl)
               : nullptr;
  }
  const Region &original() const { return Original ? *Original : *this; }
};

/// Nothing is known of one without a base.
struct Address {
  enum Precision : uint8_t {
    Exact,
    /// The offset holds in the first iteration of a loop.
    FirstIteration,
    Somewhere,
    /// The base stands for several regions that were made alike.
    OneOfSeveral
  };

  const Region *Base = nullptr;
  int64_t Offset = 0;
  Precision Is = Exact;

  bool isExact() const { return Base && Is == Exact; }
  bool isNull() const { return Base && Base->What == Region::Null; }
  bool operator==(const Address &Other) const {
    return Base == Other.Base && Offset == Other.Offset && Is == Other.Is;
  }

  Address plus(std::optional<int64_t> Bytes, Precision How = Exact) const;

  /// What is known of a pointer that is this or \p Other. Null is ignored,
  /// since it cannot be mistaken for any memory.
  Address join(const Address &Other) const;
};

/// A pointer within an object.
struct Slot {
  int64_t Offset;
  const clang::FieldDecl *Field;
};

/// A pointer, a reference or a CUdeviceptr.
bool holdsAddress(clang::QualType Type);

class Regions {
public:
  Regions(const clang::ASTContext &Context, clang::Preprocessor &PP)
      : Context(Context), PP(PP) {}

  /// The start of the one region with the identity of \p Wanted.
  Address get(const Region &Wanted);
  Address null() { return get({Region::Null}); }
  Address variable(const clang::VarDecl &Variable);

  /// Null if an object of \p Type has too many to follow.
  const std::vector<Slot> *slotsOf(clang::QualType Type);

private:
  bool addSlots(clang::QualType Type, Slot At, std::vector<Slot> &Slots);

  const clang::ASTContext &Context;
  clang::Preprocessor &PP;
  std::map<std::tuple<Region::Kind, const void *, const void *, const void *,
                      int64_t>,
           Region>
      All;
  std::map<const void *, std::optional<std::vector<Slot>>> SlotsByType;
};

} // namespace cuda_tidy

#endif
