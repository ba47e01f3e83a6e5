#include "analysis/link/Clauses.h"
#include "analysis/code/Budgets.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cuda_tidy {

const Premise &programReads() {
  static const Premise OfMain{"program", "main", false, /*IsOfCallers=*/true};
  return OfMain;
}

Premise PythonClaim::asPremise() const {
  return {llvm::formatv("python {0} {1} {2} {3} {4}", Function, Fewest, Most,
                        unsigned(What), Argument),
          "", /*IsAssumed=*/What == GivesNoGradient, /*IsOfCallers=*/true};
}

std::optional<PythonClaim> PythonClaim::of(const Premise &P) {
  const auto Parts = llvm::to_vector(llvm::split(P.Key, ' '));
  std::array<unsigned, 4> Numbers{};
  if (Parts.size() != 2 + Numbers.size() || Parts[1].empty())
    return std::nullopt;
  for (const auto [Number, Text] :
       llvm::zip(Numbers, llvm::drop_begin(Parts, 2)))
    llvm::to_integer(Text, Number);
  return PythonClaim{Parts[1], Numbers[0], Numbers[1], Kind(Numbers[2]),
                     Numbers[3]};
}

bool Solver::holds(const Clause &C) {
  return C.Holds ||
         llvm::any_of(C.AnyOf, [&](const Premise &P) { return holds(P); });
}

bool Solver::holds(const Premise &P) {
  if (const auto Claim = AskPython ? PythonClaim::of(P) : std::nullopt) {
    std::optional<bool> &Answer = ByKey[P.Key].Answer;
    return Answer ? *Answer : Answer.emplace(AskPython(*Claim));
  }
  const auto Found = ByKey.find(P.Key);
  if (Found == ByKey.end() || Found->second.Clauses.empty())
    return Assumes &&
           (P.IsAssumed || (P.FollowsProgram && holds(programReads())));
  Statement &Known = Found->second;
  if (Depth == budget::CallDepth)
    return true;
  if (!Known.Answer) {
    const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    // A recursive call adds no caller, and no way to read.
    Known.Answer = P.IsOfCallers;
    Known.Answer =
        llvm::all_of(Known.Clauses, [&](auto *C) { return holds(*C); });
  }
  return *Known.Answer;
}

std::string Solver::assumptionOf(const Clause &C) const {
  for (const Premise &P : C.AnyOf)
    if (const auto Found = ByKey.find(P.Key);
        !P.IsOfCallers && !P.Name.empty() &&
        (Found == ByKey.end() || Found->second.Clauses.empty()))
      return "assuming that '" + P.Name +
             "', whose body is not in sight, does not read the last error";
  return "";
}

void Solver::forEachPremise(const Clause &C,
                            llvm::function_ref<void(const Premise &)> Visit) {
  const Clause OfProgram{"", false, {programReads()}};
  for (llvm::SmallVector<const Clause *> Pending{&C}; !Pending.empty();)
    for (const Premise &P : Pending.pop_back_val()->AnyOf)
      if (Statement &Known = ByKey[P.Key];
          !std::exchange(Known.IsVisited, true)) {
        Visit(P);
        llvm::append_range(Pending, Known.Clauses);
        if (P.FollowsProgram)
          Pending.push_back(&OfProgram);
      }
}

} // namespace cuda_tidy
