#include "analysis/device/LibraryBodies.h"
#include "analysis/code/Budgets.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/device/InlinePtx.h"
#include "arch/Atomics.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_tidy {

constexpr Synchronisation NotSeen{false, /*MayWait=*/true};

Synchronisation Synchronisation::ofPtx(StringRef Text) {
  Synchronisation Found{false, mayWaitOrExit(Text), Text.contains(".sync"),
                        /*ReadsState=*/true};
  for (const PtxInstruction &Each : ptxInstructions(Text)) {
    const auto Has = [&](StringRef Qualifier) {
      return llvm::is_contained(Each.Qualifiers, Qualifier);
    };
    Found.HasGridFence |=
        !Has("cta") && (Each.Opcode == "fence" || Each.Opcode == "membar");
    Found.WaitsForKernel |= Each.Opcode == "griddepcontrol" && Has("wait");
  }
  return Found;
}

Synchronisation LibraryBodies::read(const FunctionDecl &Definition) {
  Synchronisation Found;
  SmallVector<const Stmt *> Pending{Definition.getBody()};
  while (!Pending.empty())
    walk(Pending.pop_back_val(), [&](const Stmt &S) {
      if (const auto *Call = dyn_cast<CallExpr>(&S)) {
        Found.add(of(Call->getDirectCallee()));
      } else if (const auto *Made = dyn_cast<CXXConstructExpr>(&S)) {
        Found.add(of(Made->getConstructor()));
      } else if (const auto *Asm = dyn_cast<GCCAsmStmt>(&S)) {
        Found.add(Synchronisation::ofPtx(asmText(*Asm)));
      } else if (const auto *Name = dyn_cast<DeclRefExpr>(&S)) {
        const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
        Found.ReadsState |= (Variable && Variable->hasGlobalStorage() &&
                             !Variable->isConstexpr()) ||
                            AtomicFunction::named(nameOf(Name->getDecl()));
      }
      // A template's arguments choose its algorithm.
      const auto *If = dyn_cast<IfStmt>(&S);
      bool IsTaken = false;
      if (!If || !If->getCond() || If->getCond()->isValueDependent() ||
          !If->getCond()->EvaluateAsBooleanCondition(IsTaken, U.context()))
        return !isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(S);
      Pending.push_back(IsTaken ? If->getThen() : If->getElse());
      return false;
    });
  return Found;
}

Synchronisation LibraryBodies::of(const FunctionDecl *Callee) {
  if (!Callee || Depth == budget::InlineDepth)
    return NotSeen;
  const BuiltinRole Does = builtinOf(*Callee);
  if (involvesOtherThreads(Does))
    return {Does == BuiltinRole::Barrier,
            Does == BuiltinRole::GroupWait || Does == BuiltinRole::OtherWait,
            Does != BuiltinRole::Barrier};
  if (Does == BuiltinRole::GridFence || Does == BuiltinRole::WaitForKernel) {
    Synchronisation Found;
    Found.HasGridFence = Does == BuiltinRole::GridFence;
    Found.WaitsForKernel = !Found.HasGridFence;
    return Found;
  }
  // Clang's own `__nvvm_bar_sync` and its like.
  if (const unsigned ID = Callee->getBuiltinID()) {
    const Builtin::Context &Clangs = U.context().BuiltinInfo;
    return {false, Clangs.isTSBuiltin(ID) && !Clangs.isConst(ID) &&
                       !Clangs.isPure(ID)};
  }
  const StringRef Library = outermostNamespace(*Callee);
  if (Callee->isTrivial() || Library == "std" ||
      (Library.empty() && !U.toolkit().isUserCode(Callee->getLocation()) &&
       (U.toolkit().contains(Callee->getLocation()) || Callee->isExternC())))
    return {};
  // The atomics and barriers of libcu++ order threads with no such instruction.
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (Library == "cuda" && Depth == 0 && Method)
    return NotSeen;
  const FunctionDecl *Definition = nullptr;
  if (!Callee->hasBody(Definition) || !Definition->getBody())
    return Callee->isDefaulted() ? Synchronisation() : NotSeen;
  if (const auto [Entry, IsNew] = Known.try_emplace(Definition); !IsNew)
    return Entry->second;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  const Synchronisation Found = read(*Definition);
  return Known[Definition] = Found;
}

} // namespace cuda_tidy
