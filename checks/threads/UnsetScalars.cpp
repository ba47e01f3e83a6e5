#include "threads/UnsetScalars.h"

using namespace clang;

namespace cuda_tidy {

/// The branch of `if (threadIdx.x == 0)` or `if (lane == 0)`, or null.
static const Step *pickerIn(const Program &Code, const Term &Condition) {
  const Term *Test = &Condition;
  while (Test->Kind == Op::Xor && Test->Operands[1]->constant())
    Test = Test->Operands[0];
  if (Test->Kind != Op::Branch)
    return nullptr;
  const Step &Branch = Code.Steps[Test->Value];
  const Term &Equal = Branch.test();
  return Equal.Kind == Op::Equal && Equal.UniformIn == Uniformity::Thread &&
                 Equal.Operands[1]->constant() &&
                 !findIn(Equal,
                         [](const Term &T) {
                           return T.Kind >= Op::Unknown && T.Kind < Op::Cast;
                         })
             ? &Branch
             : nullptr;
}

/// Whether \p Branch lets threads pass whatever their place in the block, as
/// `i < n` and a test of a parameter do.
static bool letsAllPass(const Step *Branch) {
  const Term &Test = Branch->test();
  return !findIn(Test, [](const Term &T) { return T.Kind == Op::ThreadIndex; })
             ? Test.UniformIn == Uniformity::Block
             : Test.Kind == Op::Less && !Test.Operands[0]->constant() &&
                   !Test.Operands[1]->constant() &&
                   Test.UniformIn == Uniformity::Thread;
}

/// What the threads that \p Picker leaves out get of \p Choice.
static const Term &armOfOthers(const Term &Choice, const Step &Picker) {
  bool IsNegated = false;
  for (const Term *Not = Choice.Operands[0]; Not != &Picker.test();
       Not = Not->Operands[0])
    IsNegated ^= Not->Kind == Op::Xor;
  return *Choice.Operands[IsNegated ? 1 : 2];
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
    const Step *Test = T.Kind == Op::Select && !Code.Unset.empty()
                           ? pickerIn(Code, *T.Operands[0])
                           : nullptr;
    const Term *Before = Test ? &armOfOthers(T, *Test) : nullptr;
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
