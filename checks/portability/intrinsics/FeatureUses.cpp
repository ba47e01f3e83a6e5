#include "portability/intrinsics/FeatureUses.h"
#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/device/EmittedCode.h"
#include "analysis/device/InlinePtx.h"
#include "models/Builtins.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cuda_tidy {

/// The type's name in the table. \p Caller supplies a template's parameters.
static StringRef tableName(Unit &U, QualType Type, const FunctionDecl &Caller) {
  const TemplateArgumentList *Given = Caller.getTemplateSpecializationArgs();
  if (const auto *Parameter = Type->getAs<TemplateTypeParmType>()) {
    if (!Given || Parameter->getIndex() >= Given->size() ||
        Parameter->getDepth() != 0 || isa<CXXMethodDecl>(Caller) ||
        Given->get(Parameter->getIndex()).getKind() != TemplateArgument::Type)
      return "";
    Type = Given->get(Parameter->getIndex()).getAsType();
  }
  if (const auto *Builtin = Type->getAs<BuiltinType>())
    return Builtin->getName(U.context().getPrintingPolicy());
  const RecordDecl *Record = Type->getAsRecordDecl();
  return Record && U.toolkit().contains(Record->getLocation())
             ? Record->getName()
             : "";
}

static const Feature *fragmentOf(Unit &U, QualType Type,
                                 const FunctionDecl &Caller) {
  constexpr unsigned ElementType = 4;
  const TemplateDecl *Template = nullptr;
  ArrayRef<TemplateArgument> Arguments;
  const clang::Type *Plain = Type->getBaseElementTypeUnsafe();
  if (const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
          Plain->getAsRecordDecl())) {
    Template = Class->getSpecializedTemplate();
    Arguments = Class->getTemplateArgs().asArray();
  } else if (const auto *Named = Plain->getAs<TemplateSpecializationType>()) {
    Template = Named->getTemplateName().getAsTemplateDecl();
    Arguments = Named->template_arguments();
  }
  if (!Template || Template->getName() != "fragment" ||
      Arguments.size() <= ElementType ||
      Arguments[ElementType].getKind() != TemplateArgument::Type ||
      !U.toolkit().contains(Template->getLocation()))
    return nullptr;
  return findFeature("wmma",
                     tableName(U, Arguments[ElementType].getAsType(), Caller));
}

/// The name of the toolkit's function that \p Callee means, or would mean if
/// the target declared it. Empty for anybody else's.
static std::string toolkitName(Unit &U, const Expr &Callee) {
  const auto IsForeign = [&](const Decl *D) {
    return !U.toolkit().contains(D->getLocation());
  };
  if (const auto *Lookup = dyn_cast<UnresolvedLookupExpr>(&Callee))
    return llvm::any_of(Lookup->decls(), IsForeign)
               ? ""
               : Lookup->getName().getAsString();
  const auto *Name = dyn_cast<DeclRefExpr>(&Callee);
  const auto *Named = Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
  // Clang takes a guarded fallback for a redeclaration of its own function.
  if (!Named || isa<CXXMethodDecl>(Named) ||
      llvm::any_of(Named->redecls(), IsForeign))
    return "";
  // The toolkit's `any(bool)` only calls `__any`.
  if (Named->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
      llvm::is_contained({"any", "all", "ballot"}, nameOf(Named)))
    return "__" + Named->getName().str();
  return Named->getIdentifier() ? Named->getName().str()
                                : Named->getNameAsString();
}

