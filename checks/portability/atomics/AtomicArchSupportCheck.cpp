// cuda-atomic-arch-support: an atomic that some target lacks, and a fallback
// that collides with the toolkit's.
//
//   atomicAdd(total, 1.0); // for double, needs compute capability 6.0

#include "CudaCheck.h"
#include "Protocol.h"
#include "portability/atomics/AtomicFix.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class AtomicArchSupportCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void checkUnit(Unit &U, const Pass &P) override;
  void checkSite(Unit &U, const Pass &P, ArrayRef<const AtomicCall *> Site);
  void checkFallback(Unit &U, const Pass &P, const AtomicFallback &Fallback);
};

} // namespace

static std::string describe(const AtomicCall &Call, const ASTContext &Context) {
  const std::string Type =
      Call.Pointee.getCanonicalType().getAsString(Context.getPrintingPolicy());
  return Call.Overload.Function.name() + (" for '" + Type + "'") +
         (Call.Overload.OnSharedMemory &&
                  AtomicOverload{Call.Overload.Function, Call.Overload.Type}
                          .lowestCapability({}) !=
                      Call.Overload.lowestCapability({})
              ? " in shared memory"
              : "");
}

static std::string requirement(AtomicOverload Overload, ToolkitVersion Toolkit,
                               ArrayRef<Target> Lacking) {
  const std::optional<ToolkitVersion> Since = Overload.firstToolkit();
  if (!Since)
    return "does not exist on any GPU";
  const Capability Lowest =
      Overload.lowestCapability(std::max(Toolkit, *Since)).value_or(0);
  return "needs " +
         (Toolkit < *Since ? "CUDA " + Since->getAsString() + " and " : "") +
         "compute capability " + capabilityName(Lowest) +
         ", so it will not compile" + onTargets(Lacking);
}

void AtomicArchSupportCheck::checkSite(Unit &U, const Pass &P,
                                       ArrayRef<const AtomicCall *> Site) {
  llvm::MapVector<std::string, std::pair<const AtomicCall *, TargetList>,
                  llvm::StringMap<unsigned>>
      ByOverload;
  for (const AtomicCall *Call : Site) {
    // An overload of the user's or of a library's takes the call, or the caller
    // is not device code.
    if (Call->ServedBy || (Call->In && !Call->In->runsOnDevice()))
      continue;
    const TargetList Lacking = Call->Overload.lackingAmong(
        P.targetsWhere(U.get<AtomicCalls>().variation(*Call)), P.toolkit());
    if (!Lacking.empty())
      addTargets(
          ByOverload
              .try_emplace(describe(*Call, U.context()), Call, TargetList())
              .first->second.second,
          Lacking);
  }
  if (ByOverload.empty())
    return;

  SmallVector<const AtomicCall *> Faults;
  for (const auto &Entry : ByOverload)
    Faults.push_back(Entry.second.first);
  // Clang-tidy drops fixes that overlap, so the first finding carries one fix
  // for the whole site.
  Fix F = atomicFix(U, P, Site, Faults);
  for (const auto &[Name, Fault] : ByOverload) {
    const auto &[Call, Lacking] = Fault;
    report(Call->Callee->getBeginLoc(),
           Name + " " + requirement(Call->Overload, P.toolkit(), Lacking), F);
    blame(Call->Callee->getBeginLoc());
    noteInstantiation(*Call->Caller);
    if (!F.isDeclined())
      F = {};
  }
}

void AtomicArchSupportCheck::checkFallback(Unit &U, const Pass &P,
                                           const AtomicFallback &Fallback) {
  const AtomicOverload &Overload = Fallback.Overload;
  const std::optional<Capability> Lowest =
      Overload.lowestCapability(P.toolkit());
  const SourceLocation Loc = Fallback.Definition->getLocation();
  const Varies Guard = U.conditionals().touching(Loc);
  // A fallback for an old nvcc is active only because clang defines no nvcc
  // version, as under `#if __CUDACC_VER_MAJOR__ < 8`.
  if (U.isOnlyForClang(Guard))
    return;
  const bool Collides = P.isSeenByHost(Guard) ||
                        llvm::any_of(P.targetsWhere(Guard), [&](Target T) {
                          return Overload.existsOn(T, P.toolkit());
                        });
  if (!Lowest || !Collides)
    return;
  const std::string Test = "defined(__CUDA_ARCH__) && __CUDA_ARCH__ < " +
                           std::to_string(Target{*Lowest}.archMacro());
  report(Loc,
         "this " + Overload.Function.name() + " for '" +
             typeName(Overload.Type) +
             "' collides with the toolkit's, which the host pass and "
             "compute capability " +
             capabilityName(*Lowest) + " and later declare",
         guardFallback(U, *Fallback.Definition, Test));
  note(Loc, "guard it with '#if " + Test + "', or give it a name of its own");
}

void AtomicArchSupportCheck::checkUnit(Unit &U, const Pass &P) {
  const AtomicCalls &Atomics = U.get<AtomicCalls>();
  // One macro use can hold several calls, so the spelling counts as well.
  llvm::MapVector<std::pair<SourceLocation, SourceLocation>,
                  SmallVector<const AtomicCall *>>
      Sites;
  for (const AtomicCall &Call : Atomics.calls()) {
    const SourceLocation Loc = Call.Callee->getEndLoc();
    Sites[{U.sources().getFileLoc(Loc), U.sources().getSpellingLoc(Loc)}]
        .push_back(&Call);
  }
  for (const auto &Site : Sites)
    checkSite(U, P, Site.second);
  for (const AtomicFallback &Fallback : Atomics.fallbacks())
    checkFallback(U, P, Fallback);
}

std::unique_ptr<tidy::ClangTidyCheck>
createAtomicArchSupportCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<AtomicArchSupportCheck>(Name, Context);
}

} // namespace cuda_tidy
