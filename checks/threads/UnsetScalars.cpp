#include "threads/UnsetScalars.h"

using namespace clang;

namespace cuda_tidy {

/// Holds for `threadIdx.x == 0` and `lane == 0`.
static bool picksOneThread(const Term &Test) {
  return Test.Kind == Op::Equal && Test.UniformIn == Uniformity::Thread &&
         Test.Operands[1]->UniformIn == Uniformity::Block &&
         !findIn(Test, [](const Term &T) {
           return T.Kind >= Op::Unknown && T.Kind < Op::Cast;
         });
}

/// The branch in the condition of \p Choice that picks one thread, and what the
/// other threads get; or nulls.
static std::pair<const Step *, const Term *> armOfOthers(const Program &Code,
                                                         const Term &Choice) {
  const auto Parts = operandsOf(Op::And, *Choice.Operands[0]);
  for (const Term *Part : Parts) {
    const Step *Picker = nullptr;
    bool IsNegated = false;
    for (; Part->Kind == Op::Branch || Part->Kind == Op::Cast ||
           (Part->Kind == Op::Xor && Part->Operands[1]->constant());
         Part = Part->Operands[0]) {
      Picker = Part->Kind == Op::Branch ? &Code.Steps[Part->Value] : Picker;
      IsNegated ^= Part->Kind == Op::Xor;
    }
    if (Picker && picksOneThread(*Part) && (!IsNegated || Parts.size() == 1))
      return {Picker, Choice.Operands[IsNegated ? 1 : 2]};
  }
  return {};
}

/// Whether \p Branch lets threads pass whatever their place in the block, as
/// `i < n` and a test of a parameter do.
static bool letsAllPass(const Step *Branch) {
  const Term &Test = Branch->test();
  // A test of each thread's own element, such as `v[i] > 0`.
  if (Test.Kind == Op::Less && Test.UniformIn == Uniformity::Thread &&
      llvm::any_of(ArrayRef(Test.Operands).take_front(2),
                   [](const Term *Side) { return Side->Kind == Op::Load; }))
    return true;
  return !findIn(Test, [](const Term &T) { return T.Kind == Op::ThreadIndex; })
             ? Test.UniformIn == Uniformity::Block
             : Test.Kind == Op::Less && !Test.Operands[0]->constant() &&
                   !Test.Operands[1]->constant() &&
                   Test.UniformIn == Uniformity::Thread;
}

/// A shuffle hands a value round, and a further test may drop it.
static bool passesOn(const Term &T) {
  return T.Kind > Op::Select
             ? !T.Type.isBool() || (T.Kind != Op::And && T.Kind != Op::Or)
             : llvm::is_contained({Op::Cast, Op::Derived, Op::Branch, Op::Phi},
                                  T.Kind);
}

SmallVector<UnsetScalar> unsetScalarsIn(const Program &Code) {
  // The values that all threads but one have not set.
  llvm::DenseMap<const Term *, UnsetScalar> Partial;
  for (const Term &T : Code.Pool.all()) {
    if (T.Kind != Op::Select || Code.Unset.empty())
      continue;
    auto [Test, Before] = armOfOthers(Code, T);
    while (Before && Before->Kind == Op::Phi)
      Before = Before->Operands[0];
    if (const VarDecl *Variable = Code.Unset.lookup(Before))
      Partial[&T] = {nullptr, Variable, Test};
    else if (Partial.contains(Before))
      Partial.insert({&T, Partial.lookup(Before)});
  }
  SmallVector<UnsetScalar> Found;
  llvm::DenseSet<const Term *> Seen;
  const auto PassesOn = [&](const Term &T) {
    return passesOn(T) && Seen.insert(&T).second;
  };
  for (const Step &S : Code.Steps) {
    if (Partial.empty())
      break;
    if (S.What == Step::Branch ? !isLoop(S.At)
                               : !S.isAccess() || S.Memory != Step::Global)
      continue;
    if (llvm::any_of(Code.controlsOf(S), [&](const Step *Branch) {
          return Branch->At != S.At && !letsAllPass(Branch);
        }))
      continue;
    for (const Term *Root : {S.Subject, S.Value})
      if (const Term *Value = Root ? findUnder(*Root, PassesOn,
                                               [&](const Term &T) {
                                                 return Partial.contains(&T);
                                               })
                                   : nullptr) {
        const UnsetScalar New{&S, Partial[Value].Variable, Partial[Value].Test};
        if (llvm::none_of(Found, [&](const UnsetScalar &Old) {
              return Old.Variable == New.Variable;
            }))
          Found.push_back(New);
      }
  }
  return Found;
}

} // namespace cuda_tidy
