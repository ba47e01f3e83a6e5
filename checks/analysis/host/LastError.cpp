#include "analysis/host/LastError.h"
#include "analysis/builds/InactiveCode.h"
#include "analysis/code/Callers.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Names.h"
#include "analysis/code/Nests.h"
#include "analysis/code/Syntax.h"
#include "analysis/host/ApiCalls.h"
#include "analysis/preprocessor/RawTokens.h"
#include "analysis/tensors/Operations.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace cuda_tidy {
namespace {

/// Stands for a macro that may read the last error: one that this build turns
/// off, or a whole statement that a missing header would have defined.
constexpr StringRef UnseenMacro = "#";
constexpr StringRef Readers[] = {"cudaGetLastError", "cudaPeekAtLastError"};

bool readsLastError(const Event &E) {
  return E.Has.LastError == Effects::Reads;
}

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
  /// Whether \p Word reads the last error, or names a function of the user's
  /// that may, as seen from \p F.
  bool mayRead(const Function &F, const IdentifierInfo &Word) const {
    const FunctionDecl *Callee = nullptr;
    for (const DeclContext *In = F.decl().getDeclContext(); In && !Callee;
         In = In->getParent())
      if (In->isLookupContext())
        Callee = In->lookup(&Word).find_first<FunctionDecl>();
    if (!Callee || !U.toolkit().isUserCode(Callee->getLocation()))
      return llvm::is_contained(Readers, Word.getName());
    const Function *Body = U.code().find(Callee);
    const EventGraph *Own = Body ? U.get<EventGraphs>().of(*Body) : nullptr;
    return !Own || llvm::any_of(Own->events(), readsLastError);
  }

  /// Whether the macro \p Name, or one that it uses, does so in another build.
  bool readsInOtherBuild(const Function &F, const RawToken &Name) const {
    llvm::SmallSetVector<StringRef, 8> Macros;
    Macros.insert(Name.name());
    for (size_t At = 0; At < Macros.size(); ++At) {
      const MacroInfo *Own = macroAt(U, Macros[At], Name.getLocation());
      if (!Own || !U.toolkit().isUserCode(Own->getDefinitionLoc()))
        continue;
      for (const Token &Part : Own->tokens())
        if (const IdentifierInfo *Word = Part.getIdentifierInfo())
          Macros.insert(Word->getName());
      for (const auto &Other : U.get<InactiveCode>().definitionsOf(Macros[At]))
        if (llvm::any_of(Other.Macro->tokens(), [&](const Token &Part) {
              return Part.getIdentifierInfo() &&
                     mayRead(F, *Part.getIdentifierInfo());
            }))
          return true;
    }
    return false;
  }

  void read(const Function &F, llvm::StringMap<SourceLocation> &Last) const {
    const SourceManager &SM = U.sources();
    llvm::DenseSet<SourceLocation> Compiled;
    for (const Use &Name :
         U.get<Nests>().all<DeclRefExpr, MemberExpr>(outermostOf(F)))
      Compiled.insert(SM.getFileLoc(Name.At->getExprLoc()));
    RawTokens Text(
        SM.getExpansionRange(F.decl().getBody()->getSourceRange()).getAsRange(),
        SM, U.context().getLangOpts());
    const auto IsUndefined = [&](const RawToken &Name) {
      return SM.getDiagnostics().hasErrorOccurred() &&
             !U.preprocessor()
                  .getIdentifierInfo(Name.name())
                  ->isKeyword(U.context().getLangOpts()) &&
             !macroAt(U, Name.name(), Name.getLocation());
    };
    bool StartsStatement = false;
    for (RawToken Tok = Text.next(), Next; !Tok.isEnd(); Tok = Next) {
      Next = Text.next();
      // The macro may hold the call too, which then stands at its name.
      if (!Tok.name().empty() && readsInOtherBuild(F, Tok))
        Last[UnseenMacro] = Tok.getLocation().getLocWithOffset(1);
      if (!Tok.name().empty() && !Compiled.contains(Tok.getLocation())) {
        Last[Tok.name()] = Tok.getLocation();
        if (StartsStatement &&
            (Next.isAtStartOfLine() || Next.isEnd() ||
             Next.isOneOf(tok::semi, tok::r_brace)) &&
            IsUndefined(Tok))
          Last[UnseenMacro] = Tok.getLocation();
      }
      StartsStatement = Tok.isOneOf(tok::semi, tok::r_brace);
    }
  }

