#include "limits/SharedModes.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"

using namespace clang;

namespace cuda_tidy {

/// The values of cudaSharedMemoryMode, which are those of CUsharedMemoryMode.
static SharedMode modeOf(Unit &U, const Function &F, const Operand &Value) {
  constexpr SharedMode Modes[] = {SharedMode::Default, SharedMode::Portable,
                                  SharedMode::NonPortable};
  const std::optional<int64_t> Number = U.get<Values>().integer(F, Value);
  return Number >= 0 && Number < int64_t(std::size(Modes))
             ? Modes[*Number]
             : SharedMode::Oversized;
}

static std::optional<int64_t> enumerator(Unit &U, StringRef Name) {
  for (const NamedDecl *Found : U.context().getTranslationUnitDecl()->lookup(
           U.preprocessor().getIdentifierInfo(Name)))
    if (const auto *Constant = dyn_cast<EnumConstantDecl>(Found))
      return Constant->getInitVal().getExtValue();
  return std::nullopt;
}

SharedModes::SharedModes(Unit &U)
    : U(U),
      ToolkitHasModes(
          enumerator(U, "cudaLaunchAttributeSharedMemoryMode").has_value()) {
  const auto OfRuntime = enumerator(U, "cudaFuncAttributeSharedMemoryMode");
  const auto OfDriver = enumerator(U, "CU_FUNC_ATTRIBUTE_SHARED_MEMORY_MODE");
  if (!OfRuntime && !OfDriver)
    return;
  Values &Known = U.get<Values>();
  for (const Function &F : U.code().functions()) {
    for (const Stmt *S : F.statementsOf<CallExpr>()) {
      const auto *Call = cast<CallExpr>(S);
      const auto Set = attributeSetBy(*Call, U.toolkit());
      if (!Set || Known.isDead(F, *Call))
        continue;
      const std::optional<int64_t> Attribute = Known.integer(F, Set->Attribute);
      if (!Attribute || Attribute == (Set->IsOfDriver ? OfDriver : OfRuntime))
        ByKernel[U.get<Launches>().kernelOf(F, *Set->Kernel)].push_back(
            {&F, Call,
             Attribute ? modeOf(U, F, Set->Value) : SharedMode::Oversized});
    }
  }
}

std::optional<SharedMode> SharedModes::ofKernel(const Launch &L) const {
  std::optional<SharedMode> Most;
  for (const auto &[Kernel, Settings] : ByKernel) {
    if (Kernel && L.Kernel && Kernel != L.Kernel)
      continue;
    for (const Setting &Set : Settings) {
      // A mode lowers the limit only if it is sure to be set before the launch.
      const bool IsInForce =
          Kernel && Kernel == L.Kernel && Set.In == L.In &&
          L.In->position(Set.Call) < L.In->position(L.Call) &&
          L.In->encloses(L.In->statementAround(Set.Call), L.Call);
      Most = std::max(Most.value_or(SharedMode::Portable),
                      IsInForce ? Set.Mode
                                : std::max(Set.Mode, SharedMode::Default));
    }
  }
  return Most;
}

/// The name at the start of `&attributes[1].val`, or null.
static const DeclRefExpr *rootOf(const Expr *E) {
  while (E) {
    E = E->IgnoreParenImpCasts();
    if (const auto *Member = dyn_cast<MemberExpr>(E))
      E = Member->getBase();
    else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
      E = Element->getBase();
    else if (const Expr *Addressed = pointee(*E).E)
      E = Addressed;
    else
      break;
  }
  return dyn_cast_or_null<DeclRefExpr>(E);
}

static bool isMember(const Stmt *S, StringRef Name) {
  const auto *Member = dyn_cast<MemberExpr>(S);
  return Member && nameOf(Member->getMemberDecl()) == Name;
}

constexpr llvm::StringLiteral ModeField = "sharedMemoryMode";

/// Adds the modes in \p Initialiser to \p Modes. Returns false if it copies an
/// attribute from elsewhere.
static bool addInitialModes(const Expr *Initialiser,
                            SmallVectorImpl<const Expr *> &Modes) {
  bool IsWrittenOut = true;
  walk(Initialiser, [&](const Stmt &S) {
    const auto *List = dyn_cast<InitListExpr>(&S);
    const auto *Built = dyn_cast<CXXConstructExpr>(&S);
    if (List && List->getNumInits() == 1 &&
        nameOf(List->getInitializedFieldInUnion()) == ModeField)
      Modes.push_back(List->getInit(0));
    IsWrittenOut &= List || (Built && Built->getNumArgs() == 0) ||
                    isa<ImplicitValueInitExpr>(S) ||
                    !cast<Expr>(S).getType()->isRecordType();
    return List != nullptr;
  });
  return IsWrittenOut;
}

/// The values that \p F writes as the mode of the attributes that \p Given
/// names. None if other code may write one too.
static std::optional<SmallVector<const Expr *>>
modesWrittenTo(const Function &F, const DeclRefExpr *Given) {
  const auto *Array = Given ? dyn_cast<VarDecl>(Given->getDecl()) : nullptr;
  SmallVector<const Expr *> Modes;
  if (!Array || !Array->isLocalVarDecl() || F.enclosing() ||
      Array->getType()->isPointerOrReferenceType() ||
      !addInitialModes(Array->getInit(), Modes))
    return std::nullopt;

  llvm::SmallPtrSet<const Stmt *, 16> Understood{Given};
  for (const Stmt *S : F.statementsOf<BinaryOperator>()) {
    const auto *Write = cast<BinaryOperator>(S);
    if (Write->getOpcode() != BO_Assign)
      continue;
    const Expr *Field = Write->getLHS()->IgnoreParens();
    const DeclRefExpr *Root = rootOf(Field);
    Understood.insert(Root);
    if (isMember(Field, "attrs"))
      Understood.insert({Field, rootOf(Write->getRHS())});
    else if (isMember(Field, ModeField) && Root && Root->getDecl() == Array)
      Modes.push_back(Write->getRHS());
  }
  // The array is also reached through the `attrs` of a configuration.
  for (const Stmt *S : F.statementsOf<DeclRefExpr, MemberExpr>()) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    if ((Name ? Name->getDecl() == Array : isMember(S, "attrs")) &&
        !Understood.contains(S))
      return std::nullopt;
  }
  return Modes;
}

std::optional<SharedMode> SharedModes::ofAttributes(const Launch &L) const {
  if (!ToolkitHasModes ||
      frameworkCalledBy(L.Call) != Framework::LaunchesByConfig)
    return std::nullopt;
  Values &Known = U.get<Values>();
  const Operand Config = pointee(*L.Call->getArg(0));
  if (Known.integer(*L.In, Config.field("numAttrs")) == 0)
    return std::nullopt;
  const auto Modes =
      modesWrittenTo(*L.In, rootOf(Known.source(*L.In, Config.field("attrs"))));
  if (!Modes)
    return SharedMode::Oversized;
  std::optional<SharedMode> Most;
  for (const Expr *Value : *Modes)
    Most = std::max(Most, std::optional(modeOf(U, *L.In, {Value, {}})));
  return Most;
}

SharedMode SharedModes::of(const Launch &L) const {
  return std::max(ofKernel(L), ofAttributes(L)).value_or(SharedMode::Default);
}

} // namespace cuda_tidy
