#include "analysis/value/Launches.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/KernelArguments.h"
#include "analysis/code/Syntax.h"
#include "analysis/value/FixedBlock.h"

using namespace clang;

namespace cuda_tidy {

StringRef apiName(const CallExpr &Call, const ToolkitHeaders &Toolkit) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || !Callee->getIdentifier() ||
      !Callee->getName().starts_with("cu") ||
      !Toolkit.contains(Callee->getLocation()))
    return "";
  return Callee->getName().split('_').first;
}

Operand pointee(const Expr &Pointer) {
  const auto *Address = dyn_cast<UnaryOperator>(Pointer.IgnoreParenImpCasts());
  return {Address && Address->getOpcode() == UO_AddrOf ? Address->getSubExpr()
                                                       : nullptr,
          {}};
}

std::optional<AttributeSetting> attributeSetBy(const CallExpr &Call,
                                               const ToolkitHeaders &Toolkit) {
  const StringRef Name = Call.getNumArgs() < 3 ? "" : apiName(Call, Toolkit);
  const auto At = [&](unsigned Kernel, unsigned Attribute) {
    return AttributeSetting{Call.getArg(Kernel),
                            {Call.getArg(Attribute), {}},
                            {Call.getArg(Attribute + 1), {}},
                            !Name.starts_with("cuda")};
  };
  if (Name == "cudaFuncSetAttribute" || Name == "cuFuncSetAttribute" ||
      Name == "cudaKernelSetAttributeForDevice")
    return At(0, 1);
  if (Name == "cuKernelSetAttribute")
    return At(2, 0);
  return std::nullopt;
}

const Expr *Launch::argument(const ParmVarDecl &Parameter) const {
  const unsigned Index = Parameter.getFunctionScopeIndex();
  return Index < Arguments.size() ? Arguments[Index] : nullptr;
}

/// A list holds addresses, so the kernel gets what a later write has put there.
static SmallVector<const Expr *>
unchangedArgumentsOf(Values &Known, const Function &F, const CallExpr &Call) {
  SmallVector<const Expr *> All = kernelArgumentsOf(F, Call);
  bool IsChanged = false;
  for (const Expr *Listed : All)
    walk(F.encloses(&Call, Listed) ? nullptr : Listed, [&](const Stmt &S) {
      const auto *Name = dyn_cast<DeclRefExpr>(&S);
      if (const auto *Variable =
              Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr)
        for (const Stmt *Change : Known.writesIn(F).changesOf(*Variable))
          IsChanged |= F.position(Change) > F.position(Listed);
      return true;
    });
  return IsChanged ? SmallVector<const Expr *>() : All;
}

const FunctionDecl *Launches::kernelOf(const Function &F, const Expr &Pointer) {
  const Expr *Source = U.get<Values>().source(F, {&Pointer, {}});
  if (const Expr *Addressed = Source ? pointee(*Source).E : nullptr)
    Source = Addressed->IgnoreParens();
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(Source);
  const auto *Kernel = Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
  return Kernel ? Kernel->getCanonicalDecl() : nullptr;
}

const FunctionDecl *Launches::kernelRunBy(const Function &F,
                                          const CallExpr &Call) {
  if (isa<CUDAKernelCallExpr>(Call))
    return Call.getDirectCallee();
  const bool HasConfig =
      frameworkCalledBy(&Call) == Framework::LaunchesByConfig;
  return launchesByFunction(&Call)
             ? kernelOf(F, *Call.getArg(HasConfig ? 1 : 0))
             : nullptr;
}

void Launches::addCall(const Function &F, const CallExpr &Call) {
  Values &Known = U.get<Values>();
  const auto Argument = [](const CallExpr &Of, unsigned Index) {
    return Operand{Index < Of.getNumArgs() ? Of.getArg(Index) : nullptr, {}};
  };
  const auto Add = [&](const Expr &Kernel, const Operand &Grid,
                       const Operand &Block, const Operand &Shared) {
    if (Known.isDead(F, Call))
      return;
    const FunctionDecl *Runs = kernelOf(F, Kernel);
    const FixedBlock Fixed = fixedBlockOf(Runs);
    All.push_back({&F, &Call, Runs, Fixed.HasClusters ? Operand() : Grid,
                   Fixed.Size ? Operand{Fixed.Size, {}} : Block, Shared,
                   unchangedArgumentsOf(Known, F, Call)});
  };
  const Framework Does = frameworkCalledBy(&Call);
  if (const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(&Call)) {
    if (const CallExpr *Config = Chevrons->getConfig()) {
      // A launch from the device passes a buffer first.
      const unsigned First = Config->getNumArgs() > 4 ? 2 : 0;
      Add(*Call.getCallee(), Argument(*Config, First),
          Argument(*Config, First + 1), Argument(*Config, First + 2));
    }
  } else if (Does == Framework::LaunchesByAddress && Call.getNumArgs() > 1) {
    Add(*Call.getArg(0), Argument(Call, 1), Argument(Call, 2),
        Argument(Call, 4));
  } else if (Does == Framework::LaunchesByConfig && Call.getNumArgs() > 1) {
    const Operand Config = pointee(*Call.getArg(0));
    Add(*Call.getArg(1), Config.field("gridDim"), Config.field("blockDim"),
        Config.field("dynamicSmemBytes"));
  } else if (const auto Set = attributeSetBy(Call, U.toolkit())) {
    // cudaFuncAttributeMaxDynamicSharedMemorySize, the same in both APIs.
    constexpr int64_t MaxDynamicShared = 8;
    const std::optional<int64_t> Attribute = Known.integer(F, Set->Attribute);
    if (Attribute.value_or(MaxDynamicShared) == MaxDynamicShared &&
        !Known.isDead(F, Call))
      OptIns.push_back(
          {&F, &Call, kernelOf(F, *Set->Kernel),
           Attribute ? Known.integer(F, Set->Value) : std::nullopt});
  }
}

Launches::Launches(Unit &U) : U(U) {
  for (const Function &F : U.code().functions())
    for (const Stmt *S : F.statementsOf<CallExpr>())
      addCall(F, *cast<CallExpr>(S));
}

} // namespace cuda_tidy