  Unit &U;
  llvm::DenseMap<const Function *, llvm::StringMap<SourceLocation>> Known;
};

/// How often the main file spells each name like a function's, in any branch.
struct Spellings {
  explicit Spellings(Unit &U) {
    const SourceManager &SM = U.sources();
    RawTokens Text(SM.getLocForStartOfFile(SM.getMainFileID()), SM,
                   U.context().getLangOpts());
    StringRef Last;
    for (RawToken Tok = Text.next(); !Tok.isEnd(); Tok = Text.next()) {
      Count[Last] += Tok.is(tok::l_paren);
      Last = Tok.name();
    }
  }
  llvm::StringMap<unsigned> Count;
};

struct MainFileHabits {
  explicit MainFileHabits(Unit &U) {
    for (const auto &[F, Own] : U.get<EventGraphs>().onHost())
      ReadsLastError |= U.sources().isInMainFile(F->decl().getLocation()) &&
                        llvm::any_of(Own->events(), readsLastError);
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
          (U.get<Spellings>().Count.lookup(Decl.getName()) >
               llvm::range_size(Decl.redecls()) ||
           !U.get<InactiveCode>().mentionsOf(Decl.getName()).empty()));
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
                              {Readers[0], Readers[1], UnseenMacro});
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
  // Python calls it.
  if (handlesTensors(F.decl()))
    return false;
  if (Assumed == LastError::MayRead)
    return mayHaveUnseenCallers(F, U.sources());
  return Assumed == LastError::CallsLikeThisFile &&
         isDeclaredInHeader(F, U.sources()) &&
         U.get<MainFileHabits>().ReadsLastError;
}

LastError::LastError(Unit &U, Unseen Assumed, bool FailsCapture)
    : U(U), Others(U.get<Link>()), Assumed(Assumed), FailsCapture(FailsCapture),
      Known(/*Assumes=*/!isLinked()) {}

Premise LastError::premise(const FunctionDecl &About, bool IsOfCallers,
                           bool IsAssumed) {
  // The driver holds the keys of all files, and a template's symbol is long.
  // These 15 digits fit in a string without an allocation.
  const uint64_t Key = llvm::xxh3_64bits(
      (IsOfCallers ? "callers" : "body") +
      std::to_string(Assumed * 2 + TrustsOperations) + Others.symbolOf(About));
  Premise P{llvm::utohexstr(Key >> 4), "", IsAssumed, IsOfCallers};
  const auto *Member = dyn_cast<CXXMethodDecl>(&About);
  const Function *F = U.code().find(&About);
  // The name is for asking other files, which know no more of a body in sight.
  if (!F || (IsOfCallers && isCalledByDeclaration(*F)))
    P.Name = Member && !About.getIdentifier() ? nameOf(Member->getParent())
                                              : nameOf(&About);
  if (F && Defined.insert(P.Key).second)
    Pending.emplace_back(F, P);
  return P;
}

/// Null for a call through a pointer or of a virtual function.
static const FunctionDecl *certainCalleeOf(const Stmt *Call) {
  if (const auto *Made = dyn_cast_or_null<CXXConstructExpr>(Call))
    return Made->getConstructor();
  const auto *Direct = dyn_cast_or_null<CallExpr>(Call);
  const FunctionDecl *Callee = Direct ? Direct->getDirectCallee() : nullptr;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  return Method && Method->isVirtual() ? nullptr : Callee;
}