static const Feature *calledFeature(Unit &U, StringRef Name,
                                    ArrayRef<const Expr *> Arguments,
                                    const FunctionDecl &Caller) {
  const auto TypeOf = [&](const Expr *E) {
    return tableName(U, E->IgnoreUnlessSpelledInSource()->getType(), Caller);
  };
  if (Name == "this_cluster")
    return U.preprocessor().isMacroDefined("_COOPERATIVE_GROUPS_H_")
               ? findFeature("cooperative_groups::this_cluster")
               : nullptr;
  if (Name == "fill_fragment" || isMatrixCall(builtinNamed(Name, "nvcuda"))) {
    const Feature *Strictest = nullptr;
    for (const Expr *Argument : Arguments)
      if (const Feature *Row = fragmentOf(U, Argument->getType(), Caller))
        if (!Strictest || Strictest->Where.Lowest < Row->Where.Lowest)
          Strictest = Row;
    return Strictest;
  }
  if (featuresNamed(Name).empty())
    return nullptr;
  const StringRef Type = Arguments.empty() ? "" : TypeOf(Arguments[0]);
  // With another type, a built-in operator may serve.
  if (Name.starts_with("operator") &&
      (Arguments.size() != 2 || TypeOf(Arguments[1]) != Type))
    return nullptr;
  const Feature *Row = findFeature(Name, Type);
  return Row && Row->Kind == FeatureKind::Function ? Row : nullptr;
}

void FeatureUses::addStatement(FeatureUse Use) {
  const auto Add = [&](const Feature *What, SourceLocation Loc) {
    if (What)
      Uses.push_back({What, Loc, Use.Caller, Use.In, Use.At});
    if (What && What->Kind == FeatureKind::Fragment && !What->Type.empty())
      Uses.push_back({findFeature("wmma"), Loc, Use.Caller, Use.In, Use.At});
  };
  if (const auto *Asm = dyn_cast<GCCAsmStmt>(Use.At)) {
    if (!Use.In)
      return;
    const std::string Text = asmText(*Asm);
    for (const PtxInstruction &Instruction : ptxInstructions(Text))
      for (const Feature *Row :
           findPtxFeatures(Instruction, U.toolkit().version()))
        Add(Row, Asm->getAsmLoc());
  } else if (const auto *Locals = dyn_cast<DeclStmt>(Use.At)) {
    for (const Decl *D : Locals->decls())
      if (const auto *Local = dyn_cast<VarDecl>(D))
        Add(fragmentOf(U, Local->getType(), *Use.Caller), D->getBeginLoc());
  } else if (isa<CallExpr, RecoveryExpr>(Use.At)) {
    // Both hold the callee, and then the arguments.
    SmallVector<const Expr *> Parts;
    for (const Stmt *Child : Use.At->children())
      if (const auto *Part = dyn_cast_or_null<Expr>(Child))
        Parts.push_back(Part);
    if (Parts.empty())
      return;
    const Expr &Callee = *Parts[0]->IgnoreParenImpCasts();
    const Feature *Row = calledFeature(
        U, toolkitName(U, Callee), ArrayRef(Parts).drop_front(), *Use.Caller);
    Add(Row, Row && Row->Kind == FeatureKind::Fragment ? Callee.getBeginLoc()
                                                       : Callee.getExprLoc());
  }
}

/// Clang drops the body of an instantiation that has an error, so this reads
/// the template instead.
void FeatureUses::addFailed(const FunctionDecl &Instantiation) {
  const FunctionDecl *Pattern = Instantiation.getTemplateInstantiationPattern();
  if (!Pattern || !(Pattern->hasAttr<CUDAGlobalAttr>() ||
                    Pattern->hasAttr<CUDADeviceAttr>()))
    return;
  for (const Stmt *S : statementsOfEveryInstantiation(*Pattern))
    addStatement({nullptr, {}, &Instantiation, nullptr, S});
}

static std::vector<const Stmt *> independentCalls(const Stmt *Body) {
  std::vector<const Stmt *> Calls;
  walk(Body, [&](const Stmt &S) {
    if (isa<CallExpr, RecoveryExpr>(S) && !S.children().empty() &&
        llvm::none_of(llvm::drop_begin(S.children()), [](const Stmt *Child) {
          return !Child || cast<Expr>(Child)->isTypeDependent();
        }))
      Calls.push_back(&S);
    return !isa<LambdaExpr, UnaryExprOrTypeTraitExpr>(S);
  });
  return Calls;
}

