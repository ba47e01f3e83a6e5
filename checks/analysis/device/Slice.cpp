#include "analysis/device/Slice.h"

namespace cuda_tidy {

Slice::Slice(const Program &Code,
             llvm::function_ref<bool(const Step &)> IsWanted)
    : Code(Code), Steps(Code.Steps.size()), Values(Code.Pool.all().size()) {
  llvm::SmallVector<const Term *> Pending;
  const auto AddStep = [&](std::optional<unsigned> Number) {
    for (; Number && !Steps[*Number]; Number = Code.Steps[*Number].Around) {
      Steps.set(*Number);
      llvm::append_values(Pending, Code.Steps[*Number].Guard,
                          Code.Steps[*Number].Subject,
                          Code.Steps[*Number].Storage);
    }
  };
  for (const auto [Number, S] : llvm::enumerate(Code.Steps))
    if (IsWanted(S))
      AddStep(Number);
  while (!Pending.empty()) {
    const Term *T = Pending.pop_back_val();
    if (!T || Values[T->Number])
      continue;
    Values.set(T->Number);
    Lost = std::max(Lost, T->Lost);
    llvm::append_range(Pending, T->Operands);
    if (llvm::is_contained({Op::Branch, Op::Phi, Op::Result}, T->Kind))
      AddStep(T->Value);
  }
}

} // namespace cuda_tidy
