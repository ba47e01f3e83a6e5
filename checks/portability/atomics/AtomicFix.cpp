#include "portability/atomics/AtomicFix.h"
#include "analysis/builds/TypeVariation.h"
#include "fix/InsertionPoint.h"
#include "fix/Scopes.h"
#include "portability/atomics/AtomicHelpers.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace cuda_tidy {

static unsigned longBits(Unit &U) {
  return U.context().getTargetInfo().getLongWidth();
}

static bool isInTemplate(const AtomicCall &Call) {
  return !Call.In || Call.In->isInstantiated();
}

static bool isResultUsed(const AtomicCall &Call) {
  const Stmt *Parent = Call.In->parent(Call.Whole);
  return !Parent || isa<Expr, DeclStmt, ReturnStmt, SwitchStmt>(Parent);
}

/// A name for the call's type that is valid in any scope. Empty if the type
/// may have another size in another build, which a cast would hide.
static std::string fixedSizeName(const AtomicCall &Call) {
  if (!Call.Base || Call.Base->getTypeSpecStartLoc().isMacroID() ||
      Call.Base->getType()->getContainedAutoType())
    return "";
  if (const auto *Alias = Call.Pointee->getAs<TypedefType>()) {
    const TypedefNameDecl &Decl = *Alias->getDecl();
    const std::string Name = Decl.getQualifiedNameAsString();
    const llvm::Regex Standard(
        "^(std::)?(s?size|ptrdiff|u?int(16|32|64|ptr|max))_t$");
    return Standard.match(Name) ? Name : "";
  }
  // A `long` has another size on Windows.
  const AtomicType Type = Call.Overload.Type;
  return isa<BuiltinType>(Call.Pointee) && Type != AtomicType::Long &&
                 Type != AtomicType::ULong
             ? typeName(Type).str()
             : "";
}

static bool isNegativeConstant(const Expr &E, const ASTContext &Context) {
  Expr::EvalResult Result;
  return !E.isValueDependent() && E.EvaluateAsInt(Result, Context) &&
         Result.Val.getInt().isNegative();
}

/// `atomicAdd(reinterpret_cast<unsigned long long *>(p), n)` for a `size_t`.
static std::optional<Fix> castFix(Unit &U, const Pass &P,
                                  const AtomicCall &Call) {
  const std::optional<AtomicType> StandIn =
      exactStandIn(Call.Overload, longBits(U));
  const std::string Name = fixedSizeName(Call);
  if (!StandIn || Name.empty() || isInTemplate(Call) ||
      !U.edits().isSpelledInPlace(Call.Callee->getEndLoc()) ||
      !AtomicOverload{Call.Overload.Function, *StandIn,
                      Call.Overload.OnSharedMemory}
           .lackingAmong(P.allTargets(), P.toolkit())
           .empty())
    return std::nullopt;
  // A cast would hide that another build has another type.
  TypeVariation Types(U, *Call.In, Call.Callee->getBeginLoc());
  for (const Expr *Argument : Call.Arguments)
    Types.add(*Argument);
  const auto *Alias = Call.Pointee->getAs<TypedefType>();
  if (!Types.isFixed() ||
      (Alias && isResultUsed(Call) &&
       !resolvesTo(U, *Call.In, *Call.Whole, Name, *Alias->getDecl())))
    return std::nullopt;

  Fix F;
  U.edits().requireOneBranch(F, Call.Whole->getSourceRange());
  U.edits().wrap(F, *Call.Arguments[0],
                 "reinterpret_cast<" + typeName(*StandIn) + " *>");
  for (const Expr *Value : llvm::drop_begin(Call.Arguments)) {
    // Only integers convert to the stand-in as they would to the real type.
    if (!Value->IgnoreImpCasts()->getType()->isIntegerType())
      return std::nullopt;
    // Nvcc warns of a constant that changes its sign.
    if (typeName(*StandIn).starts_with("unsigned") &&
        isNegativeConstant(*Value, U.context()))
      U.edits().cast(F, *Value, typeName(*StandIn));
  }
  if (isResultUsed(Call))
    U.edits().cast(F, *Call.Whole, Name);
  return F.isDeclined() ? std::nullopt : std::optional(F);
}

static void checkHelperExists(Unit &U, const Pass &P, AtomicOverload Overload,
                              Fix &F) {
  const std::optional<AtomicOverload> Foundation =
      helperFoundation(Overload, longBits(U));
  const TargetList Lacking =
      Foundation.value_or(Overload).lackingAmong(P.allTargets(), P.toolkit());
  if (Foundation && Lacking.empty())
    return;
  const std::optional<Capability> Needed =
      Foundation.value_or(Overload).lowestCapability(P.toolkit());
  if (!Needed)
    return F.decline("no fallback is correct for this type");
  F.decline("no fallback is correct; raise " + targetNames(Lacking) + " to " +
            Target{*Needed}.name());
}

namespace {

/// In each file, the first call that may need a helper.
struct FirstCalls {
  explicit FirstCalls(Unit &U) {
    const SourceManager &SM = U.sources();
    for (const AtomicCall &Call : U.get<AtomicCalls>().calls()) {
      const SourceLocation At = SM.getExpansionLoc(Call.Callee->getBeginLoc());
      if (Call.ServedBy || !topLevelDeclAt(U, At))
        continue;
      SourceLocation &First =
          ByFile.try_emplace(SM.getFileID(At), At).first->second;
      First = std::min(First, At);
    }
  }

  llvm::DenseMap<FileID, SourceLocation> ByFile;
};

} // namespace