/// Whether \p Later is in another arm than \p First, or behind the `return`
/// that ends its block, as the call for the CPU is beside that for the GPU.
static bool isOnOtherPath(const Function &F, const Stmt &First,
                          const Stmt &Later) {
  for (const Stmt *Inner = &First; Inner && !F.encloses(Inner, &Later);
       Inner = F.parent(Inner)) {
    const auto *Block = dyn_cast<CompoundStmt>(Inner);
    const Stmt *Outer = F.parent(Inner);
    const auto *Choice = dyn_cast_or_null<ConditionalOperator>(Outer);
    const auto JumpsOut = [&](const Stmt *Jump) {
      return F.encloses(Inner, Jump);
    };
    if ((isa_and_nonnull<ReturnStmt>(Block ? Block->body_back() : Inner) &&
         llvm::none_of(F.statementsOf<BreakStmt, ContinueStmt, GotoStmt>(),
                       JumpsOut)) ||
        (Outer && F.encloses(Outer, &Later) && !isInLoop(F, Outer) &&
         (Choice ? Choice->getCond() != Inner
                 : guardOfBranch(*Outer, *Inner).has_value())))
      return true;
  }
  return false;
}

/// The calls of the user's code that may run after \p After, if that is given.
/// This is for a file that has nothing to do with CUDA, and so has no graphs.
/// Null stands for a destructor.
static SmallVector<const Stmt *> callsInText(Unit &U, const Function &F,
                                             const Expr *After, size_t Most) {
  const Stmt *Start = After ? &withLoopsAround(F, *After) : nullptr;
  SmallVector<const Stmt *> Found;
  for (const Stmt *S : F.statementsOf<CallExpr, CXXConstructExpr>()) {
    if (After && isa<CallExpr>(S) && isOnOtherPath(F, *After, *S))
      continue;
    const FunctionDecl *Callee = certainCalleeOf(S);
    if (Found.size() > Most)
      break;
    if (Callee && (Callee->getBuiltinID() ||
                   !U.toolkit().isUserCode(Callee->getLocation())))
      continue;
    const auto *Constructor = dyn_cast_or_null<CXXConstructorDecl>(Callee);
    if (Constructor && !Constructor->getParent()->hasTrivialDestructor())
      Found.push_back(nullptr);
    else if (!(Callee && Callee->isTrivial()) &&
             (!After || (S != After && (F.position(S) > F.position(Start) ||
                                        F.encloses(S, After)))))
      Found.push_back(S);
  }
  return Found;
}

/// Whether a callee reads it: one after \p After, or any if that is null.
Clause LastError::readAmong(const Function &F, const Expr *After) {
  constexpr size_t MostCallees = 16;
  if (TrustsOperations && U.get<Operations>().runIn(F, After))
    return {"", true};
  SmallVector<const Stmt *> Calls;
  if (U.get<EventGraphs>().onHost().empty()) {
    Calls = callsInText(U, F, After, MostCallees);
  } else if (const EventGraph *Own = U.get<EventGraphs>().of(F)) {
    const Event *End = After ? Own->endOf(*After) : nullptr;

    if (After ? !End || Own->reachesLastError(*End, Effects::Reads) ||
                    (FailsCapture && Own->reachesCheckedCaptureEnd(*End))
              : llvm::any_of(Own->events(), readsLastError))
      return {"", true};
    const EventGraph::Search Later = Own->mayReadLastError(End, MostCallees);
    for (const Event *E : Later.Found)
      Calls.push_back(E->At);
    if (!Later.IsComplete)
      Calls.push_back(nullptr);
  } else {
    return {"", true};
  }
  if (readsLastErrorInOtherBuilds(
          U, F, After ? After->getEndLoc() : F.decl().getBeginLoc()))
    return {"", true};
  Clause Result;
  // The callees that are not followed count as the rest of the program does.
  if (Assumed == CallsLikeThisFile && After && Calls.size() > MostCallees)
    Result.AnyOf.push_back(programReads());
  for (const Stmt *Call : Calls) {
    const FunctionDecl *Callee = certainCalleeOf(Call);
    if (Assumed == MayRead && (!Callee || Calls.size() > MostCallees))
      return {"", true};
    // One that is given a status checks that one. No file has more to say of
    // the standard library, or of the toolkit.
    if (Callee && Assumed != DoesNotRead &&
        (Assumed == MayRead ||
         !(takesStatus(*Callee) ||
           U.toolkit().contains(Callee->getLocation()) ||
           Callee->getEnclosingNamespaceContext()->isStdNamespace())))
      Result.AnyOf.push_back(
          premise(*Callee, /*IsOfCallers=*/false,
                  Assumed == MayRead && !handlesTensors(*Callee)));
  }
  return Result;
}

