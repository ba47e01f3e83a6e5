#include "portability/AtomicFix.h"
#include "analysis/InsertionPoint.h"
#include "portability/AtomicHelpers.h"
#include "clang/Basic/TargetInfo.h"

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
  if (const auto *If = dyn_cast_or_null<IfStmt>(Parent))
    return If->getCond() == Call.Whole;
  if (const auto *For = dyn_cast_or_null<ForStmt>(Parent))
    return For->getCond() == Call.Whole;
  return !isa_and_nonnull<CompoundStmt, SwitchCase>(Parent);
}

/// `atomicAdd(reinterpret_cast<unsigned long long *>(p), n)` for a `size_t`.
static std::optional<Fix> castFix(Unit &U, const Pass &P,
                                  const AtomicCall &Call) {
  const std::optional<AtomicType> StandIn =
      exactStandIn(Call.Overload, longBits(U));
  if (!StandIn || isInTemplate(Call) ||
      !AtomicOverload{Call.Overload.Function, *StandIn,
                      Call.Overload.OnSharedMemory}
           .lackingAmong(P.allTargets(), P.toolkit())
           .empty())
    return std::nullopt;
  // A plain `long` has another size on Windows, and the user's typedef may
  // name another type in another build. A cast would hide both.
  const auto *Alias = Call.Pointee->getAs<TypedefType>();
  const bool IsLong = Call.Overload.Type == AtomicType::Long ||
                      Call.Overload.Type == AtomicType::ULong;
  if (Alias ? U.toolkit().isUserCode(Alias->getDecl()->getLocation()) : IsLong)
    return std::nullopt;
  // Only integers convert to the stand-in as they would to the real type.
  if (llvm::any_of(llvm::drop_begin(Call.Arguments), [](const Expr *Value) {
        return !Value->IgnoreImpCasts()->getType()->isIntegerType();
      }))
    return std::nullopt;

  Fix F;
  U.edits().wrap(F, *Call.Arguments[0],
                 "reinterpret_cast<" + typeName(*StandIn) + " *>");
  if (isResultUsed(Call))
    U.edits().cast(F, *Call.Whole,
                   Call.Pointee.getAsString(U.context().getPrintingPolicy()));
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

/// Helpers go before the file's first atomic, so that all its calls share them.
static SourceLocation helperPlace(Unit &U, SourceLocation Use) {
  const SourceManager &SM = U.sources();
  const Decl *Anchor = topLevelDeclAt(U, Use);
  if (!Anchor)
    return {};
  SourceLocation First = Use;
  for (const AtomicCall &Call : U.get<AtomicCalls>().calls()) {
    const SourceLocation At = SM.getExpansionLoc(Call.Callee->getBeginLoc());
    if (!SM.isWrittenInSameFile(At, Use) || First <= At || Call.ServedBy)
      continue;
    if (const Decl *Earlier = topLevelDeclAt(U, At)) {
      First = At;
      Anchor = Earlier;
    }
  }
  return placeBefore(U, *Anchor, Use);
}

/// Whether the forwarder, written at \p Place, would still find \p Overload.
static bool isReachedByForwarder(Unit &U, const FunctionDecl &Overload,
                                 SourceLocation Place) {
  const QualType Pointee =
      Overload.getParamDecl(0)->getType()->getPointeeType();
  return !Pointee.isNull() &&
         Overload.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         U.sources().isBeforeInTranslationUnit(Overload.getLocation(), Place) &&
         U.context().hasSameUnqualifiedType(Overload.getReturnType(),
                                            Pointee) &&
         U.context().hasSameUnqualifiedType(
             Overload.parameters().back()->getType(), Pointee);
}

Fix atomicFix(Unit &U, const Pass &P, ArrayRef<const AtomicCall *> Site,
              ArrayRef<const AtomicCall *> Faults) {
  const AtomicCall &Call = *Faults.front();
  if (Site.size() == 1)
    if (std::optional<Fix> Cast = castFix(U, P, Call))
      return *Cast;

  Fix F;
  std::string Source;
  for (const AtomicCall *Fault : Faults) {
    checkHelperExists(U, P, Fault->Overload, F);
    Source += helperSource(Fault->Overload, longBits(U));
  }
  const SourceLocation Place =
      helperPlace(U, U.sources().getExpansionLoc(Call.Callee->getBeginLoc()));
  if (Place.isInvalid()) {
    F.decline("this file is included inside a declaration, where a helper "
              "cannot go");
    return F;
  }

  // A new instantiation that reaches the forwarder only needs its helper.
  const std::string Name = helperName(Call.Overload.Function);
  if (Call.Caller->getNameAsString() != Name) {
    if (!U.edits().isSpelledInPlace(Call.Callee->getEndLoc()))
      F.decline("the call is inside the body of a macro");
    U.edits().replace(F, Call.Callee->getSourceRange(), Name);
    // Other instantiations and other builds may have other types here.
    const auto *Alias = Call.Pointee->getAs<TypedefType>();
    if (isInTemplate(Call) || Site.size() > 1 ||
        (Alias && U.toolkit().isUserCode(Alias->getDecl()->getLocation())))
      Source += forwarderSource(Call.Overload.Function);
    for (const AtomicCall *Other : Site)
      if (Other->ServedBy && !isReachedByForwarder(U, *Other->ServedBy, Place))
        F.decline("another instantiation needs an overload of your own");
  } else if (!isInTemplate(Call)) {
    F.decline("this is the helper itself");
  }
  insertLines(U, F, Place, Source);
  return F;
}

} // namespace cuda_tidy
