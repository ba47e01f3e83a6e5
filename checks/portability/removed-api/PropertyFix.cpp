#include "portability/removed-api/PropertyFix.h"
#include "analysis/builds/InactiveCode.h"
#include "analysis/code/Callers.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/value/Launches.h"
#include "fix/PortableHelpers.h"
#include "fix/Scopes.h"
#include "portability/removed-api/FilledProperties.h"
#include "portability/removed-api/ParsedNames.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cuda_tidy {

static StringRef attributeFor(StringRef Field) {
  return llvm::StringSwitch<StringRef>(Field)
      .Case("clockRate", "cudaDevAttrClockRate")
      .Case("memoryClockRate", "cudaDevAttrMemoryClockRate")
      .Case("computeMode", "cudaDevAttrComputeMode")
      .Case("kernelExecTimeoutEnabled", "cudaDevAttrKernelExecTimeout")
      .Case("singleToDoublePrecisionPerfRatio",
            "cudaDevAttrSingleToDoublePrecisionPerfRatio")
      .Case("maxTexture1DLinear", "cudaDevAttrMaxTexture1DLinearWidth")
      .Default("");
}

/// Whether \p E, or the part of it that is taken, is only read where it stands.
static bool isOnlyRead(const Function &F, const Expr &E) {
  const Expr *Whole = &E;
  for (const Stmt *Outer; (Outer = F.parent(Whole));
       Whole = cast<Expr>(Outer)) {
    const auto *Cast = dyn_cast<ImplicitCastExpr>(Outer);
    const auto *Member = dyn_cast<MemberExpr>(Outer);
    // No change of another member concerns a removed one.
    if (Whole->getType().isConstQualified() ||
        (Cast && Cast->getCastKind() == CK_LValueToRValue &&
         !isDeviceProp(Whole->getType())) ||
        (Member && isDeviceProp(Whole->getType())))
      return true;
    const auto *Unary = dyn_cast<UnaryOperator>(Outer);
    if (!Cast && !Member && !isa<ParenExpr, ArraySubscriptExpr>(Outer) &&
        !(Unary && Unary->getOpcode() == UO_Deref))
      return false;
  }
  return true;
}

/// Whether \p Fill runs before \p Read on each way there.
static bool dominates(const Function &F, const Stmt &Fill, const Stmt &Read) {
  if (!F.statementsOf<LabelStmt>().empty() ||
      F.position(&Read) < F.position(&Fill))
    return false;
  const Stmt *Inner = &Fill;
  for (const Stmt *Outer; (Outer = F.parent(Inner)); Inner = Outer) {
    const auto *If = dyn_cast<IfStmt>(Outer);
    const auto *Both = dyn_cast<BinaryOperator>(Outer);
    const auto *Select = dyn_cast<AbstractConditionalOperator>(Outer);
    // Checking macros have `do { ... } while (0)`.
    const bool IsSkippable =
        If       ? Inner == If->getThen() || Inner == If->getElse()
        : Both   ? Both->isLogicalOp() && Inner == Both->getRHS()
        : Select ? Inner != Select->getCond()
                 : !isa<Expr, CompoundStmt, DeclStmt, DoStmt>(Outer) ||
                       isa_and_nonnull<SwitchStmt>(F.parent(Outer));
    const auto Skips = [&](const Stmt *Jump) {
      return F.encloses(Outer, Jump) && F.position(Jump) < F.position(&Fill);
    };
    if (IsSkippable ||
        (isa<DoStmt>(Outer) &&
         llvm::any_of(F.statementsOf<BreakStmt, ContinueStmt>(), Skips)))
      return false;
    if (F.encloses(Outer, &Read))
      return true;
  }
  return false;
}

/// The variables and fields that \p E is made of. False if it calls anything.
static bool addNames(const Expr &E, SmallVectorImpl<const ValueDecl *> &Names,
                     const ASTContext &Context) {
  walk(&E, [&](const Stmt &S) {
    if (isa<DeclRefExpr, MemberExpr>(S))
      if (const auto *Named = dyn_cast_or_null<DeclaratorDecl>(
              cast<Expr>(S).getReferencedDeclOfCallee());
          Named && !isa<FunctionDecl>(Named))
        Names.push_back(Named);
    return true;
  });
  return !E.HasSideEffects(Context);
}

static bool changes(const Function &F, const Stmt *S, const ValueDecl &Name) {
  return isa<DeclRefExpr, MemberExpr>(S) &&
         cast<Expr>(S)->getReferencedDeclOfCallee() == &Name &&
         !isOnlyRead(F, *cast<Expr>(S));
}

/// The device would not know of a value that the program puts in \p Field.
static bool isEverWritten(Unit &U, const ValueDecl &Field) {
  return llvm::any_of(U.code().functions(), [&](const Function &F) {
    return llvm::any_of(F.statementsOf<MemberExpr>(),
                        [&](const Stmt *S) { return changes(F, S, Field); });
  });
}

