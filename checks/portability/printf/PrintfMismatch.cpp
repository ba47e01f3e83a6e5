#include "portability/printf/PrintfMismatch.h"
#include "analysis/builds/TypeVariation.h"
#include "analysis/code/Names.h"
#include "analysis/value/DoubleExpressions.h"

using namespace clang;
using analyze_format_string::ConversionSpecifier;
using analyze_format_string::LengthModifier;

namespace cuda_tidy {

constexpr PrintfValue Int{PrintfValue::Integer, 32};
constexpr PrintfValue Double{PrintfValue::Floating, 64};

std::string PrintfValue::describe() const {
  if (What == Floating)
    return "a floating-point value";
  if (What == Integer)
    return "a " + std::to_string(Bits) + "-bit integer";
  return What == Pointer ? "a pointer" : "an object of class type";
}

static std::optional<PrintfValue> valueRead(const ASTContext &Context,
                                            const FormatCall::Conversion &C) {
  const ConversionSpecifier &Letter = C.Specifier.getConversionSpecifier();
  const LengthModifier::Kind Length = C.Specifier.getLengthModifier().getKind();
  if (!llvm::is_contained({LengthModifier::None, LengthModifier::AsShort,
                           LengthModifier::AsLong, LengthModifier::AsLongLong},
                          Length))
    return std::nullopt;
  if (Letter.isDoubleArg())
    return Double;
  if (Letter.getKind() == ConversionSpecifier::cArg)
    return Int;
  if (Letter.getKind() == ConversionSpecifier::sArg ||
      Letter.getKind() == ConversionSpecifier::pArg)
    return {{PrintfValue::Pointer, Context.getTypeSize(Context.VoidPtrTy)}};
  if (!Letter.isAnyIntArg())
    return std::nullopt;
  // The device takes the width of long from the host: 32 bits on Windows.
  if (Length == LengthModifier::AsLong)
    return {{PrintfValue::Integer, Context.getTypeSize(Context.LongTy)}};
  return {
      {PrintfValue::Integer, Length == LengthModifier::AsLongLong ? 64U : 32U}};
}

/// Clang's device `clock` returns an int, where nvcc's returns a clock_t.
static bool takesTypeFromClock(const Expr *Value) {
  SmallVector<const Expr *> Pending{Value};
  llvm::SmallPtrSet<const Expr *, 8> Seen;
  while (!Pending.empty()) {
    const Expr *E = Pending.pop_back_val();
    if (!E || !Seen.insert(E).second)
      continue;
    E = E->IgnoreParenImpCasts();
    if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
      Pending.append({Binary->getLHS(), Binary->getRHS()});
    } else if (const auto *Call = dyn_cast<CallExpr>(E)) {
      const FunctionDecl *Callee = Call->getDirectCallee();
      if (nameOf(Callee) == "clock")
        return true;
    } else if (const auto *V =
                   dyn_cast_or_null<VarDecl>(E->getReferencedDeclOfCallee());
               V && V->getType()->getContainedAutoType()) {
      Pending.push_back(V->getInit());
    }
  }
  return false;
}

static std::optional<PrintfValue> valueGiven(const ASTContext &Context,
                                             const FormatCall::Argument &A) {
  if (A.Type->isDependentType() || A.Type->isIncompleteType() ||
      A.Type->isPlaceholderType() || (A.Value && A.Value->containsErrors()))
    return std::nullopt;
  // Compilers disagree on the promotion of a bit-field of a 64-bit type.
  if (const FieldDecl *Field =
          A.Value ? A.Value->IgnoreParenImpCasts()->getSourceBitField()
                  : nullptr;
      Field && Context.getTypeSize(Field->getType()) > Int.Bits)
    return std::nullopt;
  const uint64_t Bits = Context.getTypeSize(A.Type);
  if (A.Type->isRealFloatingType())
    return Double;
  if (Bits == Int.Bits && takesTypeFromClock(A.Value))
    return std::nullopt;
  if (A.Type->isIntegralOrEnumerationType())
    return {{PrintfValue::Integer, std::max(Bits, Int.Bits)}};
  return {{A.Type->hasPointerRepresentation() ? PrintfValue::Pointer
                                              : PrintfValue::Object,
           Bits}};
}

