// cuda-removed-api: a part of the toolkit that CUDA 12 or 13 removed.
//
//   cudaThreadSynchronize(); // removed in CUDA 13

#include "CudaCheck.h"
#include "portability/removed-api/CaseFix.h"
#include "portability/removed-api/DebugFlags.h"
#include "portability/removed-api/FunctorBaseFix.h"
#include "portability/removed-api/OldDispatches.h"
#include "portability/removed-api/PropertyFix.h"
#include "portability/removed-api/ReferenceFix.h"
#include "portability/removed-api/Replacements.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class RemovedApiCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

  bool isLanguageVersionSupported(const LangOptions &) const override {
    return true;
  }

private:
  void checkUnit(Unit &U, const Pass &P) override;
  void checkTargets(Unit &U);
  void checkInactive(Unit &U);
  void noteUses(Unit &U, SourceLocation Type);

  const StringRef Dropped = Options.getLocalOrGlobal(DroppedTargetsOption, "");
  const bool Migrates = !Options.getLocalOrGlobal(MigratesOption, "").empty();
};

} // namespace

static std::string describe(const RemovedApi &Api) {
  const std::string Name = Api.Name.str();
  const std::string Removed =
      " removed in CUDA " + Api.Release.getAsString() + "; " + Api.Advice.str();
  switch (Api.Kind) {
  case RemovedApi::Template:
    return Name + " references were" + Removed;
  case RemovedApi::Field:
    return "'cudaDeviceProp::" + Name + "' was" + Removed;
  case RemovedApi::Signature:
    return "this form of '" + Name + "' was" + Removed;
  case RemovedApi::DeviceCall:
    return "'" + Name + "' in device code was" + Removed;
  case RemovedApi::NeedsInclude:
    return "'" + Name + "' does not come with this toolkit's other headers; " +
           "include <" + Api.Replacement.str() + ">";
  case RemovedApi::PointerField:
    return "'cudaPointerAttributes::" + Name + "' was" + Removed;
  case RemovedApi::OldDefault:
    return "'" + Name +
           "' is no longer the default, so this parameter takes no plain "
           "device_vector; use " +
           Api.Replacement.str();
  case RemovedApi::Plain:
  case RemovedApi::Header:
    return "'" + Name + "' was" + Removed;
  }
  llvm_unreachable("unknown kind");
}

static Fix repair(Unit &U, const RemovedUse &Use) {
  if (Use.Api->Kind == RemovedApi::Field)
    return queryAttribute(U, Use);
  if (isFunctorBase(*Use.Api))
    return dropFunctorBase(U, Use);
  if (concernsReferences(*Use.Api))
    return U.get<ReferenceFixes>().take(Use);
  if (Use.Api->Replacement.empty() && Use.Name.near(-1).is("case"))
    return fenceCase(U, Use);
  return replaceName(U, Use);
}

void RemovedApiCheck::checkTargets(Unit &U) {
  const std::optional<TargetSpec> Spec =
      llvm::expectedToOptional(TargetSpec::parse(Dropped));
  if (!Spec || Spec->empty())
    return;
  const TargetList Targets = Spec->resolve({});
  TargetList Instead;
  unsigned Release = 0;
  for (const Target T : Targets) {
    addTargets(Instead, {successorOf(T)});
    Release = std::max(
        Release,
        gpuOf(T).LastToolkit.value_or(ToolkitVersion()).getMajor() + 1);
  }
  report(U.sources().getLocForStartOfFile(U.sources().getMainFileID()),
         DroppedTargetsPrefix + targetNames(Targets) + ", which CUDA " +
             Twine(Release) + " no longer compiles for; name " +
             targetNames(Instead) + " or later");
}

/// Only a new name is safe in code that no parse has seen.
void RemovedApiCheck::checkInactive(Unit &U) {
  for (const RemovedUse &Use : U.get<RemovedUses>().inactive(U)) {
    Fix F;
    if (Use.Api->Kind == RemovedApi::Plain && Use.Api->scope().empty() &&
        !Use.Api->Replacement.empty())
      F = replaceName(U, Use);
    else
      F.decline("run again with the macros that select this branch");
    report(Use.Name->Loc, "in an inactive branch, " + describe(*Use.Api), F);
  }
}

/// The fetches and settings of the references that are declared with \p Type no
/// longer compile either. A bind has a finding of its own.
void RemovedApiCheck::noteUses(Unit &U, SourceLocation Type) {
  llvm::SmallSetVector<SourceLocation, 8> Places;
  for (const Reference &R : U.get<References>().all())
    if (U.sources().getSpellingLoc(R.Written.getBeginLoc()) == Type)
      for (const ReferenceUse &Use : R.Uses)
        if (Use.What != ReferenceUse::Bind)
          Places.insert(
              (Use.What == ReferenceUse::Fetch ? Use.Callee : Use.Name)->Use);
  for (const SourceLocation Place : Places)
    note(Place, SameCauseNote);
}

void RemovedApiCheck::checkUnit(Unit &U, const Pass &) {
  checkTargets(U);
  if (Migrates)
    checkInactive(U);
  for (const ParsedNames::Call *Call : callsWithDebugFlag(U))
    report(Call->Callee->getBeginLoc(),
           "this form of '" + Call->Candidate->getName() +
               "' was removed in CUDA 13; leave out the last argument, "
               "debug_synchronous",
           dropDebugFlag(U, *Call));
  for (const auto &[Loc, Repair] : oldDispatchesIn(U))
    report(Loc, oldDispatch().Advice, Repair);
  llvm::DenseSet<std::pair<SourceLocation, const RemovedApi *>> Reported;
  for (const RemovedUse &Use : U.get<RemovedUses>().all()) {
    const RemovedApi &Api = *Use.Api;
    const TextToken Name = Use.Name.near(0);
    if (!Reported.insert({Name.Use, &Api}).second)
      continue;
    report(Name.Use, describe(Api), repair(U, Use));
    blameSpelling(Name.Loc);
    if (Name.Use != Name.Loc)
      note(Name.Loc, "the macro names it here");
    if (Api.Kind == RemovedApi::Template)
      noteUses(U, Name.Loc);
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
createRemovedApiCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<RemovedApiCheck>(Name, Context);
}

} // namespace cuda_tidy
