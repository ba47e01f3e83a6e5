// cuda-shared-memory-limits: a kernel or launch that uses more shared memory
// than a target has, or than the launch asks for.
//
//   stage<<<1, 256, 64 * 1024>>>(v); // over 48 KiB with no opt-in

#include "Protocol.h"
#include "analysis/builds/SplitStatements.h"
#include "analysis/code/Names.h"
#include "analysis/device/Bounds.h"
#include "analysis/device/SharedMemory.h"
#include "analysis/host/EventGraphs.h"
#include "analysis/link/Link.h"
#include "analysis/value/Launches.h"
#include "fix/InsertionPoint.h"
#include "fix/Scopes.h"
#include "limits/LimitCheck.h"
#include "limits/SharedModes.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class SharedMemoryLimitsCheck : public LimitCheck {
public:
  using LimitCheck::LimitCheck;

  bool isLanguageVersionSupported(const LangOptions &) const override {
    return true;
  }

private:
  void checkUnit(Unit &U, const Pass &P) override;
  void checkKernel(Unit &U, const Pass &P, const Function &Kernel);
  void checkLaunch(Unit &U, const Pass &P, const Launch &L);
  void checkDynamicSize(Unit &U, const Pass &P, const Launch &L, uint64_t Bytes,
                        const TargetList &Targets);
  void checkOptIn(Unit &U, const Pass &P, const SharedOptIn &OptIn);
  void reportNeed(const Function &Kernel, const Witness &W, const Overrun &O);
  void checkNeedsByCount(Unit &U, const Pass &P, const Launch &L);
  void checkNeeds(Unit &U, const Pass &P, const Function &Kernel);
};

/// The largest dynamic size that each kernel opts in to.
struct Grants {
  explicit Grants(Unit &U) {
    for (const SharedOptIn &OptIn : U.get<Launches>().optIns()) {
      Largest[OptIn.Kernel] = std::max(Largest[OptIn.Kernel], OptIn.Bytes);
      if (!OptIn.Kernel || !OptIn.Bytes)
        Unreadable.insert(OptIn.Kernel);
    }
  }

  /// Null stands for the kernels that are not known.
  llvm::DenseMap<const FunctionDecl *, std::optional<int64_t>> Largest;
  llvm::DenseSet<const FunctionDecl *> Unreadable;
};

} // namespace

/// Zero unless it is the same on every target.
static uint64_t staticBytesOf(Unit &U, const FunctionDecl *Kernel) {
  const Function *Body = U.code().find(Kernel);
  const SharedUse Use = Body ? U.get<SharedMemory>().of(*Body) : SharedUse();
  return any(Use.Variation) ? 0 : Use.StaticBytes;
}

static std::string describe(uint64_t Dynamic, uint64_t Static) {
  return std::to_string(Dynamic) + " bytes of dynamic shared memory" +
         (Static ? " beside " + std::to_string(Static) + " static" : "");
}

/// A kernel whose whole body is under `#if __CUDA_ARCH__ >= 800` is not meant
/// to be launched on other targets.
static std::optional<TargetList> onlyTargetsOf(Unit &U, const Pass &P,
                                               const Function &Kernel) {
  const auto IsPerTarget = [&](SourceRange Text) {
    return any(U.conditionals().touching(Text) & Varies::ByTarget);
  };
  if (Kernel.decl().param_empty() ||
      !IsPerTarget(Kernel.decl().getBody()->getSourceRange()))
    return std::nullopt;
  bool UsesParameter = false;
  for (const Stmt *S : Kernel.statementsOf<DeclRefExpr>())
    if (isa<ParmVarDecl>(cast<DeclRefExpr>(S)->getDecl())) {
      if (!IsPerTarget(S->getBeginLoc()))
        return std::nullopt;
      UsesParameter = true;
    }
  return UsesParameter ? P.targetsWhere(Varies::ByTarget) : TargetList();
}

