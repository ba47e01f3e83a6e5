// cuda-removed-api: a part of the runtime or driver API that CUDA 12 or 13
// removed.
//
//   cudaThreadSynchronize(); // removed in CUDA 13

#include "CudaCheck.h"
#include "analysis/builds/InactiveCode.h"
#include "portability/removed-api/RemovedUses.h"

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
};

} // namespace

static std::string describe(const RemovedApi &Api) {
  const std::string Name = Api.Name.str();
  switch (Api.Kind) {
  case RemovedApi::Template:
    return Name + " references were";
  case RemovedApi::Field:
    return "'cudaDeviceProp::" + Name + "' was";
  case RemovedApi::Signature:
    return "this form of '" + Name + "' was";
  case RemovedApi::Plain:
  case RemovedApi::Header:
    return "'" + Name + "' was";
  }
  llvm_unreachable("unknown kind");
}

static Fix rename(Unit &U, const RemovedUse &Use) {
  Fix F;
  const StringRef New = Use.Api->Replacement;
  if (New.empty())
    return F;
  if (Use.Loc != Use.Spelling)
    F.decline("the name is inside the body of a macro");
  if (Use.IsReplacementTaken)
    F.decline("the project has its own '" + New + "'");
  if (U.get<InactiveCode>().lacks(New, Use.Api->Name))
    F.decline("another build has its own '" + Use.Api->Name + "'");
  U.edits().replaceInToken(F, Use.Loc, Use.Api->Name, New);
  return F;
}

void RemovedApiCheck::checkUnit(Unit &U, const Pass &) {
  llvm::DenseSet<std::pair<SourceLocation, const RemovedApi *>> Reported;
  for (const RemovedUse &Use : findRemovedUses(U)) {
    const RemovedApi &Api = *Use.Api;
    if (!Reported.insert({Use.Loc, &Api}).second)
      continue;
    report(Use.Loc,
           describe(Api) + " removed in CUDA " + Twine(Api.Release) +
               (Api.Advice.empty() ? "" : "; ") + Api.Advice,
           rename(U, Use));
    blameSpelling(Use.Spelling);
    if (Use.Loc != Use.Spelling)
      note(Use.Spelling, "the macro names it here");
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
createRemovedApiCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<RemovedApiCheck>(Name, Context);
}

} // namespace cuda_tidy