/// `if constexpr` hides only the calls whose arguments depend on the template.
/// The uses from \p FirstUse on are those in the statements of \p F.
void FeatureUses::addDiscarded(const Function &F, size_t FirstUse) {
  if (llvm::none_of(F.statementsOf<IfStmt>(), [](const Stmt *S) {
        return cast<IfStmt>(S)->isConstexpr();
      }))
    return;
  const auto Place = [](const Stmt *S) {
    return std::pair(S->getBeginLoc(), S->getEndLoc());
  };
  llvm::DenseSet<std::pair<SourceLocation, SourceLocation>> Known;
  for (const FeatureUse &Use : llvm::drop_begin(Uses, FirstUse))
    Known.insert(Place(Use.At));
  const FunctionDecl *Pattern = F.decl().getTemplateInstantiationPattern();
  const Stmt *Body = (Pattern ? Pattern : &F.decl())->getBody();
  const auto [Calls, IsNew] = IndependentCalls.try_emplace(Body);
  if (IsNew)
    Calls->second = independentCalls(Body);
  for (const Stmt *S : Calls->second) {
    // The other calls of the template are known from the instantiation.
    if (Known.contains(Place(S)))
      continue;
    const size_t Before = Uses.size();
    addStatement({nullptr, {}, &F.decl(), &F, S});
    if (Uses.size() > Before)
      Known.insert(Place(S));
  }
}

FeatureUses::FeatureUses(Unit &U) : U(U) {
  const std::vector<WrittenToken> Text = writtenTokens(U);
  addNamespaces(Text);
  addAttributes(Text);
  for (const Function &F : U.code().functions()) {
    if (!F.runsOnDevice())
      continue;
    const size_t FirstUse = Uses.size();
    for (const Stmt *S :
         F.statementsOf<GCCAsmStmt, DeclStmt, CallExpr, RecoveryExpr>())
      addStatement({nullptr, {}, &F.decl(), &F, S});
    addDiscarded(F, FirstUse);
  }
  for (const FunctionDecl *Failed : U.code().failedInstantiations())
    addFailed(*Failed);
  for (const SourceRange Range : U.conditionals().skippedForOtherPasses())
    scanSkipped(Range);
}

Varies FeatureUses::ofFailed(const FunctionDecl &Instantiation) const {
  struct Callers {
    explicit Callers(Unit &U) {
      for (const FunctionDecl *Failed : U.code().failedInstantiations())
        Reasons[Failed->getCanonicalDecl()] = Varies::ByPass;
      for (const Function &F : U.code().functions())
        for (const Stmt *S : F.statementsOf<DeclRefExpr>()) {
          const auto *Name = cast<DeclRefExpr>(S);
          const auto Entry = Reasons.find(Name->getDecl()->getCanonicalDecl());
          if (Entry == Reasons.end())
            continue;
          const CallExpr *Call = callAt({&F, Name});
          Entry->second &= U.dependence().of(F, Call ? *Call : *S);
        }
    }
    llvm::DenseMap<const Decl *, Varies> Reasons;
  };
  return U.get<Callers>().Reasons.lookup(Instantiation.getCanonicalDecl());
}

std::optional<Varies> FeatureUses::variation(const FeatureUse &Use) const {
  const Feature &What = *Use.What;
  Varies Result = U.conditionals().touching(Use.Loc);
  if (U.isOnlyForClang(Result))
    return std::nullopt;
  if (What.Kind != FeatureKind::Ptx &&
      (HidesInclude || Hidden.contains(What.Name.take_while([](char C) {
        return isAsciiIdentifierContinue(C);
      }))))
    Result |= Varies::ByPass;

  if (What.failsOnlyIfEmitted()) {
    const std::optional<Varies> Emitted =
        Use.In ? U.get<EmittedCode>().of(*Use.In, *Use.At) : std::nullopt;
    return Emitted ? std::optional(Result | *Emitted) : std::nullopt;
  }
  if (Use.In)
    return Result | U.dependence().of(*Use.In, *Use.At);
  if (Use.At)
    return Result | U.dependence().ofNamesIn(*Use.At) | ofFailed(*Use.Caller);
  return Result;
}

} // namespace cuda_tidy