/// Whether \p Name has the same value at \p Read as after \p Fill.
static bool staysTheSame(Unit &U, const Function &F, const ValueDecl &Name,
                         const CallExpr &Fill, const Expr &Read) {
  // A later statement of a loop comes before the next iteration's read.
  const Stmt *Last = &Read;
  for (const Stmt *S = &Read; !F.encloses(S, &Fill); S = F.parent(S))
    Last = isLoop(S) ? S : Last;
  const auto IsBetween = [&](const Stmt *S) {
    return F.position(&Fill) < F.position(S) && !F.encloses(&Fill, S) &&
           (F.position(S) < F.position(Last) || F.encloses(Last, S));
  };
  for (const Stmt *S : F.statementsOf<DeclRefExpr, MemberExpr>()) {
    if (!changes(F, S, Name))
      continue;
    // `cudaGetDevice(&device)` keeps no pointer; `int *p = &device` does.
    const Stmt *User = F.parent(S);
    while (isa_and_nonnull<CastExpr, ParenExpr, ArraySubscriptExpr, MemberExpr>(
               User) ||
           (isa_and_nonnull<UnaryOperator>(User) &&
            cast<UnaryOperator>(User)->getOpcode() == UO_AddrOf))
      User = F.parent(User);
    const auto *Assignment = dyn_cast_or_null<BinaryOperator>(User);
    if (IsBetween(S) ||
        (Assignment ? !F.encloses(Assignment->getLHS(), S)
                    : !isa_and_nonnull<CallExpr, UnaryOperator>(User)))
      return false;
  }
  const auto *Variable = dyn_cast<VarDecl>(&Name);
  // What it points to may have other names, which any call may use.
  if (Name.getType()->isPointerOrReferenceType())
    return isDeviceProp(Name.getType()) &&
           llvm::none_of(F.statementsOf<CallExpr>(), [&](const Stmt *S) {
             return IsBetween(S) &&
                    llvm::any_of(cast<CallExpr>(S)->arguments(), [](auto *E) {
                      return isDeviceProp(E->getType());
                    });
           });
  if (Name.getType().isConstQualified() ||
      (Variable && Variable->hasLocalStorage()))
    return true;
  const auto Changers = functionsReaching(U, [&](const Function &Other) {
    return llvm::any_of(Other.statementsOf<DeclRefExpr, MemberExpr>(),
                        [&](const Stmt *S) { return changes(Other, S, Name); });
  });
  return llvm::none_of(F.statementsOf<CallExpr>(), [&](const Stmt *S) {
    const FunctionDecl *Callee = cast<CallExpr>(S)->getDirectCallee();
    const Function *Body = U.code().find(Callee);
    return IsBetween(S) &&
           (Body ? Changers.contains(Body)
                 : !Callee || U.toolkit().isUserCode(Callee->getLocation()));
  });
}

/// The last call before \p Read that fills the struct which it is a member of.
static const CallExpr *fillOf(Unit &U, const Function &F,
                              const MemberExpr &Read) {
  const auto IsItsStruct = [&](const Expr *Given) {
    const auto *Address = dyn_cast<UnaryOperator>(Given->IgnoreParenImpCasts());
    if (!Read.isArrow())
      Given = Address && Address->getOpcode() == UO_AddrOf
                  ? Address->getSubExpr()
                  : nullptr;
    return Given && Expr::isSameComparisonOperand(
                        Given->IgnoreParens(), Read.getBase()->IgnoreParens());
  };
  const CallExpr *Found = nullptr;
  for (const Stmt *S : F.statementsOf<CallExpr>())
    if (const auto &Call = *cast<CallExpr>(S);
        apiName(Call, U.toolkit()) == "cudaGetDeviceProperties" &&
        IsItsStruct(Call.getArg(0)) && dominates(F, Call, Read))
      Found = &Call;
  return Found;
}

/// The text of the device that \p Read is about.
static StringRef deviceOf(Unit &U, const Function &F, const MemberExpr &Read,
                          Fix &Edits) {
  const CallExpr *Fill = fillOf(U, F, Read);
  if (!Fill) {
    Edits.decline("this function does not show which device filled the struct");
    return "";
  }
  const Expr &Device = *Fill->getArg(1);
  const StringRef Text = U.edits().text(Device.getSourceRange());
  SmallVector<const ValueDecl *> Names;
  if (Text.empty() || !addNames(Device, Names, U.context()))
    Edits.decline("the device that filled the struct cannot be named again");
  walk(&Device, [&](const Stmt &S) {
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    if (Name && !Name->hasQualifier() &&
        !resolvesTo(U, F, Read, nameOf(Name->getDecl()), *Name->getDecl()))
      Edits.decline("'" + nameOf(Name->getDecl()) + "' is not in scope here");
    return true;
  });
  if (!addNames(*Read.getBase(), Names, U.context()))
    Edits.decline("the struct's expression has a side effect");
  const SourceRange Between =
      U.sources()
          .getExpansionRange({Fill->getEndLoc(), Read.getBeginLoc()})
          .getAsRange();
  for (const ValueDecl *Name : Names) {
    const auto MayChange = [&](const InactiveCode::Mention &M) {
      return Between.fullyContains(M.near(0).getLocation()) &&
             (M.near(-1).isOneOf(tok::amp, tok::plusplus, tok::minusminus) ||
              M.near(1).isOneOf(tok::equal, tok::plusequal, tok::minusequal,
                                tok::plusplus, tok::minusminus));
    };
    if (!staysTheSame(U, F, *Name, *Fill, Read) ||
        llvm::any_of(U.get<InactiveCode>().mentionsOf(nameOf(Name)), MayChange))
      Edits.decline("'" + nameOf(Name) +
                    "' may change after the struct is filled");
  }
  if (!U.get<InactiveCode>()
           .conditionsOf(Between.getBegin(), Between.getEnd())
           .empty())
    Edits.decline("another build may fill the struct in another way");
  return Text;
}