/// Code that asks the device has to suit only its most generous target.
static TargetList targetsToSuit(Unit &U, const Pass &P, const Function &F,
                                const Stmt &Call, const FunctionDecl *Kernel) {
  TargetList Targets = targetsOfCall(U, P, F, Call);
  if (!Targets.empty() && asksTheDevice(U, F)) {
    if (Targets == P.allTargets() &&
        U.get<EventGraphs>().isOptional(F, *cast<Expr>(&Call)))
      Targets = P.possibleTargets();
    Targets = {*llvm::max_element(Targets, [&](Target A, Target B) {
      return oversizedShared(A) < oversizedShared(B);
    })};
  }
  struct KernelTargets {
    explicit KernelTargets(Unit &) {}
    llvm::DenseMap<const Function *, std::optional<TargetList>> Known;
  };
  const Function *Body = U.code().find(Kernel);
  const auto [Entry, IsNew] = U.get<KernelTargets>().Known.try_emplace(Body);
  if (IsNew && Body)
    Entry->second = onlyTargetsOf(U, P, *Body);
  if (const std::optional<TargetList> &Only = Entry->second)
    llvm::erase_if(Targets,
                   [&](Target T) { return !llvm::is_contained(*Only, T); });
  return Targets;
}

void SharedMemoryLimitsCheck::checkKernel(Unit &U, const Pass &P,
                                          const Function &Kernel) {
  const SharedUse Use = U.get<SharedMemory>().of(Kernel);
  // The limit is that of the machine code, whatever PTX it is made from.
  const auto Limit = [&](Target T) {
    if (llvm::is_contained(macroIntegers(U.preprocessor(), OnlySpecificMacro),
                           T.CC))
      T.Suffix = 'a';
    return limitsOf(T, P.toolkit()).StaticShared;
  };
  if (!reportExcess(Kernel.decl().getLocation(),
                    "the kernel has " + Twine(Use.StaticBytes) +
                        " bytes of static shared memory",
                    Use.StaticBytes, P.targetsWhere(Use.Variation), Limit))
    return;
  for (const VarDecl *Variable : Use.Static)
    note(Variable->getLocation(),
         "'" + Variable->getName() + "' takes " +
             Twine(U.context()
                       .getTypeSizeInChars(Variable->getType())
                       .getQuantity()));
  noteInstantiation(Kernel.decl());
}

static Fix optInFix(Unit &U, const Launch &L) {
  Fix F;
  const SourceRange Kernel = L.Call->getCallee()->getSourceRange();
  const auto *Name =
      dyn_cast<DeclRefExpr>(L.Call->getCallee()->IgnoreImpCasts());
  // Only a statement of its own can be preceded, and only a kernel that is
  // named in full can be passed.
  if (!isa<CUDAKernelCallExpr>(L.Call) || !isInBlock(U, *L.In, *L.Call) ||
      !Name || Name->hadMultipleCandidates() ||
      (L.Kernel->getTemplateSpecializationArgs() &&
       L.Kernel->getTemplateSpecializationArgs()->size() !=
           Name->getNumTemplateArgs()) ||
      !U.edits().isInFile(L.SharedBytes.E->getSourceRange()))
    return F;
  U.edits().requireOneBranch(F, L.Call->getSourceRange());
  requireLibraryName(U, *L.In, *L.Call, "cudaFuncSetAttribute", F);
  if (L.SharedBytes.E->HasSideEffects(U.context()))
    F.decline("the size would be evaluated twice");
  const StringRef Text = U.edits().text(Kernel);
  U.edits().replace(F, Kernel,
                    "cudaFuncSetAttribute(" + Text +
                        ", cudaFuncAttributeMaxDynamicSharedMemorySize, " +
                        U.edits().text(L.SharedBytes.E->getSourceRange()) +
                        ");" + newLineLike(U, Kernel.getBegin()) + Text);
  return F;
}

/// "Some file opts in for \p Kernel, and does not define it."
static Premise optsIn(Unit &U, const FunctionDecl &Kernel) {
  return {"opt-in " + U.get<Link>().symbolOf(Kernel), nameOf(&Kernel).str()};
}

