#include "fix/PortableHelpers.h"
#include "analysis/builds/InactiveCode.h"
#include "fix/InsertionPoint.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cuda_tidy {

std::string portableName(StringRef Name) {
  Name.consume_front("cuda");
  return "portable" + Name.take_front().upper() + Name.drop_front().str();
}

/// Whether each build that compiles \p Use has \p Guard from the same file.
static bool isInReach(Unit &U, StringRef Guard, SourceLocation Use) {
  const MacroInfo *Macro = macroAt(U, Guard, Use);
  if (!Macro ||
      !U.sources().isWrittenInSameFile(Macro->getDefinitionLoc(), Use))
    return false;
  // The innermost branch is the helper's own.
  const auto Around =
      U.conditionals().branchesAround(Macro->getDefinitionLoc());
  return Around.size() < 2 || Around[1].Range.fullyContains(Use);
}

void addHelpers(Unit &U, Fix &F, SourceLocation Use,
                ArrayRef<PortableHelper> Helpers) {
  Preprocessor &PP = U.preprocessor();
  std::string Lines;
  for (const auto &[Name, Source] : Helpers) {
    const std::string Guard =
        StringRef(llvm::convertToSnakeFromCamelCase(Name)).upper();
    if (!PP.isMacroDefined(Guard) &&
        (PP.isMacroDefined(Name) || !U.context()
                                         .getTranslationUnitDecl()
                                         ->lookup(PP.getIdentifierInfo(Name))
                                         .empty()))
      F.decline("the project has its own '" + Name + "'");
    if (!isInReach(U, Guard, Use))
      Lines += llvm::formatv("#ifndef {0}\n#define {0}\n{1}#endif\n\n", Guard,
                             Source);
  }
  if (Lines.empty())
    return;
  const SourceLocation Place = fileScopeBefore(U, Use);
  if (Place.isInvalid())
    return F.decline("this file is included inside a declaration, where a "
                     "helper cannot go");
  insertLines(U, F, Place, Lines);
}

} // namespace cuda_tidy
