#include "analysis/device/BlockEvidence.h"
#include "analysis/code/Syntax.h"
#include "analysis/device/Accesses.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_tidy {

static unsigned mostThreadsOf(const FunctionDecl &Kernel) {
  const unsigned Limit = commonLimits().ThreadsPerBlock;
  const auto *Bounds = Kernel.getAttr<CUDALaunchBoundsAttr>();
  if (!Bounds || Bounds->getMaxThreads()->isValueDependent())
    return Limit;
  const std::optional<llvm::APSInt> Most =
      Bounds->getMaxThreads()->getIntegerConstantExpr(Kernel.getASTContext());
  return Most && *Most > 0 ? Most->getLimitedValue(Limit) : Limit;
}

/// What a loop adds to its counter \p Phi each time; zero if that is not known.
static int64_t stepOf(const Term &Phi) {
  const auto Next = operandsOf(Op::Add, *Phi.Operands[1]);
  return Next.size() == 2 && Next[0] == &Phi ? Next[1]->constant().value_or(0)
                                             : 0;
}

/// The axis and the step in `counter + threadIdx.y`, or in a counter that
/// starts at that index.
static std::optional<std::pair<int64_t, int64_t>> strideIn(const Term &Sum) {
  auto Parts = operandsOf(Op::Add, Sum);
  const auto *Counter =
      llvm::find_if(Parts, [](const Term *T) { return T->Kind == Op::Phi; });
  if (Counter == Parts.end())
    return std::nullopt;
  const int64_t Step = stepOf(**Counter);
  llvm::append_range(Parts, operandsOf(Op::Add, *(*Counter)->Operands[0]));
  llvm::erase_if(Parts, [](const Term *T) {
    return T->UniformIn == Uniformity::Block || T->Kind == Op::Phi;
  });
  if (Step < 2 || Parts.size() != 1 || Parts[0]->Kind != Op::ThreadIndex)
    return std::nullopt;
  return std::pair(Parts[0]->Value, Step);
}

/// Whether no part can take the index back, as `-first` would.
static bool isPlainSum(ArrayRef<Summand> Parts) {
  return llvm::all_of(Parts, [](Summand Part) {
    return Part.Value->Kind == Op::Phi || Part.Value->Range.Lowest >= 0;
  });
}

/// Whether each block that does not return at once runs \p S.
static bool isAlwaysRun(const Program &Code, const Step &S) {
  return llvm::all_of(Code.controlsOf(S), [&](const Step *Branch) {
    return !isLoop(Branch->At) && Branch->In == &Code.Frames.front() &&
           !Code.root().encloses(Branch->At, S.siteIn(Branch->In));
  });
}

BlockEvidence::BlockEvidence(const Program &Code)
    : MostThreads(mostThreadsOf(Code.root().decl())) {
  Longest.fill(MostThreads);
  for (const Access &A : Code.Accesses) {
    // `if (threadIdx.x < 32)` keeps the other threads out.
    if (A.Base->Kind != Op::Shared ||
        llvm::any_of(Code.controlsOf(*A.By), [](const Step *Branch) {
          return Branch->Subject->UniformIn != Uniformity::Block &&
                 !isLoop(Branch->At);
        }))
      continue;
    const VarDecl &Array = *A.Base->Variable;
    int64_t Room =
        sizeOf(Array.getType(), Array.getASTContext()).value_or(0) - A.Offset;
    const auto Parts = summandsOf(A);
    for (const auto [Part, Scale] : Parts)
      Room -= Part->constant() > 0 && Part->Value < PastRow && Scale > 0 &&
                      Scale < PastRow
                  ? Part->Value * Scale
                  : 0;
    for (const auto [Part, Scale] : Parts)
      if (Part->Kind == Op::ThreadIndex && Scale > 0 && Room >= Scale &&
          isPlainSum(Parts) && isAlwaysRun(Code, *A.By)) {
        unsigned &Most = Longest[Part->Value];
        Most = std::min<int64_t>(Most, llvm::divideCeil(Room, Scale));
      }
    for (const Term *Index : A.Indices) {
      if (A.By->What == Step::Write && A.By->Around)
        findIn(*Index, [&](const Term &T) {
          if (const auto Found = strideIn(T);
              Found && Found->second <= MostThreads)
            Stride[Found->first] =
                std::max<unsigned>(Stride[Found->first], Found->second);
          return false;
        });
    }
  }
}

bool BlockEvidence::allows(std::array<unsigned, 3> Size) const {
  return Size[0] * Size[1] * Size[2] <= MostThreads &&
         llvm::all_of(llvm::seq(3),
                      [&](int Axis) { return Size[Axis] <= Longest[Axis]; });
}

} // namespace cuda_tidy
