// The texture and surface references of a unit, and what the code does with
// each. Uses are read from tokens, so that inactive branches have theirs too.

#ifndef CUDA_TIDY_PORTABILITY_REMOVED_API_REFERENCES_H
#define CUDA_TIDY_PORTABILITY_REMOVED_API_REFERENCES_H

#include "portability/removed-api/RemovedUses.h"

namespace cuda_tidy {

struct Reference;

struct ReferenceUse {
  enum Kind : uint8_t {
    /// `tex2D(t, x, y)`, `surf2Dwrite(v, s, x, y)`
    Fetch,
    /// `cudaBindTexture(0, t, p, n)`, `cudaUnbindTexture(t)`
    Bind,
    /// `t.filterMode`
    Setting,
    /// `helper(t)`, of the user's own
    Argument
  };

  Kind What;
  TokenInText Name;
  /// The function's name, for a fetch or a bind.
  TokenInText Callee = {};
  /// What an argument is given to.
  const Reference *Parameter = nullptr;
};

/// One declaration of a variable or a parameter.
struct Reference {
  const clang::VarDecl *Decl;
  /// Its class. The second is null for a typedef and for `textureReference`.
  clang::TypeLoc Written;
  clang::TemplateSpecializationTypeLoc Type;
  bool IsSurface;
  /// An earlier declaration of the same, or null.
  const Reference *Earlier = nullptr;
  std::vector<ReferenceUse> Uses = {};
  /// The first use that is none of those kinds.
  clang::SourceLocation OtherUse = {};
};

/// Of `texture<>` or `surface<>`, or of a function that binds or unbinds one.
bool concernsReferences(const RemovedApi &Api);

/// Which argument of the binding function \p Name is the reference.
std::optional<unsigned> referenceArgumentOf(llvm::StringRef Name);

class References {
public:
  explicit References(Unit &U);

  const std::deque<Reference> &all() const { return All; }

private:
  class Reader;

  void addUses(llvm::ArrayRef<TextToken> Text,
               llvm::ArrayRef<llvm::StringRef> Hidden = {});
  Reference *guess(const TextToken &Name);
  void findOtherUses();

  Unit &U;
  std::deque<Reference> All;
  llvm::StringMap<llvm::SmallVector<Reference *, 1>> ByName;
  /// What the AST says of a name, by where it is spelled. Null for any other
  /// declaration of that name.
  llvm::DenseMap<clang::SourceLocation, llvm::SmallVector<Reference *, 1>>
      Named;
  llvm::DenseMap<clang::SourceLocation, const Reference *> PassedTo;
  llvm::DenseSet<clang::SourceLocation> Understood;
};

} // namespace cuda_tidy

#endif
