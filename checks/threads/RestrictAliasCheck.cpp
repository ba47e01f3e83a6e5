// cuda-restrict-alias: one buffer is given to two `__restrict__` parameters,
// and the kernel writes through one of them.
//
//   shift<<<1, 64>>>(/*in=*/v, /*out=*/v);

#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/device/DataIndices.h"
#include "analysis/device/Witnesses.h"
#include "threads/GlobalRaces.h"
#include "threads/Overlaps.h"
#include "threads/ThreadCheck.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class RestrictAliasCheck : public ThreadCheck {
public:
  using ThreadCheck::ThreadCheck;

private:
  void checkThreads(Unit &U, const Pass &P) override;
  void checkSort(const EventGraph &Own, const Event &Sort);
  void checkShifted(Unit &U, const Pass &P, const AliasedLaunch &L);
  void checkHelper(Unit &U, const Pass &P, const Function &F,
                   const CallExpr &Call);
};

} // namespace

static std::string sharingOf(const ParmVarDecl &First,
                             const ParmVarDecl &Second) {
  return ("'" + First.getName() + "' and '" + Second.getName() +
          "' are given the same memory, which '__restrict__' rules out")
      .str();
}

void RestrictAliasCheck::checkSort(const EventGraph &Own, const Event &Sort) {
  const auto *Class =
      dyn_cast<RecordDecl>(Sort.call().getDirectCallee()->getDeclContext());
  const auto Named = [](const Expr *E) {
    return E ? E->IgnoreParenCasts()->getReferencedDeclOfCallee() : nullptr;
  };
  // Then the call only asked how much storage it needs.
  const auto AllocatesItsSize = [&](const Event &Later) {
    return &Later > &Sort && Later.does(Action::Allocates) &&
           Named(Later.argument(Role::Bytes)) == Named(Sort.call().getArg(1));
  };
  if (frameworkOf(Class) != Framework::SortsApart ||
      llvm::any_of(Own.events(), AllocatesItsSize))
    return;
  // Each output follows its input.
  for (const auto &[In, Out] :
       llvm::zip(Sort.Uses, llvm::drop_begin(Sort.Uses)))
    if (!In.MayWrite && Out.MayWrite && In.Where.isExact() &&
        !In.Where.isNull() && In.Where == Out.Where)
      return report(Out.Written->getBeginLoc(),
                    "the output is the same memory as the input, but '" +
                        nameOf(Class) + "' cannot sort in place");
}

/// A device function that reads all before it writes works in place.
void RestrictAliasCheck::checkHelper(Unit &U, const Pass &P, const Function &F,
                                     const CallExpr &Call) {
  const Function *Helper = U.code().find(Call.getDirectCallee());
  if (!Helper)
    return;
  const auto Pairs =
      llvm::zip(Helper->decl().parameters(), explicitArguments(Call));
  for (const auto [Out, ForOut] : Pairs)
    for (const auto [In, ForIn] : Pairs) {
      if (In == Out || !Out->getType().isRestrictQualified() ||
          !In->getType()->isPointerType() ||
          !nameOnePlace(*ForOut->IgnoreParenImpCasts(),
                        *ForIn->IgnoreParenImpCasts()) ||
          P.targetsAt(F, Call).empty())
        continue;
      const Program *Code = U.get<Programs>().of(*Helper);
      if (const Step *Write =
              Code ? overlapIn(U, *Code, {}, {Out, In}, /*IsInOrder=*/true)
                   : nullptr) {
        report(Call.getBeginLoc(), sharingOf(*Out, *In));
        return note(Write->At->getBeginLoc(),
                    "the function writes it here, and then reads it");
      }
    }
}

/// The two pointers are some bytes apart, so the launch's numbers decide.
void RestrictAliasCheck::checkShifted(Unit &U, const Pass &P,
                                      const AliasedLaunch &L) {
  const Program *Code =
      L.isRestricted() ? U.get<Programs>().of(*L.Kernel) : nullptr;
  for (const Witness &W :
       Code ? U.get<Witnesses>().of(*L.Kernel) : ArrayRef<Witness>())
    for (const SharedBuffer &Both : {SharedBuffer{L.First, L.Second, L.Shift},
                                     SharedBuffer{L.Second, L.First, -L.Shift}})
      if (const Step *Write =
              W.Count == 0 && W.From && W.From->Call == L.Launch->At
                  ? overlapIn(U, *Code, W.Shape, Both, /*IsInOrder=*/false)
                  : nullptr;
          Write && !targetsOf(P, *Code, *Write).empty()) {
        report(L.Launch->At->getBeginLoc(), sharingOf(*L.First, *L.Second));
        return note(Write->At->getBeginLoc(), "the kernel writes it here");
      }
}

void RestrictAliasCheck::checkThreads(Unit &U, const Pass &P) {
  for (const Function &F : U.code().functions())
    if (F.runsOnDevice())
      for (const Stmt *S : F.statementsOf<CallExpr>())
        checkHelper(U, P, F, *cast<CallExpr>(S));
  for (const auto &[F, Own] : U.get<EventGraphs>().onHost())
    for (const Event &E : Own->events())
      if (E.What == Event::Algorithm && !E.Inner && !E.Uses.empty() &&
          !U.get<Values>().isDead(*F, *E.At))
        checkSort(*Own, E);
  for (const AliasedLaunch &L : aliasedLaunchesOf(U, /*IsShifted=*/true))
    checkShifted(U, P, L);
  for (const AliasedLaunch &L : aliasedLaunchesOf(U)) {
    const Program *Code =
        L.isRestricted() ? U.get<Programs>().of(*L.Kernel) : nullptr;
    if (!Code)
      continue;
    std::vector<Access> All = Code->Accesses;
    llvm::erase_if(All, [&](const Access &A) {
      return A.Base->Variable != L.First && A.Base->Variable != L.Second;
    });
    const auto Write = llvm::find_if(
        All, [](const Access &A) { return A.By->What != Step::Read; });
    const auto IsByOther = [&](const Access &A) {
      return A.Base->Variable != Write->Base->Variable;
    };
    if (Write == All.end() || llvm::none_of(All, IsByOther) ||
        targetsOf(P, *Code, *Write->By).empty())
      continue;
    // A launch may turn an input off, and give the output in its place.
    const auto IsAtWrite = [&](const Access &A) {
      return IsByOther(A) && areAtOnePlace(A, *Write) &&
             !Code->isOptional(*A.By) && !Code->isOptional(*Write->By);
    };
    // `out[i] = in[order[i]]` may read any element.
    const auto Gathers = [&](const Access &A) {
      const auto Parts = summandsOf(A), OfWrite = summandsOf(*Write);
      return IsByOther(A) && Parts.size() == 1 && OfWrite.size() == 1 &&
             A.Offset == Write->Offset && isGridItem(*OfWrite[0].Value) &&
             Parts[0].Value->uncast().Kind == Op::Load &&
             storesResultOf(*Write->By, *A.By) && !Code->isOptional(*A.By);
    };
    const bool Overlaps = llvm::any_of(All, IsAtWrite) ||
                          llvm::any_of(All, Gathers) ||
                          raceThrough(U, *Code, L);
    if (!Overlaps && !isStrict())
      continue;
    report(L.Launch->At->getBeginLoc(), sharingOf(*L.First, *L.Second));
    if (!Overlaps)
      notePedantic("no element is seen to be used through both");
    note(Write->By->At->getBeginLoc(), "the kernel writes it here");
    noteInstantiation(L.Launch->In->decl());
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
createRestrictAliasCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<RestrictAliasCheck>(Name, Context);
}

} // namespace cuda_tidy
