#include "portability/printf/FormatCalls.h"
#include "analysis/code/Syntax.h"
#include "clang/AST/Attr.h"
#include "clang/Analysis/Analyses/ExprMutationAnalyzer.h"

using namespace clang;

namespace cuda_tidy {

/// Device printf and Microsoft's functions carry no format attribute.
static std::optional<unsigned> formatIndexByName(StringRef Name) {
  if (llvm::is_contained({"printf", "vprintf", "printf_s"}, Name))
    return 0;
  if (llvm::is_contained(
          {"fprintf", "vfprintf", "fprintf_s", "sprintf", "vsprintf"}, Name))
    return 1;
  if (llvm::is_contained({"snprintf", "vsnprintf", "_snprintf", "_vsnprintf"},
                         Name))
    return 2;
  return std::nullopt;
}

static const VarDecl *forwardedVariable(const Expr *E) {
  while (true) {
    E = E->IgnoreParenImpCasts();
    const auto *Call = dyn_cast<CallExpr>(E);
    const unsigned Builtin = Call ? Call->getBuiltinCallee() : 0;
    if (Builtin == Builtin::BIforward || Builtin == Builtin::BImove)
      E = Call->getArg(0);
    else if (const auto *Cast = dyn_cast<CXXStaticCastExpr>(E);
             Cast && Cast->getTypeAsWritten()->isReferenceType())
      E = Cast->getSubExpr();
    else
      break;
  }
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
}

/// Whether \p In may change \p Variable, a local of its own.
static bool isMutated(Unit &U, const FunctionDecl &In,
                      const VarDecl &Variable) {
  struct Answers {
    explicit Answers(Unit &) {}
    llvm::DenseMap<const VarDecl *, bool> Known;
  };
  const auto [Entry, IsNew] = U.get<Answers>().Known.try_emplace(&Variable);
  if (!IsNew)
    return Entry->second;
  // The analyser asks for parents, which clang would work out for the whole
  // translation unit, libraries and all.
  ASTContext &Context = U.context();
  const std::vector<Decl *> Scope = Context.getTraversalScope();
  Context.setTraversalScope({const_cast<FunctionDecl *>(&In)});
  Entry->second =
      ExprMutationAnalyzer(*In.getBody(), Context).isMutated(&Variable);
  Context.setTraversalScope(Scope);
  return Entry->second;
}

/// Whether the parameter takes its type from any argument, a temporary too.
static bool isDeducedFreely(const ParmVarDecl &Parameter,
                            const FunctionDecl &Callee) {
  const FunctionDecl *Pattern = Callee.getTemplateInstantiationPattern();
  if (!Pattern || !Callee.getPrimaryTemplate() || Pattern->param_empty())
    return false;
  const ParmVarDecl &Written = *Pattern->getParamDecl(
      std::min(Parameter.getFunctionScopeIndex(), Pattern->getNumParams() - 1));
  const QualType Type = Written.getType().getNonPackExpansionType();
  const QualType Bare = Type.getNonReferenceType();
  const auto MayShareType = [&](const ParmVarDecl *Other) {
    const QualType Its =
        Other->getType().getNonPackExpansionType().getNonReferenceType();
    return Other != &Written && Its->isDependentType() &&
           (!Its->getAs<TemplateTypeParmType>() ||
            Callee.getASTContext().hasSameUnqualifiedType(Its, Bare));
  };
  const auto *Deduced = Bare->getAs<TemplateTypeParmType>();
  return Deduced &&
         Deduced->getDepth() ==
             Pattern->getDescribedTemplateParams()->getDepth() &&
         llvm::none_of(Pattern->parameters(), MayShareType) &&
         !Pattern->getReturnType()->isDependentType() &&
         (!Type->isLValueReferenceType() || Bare.isConstQualified());
}

static bool isFromPack(const ParmVarDecl &Parameter,
                       const FunctionDecl &Callee) {
  const FunctionDecl *Pattern = Callee.getTemplateInstantiationPattern();
  return Pattern && llvm::any_of(Pattern->parameters(), [&](ParmVarDecl *P) {
           return P->isParameterPack() && P->getName() == Parameter.getName();
         });
}

std::vector<FormatCall::Argument> FormatCalls::argumentsOf(const CallExpr &Call,
                                                           const Route &Way) {
  const ArrayRef<const Expr *> Given = explicitArguments(Call);
  const auto *Name = dyn_cast<DeclRefExpr>(Call.getCallee()->IgnoreImpCasts());
  const bool IsDeduced = !Name || !Name->hasExplicitTemplateArgs();
  std::vector<FormatCall::Argument> Arguments;
  for (const Route::Slot &Slot : Way.Slots)
    Arguments.push_back(
        {Slot.Argument && *Slot.Argument < Given.size() ? Given[*Slot.Argument]
                                                        : nullptr,
         Slot.KeepsType && IsDeduced, Slot.Type, Slot.IsOptional});
  for (size_t I = Way.Variadic.value_or(Given.size()); I < Given.size(); ++I)
    Arguments.push_back({Given[I], true, Given[I]->getType(), true});
  return Arguments;
}

std::optional<FormatCalls::Route>
FormatCalls::routeThrough(const CallExpr &Call, const FunctionDecl &Wrapper) {
  const auto OwnParameter = [&](const Expr *E) -> const ParmVarDecl * {
    const auto *P =
        dyn_cast_or_null<ParmVarDecl>(E ? forwardedVariable(E) : nullptr);
    return P && P->getDeclContext() == &Wrapper ? P : nullptr;
  };
  const FunctionDecl *Callee = Call.getDirectCallee();
  const std::optional<Route> Inner = Callee ? routeOf(*Callee) : std::nullopt;
  if (!Inner || Inner->Format >= explicitArguments(Call).size())
    return std::nullopt;
  const ParmVarDecl *Format =
      OwnParameter(explicitArguments(Call)[Inner->Format]);
  if (!Format)
    return std::nullopt;
  Route Way{Format->getFunctionScopeIndex(), {}, std::nullopt};
  Way.InWrappers =
      Inner->InWrappers | U.conditionals().touching(Call.getBeginLoc());
  Way.ReachesPrintf = Inner->ReachesPrintf;
  Way.IsAmbiguous = Inner->IsAmbiguous || (Format->getType()->isPointerType() &&
                                           isMutated(U, Wrapper, *Format));
  if (Inner->TakesVaList && Wrapper.isVariadic())
    Way.Variadic = Wrapper.getNumParams();
  else
    Way.TakesVaList = Inner->TakesVaList;
  for (const FormatCall::Argument &Passed : argumentsOf(Call, *Inner)) {
    const ParmVarDecl *P = OwnParameter(Passed.Value);
    Way.Slots.push_back(
        {P ? std::optional(P->getFunctionScopeIndex()) : std::nullopt,
         P && Passed.KeepsType && isDeducedFreely(*P, Wrapper), Passed.Type,
         P && Passed.IsOptional && isFromPack(*P, Wrapper)});
  }
  return Way;
}

std::optional<FormatCalls::Route>
FormatCalls::routeOfWrapper(const Function &Wrapper) {
  SmallVector<Route> Ways;
  for (const Stmt *S : Wrapper.statementsOf<CallExpr>())
    if (auto Way = routeThrough(*cast<CallExpr>(S), Wrapper.decl()))
      Ways.push_back(std::move(*Way));
  if (Ways.empty())
    return std::nullopt;
  llvm::SmallDenseMap<const Decl *, unsigned> Mentions;
  for (const Stmt *S : Wrapper.statementsOf<DeclRefExpr>())
    ++Mentions[cast<DeclRefExpr>(S)->getDecl()];
  const auto IsSameSlot = [](const Route::Slot &A, const Route::Slot &B) {
    return A.Argument == B.Argument;
  };
  for (const Route &Other : llvm::drop_begin(Ways)) {
    Ways[0].IsAmbiguous |= Other.IsAmbiguous ||
                           Other.Format != Ways[0].Format ||
                           !llvm::equal(Other.Slots, Ways[0].Slots, IsSameSlot);
  }
  // A value may change its type if it is printed each time, and nothing else.
  for (size_t I = 0; I < Ways[0].Slots.size(); ++I) {
    Route::Slot &Slot = Ways[0].Slots[I];
    const auto IsAlike = [&](const Route &Other) {
      return I < Other.Slots.size() && Other.Slots[I].KeepsType &&
             Other.Slots[I].Argument == Slot.Argument;
    };
    Slot.KeepsType =
        llvm::all_of(Ways, IsAlike) &&
        Mentions[Wrapper.decl().getParamDecl(*Slot.Argument)] == Ways.size();
  }
  return Ways[0];
}

std::optional<FormatCalls::Route>
FormatCalls::routeOf(const FunctionDecl &Callee) {
  if (const auto [Known, IsNew] = Routes.try_emplace(&Callee); !IsNew)
    return Known->second;

  std::optional<unsigned> Format;
  const Function *Wrapper = U.code().find(&Callee);
  const auto *Declared = Callee.getAttr<FormatAttr>();
  if (Declared && Declared->getType()->getName().ends_with("printf"))
    Format = Declared->getFormatIdx() - 1 -
             (isa<CXXMethodDecl>(Callee) && !Callee.isStatic());
  else if (!Wrapper && Callee.getIdentifier() && Callee.isGlobal() &&
           !Callee.isCXXClassMember())
    Format = formatIndexByName(Callee.getName());

  std::optional<Route> Way;
  if (Wrapper && !Callee.param_empty())
    Way = routeOfWrapper(*Wrapper);
  const bool ReachesPrintf =
      Way ? Way->ReachesPrintf
          : !Wrapper && Callee.isExternC() && Callee.getIdentifier() &&
                (Callee.getName() == "printf" || Callee.getName() == "vprintf");
  if (Format && Callee.isVariadic())
    Way = Route{*Format,
                {},
                Callee.getNumParams(),
                /*TakesVaList=*/false,
                Way ? Way->InWrappers : Varies::Never};
  else if (Format && !Way)
    Way = Route{*Format, {}, std::nullopt, /*TakesVaList=*/true};
  if (Way)
    Way->ReachesPrintf = ReachesPrintf;
  return Routes[&Callee] = Way;
}

namespace {

struct ConversionCollector : analyze_format_string::FormatStringHandler {
  bool HandlePrintfSpecifier(const analyze_printf::PrintfSpecifier &Specifier,
                             const char *Start, unsigned Length,
                             const TargetInfo &) override {
    if (Specifier.consumesDataArgument())
      Conversions.push_back({Specifier, StringRef(Start, Length)});
    return true;
  }
  bool HandleInvalidPrintfConversionSpecifier(
      const analyze_printf::PrintfSpecifier &, const char *,
      unsigned) override {
    IsValid = false;
    return true;
  }
  std::vector<FormatCall::Conversion> Conversions;
  bool IsValid = true;
};

} // namespace

/// The initialiser of a variable that holds the same string throughout \p F.
static const Expr *fixedValueOf(Unit &U, const Expr &E, const Function &F) {
  const VarDecl *Variable = forwardedVariable(&E);
  if (!Variable || isa<ParmVarDecl>(Variable))
    return nullptr;
  const QualType Type = Variable->getType();
  const bool IsFixed =
      Type.isConstant(U.context()) ||
      (Variable->isLocalVarDecl() && Variable->getDeclContext() == &F.decl() &&
       Type->isPointerType() && !isMutated(U, F.decl(), *Variable));
  return IsFixed ? Variable->getAnyInitializer() : nullptr;
}

void FormatCalls::addCall(const Function &F, const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const std::optional<Route> Way = Callee ? routeOf(*Callee) : std::nullopt;
  if (!Way || Way->Format >= explicitArguments(Call).size())
    return;
  const Expr *Written =
      explicitArguments(Call)[Way->Format]->IgnoreParenImpCasts();
  SmallVector<const Expr *> Pending{Written};
  llvm::SmallPtrSet<const Expr *, 4> Seen;
  while (!Pending.empty()) {
    const Expr *E = Pending.pop_back_val();
    if (!E || !Seen.insert(E).second)
      continue;
    E = E->IgnoreParenImpCasts();
    const auto *Literal = dyn_cast<StringLiteral>(E);
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
      bool Taken = false;
      if (!Choice->getCond()->isValueDependent() &&
          Choice->getCond()->EvaluateAsBooleanCondition(Taken, U.context()))
        Pending.push_back(Taken ? Choice->getTrueExpr()
                                : Choice->getFalseExpr());
      else
        Pending.append({Choice->getFalseExpr(), Choice->getTrueExpr()});
    } else if (!Literal) {
      Pending.push_back(fixedValueOf(U, *E, F));
    } else if (Literal->isOrdinary() || Literal->isUTF8()) {
      ConversionCollector Collector;
      const StringRef Text = Literal->getString();
      const bool Stopped = analyze_format_string::ParsePrintfString(
          Collector, Text.begin(), Text.end(), U.context().getLangOpts(),
          U.context().getTargetInfo(), /*isFreeBSDKPrintf=*/false);
      Calls.push_back({&F, &Call, Literal, Literal != Written,
                       std::move(Collector.Conversions),
                       argumentsOf(Call, *Way), Way->InWrappers,
                       Way->ReachesPrintf,
                       !Stopped && Collector.IsValid && !Way->TakesVaList &&
                           !Way->IsAmbiguous});
    }
  }
}

FormatCalls::FormatCalls(Unit &U) : U(U) {
  for (const Function &F : U.code().functions())
    for (const Stmt *S : F.statementsOf<CallExpr>())
      addCall(F, *cast<CallExpr>(S));
}

SourceLocation FormatCalls::locationOf(const FormatCall &Call,
                                       const char *Position) const {
  return Call.Format->getLocationOfByte(
      Position - Call.Format->getString().data(), U.sources(),
      U.context().getLangOpts(), U.context().getTargetInfo());
}

} // namespace cuda_tidy
