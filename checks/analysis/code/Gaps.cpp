#include "analysis/code/Gaps.h"
#include "Protocol.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cuda_tidy {

static StringRef describe(GapCause Cause) {
  switch (Cause) {
  case GapCause::Nesting:
    return "its code is nested too deeply";
  case GapCause::Size:
    return "it is too large";
  case GapCause::CallDepth:
    return "its calls are nested too deeply";
  case GapCause::Recursion:
    return "it depends on a recursive call";
  case GapCause::JumpIntoLoop:
    return "its code jumps into a loop";
  case GapCause::ValueDepth:
    return "it depends on too long a chain of operations";
  case GapCause::Simulation:
    return "it takes too long to simulate";
  case GapCause::BlockSize:
    return "no launch gives its block size, and no usual size fits it";
  case GapCause::Search:
    return "too much happens between two waits for the GPU";
  case GapCause::CompileError:
    return CompileErrorCause;
  case GapCause::None:
    break;
  }
  llvm_unreachable("a gap has a cause");
}

static const FunctionDecl *asWritten(const FunctionDecl *F) {
  const FunctionDecl *Pattern = F->getTemplateInstantiationPattern();
  return Pattern ? Pattern : F;
}

Gaps::Entry &Gaps::entryOf(const FunctionDecl &In, GapCause Cause) {
  const SourceLocation Name =
      U.sources().getFileLoc(asWritten(&In)->getLocation());
  return All.try_emplace({Name, Cause}, Entry{&In, {}}).first->second;
}

void Gaps::startCheck(StringRef Check, const Pass &P) {
  const bool IsFirst = std::exchange(RunningCheck, Check).empty();
  if (!IsFirst)
    return;
  ForHost = P.isSeenByHost(Varies::Never);
  ForDevice = !P.targetsWhere(Varies::Never).empty();
  for (const FunctionDecl *Lost : U.code().failedInstantiations())
    if (Lost->hasAttr<CUDAGlobalAttr>() || Lost->hasAttr<CUDADeviceAttr>()
            ? ForDevice
            : ForHost)
      entryOf(*Lost, GapCause::CompileError);
}

void Gaps::add(ArrayRef<Gap> Found) {
  for (const auto [In, Cause] : Found)
    if (Cause != GapCause::None &&
        ((ForHost && In->runsOnHost()) || (ForDevice && In->runsOnDevice())))
      entryOf(In->decl(), Cause).Checks.insert(RunningCheck);
}

std::vector<Gaps::Warning> Gaps::take() {
  std::vector<Warning> Warnings;
  for (const auto &[Key, Found] : std::exchange(All, {})) {
    const std::string Name = isLambdaCallOperator(Found.In)
                                 ? "this lambda"
                                 : "'" + Found.In->getNameAsString() + "'";
    const std::string Checks =
        Found.Checks.empty() ? "any check" : llvm::join(Found.Checks, ", ");
    const bool IsInCall =
        Key.second == GapCause::CompileError && !Found.Checks.empty();
    Warnings.push_back(
        {Key.first,
         (Name + Twine(" was not analysed in full by ") + Checks + ": " +
          (IsInCall ? "a call in it or " : "") + describe(Key.second))
             .str(),
         U.sources()
             .getExpansionRange(asWritten(Found.In)->getSourceRange())
             .getAsRange()});
  }
  return Warnings;
}

} // namespace cuda_tidy
