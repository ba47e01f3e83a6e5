#include "runtime/ReleaseFix.h"
#include "analysis/builds/SplitStatements.h"
#include "analysis/builds/TypeVariation.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/host/Wrappers.h"
#include "analysis/value/Launches.h"
#include "fix/CheckingMacros.h"
#include "fix/Scopes.h"
#include "runtime/CheckFixes.h"
#include "runtime/ExpectedFailures.h"
#include "runtime/Ownership.h"
#include "runtime/Releases.h"

using namespace clang;

namespace cuda_tidy {

/// Renames the call to \p Right, and checks its status where that is safe, as
/// the right call no longer fails.
static void renameApiRelease(Unit &U, const Event &E, StringRef Right,
                             ArrayRef<StringRef> Named, Fix &Edits) {
  const Fix Checked = checkCall(U, *E.In, E.call(), Named);
  if (!doubtAboutChecking(U, *E.In, *E.At))
    for (const FixItHint &Edit : Checked.edits())
      Edits.add(Edit);
  // Last, as clang-tidy puts an insertion after a replacement that it has seen.
  U.edits().replace(Edits, E.call().getCallee()->getSourceRange(), Right);
}

/// From `free` or `delete` to the runtime's function \p Right.
static void replaceHostRelease(Unit &U, const Event &E, StringRef Right,
                               ArrayRef<StringRef> Named, Fix &Edits) {
  const Function &F = *E.In;
  const auto *Delete = dyn_cast<CXXDeleteExpr>(E.At);
  const Expr &Pointer = *E.Uses.front().Written;
  if (Delete &&
      (F.isInstantiated() || Delete->getDestroyedType().isDestructedType()) &&
      !Delete->getDestroyedType()->isScalarType())
    Edits.decline("'delete' also runs a destructor");
  if (Pointer.getType()->getPointeeType().hasQualifiers())
    Edits.decline("the pointer would need a cast");
  if (!isStatement(F, *E.At) || (!Delete && E.call().getNumArgs() != 1))
    Edits.decline("it is not a plain statement that frees");
  std::string Call =
      (Right + "(" + U.edits().text(Pointer.getSourceRange()) + ")").str();
  const CheckingMacros::Choice Macro =
      U.get<CheckingMacros>().choose(F, *E.At, runtimeLibrary(), Call, Named);
  // The new status is checked or cast away, so that no new finding arises.
  if (Macro.Name.empty() || doubtAboutChecking(U, F, *E.At) ||
      (Macro.NeedsBlock && !isInBlock(U, F, *E.At)))
    Call = "(void)" + Call;
  else
    Call = (Macro.Name + "(" + Call + ")").str();
  U.edits().replace(Edits, E.At->getSourceRange(), Call);
}

/// From the runtime's function to `free` or `delete`, which return no status.
static void replaceApiRelease(Unit &U, const Event &E, const Region &Origin,
                              Fix &Edits) {
  const Function &F = *E.In;
  const Expr &Pointer = *E.Uses.front().Written->IgnoreParenCasts();
  const StringRef Text = U.edits().text(Pointer.getSourceRange());
  const auto *New = dyn_cast<CXXNewExpr>(Origin.original().Site);
  const QualType Pointee = Pointer.getType()->getPointeeType();
  if (Pointee.isNull() ||
      (New ? !U.context().hasSameUnqualifiedType(Pointee,
                                                 New->getAllocatedType()) ||
                 !isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr>(Pointer)
           : Pointee.hasQualifiers()))
    Edits.decline("the pointer would need a cast");
  if (!New && scopeOf(U, F, *E.At, {"free"}) != Scope::File)
    Edits.decline("'free' is not declared here");

  // The new call has no cast, so the pointer must fit it in every build.
  TypeVariation Types(U, F, E.At->getBeginLoc());
  Types.add(Pointer);
  Types.constrain(Edits, "", &Types);

  SourceRange Whole = E.At->getSourceRange();
  const CastExpr *Cast = voidCastOf(F, *E.At);
  if (U.get<CheckingMacros>().isChecked(*E.At))
    Whole = U.sources().getExpansionRange(Whole).getAsRange();
  else if (Cast && isStatement(F, *Cast))
    Whole = Cast->getSourceRange();
  else if (!isStatement(F, *E.At))
    Edits.decline("the status of the call is used");
  // A macro that is a block needs no semicolon.
  const std::optional<Token> Next = Lexer::findNextToken(
      Whole.getEnd(), U.sources(), U.context().getLangOpts());
  if (!Next || Next->isNot(tok::semi))
    Edits.decline("no plain semicolon follows it");
  U.edits().replace(Edits, Whole,
                    New ? (releaseOf(Origin.By) + " " + Text).str()
                        : ("free(" + Text + ")").str());
}

Fix rightRelease(Unit &U, const Event &E, const Region &Origin,
                 ArrayRef<StringRef> Named) {
  Fix Edits = Fix::ofCheckedCall();
  const StringRef Right = releaseOf(Origin.By);
  const Address &Pointer = E.Uses.front().Where;
  const Region &Made = Origin.original();
  const auto *Allocation = dyn_cast<CallExpr>(Made.Site);
  if (E.Inner || (E.Api && E.Api->IsWrapper))
    Edits.decline("the function may free other memory for other callers");
  else if (Allocation && U.get<Wrappers>().of(*Allocation))
    Edits.decline(
        "the function that allocates it may have its own way to free it");
  else if (E.In->isInstantiated() &&
           (&Made != &Origin || isInBranch(*Made.In, *Made.Site)))
    Edits.decline("another instantiation may allocate in another way");
  else if (isAlsoRightlyReleased(U, E))
    Edits.decline("the function also frees it with '" + Right + "'");
  else if (Pointer.Offset != 0 || Pointer.Is == Address::Somewhere)
    Edits.decline("the pointer may not be the start of the memory");
  else if (!U.edits().isInFile(E.Uses.front().Written->getSourceRange()) ||
           !U.edits().isSpelledInPlace(E.At->getBeginLoc()))
    Edits.decline("it is inside a macro");
  else if (Origin.By >= Allocator::Array || E.Releases >= Allocator::Array ||
           (E.Api && (E.Stream || !libraryOf(*E.At)->isRuntime())) ||
           (Origin.By >= Allocator::Device &&
            !libraryOf(*Made.Site)->isRuntime()))
    Edits.decline("'" + Right + "' takes other arguments or is of another API");
  else if (Origin.By < Allocator::Device)
    replaceApiRelease(U, E, Origin, Edits);
  else if (E.Api)
    renameApiRelease(U, E, Right, Named, Edits);
  else
    replaceHostRelease(U, E, Right, Named, Edits);
  if (Edits.isDeclined())
    return Edits;

  requireLibraryName(U, *E.In, *E.At, Right, Edits);
  requireOwnStatement(U, *E.In, *E.At, Edits);
  const InactiveCode &Inactive = U.get<InactiveCode>();
  if (mayHaveOtherAllocator(U, *E.In, E.Uses.front(), Origin) ||
      (Allocation && Inactive.lacks(Right, apiName(*Allocation, U.toolkit()))))
    Edits.decline("another build or file may allocate it in another way");
  // A wrong `free` or `delete` corrupts the heap, so the right call is no
  // worse. A wrong `cudaFree` only returns an error.
  if (E.Api && !isLastUse(U, E, Origin))
    Edits.decline("the call only fails today, and the memory may be used, "
                  "freed or owned after it");
  return Edits;
}

} // namespace cuda_tidy