constexpr llvm::StringLiteral
    AttributeSource =
        R"(static inline int portableDeviceAttribute(enum cudaDeviceAttr attribute, int device) {
  int value = 0;
  return cudaDeviceGetAttribute(&value, attribute, device) == cudaSuccess ? value : 0;
}
)",
    DeviceOfSource =
        R"(// The device that cudaGetDeviceProperties was asked about.
static inline int portableDeviceOf(const struct cudaDeviceProp *properties) {
  int device = 0;
  if (cudaGetDeviceCount(&device) != cudaSuccess) return -1;
  while (--device > 0 &&
         (portableDeviceAttribute(cudaDevAttrPciDomainId, device) != properties->pciDomainID ||
          portableDeviceAttribute(cudaDevAttrPciBusId, device) != properties->pciBusID ||
          portableDeviceAttribute(cudaDevAttrPciDeviceId, device) != properties->pciDeviceID)) {
  }
  return device;
}
)";

/// The same, or else a call that finds the device from the struct.
static std::string anyDeviceOf(Unit &U, const Function &F,
                               const MemberExpr &Read, Fix &Edits) {
  Fix Direct;
  const StringRef Named = deviceOf(U, F, Read, Direct);
  if (!Direct.isDeclined())
    return Named.str();
  const Expr &Struct = *Read.getBase();
  if (!U.get<FilledProperties>().comesFromElsewhere(Struct) ||
      isa<MaterializeTemporaryExpr>(Struct.IgnoreParens()) ||
      (!Read.isArrow() && !Struct.isLValue()))
    Edits.decline(Direct.reason());
  return (Twine("portableDeviceOf(") + (Read.isArrow() ? "" : "&") +
          U.edits().text(Struct.getSourceRange()) + ")")
      .str();
}

Fix queryAttribute(Unit &U, const RemovedUse &Use) {
  const StringRef Field = Use.Api->Name, Attribute = attributeFor(Field);
  const SourceLocation Loc = Use.Name->Use;
  Fix Edits;
  if (Attribute.empty() && Field != "deviceOverlap")
    return Edits;
  // One for each instantiation.
  const MemberExpr *Read = nullptr;
  std::string Device;
  for (const Function *F : U.code().around({Loc, Loc}))
    for (const Stmt *S : F->statementsOf<MemberExpr>()) {
      const auto &Member = *cast<MemberExpr>(S);
      if (U.sources().getFileLoc(Member.getMemberLoc()) != Loc ||
          nameOf(Member.getMemberDecl()) != Field)
        continue;
      Read = &Member;
      if (!isDeviceProp(Member.getBase()->getType()))
        Edits.decline("another instantiation has another struct here");
      if (isEverWritten(U, *Member.getMemberDecl()))
        Edits.decline("the member is written, or its address is taken");
      if (!Attribute.empty() && F->runsOnDevice())
        Edits.decline("the function may run on the device");
      if (!Attribute.empty())
        Device = anyDeviceOf(U, *F, Member, Edits);
    }
  if (!Read) {
    Edits.decline("the code around it has another error, or is no function");
    return Edits;
  }
  if (Attribute.empty()) {
    U.edits().surround(Edits, Read->getBeginLoc(), "(", "");
    U.edits().replaceInToken(Edits, Read->getMemberLoc(), Field,
                             "asyncEngineCount > 0 ? 1 : 0)");
    return Edits;
  }
  constexpr StringRef Query = "portableDeviceAttribute";
  U.edits().replace(Edits, Read->getSourceRange(),
                    Query + "(" + Attribute + ", " + Device + ")");
  SmallVector<PortableHelper> Helpers{{Query.str(), AttributeSource.str()}};
  if (StringRef(Device).starts_with("portableDeviceOf("))
    Helpers.push_back({"portableDeviceOf", DeviceOfSource.str()});
  addHelpers(U, Edits, Loc, Helpers);
  return Edits;
}

} // namespace cuda_tidy
