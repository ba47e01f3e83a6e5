#include "threads/ThreadCheck.h"
#include "threads/Divergence.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cuda_tidy {

void ThreadCheck::checkUnit(Unit &U, const Pass &P) {
  if (!P.targetsWhere(Varies::Never).empty() || !U.context().getLangOpts().CUDA)
    checkThreads(U, P);
}

TargetList ThreadCheck::targetsOf(const Pass &P, const Program &Code,
                                  const Step &S) {
  TargetList Targets = P.targetsAt(*S.In->Runs, *S.At);
  const TargetList Alike = P.targetsWhere(Code.Variation);
  llvm::erase_if(Targets,
                 [&](Target T) { return !llvm::is_contained(Alike, T); });
  return Targets;
}

void ThreadCheck::noteCalls(const Frame &In) {
  const Frame *F = &In;
  for (; F->Caller; F = F->Caller)
    note(F->Call->getBeginLoc(), "in the call here");
  limitTo(*F->Runs);
  noteInstantiation(F->Runs->decl());
}

void ThreadCheck::noteDifference(const Step &Branch, StringRef Among) {
  note(Branch.Condition ? Branch.Condition->getBeginLoc()
                        : Branch.At->getBeginLoc(),
       "this condition differs between the " + Among);
  if (const Term *Source = sourceOfDifference(*Branch.Subject))
    note(Source->Origin->getBeginLoc(),
         Source->Kind == Op::AtomicResult
             ? "it depends on this result, which is another in each thread"
             : "it depends on the thread's index, read here");
}

std::string threadName(unsigned Thread, const BlockShape &Shape) {
  const auto [X, Y, Z] = Shape.indexOf(Thread);
  if (Shape.threads() == Shape.Size[0])
    return std::to_string(Thread);
  return llvm::formatv(Shape.Size[2] == 1 ? "({0}, {1})" : "({0}, {1}, {2})", X,
                       Y, Z);
}

std::string tupleOf(const std::array<unsigned, 3> &Sides, unsigned Usual) {
  return llvm::formatv(Sides[2] != Usual   ? "({0}, {1}, {2})"
                       : Sides[1] != Usual ? "({0}, {1})"
                                           : "{0}",
                       Sides[0], Sides[1], Sides[2]);
}

SourceLocation writtenAt(const Step &Access) {
  const Frame *In = Access.In;
  while (In->Caller && In->Runs->decl().isOverloadedOperator() &&
         !In->Runs->enclosing())
    In = In->Caller;
  return Access.siteIn(In)->getBeginLoc();
}

StringRef verbOf(const Step &Access) {
  return Access.What == Step::Read    ? "reads"
         : Access.What == Step::Write ? "writes"
                                      : "updates";
}

void ThreadCheck::noteDataIndex(const Step &Access) {
  note(Access.At->getBeginLoc(),
       "assuming that the data pick that element here");
}

void ThreadCheck::noteOtherAccess(const Race &R) {
  // A macro that holds both accesses races wherever it is used.
  if (const SourceLocation Earlier = R.Earlier->At->getBeginLoc(),
      Later = R.Later->At->getBeginLoc();
      Earlier.isMacroID() && R.Earlier->In == R.Later->In) {
    const SourceManager &SM =
        R.In->root().decl().getASTContext().getSourceManager();
    if (SM.getFileLoc(Earlier) == SM.getFileLoc(Later))
      blame(Later);
  }
  note(R.Earlier->At->getBeginLoc(),
       Twine("thread ") + threadName(R.EarlierThread, R.Shape) + " " +
           verbOf(*R.Earlier) + " here" +
           (R.Earlier > R.Later && R.Later->Around
                ? ", in the iteration before,"
                : "") +
           " what thread " + threadName(R.LaterThread, R.Shape) + " then " +
           verbOf(*R.Later));
  if (R.ByData)
    noteDataIndex(*R.ByData);
  noteCalls(*R.Later->In);
  noteAssumptions(*R.In, R.Shape);
}

void ThreadCheck::noteAssumptions(const Program &Code,
                                  const BlockShape &Shape) {
  const auto [X, Y, Z] = Shape.Size;
  if (!Shape.IsKnown)
    note(Code.root().decl().getLocation(),
         "assuming a block of " + Twine(X) +
             (Y * Z > 1 ? " x " + Twine(Y) : Twine()) +
             (Z > 1 ? " x " + Twine(Z) : Twine()) +
             " threads, as no launch in sight gives its size as a constant");
  for (const VarDecl *Parameter : llvm::reverse(Shape.Chosen)) {
    const int64_t Value = *Shape.Given.at(Parameter);
    note(Parameter->getLocation(),
         "assuming that '" + Parameter->getName() + "' is " +
             (!Parameter->getType()->isBooleanType() ? std::to_string(Value)
              : Value                                ? "true"
                                                     : "false"));
  }
}

} // namespace cuda_tidy