Clause LastError::readAfter(const Function &F, const Expr &Call) {
  Clause Result = readAmong(F, &Call);
  if (Result.Holds || (F.uses().empty() && servesOtherBuilds(U, F)))
    return {"", true};
  Result.AnyOf.push_back(
      premise(F.decl(), /*IsOfCallers=*/true,
              F.uses().empty() && isReadByUnseenCallers(U, F, Assumed)));
  Result.AnyOf.back().FollowsProgram = Assumed == CallsLikeThisFile &&
                                       F.uses().empty() &&
                                       isDeclaredInHeader(F, U.sources());
  return Result;
}

Clause LastError::afterUse(const Function &F, const Use &Place) {
  // A library that is given a lambda calls it about where it is written.
  if (isa<LambdaExpr>(Place.At) &&
      !llvm::all_of(F.uses(),
                    [](const Use &Other) { return isa<LambdaExpr>(Other.At); }))
    return {"", true};
  const Stmt *Call = Place.At;
  while (isa_and_nonnull<DeclRefExpr, MemberExpr, ImplicitCastExpr, ParenExpr>(
      Call))
    Call = Place.In->parent(Call);
  const auto *Direct = dyn_cast_or_null<CallExpr>(Call);
  // Its address is taken.
  if (Direct ? U.code().find(Direct->getDirectCallee()) != &F
             : Call != Place.At)
    return {"", Assumed == MayRead && !handlesTensors(F.decl())};
  return readAfter(*Place.In, *cast<Expr>(Call));
}

void LastError::define(Clause C, const Premise &Of) {
  C.Key = Of.Key;
  Known.add(Others.Clauses.emplace_back(std::move(C)));
}

void LastError::definePending() {
  while (!Pending.empty()) {
    const auto [F, Of] = std::move(Pending.back());
    Pending.pop_back();
    if (!Of.IsOfCallers)
      define(readAmong(*F, nullptr), Of);
    else
      for (const Use &Place : F->uses())
        define(afterUse(*F, Place), Of);
  }
}

std::optional<Clause> LastError::doubtAfter(const Function &F,
                                            const Expr &Call) {
  Clause Result = readAfter(F, Call);
  definePending();
  if (Known.holds(Result))
    return std::nullopt;
  if (Assumed == DoesNotRead)
    Result.AnyOf.clear();
  return Result;
}

std::string LastError::assumptionOf(const Clause &Doubt) const {
  return isLinked() ? "" : Known.assumptionOf(Doubt);
}

void LastError::tellOtherFiles() {
  if (!isLinked())
    return;
  // A shard asks for the files that spell either name.
  const Premise AnyRead{"read", "cudaGetLastError"},
      AnyPeek{"peek", "cudaPeekAtLastError"};
  if (U.get<MainFileHabits>().ReadsLastError)
    define({"", true}, AnyRead);
  for (const Function &F : U.code().functions()) {
    if (!F.runsOnHost() || F.runsOnDevice())
      continue;
    if (F.decl().isMain())
      define({"", false, {AnyRead, AnyPeek}}, programReads());
    if (isCalledByDeclaration(F))
      premise(F.decl(), /*IsOfCallers=*/false, false);
    for (const Stmt *S : F.statementsOf<CallExpr, CXXConstructExpr>())
      if (const FunctionDecl *Callee = certainCalleeOf(S);
          Callee && !Callee->isDefined() && !Callee->isImplicit() &&
          !isa<CUDAKernelCallExpr>(S) &&
          U.toolkit().isUserCode(Callee->getLocation()))
        define(readAfter(F, *cast<Expr>(S)),
               premise(*Callee, /*IsOfCallers=*/true, false));
    definePending();
  }
}

} // namespace cuda_tidy
