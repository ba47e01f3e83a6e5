// cuda-memory-space: memory that is used from the side that cannot reach it.
//
//   cudaMalloc(&device, bytes);
//   device[0] = 1;

#include "analysis/code/Names.h"
#include "analysis/host/LocalResources.h"
#include "analysis/tensors/Tensors.h"
#include "runtime/CubStorage.h"
#include "runtime/KernelAccess.h"
#include "runtime/Offloading.h"
#include "runtime/RuntimeCheck.h"
#include "runtime/TensorInputs.h"
#include "runtime/ThisCapture.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class MemorySpaceCheck : public RuntimeCheck {
public:
  using RuntimeCheck::RuntimeCheck;

  void storeOptions(tidy::ClangTidyOptions::OptionMap &Map) override {
    RuntimeCheck::storeOptions(Map);
    storeFlag(Map, "PageableMemoryAccess", PageableMemoryAccess);
  }

private:
  void checkUnit(Unit &U, const Pass &P) override;
  void checkFunction(Unit &U, const Function &F,
                     const EventGraph &Own) override;
  void checkEvent(Unit &U, const EventGraph &, const Event &E) override;
  void checkLaunch(Unit &U, const Event &Launch);
  void checkAlgorithm(Unit &U, const Event &Run);
  void checkSizing(Unit &U, const EventGraph &Own, const Event &E);
  void checkReferences(Unit &U, const EventGraph &Own, const Event &Launch);

  const bool PageableMemoryAccess = flag("PageableMemoryAccess");
  bool GpuReachesHost = false;
};

} // namespace

/// Whether the code asks the GPU if it can reach pageable memory.
static bool asksForPageableAccess(const Function &F) {
  return llvm::any_of(F.statementsOf<DeclRefExpr, MemberExpr>(), [](auto *S) {
    const auto *Member = dyn_cast<MemberExpr>(S);
    const ValueDecl *Named =
        Member ? Member->getMemberDecl() : cast<DeclRefExpr>(S)->getDecl();
    return llvm::is_contained(
        {"pageableMemoryAccess", "pageableMemoryAccessUsesHostPageTables",
         "cudaDevAttrPageableMemoryAccess",
         "cudaDevAttrPageableMemoryAccessUsesHostPageTables",
         "CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS",
         "CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES"},
        nameOf(Named));
  });
}

/// That some file pins memory which it is given.
static Clause anyFileRegisters() {
  return {"", false, {{"registers", "cudaHostRegister"}}};
}

void MemorySpaceCheck::checkUnit(Unit &U, const Pass &P) {
  GpuReachesHost =
      PageableMemoryAccess ||
      llvm::any_of(U.get<EventGraphs>().onHost(), [](const auto &Entry) {
        return asksForPageableAccess(*Entry.first);
      });
  RuntimeCheck::checkUnit(U, P);
  if (U.get<Origins>().registersAnything())
    U.get<Link>().Clauses.push_back(
        {anyFileRegisters().AnyOf.front().Key, true});
  if (!U.get<Tensors>().isExtension())
    return;
  for (const Function &F : U.code().functions())
    for (const auto &[Argument, IsOnGpu, Unless] :
         U.get<TensorInputs>().doubtsIn(F))
      if ((IsOnGpu || !GpuReachesHost) &&
          reportOnce(F, *Argument.At,
                     IsOnGpu ? "this tensor lies on the GPU, but the function "
                               "uses its data on the host"
                             : "this tensor lies on the CPU, but the function "
                               "gives its data to a kernel"))
        takeBackIf(F, *Argument.At, Unless);
  U.get<TensorInputs>().tellOtherFiles();
}

