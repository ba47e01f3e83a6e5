#include "analysis/value/Print.h"
#include "analysis/code/Names.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cuda_tidy {

static std::string print(const Term &Whole, unsigned Depth) {
  static constexpr StringRef Indices[] = {"threadIdx.", "blockIdx.",
                                          "blockDim.", "gridDim."};
  static constexpr StringRef Operators[] = {"+",   "-",   "*", "/", "%",
                                            "<<",  ">>",  "&", "|", "^",
                                            "min", "max", "<", "=="};
  const Term &T = Whole.uncast();
  const auto Part = [&](unsigned Index) {
    return Depth == 0 ? "..." : print(*T.Operands[Index], Depth - 1);
  };
  if (T.Kind == Op::Constant)
    return std::to_string(T.Value);
  if (T.Kind <= Op::GridSize)
    return Indices[unsigned(T.Kind) - unsigned(Op::ThreadIndex)].str() +
           "xyz"[T.Value];
  if (T.Variable)
    return T.Variable->getNameAsString();
  if (T.Kind > Op::Select)
    return "(" + Part(0) + " " +
           Operators[unsigned(T.Kind) - unsigned(Op::Add)].str() + " " +
           Part(1) + ")";
  switch (T.Kind) {
  case Op::Select:
    return "(" + Part(0) + " ? " + Part(1) + " : " + Part(2) + ")";
  case Op::Branch:
    return Part(0);
  case Op::Phi:
    return "phi(" + Part(0) + ")";
  case Op::Load:
    return "*" + Part(0);
  case Op::Local:
    return "local";
  case Op::Call:
    return nameOf(cast<CallExpr>(T.Origin)->getDirectCallee()).str() + "()";
  default:
    return "?";
  }
}

std::string print(const Term &T) { return print(T, /*Depth=*/8); }

std::string print(const Fact &F) {
  static constexpr StringRef Assumptions[] = {
      "sizes fit", "all callers are in sight", "the block is largest",
      "GPUs stay alike", "reals are exact"};
  std::string Text = std::to_string(F.Range.Lowest);
  if (!F.exact())
    Text += " to " + std::to_string(F.Range.Highest);
  if (!F.exact() && F.Stride > 1)
    Text += " by " + std::to_string(F.Stride);
  SmallVector<StringRef> Taken;
  for (const auto [Bit, Name] : llvm::enumerate(Assumptions))
    if (unsigned(F.RestsOn) >> Bit & 1)
      Taken.push_back(Name);
  return Taken.empty() ? Text : Text + " if " + llvm::join(Taken, ", ");
}

} // namespace cuda_tidy
