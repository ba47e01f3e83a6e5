#include "runtime/RuntimeCheck.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cuda_tidy {

void RuntimeCheck::checkUnit(Unit &U, const Pass &P) {
  usePass(U, P);
  for (const auto &[F, Own] : U.get<EventGraphs>().onHost())
    checkFunction(U, *F, *Own);
  U.get<Gaps>().add(U.get<EventGraphs>().gaps());
}

void RuntimeCheck::checkFunction(Unit &U, const Function &,
                                 const EventGraph &Own) {
  for (const Event &E : Own.events())
    if (E.What != Event::Step)
      checkEvent(U, Own, E);
}

bool RuntimeCheck::reportOnce(const Function &F, const Expr &At,
                              const Twine &Message, const Fix &Edits) {
  if (!CurrentPass->isOnHost(F, At) || Current->get<Values>().isDead(F, At) ||
      !Reported.insert(Current->sources().getFileLoc(At.getBeginLoc())).second)
    return false;
  // After an error, the AST may lack a statement that makes the fix unsafe.
  Fix Offered = Edits;
  if (!Edits.edits().empty() && F.hasErrors())
    Offered.decline("the function has a compile error");
  report(At.getBeginLoc(), Message, Offered);
  noteInstantiation(F.decl());
  return true;
}

bool RuntimeCheck::reportOnce(const Event &E, const Twine &Message,
                              const Fix &Edits) {
  if (!reportOnce(*E.In, *E.At, Message, Edits))
    return false;
  if (E.Inner)
    note(E.source().At->getBeginLoc(), "the call does that here");
  return true;
}

void RuntimeCheck::takeBackIf(const Function &F, const Expr &At,
                              const Clause &Unless) {
  if (CurrentPass->isOnHost(F, At) && !Current->get<Values>().isDead(F, At))
    CudaCheck::takeBackIf(At.getBeginLoc(), Unless);
}

SmallVector<const Event *> RuntimeCheck::following(const EventGraph &Own,
                                                   const Event &From,
                                                   EventGraph::Test IsWanted,
                                                   EventGraph::Test IsBarrier) {
  EventGraph::Search Result = Own.following(From, IsWanted, IsBarrier);
  if (!Result.IsComplete && Result.Found.empty())
    Current->get<Gaps>().add({{From.In, GapCause::Search}});
  return std::move(Result.Found);
}

void RuntimeCheck::noteOrigin(Unit &U, const MemoryUse &Use) {
  const Region &Origin = U.get<Origins>().of(Use.Where)->original();
  if (Origin.What == Region::Allocation)
    note(Origin.Site->getBeginLoc(), "the memory is allocated here");
  else if (Origin.What == Region::Variable)
    note(Origin.Decl->getLocation(), "the memory is this variable");
  else if (Origin.What == Region::Tensor)
    note(Origin.Decl ? Origin.Decl->getLocation() : Origin.Site->getBeginLoc(),
         Twine("the memory is that of this tensor, which lies on the ") +
             (Origin.Memory == Space::Device ? "GPU" : "CPU"));
  else if (Origin.What == Region::Elements)
    note(Use.Written->getBeginLoc(),
         "this points to the elements of a vector or a string");
}

void MacroUsingCheck::storeOptions(tidy::ClangTidyOptions::OptionMap &Map) {
  RuntimeCheck::storeOptions(Map);
  Options.store(Map, "CheckMacro", CheckMacro);
}

SmallVector<StringRef> MacroUsingCheck::namedMacros() const {
  SmallVector<StringRef> Names;
  llvm::SplitString(CheckMacro, Names, ",; \t\n");
  return Names;
}

std::string describe(const Event &E) {
  if (E.What == Event::Access)
    return "the host";
  const Expr *At = E.source().At;
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(At))
    return Delete->isArrayForm() ? "'delete[]'" : "'delete'";
  if (E.Api)
    return ("'" + E.Api->Name + "'").str();
  const FunctionDecl *Callee = E.What == Event::Launch
                                   ? E.kernel()
                                   : cast<CallExpr>(At)->getDirectCallee();
  if (!Callee)
    return "the launch";
  return (E.What == Event::Launch ? "the launch of '" : "'") +
         Callee->getNameAsString() + "'";
}

StringRef spaceName(Space S) {
  constexpr StringRef Names[] = {"unknown", "pageable host", "pinned host",
                                 "device", "managed"};
  return Names[unsigned(S)];
}

} // namespace cuda_tidy
