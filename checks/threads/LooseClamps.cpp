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

/// Whether \p Index may be above the thread's own: it is loaded, or something
/// is added. `x - 1` and `x / 2` are clamped by habit, and never get to the
/// count.
static bool mayRise(const Term &Index) {
  if (Index.Kind == Op::Maximum)
    return mayRise(
        Index.Operands[Index.Operands[0]->constant() ? 1 : 0]->uncast());
  return Index.Kind == Op::Load ||
         (Index.Kind == Op::Add && !axisOfGridIndex(Index) &&
          llvm::all_of(operandsOf(Op::Add, Index), [](const Term *Part) {
            return Part->constant().value_or(1) > 0;
          }));
}

namespace {

enum class Bound : uint8_t {
  None,
  /// `x < width` for the index `x + 1`.
  AllowsCount,
  MayKeepBelow
};

} // namespace

/// What the tests before \p By do to the index.
static Bound boundOn(const Program &Code, const Step &By, const Clamp &Is) {
  const Term &Index = *Is.Index;
  const Term &Start = Index.Kind == Op::Add && Index.Operands[1]->constant() > 0
                          ? *Index.Operands[0]
                          : Index;
  const auto IsNoLoad = [](const Term &T) { return T.Kind != Op::Load; };
  const auto HasStart = [&](const Term *Side) {
    return findUnder(*Side, IsNoLoad,
                     [&](const Term &T) { return areAlike(T, Start); });
  };
  Bound Most = Bound::None;
  for (const Step *Branch : Code.controlsOf(By))
    findUnder(*Branch->Subject, IsNoLoad, [&](const Term &T) {
      if ((T.Kind == Op::Less || T.Kind == Op::Equal) &&
          (HasStart(T.Operands[0]) || HasStart(T.Operands[1])))
        Most = std::max(Most, &Start != &Index && T.Kind == Op::Less &&
                                      areAlike(*T.Operands[0], Start) &&
                                      areAlike(*T.Operands[1], *Is.Count)
                                  ? Bound::AllowsCount
                                  : Bound::MayKeepBelow);
      return false;
    });
  return Most;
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
    for (const Term *Factor : operandsOf(Op::Multiply, *Inner)) {
      const std::optional<Clamp> Is = asClamp(*Factor);
      const Bound Tested = Is && mayRise(*Is->Index) ? boundOn(Code, By, *Is)
                                                     : Bound::MayKeepBelow;
      const auto StepsOver = [&](const Term *Outer) {
        return stepsOver(*Outer, *Inner, *Factor, *Is->Count);
      };
      // Under `x < width`, `min(x + 1, width)` would do nothing.
      if ((Tested == Bound::AllowsCount &&
           Is->Index->Operands[1]->constant() == 1) ||
          (Tested != Bound::MayKeepBelow && llvm::any_of(Parts, StepsOver)))
        return Is;
    }
  return std::nullopt;
}

/// A table of offsets has an entry for the end.
static bool mayBeOffset(const Step &By) {
  const auto *Element = dyn_cast<Expr>(By.At);
  return By.Bytes >= sizeof(int32_t) &&
         (!Element || Element->getType()->isIntegerType());
}

SmallVector<LooseClamp, 1> looseClampsIn(const Program &Code) {
  SmallVector<LooseClamp, 1> Found;
  for (const Access &A : Code.Accesses)
    if (A.Offset >= 0 && !mayBeOffset(*A.By))
      findUnder(*A.By->Subject, isPolynomial, [&](const Term &T) {
        const std::optional<Clamp> Is =
            T.Kind == Op::Add ? clampIn(Code, *A.By, T) : std::nullopt;
        if (Is && llvm::none_of(Found, [&](const LooseClamp &Old) {
              return Old.Count == Is->Count->holder();
            }))
          Found.push_back({A.By, Is->Count->holder()});
        return false;
      });
  return Found;
}

} // namespace cuda_tidy
