#include "analysis/device/Program.h"
#include "analysis/device/Cooperation.h"
#include "analysis/device/Lowering.h"
#include "analysis/value/LaunchFacts.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace cuda_tidy {

const Term &Step::test() const {
  // One that was too deep has become an unknown.
  const Term *Test =
      Subject->Kind == Op::Branch ? &Subject->Operands[0]->uncast() : Subject;
  while (Test->Kind == Op::Xor && Test->Operands[1]->constant())
    Test = &Test->Operands[0]->uncast();
  return *Test;
}

const Stmt *Step::siteIn(const Frame *Outer) const {
  const Stmt *Site = At;
  for (const Frame *F = In; F; Site = F->Call, F = F->Caller)
    if (F == Outer)
      return Site;
  return nullptr;
}

SmallVector<const Step *> Program::controlsOf(const Step &S) const {
  SmallVector<const Term *> Pending{S.Guard};
  for (auto Loop = S.Around; Loop; Loop = Steps[*Loop].Around)
    Pending.push_back(Steps[*Loop].Guard);
  SmallVector<const Step *> Found;
  llvm::SmallPtrSet<const Term *, 16> Seen;
  while (!Pending.empty()) {
    const Term *T = Pending.pop_back_val();
    if (!T || !Seen.insert(T).second)
      continue;
    if (T->Kind == Op::Branch)
      Found.push_back(&Steps[T->Value]);
    else
      llvm::append_range(Pending, T->Operands);
  }
  llvm::sort(Found);
  return Found;
}

bool ControlSearch::finds(const Step &S) {
  llvm::SmallSetVector<const Term *, 16> Seen;
  Seen.insert(S.Guard);
  for (size_t I = 0; I < Seen.size(); ++I) {
    const Term *T = Seen[I];
    const auto Old = Known.find(T);
    if (!T || (Old != Known.end() && !Old->second))
      continue;
    if (Old != Known.end() ||
        (T->Kind == Op::Branch && Matches(&Code.Steps[T->Value])))
      return Known[S.Guard] = true;
    if (T->Kind != Op::Branch)
      Seen.insert_range(T->Operands);
  }
  for (const Term *T : Seen)
    Known[T] = false;
  return S.Around && finds(Code.Steps[*S.Around]);
}

bool Program::isOptional(const Step &S) const {
  return llvm::any_of(controlsOf(S), [](const Step *Branch) {
    return !isLoop(Branch->At) &&
           Branch->Subject->UniformIn == Uniformity::Block &&
           !readsBlockIndex(*Branch->Subject);
  });
}

const Program *Programs::of(const Function &F) {
  const auto [Entry, IsNew] = Known.try_emplace(&F);
  auto &[Code, Cause] = Entry->second;
  if (IsNew)
    std::tie(Code, Cause) = Lowering(U).lower(F);
  U.get<Gaps>().add({{&F, Cause}});
  return Code.get();
}

std::vector<const Program *> Programs::ofKernels() {
  std::vector<const Program *> Found;
  for (const Function &F : U.code().functions())
    if (const Program *Code = F.decl().hasAttr<CUDAGlobalAttr>() &&
                                      !isLaunchedOnlyInDeadCode(U, F)
                                  ? of(F)
                                  : nullptr)
      Found.push_back(Code);
  return Found;
}

std::vector<const Program *> Programs::cooperative() {
  std::vector<const Program *> Found;
  for (const Function &F : U.code().functions()) {
    const bool IsRoot = F.decl().hasAttr<CUDAGlobalAttr>() ||
                        (F.uses().empty() && !F.enclosing() &&
                         !isa<CXXDestructorDecl>(F.decl()));
    if (const Program *Code = IsRoot && U.get<Cooperation>().isSeenIn(F) &&
                                      !isLaunchedOnlyInDeadCode(U, F)
                                  ? of(F)
                                  : nullptr) {
      U.get<Gaps>().add({{&F, Code->Unfinished}});
      Found.push_back(Code);
    }
  }
  return Found;
}

} // namespace cuda_tidy