void SharedMemoryLimitsCheck::checkDynamicSize(Unit &U, const Pass &P,
                                               const Launch &L, uint64_t Bytes,
                                               const TargetList &Targets) {
  const SourceLocation Loc = L.Call->getBeginLoc();
  const uint64_t Static = staticBytesOf(U, L.Kernel);
  const std::string Subject = "the launch asks for " + describe(Bytes, Static);
  switch (U.get<SharedModes>().of(L)) {
  case SharedMode::Portable:
    reportExcess(P, Loc, Subject + " in the portable mode", Bytes + Static,
                 Targets,
                 [](const Limits &Most) { return Most.DefaultShared; });
    return;
  case SharedMode::NonPortable:
    reportExcess(P, Loc, Subject, Bytes + Static, Targets,
                 [](const Limits &Most) { return Most.OptInShared; });
    return;
  case SharedMode::Oversized:
    reportExcess(Loc, Subject, Bytes + Static, Targets, oversizedShared);
    return;
  case SharedMode::Default:
    break;
  }
  const Grants &OptIns = U.get<Grants>();
  // An opt-in whose kernel or size is unknown may cover this launch, so only
  // the target's maximum applies.
  const bool IsAllowed = !L.Kernel || OptIns.Unreadable.contains(nullptr) ||
                         OptIns.Unreadable.contains(L.Kernel);
  const std::optional<int64_t> Granted = OptIns.Largest.lookup(L.Kernel);
  if (Granted >= static_cast<int64_t>(Bytes))
    return;
  if (reportExcess(P, Loc, Subject, Bytes + Static, Targets,
                   [](const Limits &Most) { return Most.OptInShared; }) ||
      IsAllowed)
    return;
  if (Granted)
    return report(Loc, Subject + ", but the kernel has opted in to only " +
                           Twine(*Granted));
  // The file that defines a kernel is the likeliest to opt in for it.
  if (!U.code().find(L.Kernel) ||
      !reportExcess(P, Loc, Subject + " with no opt-in", Bytes + Static,
                    Targets,
                    [](const Limits &Most) { return Most.DefaultShared; }))
    return;
  suggest(Loc, "opt in with cudaFuncSetAttribute before the launch",
          optInFix(U, L));
  takeBackIf(Loc, {"", false, {optsIn(U, *L.Kernel)}});
}

void SharedMemoryLimitsCheck::checkLaunch(Unit &U, const Pass &P,
                                          const Launch &L) {
  const std::optional<int64_t> Bytes =
      U.get<Values>().integer(*L.In, L.SharedBytes);
  const TargetList Targets = targetsToSuit(U, P, *L.In, *L.Call, L.Kernel);
  if (!Bytes || Targets.empty())
    return;
  if (*Bytes > 0)
    return checkDynamicSize(U, P, L, *Bytes, Targets);
  const Function *Kernel = U.code().find(L.Kernel);
  const SharedUse Use =
      Kernel ? U.get<SharedMemory>().of(*Kernel) : SharedUse();
  // A size of 0 is wrong only if the kernel is sure to access the memory.
  if (!Use.DynamicAccess || P.targetsWhere(Use.Variation).empty())
    return;
  report(L.Call->getBeginLoc(), "the kernel uses 'extern __shared__' memory, "
                                "but the launch gives it no size");
  note(Use.DynamicAccess->getBeginLoc(), "it is accessed here");
}

void SharedMemoryLimitsCheck::checkOptIn(Unit &U, const Pass &P,
                                         const SharedOptIn &OptIn) {
  if (!OptIn.Bytes || *OptIn.Bytes <= 0)
    return;
  const uint64_t Static = staticBytesOf(U, OptIn.Kernel);
  if (reportExcess(P, OptIn.Call->getBeginLoc(),
                   "the opt-in asks for " + describe(*OptIn.Bytes, Static),
                   *OptIn.Bytes + Static,
                   targetsToSuit(U, P, *OptIn.In, *OptIn.Call, OptIn.Kernel),
                   [](const Limits &Most) { return Most.OptInShared; })) {
    blame(OptIn.Call->getRParenLoc());
    countAs({"many opt-ins are too large for a target", /*MostApart=*/10});
    noteInstantiation(OptIn.In->decl());
  }
}

/// The first access of \p Kernel past the dynamic shared memory of \p W.
static std::optional<Overrun>
excessOf(Unit &U, const Pass &P, const Function &Kernel, const Witness &W) {
  const Program *Code =
      W.SharedBytes > 0 ? U.get<Programs>().of(Kernel) : nullptr;
  if (Code && !P.targetsWhere(Code->Variation).empty())
    for (const Overrun &O : overrunsOf(U, *Code, W))
      if (O.isOfDynamicShared() && O.Offset >= 0 &&
          !P.targetsAt(*O.By->In->Runs, *O.By->At).empty())
        return O;
  return std::nullopt;
}

