#include "threads/RaggedRows.h"
#include "analysis/device/LaunchConditions.h"
#include "analysis/host/LastError.h"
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

/// Holds for `i + 3 < n` and `i + 4 <= n`, with a \p Group of 4.
static bool asksForWholeGroup(const Step &Branch, const VarDecl &Length,
                              int64_t Group) {
  const Term &Test = Branch.test();
  const auto Is = [&](unsigned Limit, int64_t Added) {
    const Term &Sum = Test.Operands[1 - Limit]->uncast();
    return Test.Operands[Limit]->uncast().Variable == &Length &&
           Sum.Kind == Op::Add && Sum.Operands[1]->constant() == Added;
  };
  return Test.Kind == Op::Less && (Is(1, Group - 1) || Is(0, Group));
}

/// Whether the kernel may keep some lengths from \p Wide, also by an assertion.
static bool mayChooseLengths(Unit &U, const Program &Code, const Access &Wide,
                             const VarDecl &Length) {
  const auto Chooses = [](const Step *Branch) {
    return findUnder(
        *Branch->Subject, [](const Term &T) { return T.Kind != Op::Load; },
        [](const Term &T) {
          return T.Kind == Op::Equal || T.Kind == Op::Select ||
                 (T.Kind == Op::Uniform && T.Type.isBool());
        });
  };
  const Function &Kernel = Code.root();
  return llvm::any_of(Code.controlsOf(*Wide.By), Chooses) ||
         llvm::any_of(remainderTestsOf(Kernel),
                      [&](const BinaryOperator *Test) {
                        return Test->getLHS()->getReferencedDeclOfCallee() ==
                                   &Length &&
                               Kernel.position(Test) <
                                   Kernel.position(
                                       Wide.By->siteIn(&Code.Frames.front()));
                      }) ||
         isNamedInOtherBuilds(U, Kernel, Kernel.decl().getBeginLoc(),
                              Length.getName());
}

/// Whether a launch with several blocks passes on any \p Length that its own
/// caller gives. A field may have been tested where it was set.
static bool isLaunchedWithAny(Unit &U, const Function &Kernel,
                              const ParmVarDecl &Length) {
  return llvm::any_of(U.get<Launches>().all(), [&](const Launch &L) {
    const Operand Given{
        U.code().find(L.Kernel) == &Kernel ? L.argument(Length) : nullptr, {}};
    if (!Given.E || mayRuleOutCounts(U, L) ||
        mayBeRestricted(U, *L.In, Given) ||
        llvm::all_of(factsOf(U, L).Grid,
                     [](const Fact &Side) { return Side.exact() == 1; }))
      return false;
    const Term &Count = U.get<Values>().term(*L.In, Given).uncast();
    constexpr int64_t Odd = 1001;
    HostNumbers Numbers(U, *L.In, Odd);
    return isCount(Count) && Count.Kind != Op::Unknown &&
           Numbers.of(Given, /*MayChoose=*/true).value_or(0) % 2 != 0 &&
           !Numbers.testsRemainder();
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
      if (!Length ||
          !findUnder(
              *Index, [](const Term &T) { return T.Kind != Op::Load; },
              [](const Term &T) { return T.Kind == Op::BlockIndex; }))
        continue;
      const bool AsksForGroup =
          llvm::any_of(Code.controlsOf(*Wide.By), [&](const Step *Branch) {
            return asksForWholeGroup(*Branch, *Length, Group);
          });
      const Access *Tail = llvm::find_if(All, [&](const Access &A) {
        return A.Base == Wide.Base && A.By->Bytes == Row.Scale &&
               (AsksForGroup || findIn(*A.By->Subject, [&](const Term &T) {
                  return roundsDown(T, *Length, Group);
                }));
      });
      if (Tail != All.end() && !mayChooseLengths(U, Code, Wide, *Length) &&
          isLaunchedWithAny(U, Code.root(), *Length))
        return RaggedRow{Length, Tail->By};
    }
  }
  return std::nullopt;
}

} // namespace cuda_tidy
