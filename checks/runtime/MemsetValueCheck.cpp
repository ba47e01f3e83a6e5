// cuda-memset-value: a fill value that the elements will not hold.
//
//   cudaMemset(counts, 1, n * sizeof(int)); // each int becomes 0x01010101

#include "analysis/code/Callers.h"
#include "analysis/code/Syntax.h"
#include "runtime/ByteCounts.h"
#include "runtime/RuntimeCheck.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class MemsetValueCheck : public RuntimeCheck {
public:
  using RuntimeCheck::RuntimeCheck;

private:
  void checkEvent(Unit &U, const EventGraph &, const Event &E) override;
};

} // namespace

/// Whether the bytes of \p Value are all alike, up to its last that is not 0.
static bool repeatsOneByte(uint32_t Value, int64_t ElementSize) {
  const uint32_t Repeated = (Value & 0xff) * 0x01010101;
  return Value == Repeated || (ElementSize == 2 && Value == Repeated >> 16);
}

/// Whether \p Value is one byte that is meant as a pattern of bits.
static bool isBytePattern(Unit &U, const Expr &Written, int64_t Value) {
  if (Value < -128 || Value > 255)
    return false;
  SmallString<32> Buffer;
  const StringRef Spelling =
      isa<IntegerLiteral>(Written)
          ? U.preprocessor().getSpelling(
                U.sources().getSpellingLoc(Written.getExprLoc()), Buffer)
          : "";
  // The usual ways to a very large or very negative number.
  return llvm::is_contained({63, 127, 128, -128, 255}, Value) ||
         Spelling.starts_with_insensitive("0x") ||
         Spelling.starts_with_insensitive("0b") ||
         isa<CharacterLiteral>(Written) || Written.getType()->isCharType();
}

static bool holdsBytes(QualType Type, const ASTContext &Context) {
  return isMadeOf(Type, Context.CharTy, Context) || sizeOf(Type, Context) == 1;
}

/// Whether \p Value is a parameter that not all callers set to 0.
static bool mayBeOtherThanZero(Unit &U, const Function &F, const Expr &Value) {
  const auto *Parameter =
      dyn_cast_or_null<ParmVarDecl>(Value.getReferencedDeclOfCallee());
  if (!Parameter || !isa<DeclRefExpr>(Value))
    return false;
  const SmallVector<Use> Given = argumentsFor(F, *Parameter);
  return Given.empty() || llvm::any_of(Given, [&](const Use &By) {
           llvm::APFloat Real(0.0);
           return By.At->EvaluateAsFloat(Real, U.context()) && !Real.isZero();
         });
}

void MemsetValueCheck::checkEvent(Unit &U, const EventGraph &, const Event &E) {
  const Expr *Argument = E.Inner ? nullptr : E.argument(Role::Byte);
  if (!Argument)
    return;
  if (!Product(U, *E.In, *Argument).Sizes.empty()) {
    reportOnce(E, describe(E) +
                      " is given a size as its value; the value comes first");
    return;
  }
  const ASTContext &Context = U.context();
  const SmallVector<QualType, 2> Types = elementTypes(E);
  const Expr *Written = U.get<Values>().source(*E.In, {Argument, {}});
  // Behind `void *` the elements are unknown, and byte elements hold the value.
  if (Types.empty() || !Written || Written->isValueDependent() ||
      llvm::any_of(Types, [&](QualType T) { return holdsBytes(T, Context); }))
    return;
  const int64_t Size = *sizeOf(Types.back(), Context);
  // A fill of one byte repeats nothing.
  if (U.get<Values>().integer(*E.In, {E.argument(Role::Bytes), {}}) == 1)
    return;

  std::string Text, Result;
  if (llvm::APFloat Real(0.0); Written->getType()->isRealFloatingType()) {
    const bool IsKnown = Written->EvaluateAsFloat(Real, Context);
    if (!IsKnown && mayBeOtherThanZero(U, *E.In, *Written))
      reportOnce(E, describe(E) + " repeats one byte, so the elements will not "
                                  "hold this floating-point value");
    if (!IsKnown || Real.isZero())
      return;
    bool IsRounded = false;
    Real.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmTowardZero,
                 &IsRounded);
    llvm::raw_string_ostream(Text)
        << llvm::format("%g", Real.convertToDouble());
  } else {
    const std::optional<int64_t> Value =
        U.get<Values>().integer(*E.In, {Written, {}});
    // 0 and -1 survive the repetition, and `0x3f` is meant as a byte pattern.
    if (!Value || repeatsOneByte(*Value, Size) ||
        isBytePattern(U, *Written, *Value))
      return;
    Text = std::to_string(*Value);
    if (Size <= 8)
      Result = llvm::toHex(std::string(Size, char(*Value)), /*LowerCase=*/true);
  }
  if (reportOnce(E, describe(E) + " repeats one byte, so the '" +
                        Types.back().getAsString(Context.getPrintingPolicy()) +
                        "' elements will not hold " + Text) &&
      !Result.empty())
    note(Argument->getBeginLoc(), "each becomes 0x" + Result);
}

std::unique_ptr<tidy::ClangTidyCheck>
createMemsetValueCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<MemsetValueCheck>(Name, Context);
}

} // namespace cuda_tidy
