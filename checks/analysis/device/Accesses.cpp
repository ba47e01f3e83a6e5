#include "analysis/device/Accesses.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/value/Print.h"
#include "llvm/Support/FormatVariadic.h"

namespace cuda_tidy {

bool isAccessorSize(const Term &T) {
  return T.uncast().Kind == Op::Part &&
         frameworkCalledBy(T.uncast().Origin) == Framework::AccessorSize;
}

bool movesOn(const Term &Register) {
  const Term *Next = Register.Operands[1];
  while (Next->Kind == Op::Add)
    Next = Next->Operands[0];
  return Next == &Register;
}

const Term &startOf(const Term &Address) {
  const Term *T = &Address;
  while (T->Kind == Op::Add || (T->Kind == Op::Phi && movesOn(*T)))
    T = T->Operands[0];
  return *T;
}

bool areAtOnePlace(const Access &A, const Access &B) {
  const auto OfA = summandsOf(A), OfB = summandsOf(B);
  return A.Offset == B.Offset && OfA.size() == OfB.size() &&
         std::is_permutation(
             OfA.begin(), OfA.end(), OfB.begin(), [](Summand X, Summand Y) {
               return X.Scale == Y.Scale && areAlike(*X.Value, *Y.Value);
             });
}

llvm::SmallVector<Summand, 4> summandsOf(const Access &A) {
  constexpr size_t MostParts = 32;
  llvm::SmallVector<Summand, 4> All, Pending;
  for (const Term *Index : A.Indices)
    Pending.push_back({Index, 1});
  while (!Pending.empty()) {
    const auto [Whole, Scale] = Pending.pop_back_val();
    const Term &T = Whole->uncast();
    const auto [Left, Right, None] = T.Operands;
    if (T.Kind == Op::Add && !axisOfGridIndex(T) &&
        All.size() + Pending.size() < MostParts)
      Pending.append({{Left, Scale}, {Right, Scale}});
    else if (T.Kind == Op::Multiply && Right->constant())
      Pending.push_back(
          {Left, *fold(Op::Multiply, Scale, Right->Value, PointerWidth)});
    else if (T.Kind == Op::Multiply && Left->constant())
      Pending.push_back(
          {Right, *fold(Op::Multiply, Scale, Left->Value, PointerWidth)});
    else
      All.push_back({&T, Scale});
  }
  return All;
}

std::string print(const Access &A) {
  static constexpr llvm::StringRef Spaces[] = {"shared", "global", "local"},
                                   Verbs[] = {"read", "write", "atomic"};
  const Step &S = *A.By;
  std::string Text =
      llvm::formatv("{0} {1} {2} at {3} + {4}", Spaces[S.Memory], Verbs[S.What],
                    S.Bytes, print(*A.Base), A.Offset);
  for (const Term *Index : A.Indices)
    Text += " + " + print(*Index);
  return llvm::formatv("{0} if {1}, phase {2}{3}", Text, print(*S.Guard),
                       A.Phase, S.Around ? ", in a loop" : "");
}

} // namespace cuda_tidy
