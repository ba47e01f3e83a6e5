#include "threads/RaggedRows.h"
#include "analysis/code/Nests.h"
#include "analysis/value/HostNumbers.h"
#include "analysis/value/LaunchFacts.h"

using namespace clang;

namespace cuda_tidy {

/// Holds for `n / 4 * 4`, `n & ~3` and `n - n % 4`, with a \p Group of 4.
static bool roundsDown(const Term &T, const VarDecl &Length, int64_t Group) {
  const auto Is = [&](const Term &Part, Op Kind, int64_t By) {
    const Term &Plain = Part.uncast();
    return Plain.Kind == Kind &&
           Plain.Operands[0]->uncast().Variable == &Length &&
           Plain.Operands[1]->constant() &&
           int32_t(Plain.Operands[1]->Value) == By;
  };
  const auto [Left, Right, None] = T.Operands;
  const auto CountsGroups = [&](const Term *Part) {
    return Is(*Part, Op::Divide, Group) ||
           Is(*Part, Op::ShiftRight, llvm::Log2_64(Group));
  };
  return Is(T, Op::And, -Group) ||
         (T.Kind == Op::Subtract && Is(*Right, Op::Remainder, Group)) ||
         ((T.Kind == Op::Multiply || T.Kind == Op::ShiftLeft) &&
          (CountsGroups(Left) || CountsGroups(Right)));
}

/// Whether the kernel or a launch may keep other lengths from \p Wide.
static bool mayBeKeptAligned(Unit &U, const Program &Code, const Access &Wide,
                             const ParmVarDecl &Length, int64_t Group) {
  const auto Chooses = [](const Step *Branch) {
    return findUnder(
        *Branch->Subject, [](const Term &T) { return T.Kind != Op::Load; },
        [](const Term &T) {
          return T.Kind == Op::Equal || T.Kind == Op::Select ||
                 (T.Kind == Op::Uniform && T.Type.isBool());
        });
  };
  const ArrayRef<LaunchFacts> Known = U.get<KernelLaunches>().of(Code.root());
  return llvm::any_of(Code.controlsOf(*Wide.By), Chooses) ||
         (!Known.empty() &&
          llvm::all_of(Known,
                       [&](const LaunchFacts &L) {
                         const Fact &Given =
                             L.Arguments[Length.getFunctionScopeIndex()];
                         return Given.Stride % Group == 0;
                       })) ||
         Code.root().uses().empty() ||
         llvm::any_of(Code.root().uses(), [](const Use &Place) {
           const Function &Launcher = outermostOf(*Place.In);
           return !remainderTestsOf(*Place.In).empty() ||
                  !remainderTestsOf(Launcher).empty() ||
                  llvm::any_of(Launcher.uses(), [](const Use &Outer) {
                    return !remainderTestsOf(*Outer.In).empty();
                  });
         });
}

std::optional<RaggedRow> raggedRowOf(Unit &U, const Program &Code,
                                     const Access &Wide, int64_t Alignment,
                                     ArrayRef<Access> All) {
  if (Wide.By->Memory != Step::Global)
    return std::nullopt;
  const auto Parts = summandsOf(Wide);
  // Another part may skip to the next aligned address.
  if (llvm::any_of(Parts, [&](Summand Part) {
        return Part.Scale % Alignment != 0 &&
               findIn(*Part.Value, [](const Term &T) {
                 return T.Kind == Op::Remainder || T.Kind == Op::And ||
                        T.Kind == Op::Select;
               });
      }))
    return std::nullopt;
  for (const Summand &Row : Parts) {
    const auto Factors = operandsOf(Op::Multiply, *Row.Value);
    if (Factors.size() != 2 || Row.Scale <= 0 || Row.Scale >= Alignment)
      continue;
    const int64_t Group = Alignment / Row.Scale;
    for (const auto [Size, Index] : {std::pair(Factors[0], Factors[1]),
                                     std::pair(Factors[1], Factors[0])}) {
      const auto *Length = dyn_cast_or_null<ParmVarDecl>(Size->Variable);
      if (!Length || (Index->Kind != Op::BlockIndex &&
                      !axisOfGridIndex(*Index) && Index->Kind != Op::Phi))
        continue;
      const Access *Tail = llvm::find_if(All, [&](const Access &A) {
        return A.Base == Wide.Base && A.By->Bytes == Row.Scale &&
               findIn(*A.By->Subject, [&](const Term &T) {
                 return roundsDown(T, *Length, Group);
               });
      });
      if (Tail != All.end() && !mayBeKeptAligned(U, Code, Wide, *Length, Group))
        return RaggedRow{Length, Tail->By};
    }
  }
  return std::nullopt;
}

} // namespace cuda_tidy
