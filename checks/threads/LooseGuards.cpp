#include "threads/LooseGuards.h"
#include "analysis/device/Accesses.h"
#include "analysis/tensors/Shapes.h"
#include "analysis/value/Launches.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace cuda_tidy {

static bool countsFromZero(const Term &T) {
  return T.uncast().Kind == Op::Phi &&
         T.uncast().Operands[0]->uncast().constant() == 0;
}

/// Whether a launch gives \p Count as a size of the tensor that \p A is in.
static bool isSizeOfTensor(Unit &U, const Program &Code, const Term &Count,
                           const Access &A, int64_t Stride) {
  const auto *Size = dyn_cast_or_null<ParmVarDecl>(Count.uncast().Variable),
             *Data = dyn_cast_or_null<ParmVarDecl>(A.Base->Variable);
  return Size && Data && Count.uncast().Kind == Op::Uniform &&
         llvm::any_of(U.get<Launches>().all(), [&](const Launch &L) {
           return U.code().find(L.Kernel) == &Code.root() &&
                  L.argument(*Size) && L.argument(*Data) &&
                  measures(U, {L.In, L.argument(*Size)},
                           {L.In, L.argument(*Data)}, Stride);
         });
}

/// Holds for `rows * columns`, which is a count and no last index.
static bool isProductOfSizes(const Term &T) {
  const auto Factors = operandsOf(Op::Multiply, T);
  return Factors.size() > 1 && llvm::all_of(Factors, [](const Term *Factor) {
           return Factor->UniformIn == Uniformity::Block && Factor->holder();
         });
}

SmallVector<LooseGuard> guardsOffByOne(Unit &U, const Program &Code) {
  SmallVector<LooseGuard> Found;
  const ArrayRef All = Code.Accesses;
  for (const Step &Branch : Code.Steps) {
    // `x > width` and `x <= width` both compare `width < x`.
    if (Branch.What != Step::Branch || Branch.test().Kind != Op::Less ||
        !(isGridItem(*Branch.test().Operands[1]) ||
          countsFromZero(*Branch.test().Operands[1]) ||
          isAccessorSize(*Branch.test().Operands[0])))
      continue;
    const Term &Width = *Branch.test().Operands[0],
               &Index = *Branch.test().Operands[1];
    const auto IsIndex = [&](const Term *T) { return areAlike(*T, Index); };
    const auto IsRow = [&](const Term *T) {
      return T->Kind == Op::Multiply &&
             llvm::any_of(
                 operandsOf(Op::Multiply, *T),
                 [&](const Term *Factor) { return areAlike(*Factor, Width); });
    };
    // Another test may keep the last one out, or give it work of its own.
    const auto TestsIndex = [&](const Step *Other) {
      return Other != &Branch &&
             findUnder(
                 *Other->Subject,
                 [](const Term &T) { return T.Kind != Op::Load; },
                 [&](const Term &T) { return IsIndex(&T); });
    };
    const auto IsUnderGuard = [&](const Access &A) {
      const SmallVector<const Step *> Controls = Code.controlsOf(*A.By);
      return A.Offset >= 0 && llvm::is_contained(Controls, &Branch) &&
             llvm::none_of(Controls, TestsIndex);
    };
    const auto LeavesRow = [&](const Access &A) {
      const auto Parts =
          llvm::map_to_vector(summandsOf(A), [](Summand S) { return S.Value; });
      return Parts.size() == 2 && llvm::any_of(Parts, IsIndex) &&
             llvm::any_of(Parts, IsRow) && IsUnderGuard(A);
    };
    // A table of offsets has one more entry, and is only written.
    const auto LeavesInput = [&](const Access &A) {
      const auto Parts = summandsOf(A);
      const Term *Part = Parts.size() == 1 ? Parts[0].Value : nullptr;
      return Part && A.By->What == Step::Read && A.By->Memory == Step::Global &&
             IsIndex(Part->Kind == Op::Divide ? Part->Operands[0] : Part) &&
             IsUnderGuard(A);
    };
    // With `row = i / columns`, the last index is in a row that is not there.
    const auto LeavesMatrix = [&](const Access &A) {
      const auto IsRowIndex = [&](const Term &T) {
        return T.Kind == Op::Divide && IsIndex(T.Operands[0]) &&
               llvm::any_of(operandsOf(Op::Multiply, Width),
                            [&](const Term *Factor) {
                              return areAlike(*Factor, *T.Operands[1]);
                            });
      };
      const auto ComparesIndex = [&](const Step *Other) {
        return Other != &Branch &&
               llvm::any_of(Other->test().Operands, [&](const Term *Side) {
                 return Side && (IsIndex(Side) || IsRowIndex(Side->uncast()));
               });
      };
      const SmallVector<const Step *> Controls = Code.controlsOf(*A.By);
      // A table of offsets has an entry for that row.
      return A.By->What == Step::Read && A.By->Memory == Step::Global &&
             !cast<Expr>(A.By->At)->getType()->isIntegerType() &&
             llvm::is_contained(Controls, &Branch) &&
             llvm::none_of(Controls, ComparesIndex) &&
             llvm::any_of(A.Indices, [&](const Term *Part) {
               return findUnder(*Part, isPolynomial, IsRowIndex);
             });
    };
    const auto LeavesAccessor = [&](const Access &A) {
      return A.Base->Operands[0] == Width.uncast().Operands[0] &&
             IsUnderGuard(A) &&
             findUnder(*A.By->Subject, isPolynomial,
                       [&](const Term &T) { return IsIndex(&T); });
    };
    const auto LeavesTensor = [&](const Access &A) {
      const auto Leaves = [&](const Summand &Part) {
        return (IsIndex(Part.Value) ||
                llvm::any_of(operandsOf(Op::Multiply, *Part.Value), IsIndex)) &&
               IsUnderGuard(A) &&
               isSizeOfTensor(U, Code, Width, A,
                              Part.Scale / std::max<int64_t>(A.By->Bytes, 1));
      };
      // In `m[row * (n + 1) + j]`, a row has room for the last index.
      const auto IsLongerRow = [&](const Term &T) {
        return T.Kind == Op::Add && T.Operands[1]->constant() > 0 &&
               areAlike(*T.Operands[0], Width);
      };
      return llvm::any_of(summandsOf(A), Leaves) &&
             !findIn(*A.By->Subject, IsLongerRow);
    };
    if (!isLoop(Branch.At) && axisOfGridIndex(Index) &&
        !Width.uncast().constant() && llvm::any_of(All, LeavesRow))
      Found.push_back({&Branch, /*IsOfRow=*/true});
    else if (isAccessorSize(Width) && llvm::any_of(All, LeavesAccessor))
      Found.push_back({&Branch, /*IsOfRow=*/false});
    else if (isGridItem(Index) && isProductOfSizes(Width) &&
             (llvm::any_of(All, LeavesInput) ||
              llvm::any_of(All, LeavesMatrix)))
      Found.push_back({&Branch, /*IsOfRow=*/false});
    // The witnesses judge a plain test of the index in the grid.
    else if (!axisOfGridIndex(Index) && llvm::any_of(All, LeavesTensor))
      Found.push_back({&Branch, /*IsOfRow=*/false});
  }
  return Found;
}

} // namespace cuda_tidy
