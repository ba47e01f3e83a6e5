#include "analysis/value/MathCalls.h"
#include "models/Builtins.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"
#include <cmath>

using namespace clang;

namespace cuda_tidy {
namespace {

struct Signature {
  unsigned First, Count;
  bool PromotesIntegers;
  bool IsDoubleOnly = false;
};

} // namespace

static const llvm::StringMap<Signature> &signatures() {
  static const llvm::StringMap<Signature> Table = [] {
    llvm::StringMap<Signature> Result;
    const auto Add = [&](Signature Shape, StringRef Names) {
      for (const StringRef Name : llvm::split(Names, ' '))
        Result[Name] = Shape;
    };
    Add({0, 1, true},
        "acos acosh asin asinh atan atanh cbrt ceil cos cosh cospi erf erfc "
        "erfcinv erfcx erfinv exp exp10 exp2 expm1 fabs floor j0 j1 lgamma log "
        "log10 log1p log2 logb nearbyint normcdf normcdfinv rcbrt rint round "
        "rsqrt sin sinh sinpi sqrt tan tanh tgamma trunc y0 y1 cyl_bessel_i0 "
        "cyl_bessel_i1 ldexp scalbn scalbln frexp lround llround lrint llrint "
        "ilogb");
    Add({0, 2, true},
        "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder");
    Add({0, 3, true}, "fma");
    Add({1, 1, true}, "jn yn");
    Add({0, 2, true, true}, "rhypot");
    Add({0, 3, true, true}, "norm3d rnorm3d");
    Add({0, 4, true, true}, "norm4d rnorm4d");
    Add({0, 1, false}, "abs");
    Add({0, 2, false}, "min max");
    Add({0, 3, false}, "clamp");
    Add({1, 1, false},
        "__shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync");
    return Result;
  }();
  return Table;
}

static bool isBuiltin(const FunctionDecl &Callee) {
  return Callee.getName().starts_with("__builtin_");
}

StringRef libraryName(const CallExpr &Call, const ToolkitHeaders &Toolkit) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || !Callee->getIdentifier() || Callee->isCXXClassMember())
    return "";
  // Clang declares a builtin where it is first used.
  if (isBuiltin(*Callee))
    return Callee->getName().drop_front(strlen("__builtin_"));
  return Toolkit.isUserCode(Callee->getLocation()) ? "" : Callee->getName();
}

const Expr *MathCall::promotedInteger() const {
  const auto Found = llvm::find_if(
      Operands, [](const Expr *E) { return E->getType()->isIntegerType(); });
  return PromotesIntegers && Found != Operands.end() ? *Found : nullptr;
}

std::optional<MathCall> asMathCall(const CallExpr &Call,
                                   const ToolkitHeaders &Toolkit) {
  const auto Found = signatures().find(libraryName(Call, Toolkit));
  if (Found == signatures().end())
    return std::nullopt;
  // `std::max<double>(a, b)` has its precision spelled out.
  const auto *Name = dyn_cast<DeclRefExpr>(Call.getCallee()->IgnoreImpCasts());
  const auto [First, Count, PromotesIntegers, IsDoubleOnly] = Found->second;
  if (!Name || Name->hasExplicitTemplateArgs() ||
      Call.getNumArgs() < First + Count)
    return std::nullopt;
  MathCall Math{{},
                PromotesIntegers,
                IsDoubleOnly ||
                    (PromotesIntegers && isBuiltin(*Call.getDirectCallee()))};
  // C++17 has a `hypot` of three.
  const unsigned End =
      Found->first() == "hypot" ? Call.getNumArgs() : First + Count;
  for (unsigned I = First; I < End; ++I) {
    const Expr *Operand = Call.getArg(I)->IgnoreImplicit();
    if (!Operand->getType()->isArithmeticType())
      return std::nullopt;
    Math.Operands.push_back(Operand);
  }
  return Math;
}

bool isPureMath(const CallExpr &Call, const ToolkitHeaders &Toolkit) {
  StringRef Name = libraryName(Call, Toolkit);
  if (isShuffle(builtinNamed(Name)))
    return false;
  Name.consume_front("__");
  return signatures().contains(Name) ||
         (Name.consume_back("f") && signatures().contains(Name));
}

bool isRounding(const CallExpr &Call, const ToolkitHeaders &Toolkit) {
  StringRef Name = libraryName(Call, Toolkit);
  if (Name.starts_with("__float2"))
    return Call.getType()->isIntegerType();
  Name.consume_back("f");
  return llvm::is_contained<StringRef>(
      {"ceil", "floor", "trunc", "round", "rint", "nearbyint"},
      Name.ltrim('l'));
}

std::optional<double> evaluateMath(const CallExpr &Call,
                                   ArrayRef<double> Operands) {
  const double X = Operands.front();
  return llvm::StringSwitch<std::optional<double>>(
             Call.getDirectCallee()->getName())
      .Case("pow", std::pow(X, Operands.back()))
      .Case("sqrt", std::sqrt(X))
      .Case("rsqrt", 1 / std::sqrt(X))
      .Case("exp", std::exp(X))
      .Case("exp2", std::exp2(X))
      .Case("exp10", std::pow(10, X))
      .Case("log", std::log(X))
      .Case("log2", std::log2(X))
      .Case("log10", std::log10(X))
      .Case("sin", std::sin(X))
      .Case("cos", std::cos(X))
      .Case("tan", std::tan(X))
      .Case("asin", std::asin(X))
      .Case("acos", std::acos(X))
      .Case("atan", std::atan(X))
      .Case("tgamma", std::tgamma(X))
      .Default(std::nullopt);
}

} // namespace cuda_tidy