void MemorySpaceCheck::checkFunction(Unit &U, const Function &F,
                                     const EventGraph &Own) {
  RuntimeCheck::checkFunction(U, F, Own);
  for (const Stmt *S : F.statementsOf<LambdaExpr>()) {
    const auto &Lambda = *cast<LambdaExpr>(S);
    const Expr *Use = GpuReachesHost ? nullptr : hostThisUsedBy(U, F, Lambda);
    if (!Use || !reportOnce(F, Lambda,
                            "the device lambda captures 'this', which points "
                            "to host memory"))
      continue;
    note(Use->getBeginLoc(), "the GPU goes through 'this' here");
    const Fix Edits = captureCopy(U, Lambda);
    suggest(Lambda.getBeginLoc(),
            Edits.isDeclined()
                ? "copy the members that it needs into local variables"
                : "capture a copy of the object",
            Edits);
  }
}

/// Whether a function of another file was given the pointer before \p Launch.
static bool mayBeRegisteredElsewhere(Unit &U, const Event &Launch,
                                     const MemoryUse &Use) {
  const Function &F = *Launch.In;
  const VarDecl *Pointer = Use.Written ? variableIn(*Use.Written) : nullptr;
  return llvm::any_of(F.statementsOf<CallExpr>(), [&](const Stmt *S) {
    const FunctionDecl *Callee = cast<CallExpr>(S)->getDirectCallee();
    return Callee && !Callee->isDefined() &&
           U.toolkit().isUserCode(Callee->getLocation()) &&
           F.position(S) < F.position(Launch.At) &&
           (!Pointer || mentions(S, *Pointer));
  });
}

void MemorySpaceCheck::checkLaunch(Unit &U, const Event &Launch) {
  for (const auto [Index, Use] : llvm::enumerate(Launch.Uses)) {
    const auto IsPageable = [&U, Index = Index](const Event &E) {
      return U.get<Origins>().spaceOf(E.Uses[Index].Where) == Space::Pageable;
    };
    const FunctionDecl *Kernel = Launch.kernel();
    const Expr *Access = isOwnFault(Launch, IsPageable)
                             ? U.get<KernelAccess>().find(Launch, Use)
                             : nullptr;
    if (Access &&
        reportOnce(Launch, "argument " + Twine(Use.Parameter + 1) +
                               " points to pageable host memory, "
                               "which the kernel '" +
                               Kernel->getNameAsString() + "' cannot reach")) {
      if (mayBeRegisteredElsewhere(U, Launch, Use))
        takeBackIf(*Launch.In, *Launch.At, anyFileRegisters());
      noteOrigin(U, Use);
      note(Access->getBeginLoc(), "the kernel uses it here");
    }
  }
}

void MemorySpaceCheck::checkAlgorithm(Unit &U, const Event &Run) {
  for (const auto [Index, Use] : llvm::enumerate(Run.Uses))
    if (isOwnFault(Run,
                   [&U, Index = Index](const Event &E) {
                     return U.get<Origins>().spaceOf(E.Uses[Index].Where) ==
                            Space::Pageable;
                   }) &&
        reportOnce(Run, "argument " + Twine(Use.Parameter + 1) +
                            " points to pageable host memory, but " +
                            describe(Run) + " runs on the GPU"))
      noteOrigin(U, Use);
}

void MemorySpaceCheck::checkSizing(Unit &U, const EventGraph &Own,
                                   const Event &E) {
  if (const Event *First = E.Stream ? nullptr : repeatedSizing(U, Own, E);
      First && reportOnce(E, describe(E) + " is given no storage again, so it "
                                           "only computes a size"))
    note(First->At->getBeginLoc(), "allocate the storage after this call");
  else if (!E.Stream && isVainSizing(U, E))
    reportOnce(E, describe(E) + " is given no storage, so it only computes a "
                                "size, which nothing reads");
  if (const Expr *Size = E.Stream ? allocationBeforeSizing(U, Own, E) : nullptr;
      Size &&
      reportOnce(
          E,
          describe(E) +
              " is given storage that was allocated before its size was known"))
    note(Size->getBeginLoc(), "the size is still 0 here");
  if (const Event *Sizing = E.Stream ? ignoredSizing(U, Own, E) : nullptr;
      Sizing && reportOnce(E, describe(E) + " is given storage that was sized "
                                            "for another algorithm"))
    note(Sizing->At->getBeginLoc(),
         "nothing allocates the size that this gives");
}