/// The same bits under another name, as an address under `%llx`, are no fault.
static bool isMisread(PrintfValue Read, PrintfValue Given) {
  return Read.Bits != Given.Bits || (Given.What != PrintfValue::Object &&
                                     (Read.What == PrintfValue::Floating) !=
                                         (Given.What == PrintfValue::Floating));
}

SmallVector<Mismatch> findMismatches(const ASTContext &Context,
                                     const FormatCall &Call) {
  SmallVector<Mismatch> Found;
  for (const FormatCall::Conversion &C : Call.Conversions) {
    const auto Compare = [&](unsigned Index, std::optional<PrintfValue> Read) {
      const auto Given = valueGiven(Context, Call.Arguments[Index]);
      if (Read && Given && isMisread(*Read, *Given))
        Found.push_back({&C, Index, *Read, *Given});
    };
    if (C.Specifier.getFieldWidth().hasDataArgument())
      Compare(C.Specifier.getFieldWidth().getArgIndex(), Int);
    Compare(C.Specifier.getArgIndex(), valueRead(Context, C));
  }
  return Found;
}

/// The type as written where there is one, which a promotion would hide.
static QualType writtenType(const FormatCall::Argument &A) {
  return A.KeepsType ? A.Value->IgnoreImplicit()->getType() : A.Type;
}

static bool variesByPlatform(Unit &U, QualType Type) {
  for (const auto *Alias = Type->getAs<TypedefType>(); Alias;
       Alias = Alias->desugar()->getAs<TypedefType>())
    if (any(U.conditionals().touching(Alias->getDecl()->getLocation()) &
            Varies::ByPlatform))
      return true;
  return false;
}

/// Whether the type may be another on another platform or instantiation.
static bool mayVary(Unit &U, const FormatCall::Argument &A) {
  const QualType Type = writtenType(A);
  if (A.KeepsType && Type->getAs<SubstTemplateTypeParmType>())
    return true;
  if (!Type->isIntegerType() || U.context().getTypeSize(Type) <= Int.Bits)
    return false;
  // size_t and int64_t are long on Linux and long long on Windows.
  if (Type->getAs<PredefinedSugarType>())
    return true;
  for (const auto *Alias = Type->getAs<TypedefType>(); Alias;
       Alias = Alias->desugar()->getAs<TypedefType>())
    if (!U.toolkit().isUserCode(Alias->getDecl()->getLocation()))
      return true;
  if (variesByPlatform(U, Type))
    return true;
  // `n + 1` has lost the name of its type.
  return A.KeepsType &&
         isa<BinaryOperator, ConditionalOperator, CallExpr>(
             A.Value->IgnoreParenImpCasts()) &&
         (Type->isSpecificBuiltinType(BuiltinType::Long) ||
          Type->isSpecificBuiltinType(BuiltinType::ULong));
}

namespace {

/// What to print one argument as, in every call of a site.
struct Choice {
  StringRef Length;
  bool IsFloating = false, IsSigned = false, NeedsCast = false;

  StringRef type() const {
    if (IsFloating)
      return "double";
    return IsSigned ? "long long" : "unsigned long long";
  }
};

} // namespace

static Choice choose(Unit &U, FormatSite Site, unsigned Index, Fix &F) {
  const ASTContext &Context = U.context();
  const QualType First = Site.front()->Arguments[Index].Type;
  Choice Result;
  Result.IsFloating = First->isRealFloatingType();
  for (const FormatCall *Call : Site) {
    const FormatCall::Argument &A = Call->Arguments[Index];
    const std::optional<PrintfValue> Given = valueGiven(Context, A);
    if (!Given || Given->What == PrintfValue::Pointer)
      F.decline("either the address or what it points to could be meant");
    else if (isHalf(A.Type))
      F.decline("printf cannot print this type; convert it to float");
    else if (Given->What == PrintfValue::Object || Given->Bits > 64)
      F.decline("printf cannot print this type");
    else if ((Given->What == PrintfValue::Floating) != Result.IsFloating)
      F.decline("another instantiation or expansion needs another conversion");
    Result.IsSigned |= A.Type->isSignedIntegerOrEnumerationType();
    Result.NeedsCast |=
        mayVary(U, A) || !Context.hasSameUnqualifiedType(A.Type, First);
  }
  if (Result.IsFloating || F.isDeclined())
    return Result;
  if (!Result.NeedsCast && (First->isSpecificBuiltinType(BuiltinType::Long) ||
                            First->isSpecificBuiltinType(BuiltinType::ULong)))
    Result.Length = "l";
  else if (Result.NeedsCast || Context.getTypeSize(First) > Int.Bits)
    Result.Length = "ll";
  return Result;
}