void SharedMemoryLimitsCheck::reportNeed(const Function &Kernel,
                                         const Witness &W, const Overrun &O) {
  report(W.From->Call->getBeginLoc(), "the launch asks for " +
                                          describe(W.SharedBytes, 0) +
                                          ", and the kernel uses more");
  countAs({"many launches of '" + Kernel.decl().getNameAsString() +
               "' ask for too little",
           /*MostApart=*/4});
  note(O.By->At->getBeginLoc(),
       "this reaches byte " + Twine(O.Offset + O.By->Bytes));
  if (W.Count != 0)
    note(W.From->Call->getBeginLoc(), W.assumption());
}

/// Reports each launch whose dynamic shared memory \p Kernel runs past.
void SharedMemoryLimitsCheck::checkNeeds(Unit &U, const Pass &P,
                                         const Function &Kernel) {
  for (const Witness &W : U.get<Witnesses>().of(Kernel))
    if (const std::optional<Overrun> O = excessOf(U, P, Kernel, W))
      reportNeed(Kernel, W, *O);
}

/// The same where the size rests on a count of its own. A contract may rule out
/// the small counts, so a large one must fail too, and further on.
void SharedMemoryLimitsCheck::checkNeedsByCount(Unit &U, const Pass &P,
                                                const Launch &L) {
  const bool IsExponent =
      findIn(U.get<Values>().term(*L.In, L.SharedBytes), [](const Term &T) {
        return T.Kind == Op::ShiftLeft && !T.Operands[1]->constant();
      });
  const int64_t Small = IsExponent ? 6 : 64, Large = IsExponent ? 11 : 4096;
  const Function *Kernel = U.code().find(L.Kernel);
  const auto Few =
      Kernel ? witnessOfSharedSize(U, L, *Kernel, Small) : std::nullopt;
  if (!Few ||
      llvm::any_of(U.get<Witnesses>().of(*Kernel), [&](const Witness &W) {
        return W.From == &L && W.SharedBytes > 0;
      }))
    return;
  const auto First = excessOf(U, P, *Kernel, *Few);
  const auto Many =
      First ? witnessOfSharedSize(U, L, *Kernel, Large) : std::nullopt;
  const auto Second = Many ? excessOf(U, P, *Kernel, *Many) : std::nullopt;
  if (Second && Second->Offset > First->Offset)
    reportNeed(*Kernel, *Few, *First);
}

void SharedMemoryLimitsCheck::checkUnit(Unit &U, const Pass &P) {
  for (const Function &F : U.code().functions())
    if (F.decl().hasAttr<CUDAGlobalAttr>()) {
      checkKernel(U, P, F);
      checkNeeds(U, P, F);
    }
  for (const Launch &L : U.get<Launches>().all()) {
    checkLaunch(U, P, L);
    checkNeedsByCount(U, P, L);
  }
  // The largest instantiation of an opt-in for one kernel stands for the
  // others.
  llvm::MapVector<std::pair<SourceLocation, SourceLocation>,
                  const SharedOptIn *>
      Largest;
  const auto TotalOf = [&](const SharedOptIn &OptIn) -> uint64_t {
    return OptIn.Bytes > 0 ? *OptIn.Bytes + staticBytesOf(U, OptIn.Kernel) : 0;
  };
  for (const SharedOptIn &OptIn : U.get<Launches>().optIns()) {
    if (OptIn.Kernel && !OptIn.Kernel->isDefined())
      U.get<Link>().Clauses.push_back({optsIn(U, *OptIn.Kernel).Key, true});
    const SharedOptIn *&Kept = Largest[{
        OptIn.Call->getBeginLoc(),
        OptIn.Kernel ? OptIn.Kernel->getLocation() : SourceLocation()}];
    if (!Kept || TotalOf(*Kept) < TotalOf(OptIn))
      Kept = &OptIn;
  }
  for (const SharedOptIn *OptIn : llvm::make_second_range(Largest))
    checkOptIn(U, P, *OptIn);
}

std::unique_ptr<tidy::ClangTidyCheck>
createSharedMemoryLimitsCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<SharedMemoryLimitsCheck>(Name, Context);
}

} // namespace cuda_tidy