/// Whether an object of \p Type may lie where both sides reach it.
static bool mayBeShared(Unit &U, QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  const auto LacksNew = [&](const CXXRecordDecl *Each) {
    return Each->lookup(U.context().DeclarationNames.getCXXOperatorName(OO_New))
        .empty();
  };
  const auto MayHoldObjects = [&](const Event &E) {
    if (!E.does(Action::Allocates) ||
        cuda_tidy::spaceOf(E.Api->Memory) == Space::Device)
      return E.does(Action::Registers);
    const Expr *Result = E.argument(Role::Result);
    const QualType Pointer =
        Result ? Result->IgnoreParenCasts()->getType()->getPointeeType()
               : QualType();
    const QualType Element =
        Pointer.isNull() ? Pointer : Pointer->getPointeeType();
    return !Class || Element.isNull() || !Element->isArithmeticType() ||
           Element->isCharType();
  };
  return (Class && Class->hasDefinition() &&
          !(LacksNew(Class) && Class->forallBases(LacksNew))) ||
         llvm::any_of(U.get<EventGraphs>().onHost(), [&](const auto &Entry) {
           return llvm::any_of(Entry.second->events(), MayHoldObjects);
         });
}

/// A kernel that takes `const Box &` is handed an address. Where the object
/// comes from another file, the host's own use of it tells where it lies.
void MemorySpaceCheck::checkReferences(Unit &U, const EventGraph &Own,
                                       const Event &Launch) {
  for (const MemoryUse &Use : Launch.Uses) {
    if (!Use.Written->isGLValue() || Launch.isLaunchByFunction() ||
        !Use.Where.isExact() || Use.Where.Base->What != Region::Given ||
        !Launch.In->uses().empty() || U.get<Origins>().of(Use.Where))
      continue;
    const Event *OnHost = llvm::find_if(Own.events(), [&](const Event &E) {
      return E.What == Event::Access &&
             E.Uses.front().Where.Base == Use.Where.Base;
    });
    const Expr *Access = OnHost == Own.events().end()
                             ? nullptr
                             : U.get<KernelAccess>().find(Launch, Use);
    if (!Access || mayBeShared(U, Use.Written->getType()) ||
        !reportOnce(Launch.source(),
                    "argument " + Twine(Use.Parameter + 1) +
                        " is passed by reference, so the kernel gets the "
                        "address of an object of the host"))
      continue;
    note(Access->getBeginLoc(), "the kernel uses it here");
    note(OnHost->At->getBeginLoc(),
         "the host uses it here; assuming that it is not in managed memory");
  }
}

void MemorySpaceCheck::checkEvent(Unit &U, const EventGraph &Own,
                                  const Event &E) {
  if (E.What == Event::Launch && !GpuReachesHost)
    checkReferences(U, Own, E);
  const auto IsFirstIn = [&](Space Wrong) {
    return isOwnFault(E, [&](const Event &Seen) {
      return U.get<Origins>().spaceOf(Seen.Uses.front().Where) == Wrong;
    });
  };
  if (E.What == Event::Algorithm)
    checkSizing(U, Own, E);
  std::string Message;
  if (E.What == Event::Launch && !GpuReachesHost)
    checkLaunch(U, E);
  else if (E.What == Event::Algorithm && E.Stream && !GpuReachesHost)
    checkAlgorithm(U, E);
  else if (E.What == Event::Access && IsFirstIn(Space::Device) &&
           !offloads(U, *E.In) && !offloads(U, *E.source().In))
    Message = E.Uses.front().MayWrite ? "the host writes device memory"
                                      : "the host reads device memory";
  else if (E.does(Action::Fills) && !GpuReachesHost &&
           IsFirstIn(Space::Pageable))
    Message =
        describe(E) + " is given pageable host memory, which it cannot fill";
  if (!Message.empty() && reportOnce(E, Message))
    noteOrigin(U, E.Uses.front());
}

std::unique_ptr<tidy::ClangTidyCheck>
createMemorySpaceCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<MemorySpaceCheck>(Name, Context);
}

} // namespace cuda_tidy