/// Helpers go before the file's first atomic, so that all its calls share them.
static SourceLocation helperPlace(Unit &U, SourceLocation Use,
                                  bool IsInForwarder) {
  if (!topLevelDeclAt(U, Use))
    return {};
  const SourceLocation First =
      U.get<FirstCalls>().ByFile.lookup(U.sources().getFileID(Use));
  const Decl *Anchor =
      topLevelDeclAt(U, First.isValid() ? std::min(First, Use) : Use);
  // Stay out of the forwarder's own guard.
  if (const auto Around = U.conditionals().branchesAround(Use);
      IsInForwarder && !Around.empty())
    Use = Around.front().ChainBegin.getLocWithOffset(-1);
  return placeBefore(U, *Anchor, Use);
}

/// \p Block, unless an earlier fix put it in this file within reach of \p Use.
static std::string ifMissing(Unit &U, StringRef Block, SourceLocation Use) {
  Preprocessor &PP = U.preprocessor();
  const MacroInfo *Guard =
      PP.getMacroInfo(PP.getIdentifierInfo(guardOf(Block)));
  const SourceLocation At =
      Guard ? Guard->getDefinitionLoc() : SourceLocation();
  if (!Guard || !U.sources().isWrittenInSameFile(At, Use) || Use < At)
    return Block.str();
  const auto Around = U.conditionals().branchesAround(At);
  // The innermost branch is the block's own.
  return Around.size() < 2 || Around[1].Range.fullyContains(Use) ? ""
                                                                 : Block.str();
}

/// Whether the forwarder would still find the overload that serves \p Call.
/// It may come from an earlier header, so only the argument's namespace counts.
static bool isReachedByForwarder(const AtomicCall &Call) {
  const FunctionDecl &Overload = *Call.ServedBy;
  const TagDecl *Class = Call.Pointee->getAsTagDecl();
  const auto IsPointee = [&](QualType Type) {
    return Overload.getASTContext().hasSameUnqualifiedType(
        Type.getNonReferenceType(), Call.Pointee);
  };
  return Class &&
         Class->getDeclContext()->getEnclosingNamespaceContext()->Equals(
             Overload.getDeclContext()->getRedeclContext()) &&
         IsPointee(Overload.getReturnType()) &&
         IsPointee(Overload.parameters().back()->getType());
}

/// Whether \p Call needs a helper, even if it is not reported: a fallback in
/// text that this pass skipped may serve it now, and be out of the forwarder's
/// reach.
static bool needsHelper(Unit &U, const Pass &P, const AtomicCall &Call) {
  const std::optional<AtomicOverload> Foundation =
      helperFoundation(Call.Overload, longBits(U));
  return !Call.ServedBy && Foundation &&
         Foundation->lackingAmong(P.allTargets(), P.toolkit()).empty() &&
         !Call.Overload.lackingAmong(P.allTargets(), P.toolkit()).empty();
}

static bool hasOpenType(Unit &U, const AtomicCall &Call) {
  if (!Call.In)
    return true;
  TypeVariation Types(U, *Call.In, Call.Callee->getBeginLoc());
  Types.add(*Call.Arguments[0]);
  return Types.dependsOnTemplate();
}

Fix guardFallback(Unit &U, const FunctionDecl &Definition, StringRef Test) {
  Fix F;
  if (U.edits().text(Definition.getSourceRange()).contains("atomicCAS"))
    fenceLines(U, F, Definition.getSourceRange(), Test);
  return F;
}

Fix atomicFix(Unit &U, const Pass &P, ArrayRef<const AtomicCall *> Site,
              ArrayRef<const AtomicCall *> Faults) {
  const AtomicCall &Call = *Faults.front();
  if (Site.size() == 1)
    if (std::optional<Fix> Cast = castFix(U, P, Call))
      return *Cast;

  const SourceLocation Use =
      U.sources().getExpansionLoc(Call.Callee->getBeginLoc());
  Fix F;
  std::string Source;
  for (const AtomicCall *Fault : Faults)
    checkHelperExists(U, P, Fault->Overload, F);
  for (const AtomicCall *Each : Site) {
    if (!needsHelper(U, P, *Each))
      continue;
    const std::string Block =
        ifMissing(U, helperSource(Each->Overload, longBits(U)), Use);
    if (!StringRef(Source).contains(Block))
      Source += Block;
  }
  // A new instantiation that reaches the forwarder only needs its helper.
  const std::string Name = helperName(Call.Overload.Function);
  const bool IsInHelper = Call.Caller->getNameAsString() == Name;
  const SourceLocation Place = helperPlace(U, Use, IsInHelper);
  if (Place.isInvalid()) {
    F.decline("this file is included inside a declaration, where a helper "
              "cannot go");
    return F;
  }

  if (!IsInHelper) {
    if (!U.edits().isSpelledInPlace(Call.Callee->getEndLoc()))
      F.decline("the call is inside the body of a macro");
    U.edits().replace(F, Call.Callee->getSourceRange(), Name);
    // Other instantiations and other builds may have other types here.
    Source += ifMissing(U, forwarderSource(Call.Overload.Function), Use);
    for (const AtomicCall *Other : Site)
      if (Other->ServedBy && !isReachedByForwarder(*Other))
        F.decline("another instantiation needs an overload of your own");
    if (U.headers().isShared(Use) && hasOpenType(U, Call))
      F.holdBack("other files may use this template with overloads of their "
                 "own");
  } else if (!isInTemplate(Call) || Source.empty()) {
    F.decline("this is the helper itself");
  }
  if (!Source.empty())
    insertLines(U, F, Place, Source);
  return F;
}

} // namespace cuda_tidy
