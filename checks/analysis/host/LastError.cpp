#include "analysis/host/LastError.h"
#include "analysis/preprocessor/RawTokens.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_tidy {
namespace {

/// For each function, the last place where its text spells a name to no effect.
class UncompiledNames {
public:
  explicit UncompiledNames(Unit &U) : U(U) {}

  SourceLocation last(const Function &F, StringRef Name) {
    const auto [Entry, IsNew] = Known.try_emplace(&F);
    if (IsNew)
      read(F, Entry->second);
    return Entry->second.lookup(Name);
  }

private:
  void read(const Function &F, llvm::StringMap<SourceLocation> &Last) const {
    const SourceManager &SM = U.sources();
    llvm::DenseSet<SourceLocation> Compiled;
    for (const Stmt *S : F.statementsOf<DeclRefExpr>())
      Compiled.insert(SM.getFileLoc(cast<Expr>(S)->getExprLoc()));
    RawTokens Text(
        SM.getExpansionRange(F.decl().getBody()->getSourceRange()).getAsRange(),
        SM, U.context().getLangOpts());
    for (RawToken Tok = Text.next(); !Tok.isEnd(); Tok = Text.next())
      if (!Tok.name().empty() && !Compiled.contains(Tok.getLocation()))
        Last[Tok.name()] = Tok.getLocation();
  }

  Unit &U;
  llvm::DenseMap<const Function *, llvm::StringMap<SourceLocation>> Known;
};

/// How often the main file spells each name, in any branch.
struct Spellings {
  explicit Spellings(Unit &U) {
    const SourceManager &SM = U.sources();
    RawTokens Text(SM.getLocForStartOfFile(SM.getMainFileID()), SM,
                   U.context().getLangOpts());
    for (RawToken Tok = Text.next(); !Tok.isEnd(); Tok = Text.next())
      ++Count[Tok.name()];
  }
  llvm::StringMap<unsigned> Count;
};

struct MainFileHabits {
  explicit MainFileHabits(Unit &U) {
    for (const auto &[F, Own] : U.get<EventGraphs>().onHost())
      ReadsLastError |= U.sources().isInMainFile(F->decl().getLocation()) &&
                        llvm::any_of(Own->events(), [](const Event &E) {
                          return E.Has.LastError == Effects::Reads;
                        });
  }
  bool ReadsLastError = false;
};

} // namespace

/// Whether the callers of \p F, if it has any, are in other files that include
/// its header or in a branch that this build leaves out.
static bool servesOtherBuilds(Unit &U, const Function &F) {
  const FunctionDecl &Decl = F.decl();
  if (Decl.isReferenced() || F.enclosing())
    return false;
  return !U.sources().isInMainFile(Decl.getLocation()) ||
         (!isa<CXXMethodDecl>(Decl) && !F.isInstantiated() &&
          Decl.getIdentifier() &&
          Decl.getDeclContext()
              ->getRedeclContext()
              ->lookup(Decl.getDeclName())
              .isSingleResult() &&
          U.get<Spellings>().Count.lookup(Decl.getName()) >
              llvm::range_size(Decl.redecls()));
}

bool isNamedInOtherBuilds(Unit &U, const Function &F, SourceLocation From,
                          ArrayRef<StringRef> Names) {
  return llvm::any_of(Names, [&](StringRef Name) {
    return U.sources().getExpansionLoc(From) <
           U.get<UncompiledNames>().last(F, Name);
  });
}

bool readsLastErrorInOtherBuilds(Unit &U, const Function &F,
                                 SourceLocation From) {
  return isNamedInOtherBuilds(U, F, From,
                              {"cudaGetLastError", "cudaPeekAtLastError"});
}

static bool isDeclaredInHeader(const Function &F, const SourceManager &SM) {
  const FunctionDecl &Decl = F.decl();
  const FunctionDecl *Pattern = Decl.getTemplateInstantiationPattern(false);
  return Decl.isExternallyVisible() &&
         !SM.isInMainFile(
             (Pattern ? Pattern : &Decl)->getFirstDecl()->getLocation());
}

/// For a function that none of the user's functions here names. One that no
/// header declares is taken to serve its own file.
static bool mayHaveUnseenCallers(const Function &F, const SourceManager &SM) {
  const FunctionDecl &Decl = F.decl();
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Decl);
      Method && Method->isVirtual())
    return true;
  if (F.enclosing() || Decl.isMain())
    return false;
  // A table at file scope or a library's template may name it.
  if (Decl.isReferenced() || !SM.isInMainFile(Decl.getLocation()))
    return true;
  return isDeclaredInHeader(F, SM) ||
         (Decl.isExternallyVisible() &&
          (Decl.isInExternCContext() || F.isInstantiated()));
}

static bool isReadByUnseenCallers(Unit &U, const Function &F,
                                  LastError::Unseen Assumed) {
  if (Assumed == LastError::MayRead)
    return mayHaveUnseenCallers(F, U.sources());
  return Assumed == LastError::CallsLikeThisFile &&
         isDeclaredInHeader(F, U.sources()) &&
         U.get<MainFileHabits>().ReadsLastError;
}

bool LastError::isReadByCallers(const Function &F, Unseen Assumed,
                                bool FailsCapture) {
  constexpr unsigned MostDepth = 64;
  const auto [Entry, IsNew] =
      ByCallers.try_emplace({&F, Assumed, FailsCapture}, true);
  if (!IsNew || Depth == MostDepth)
    return Entry->second;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  const bool IsCalled = llvm::any_of(
      F.uses(), [](const Use &Place) { return !isa<LambdaExpr>(Place.At); });
  const auto IsRead = [&](const Use &Place) {
    // A library that is given a lambda calls it about where it is written.
    if (isa<LambdaExpr>(Place.At) && IsCalled)
      return true;
    const Stmt *Call = Place.At;
    while (
        isa_and_nonnull<DeclRefExpr, MemberExpr, ImplicitCastExpr, ParenExpr>(
            Call))
      Call = Place.In->parent(Call);
    const auto *Direct = dyn_cast_or_null<CallExpr>(Call);
    if (Direct ? U.code().find(Direct->getDirectCallee()) != &F
               : Call != Place.At)
      return Assumed == MayRead;
    return isReadAfter(*Place.In, *cast<Expr>(Call), Assumed, FailsCapture);
  };
  const bool Result = F.uses().empty() ? isReadByUnseenCallers(U, F, Assumed) ||
                                             servesOtherBuilds(U, F)
                                       : llvm::all_of(F.uses(), IsRead);
  return Entry->second = Result;
}

bool LastError::isReadAfter(const Function &F, const Expr &Call, Unseen Assumed,
                            bool FailsCapture) {
  const EventGraph *Own = U.get<EventGraphs>().of(F);
  const Event *End = Own ? Own->endOf(Call) : nullptr;
  return !End ||
         Own->reachesLastError(*End, Assumed == MayRead ? Effects::MayRead
                                                        : Effects::Reads) ||
         (FailsCapture && Own->reachesCheckedCaptureEnd(*End)) ||
         readsLastErrorInOtherBuilds(U, F, Call.getEndLoc()) ||
         isReadByCallers(F, Assumed, FailsCapture);
}

} // namespace cuda_tidy