static void rewrite(Unit &U, const FormatCall &Call, FormatSite Site,
                    const FormatCall::Conversion &C, Fix &F) {
  const analyze_printf::PrintfSpecifier &Old = C.Specifier;
  const ConversionSpecifier &Letter = Old.getConversionSpecifier();
  const Choice New = choose(U, Site, Old.getArgIndex(), F);
  const bool IsDecimal = StringRef("diu").contains(C.Text.back());
  const bool ChangesKind = New.IsFloating != Letter.isDoubleArg();
  if ((!Letter.isAnyIntArg() && !Letter.isDoubleArg()) ||
      (New.IsFloating && ChangesKind && !IsDecimal) ||
      (ChangesKind && Old.hasAlternativeForm()))
    F.decline("no conversion prints this argument as '" + C.Text + "' would");

  char NewLetter = C.Text.back();
  if (New.IsFloating)
    NewLetter = ChangesKind ? 'f' : NewLetter;
  else if (ChangesKind || IsDecimal)
    NewLetter = !New.IsSigned ? 'u' : NewLetter == 'i' ? 'i' : 'd';
  // A precision means something else to the other kind of number.
  const char *Start =
      ChangesKind && C.Text.contains('.')
          ? C.Text.data() + C.Text.find('.')
          : Letter.getStart() - Old.getLengthModifier().getLength();
  U.edits().replaceInToken(F, U.get<FormatCalls>().locationOf(Call, Start),
                           StringRef(Start, C.Text.end() - Start),
                           New.Length.str() + NewLetter);
  const Expr *Value = Call.Arguments[Old.getArgIndex()].Value;
  if (New.NeedsCast && castableArgument(Call, C, F))
    U.edits().cast(F, *Value->IgnoreImplicit(), New.type());
  // Another platform's integer is taken care of by the cast.
  if (Value && !(New.NeedsCast &&
                 variesByPlatform(U, Value->IgnoreImplicit()->getType()))) {
    TypeVariation Types(U, *Call.In, Call.Call->getBeginLoc());
    Types.add(*Value);
    // Printf takes a float as a double.
    Types.constrain(F, "", New.IsFloating ? &Types : nullptr);
  }
  checkMacroCopies(U, Call, Site, Value ? Value->IgnoreImplicit() : nullptr, F);
}

Fix mismatchFix(Unit &U, FormatSite Site) {
  Fix Declined;
  if (!llvm::all_of(Site, [&](const FormatCall *Call) {
        return Call->IsComplete &&
               Call->Arguments.size() == Site.front()->Arguments.size();
      })) {
    Declined.decline("another instantiation or expansion has other arguments");
    return Declined;
  }
  llvm::SmallDenseSet<unsigned> Misread;
  for (const FormatCall *Call : Site)
    for (const Mismatch &M : findMismatches(U.context(), *Call))
      Misread.insert(M.Index);
  return formatFix(U, Site, [&](const FormatCall &Call, Fix &F) {
    for (const FormatCall::Conversion &C : Call.Conversions) {
      const auto &Width = C.Specifier.getFieldWidth();
      if (Width.hasDataArgument() && Misread.contains(Width.getArgIndex()))
        F.decline("the argument of '*' must be an int");
      if (Misread.contains(C.Specifier.getArgIndex()))
        rewrite(U, Call, Site, C, F);
    }
  });
}

} // namespace cuda_tidy
