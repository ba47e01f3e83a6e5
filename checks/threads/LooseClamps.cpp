#include "threads/LooseClamps.h"

using namespace clang;

namespace cuda_tidy {
namespace {

/// `min(Index, Count)`
struct Clamp {
  const Term *Index, *Count;
};

} // namespace

/// It may be spelled with `?:` or `if`, and have `max(0, ...)` around it.
static std::optional<Clamp> asClamp(const Term &Value) {
  const Term &T = Value.uncast();
  for (const int Side : {0, 1})
    if (T.Kind == Op::Maximum && T.Operands[Side]->uncast().constant() == 0)
      return asClamp(*T.Operands[1 - Side]);
  const Term *Test = T.Kind == Op::Select ? T.Operands[0] : nullptr;
  const Term *Then = T.Operands[1], *Else = T.Operands[2];
  for (; Test && (Test->Kind == Op::Branch ||
                  (Test->Kind == Op::Xor && Test->Operands[1]->constant()));
       Test = &Test->Operands[0]->uncast())
    if (Test->Kind == Op::Xor)
      std::swap(Then, Else);
  // `a < b ? a : b`
  const bool PicksLesser = Test && Test->Kind == Op::Less &&
                           areAlike(*Test->Operands[0], *Then) &&
                           areAlike(*Test->Operands[1], *Else);
  if (T.Kind != Op::Minimum && !PicksLesser)
    return std::nullopt;
  const Term &Pair = PicksLesser ? *Test : T;
  const Term *Index = &Pair.Operands[0]->uncast(),
             *Count = &Pair.Operands[1]->uncast();
  if (Index->UniformIn == Uniformity::Block)
    std::swap(Index, Count);
  if (Index->UniformIn == Uniformity::Block ||
      Count->UniformIn != Uniformity::Block || !Count->holder())
    return std::nullopt;
  return Clamp{Index, Count};
}

/// Whether \p Outer steps over whole runs of the \p Clamped factor of \p Inner,
/// as `b * height * width` does for `min(y, height) * width`.
static bool stepsOver(const Term &Outer, const Term &Inner, const Term &Clamped,
                      const Term &Count) {
  auto Left = operandsOf(Op::Multiply, Outer);
  for (const Term *Factor : operandsOf(Op::Multiply, Inner)) {
    const auto *Match = llvm::find_if(Left, [&](const Term *T) {
      return areAlike(*T, Factor == &Clamped ? Count : *Factor);
    });
    if (Match == Left.end())
      return false;
    Left.erase(Match);
  }
  // With a further size, the run may be longer than the count.
  return llvm::hasSingleElement(Left) && !Left[0]->constant() &&
         (Left[0]->UniformIn != Uniformity::Block ||
          readsBlockIndex(*Left[0]) || Left[0]->Kind == Op::Phi);
}

/// Whether a test before \p By may keep the index below the count. `x < width`
/// does not for `x + 1`.
static bool isKeptBelow(const Program &Code, const Step &By, const Clamp &Is) {
  const Term &Index = *Is.Index;
  const Term &Start = Index.Kind == Op::Add && Index.Operands[1]->constant() > 0
                          ? *Index.Operands[0]
                          : Index;
  return llvm::any_of(Code.controlsOf(By), [&](const Step *Branch) {
    return findUnder(
        *Branch->Subject, [](const Term &T) { return T.Kind != Op::Load; },
        [&](const Term &T) {
          if (T.Kind != Op::Less && T.Kind != Op::Equal)
            return false;
          const auto Has = [](const Term *Side, const Term &Part) {
            return findUnder(
                *Side, [](const Term &In) { return In.Kind != Op::Load; },
                [&](const Term &In) { return areAlike(In, Part); });
          };
          const bool AllowsLast = &Start != &Index && T.Kind == Op::Less &&
                                  areAlike(*T.Operands[0], Start) &&
                                  areAlike(*T.Operands[1], *Is.Count);
          return !AllowsLast &&
                 (Has(T.Operands[0], Start) || Has(T.Operands[1], Start));
        });
  });
}

/// The loose clamp among the parts of \p Sum, which is in the address of \p By.
static std::optional<Clamp> clampIn(const Program &Code, const Step &By,
                                    const Term &Sum) {
  const auto Parts = operandsOf(Op::Add, Sum);
  // `min(end, width) - 1` is the last of a range.
  if (llvm::any_of(Parts,
                   [](auto *T) { return T->constant().value_or(0) < 0; }))
    return std::nullopt;
  for (const Term *Inner : Parts)
    for (const Term *Factor : operandsOf(Op::Multiply, *Inner))
      if (const std::optional<Clamp> Is = asClamp(*Factor);
          Is && Is->Index->Kind != Op::Remainder &&
          llvm::any_of(Parts,
                       [&](const Term *Outer) {
                         return stepsOver(*Outer, *Inner, *Factor, *Is->Count);
                       }) &&
          !isKeptBelow(Code, By, *Is))
        return Is;
  return std::nullopt;
}

SmallVector<LooseClamp, 1> looseClampsIn(const Program &Code) {
  SmallVector<LooseClamp, 1> Found;
  for (const Access &A : Code.Accesses)
    if (A.Offset >= 0)
      findUnder(*A.By->Subject, isPolynomial, [&](const Term &T) {
        if (T.Kind != Op::Add)
          return false;
        if (const std::optional<Clamp> Is = clampIn(Code, *A.By, T);
            Is && llvm::none_of(Found, [&](const LooseClamp &Old) {
              return Old.Count == Is->Count->holder();
            }))
          Found.push_back({A.By, Is->Count->holder()});
        return false;
      });
  return Found;
}

} // namespace cuda_tidy
