#include "portability/atomics/AtomicCalls.h"
#include "analysis/device/EmittedCode.h"
#include "analysis/preprocessor/RawTokens.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_tidy {

static AtomicType atomicTypeOf(QualType Type, Unit &U) {
  const ASTContext &Context = U.context();
  if (Type.isConstQualified() || Type.isVolatileQualified() ||
      Type->isIncompleteType())
    return AtomicType::Other;
  if (const auto *Builtin = Type->getAs<BuiltinType>())
    if (const AtomicType Known =
            atomicTypeNamed(Builtin->getName(Context.getPrintingPolicy()));
        Known != AtomicType::Other)
      return Known;
  if (const RecordDecl *Record = Type->getAsRecordDecl()) {
    if (Record->isInvalidDecl())
      return AtomicType::Other;
    const AtomicType Known = atomicTypeNamed(Record->getName());
    // Without the toolkit's header, a `__half` is the user's own.
    if (Known != AtomicType::Other &&
        U.toolkit().contains(Record->getDefinition()->getLocation()))
      return Known;
  }
  const TypeInfoChars Layout = Context.getTypeInfoInChars(Type);
  return Layout.Width.getQuantity() == 16 && Layout.Align.getQuantity() >= 16 &&
                 Type.isTriviallyCopyableType(Context)
             ? AtomicType::Bits128
             : AtomicType::Other;
}

static std::optional<AtomicFunction> atomicNamed(DeclarationName Name) {
  const IdentifierInfo *Identifier = Name.getAsIdentifierInfo();
  return Identifier ? AtomicFunction::named(Identifier->getName())
                    : std::nullopt;
}

static QualType pointeeOf(QualType Type) {
  if (const ArrayType *Array = Type->getAsArrayTypeUnsafe())
    return Array->getElementType();
  return Type->isPointerType() ? Type->getPointeeType() : QualType();
}

static const DeclaratorDecl *baseOf(const Expr *Address) {
  while (true) {
    Address = Address->IgnoreParenImpCasts();
    const auto *Unary = dyn_cast<UnaryOperator>(Address);
    const auto *Binary = dyn_cast<BinaryOperator>(Address);
    if (Unary && Unary->getOpcode() == UO_AddrOf)
      Address = Unary->getSubExpr();
    else if (Binary && Binary->isAdditiveOp())
      Address = Binary->getLHS();
    else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Address))
      Address = Element->getLHS();
    else
      break;
  }
  if (const auto *Member = dyn_cast<MemberExpr>(Address))
    return dyn_cast<DeclaratorDecl>(Member->getMemberDecl());
  const auto *Name = dyn_cast<DeclRefExpr>(Address);
  return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
}

/// Fills in the syntax of a call; false if \p S is no call of an atomic.
static bool readCall(const Stmt &S, AtomicCall &Call) {
  if (const auto *Resolved = dyn_cast<CallExpr>(&S)) {
    Call.Callee = Resolved->getCallee()->IgnoreImpCasts();
    Call.Arguments.assign(Resolved->arg_begin(), Resolved->arg_end());
  } else if (const auto *Broken = dyn_cast<RecoveryExpr>(&S);
             Broken && !Broken->subExpressions().empty()) {
    Call.Callee = Broken->subExpressions().front();
    llvm::append_range(Call.Arguments, Broken->subExpressions().drop_front());
  } else {
    return false;
  }
  std::optional<AtomicFunction> Function;
  if (const auto *Name = dyn_cast<DeclRefExpr>(Call.Callee)) {
    if (isa<FunctionDecl>(Name->getDecl()))
      Function = atomicNamed(Name->getDecl()->getDeclName());
  } else if (const auto *Lookup = dyn_cast<UnresolvedLookupExpr>(Call.Callee)) {
    Function = atomicNamed(Lookup->getName());
  }
  if (!Function || Call.Arguments.size() != Function->argumentCount())
    return false;
  Call.Whole = cast<Expr>(&S);
  Call.Base = baseOf(Call.Arguments[0]);
  Call.Overload.Function = *Function;
  return true;
}

/// Clang declares the 6.0 atomics on every target, so it takes a guarded
/// fallback for a redeclaration of the toolkit's function.
static const FunctionDecl *foreignOverload(Unit &U, const AtomicCall &Call) {
  const auto IsForeign = [&](const Decl *D) {
    return !U.toolkit().contains(D->getLocation());
  };
  if (const auto *Name = dyn_cast<DeclRefExpr>(Call.Callee)) {
    // A toolkit that is newer than the table may have more overloads.
    const bool IsUnlisted =
        isa<CallExpr>(Call.Whole) && !Call.Overload.firstToolkit();
    return IsUnlisted || IsForeign(Name->getDecl())
               ? cast<FunctionDecl>(Name->getDecl())
               : nullptr;
  }
  const auto Found = cast<UnresolvedLookupExpr>(Call.Callee)->decls();
  const bool HidesToolkit = llvm::all_of(Found, [&](const NamedDecl *D) {
    return IsForeign(D->getUnderlyingDecl());
  });
  for (const NamedDecl *D : Found) {
    const FunctionDecl *Candidate = D->getUnderlyingDecl()->getAsFunction();
    if (!Candidate || !IsForeign(Candidate) || Candidate->getNumParams() == 0)
      continue;
    if (HidesToolkit)
      return Candidate;
    const QualType Pointee = pointeeOf(Candidate->getParamDecl(0)->getType());
    if (!Pointee.isNull() &&
        (U.context().hasSameUnqualifiedType(Pointee, Call.Pointee) ||
         (!Call.In && Pointee->isDependentType())))
      return Candidate;
  }
  return nullptr;
}

void AtomicCalls::addCall(const Function &F, const Stmt &S) {
  AtomicCall Call{};
  if (!readCall(S, Call) ||
      llvm::any_of(Call.Arguments, [](const Expr *Argument) {
        return Argument->isTypeDependent();
      }))
    return;
  Call.Pointee = pointeeOf(Call.Arguments[0]->getType());
  if (Call.Pointee.isNull())
    return;
  if (const TagDecl *Class = Call.Pointee->getAsTagDecl();
      Class && Class->isInvalidDecl())
    return;
  Call.Overload.Type = atomicTypeOf(Call.Pointee, U);
  Call.Overload.OnSharedMemory =
      Call.Base && Call.Base->hasAttr<CUDASharedAttr>() &&
      !Call.Base->getType()->getBaseElementTypeUnsafe()->isPointerType();
  Call.Caller = &F.decl();
  Call.In = &F;
  Call.ServedBy = foreignOverload(U, Call);
  Calls.push_back(std::move(Call));
}

/// Clang drops the body of an instantiation in which
/// `auto old = atomicAdd(p, v)` has no overload. The parameters remain, and
/// give the type of an address that is taken from them.
void AtomicCalls::addCallsOfFailed(const FunctionDecl &Instantiation) {
  const FunctionDecl *Pattern = Instantiation.getTemplateInstantiationPattern();
  if (!Pattern || Pattern->getNumParams() != Instantiation.getNumParams())
    return;
  for (const Stmt *S : statementsOfEveryInstantiation(*Pattern)) {
    AtomicCall Call{};
    if (!readCall(*S, Call))
      continue;
    const auto *Base = dyn_cast_or_null<ParmVarDecl>(Call.Base);
    if (!Base || Base->getDeclContext() != Pattern)
      continue;
    Call.Pointee = pointeeOf(
        Instantiation.getParamDecl(Base->getFunctionScopeIndex())->getType());
    if (Call.Pointee.isNull())
      continue;
    Call.Overload.Type = atomicTypeOf(Call.Pointee, U);
    Call.Caller = &Instantiation;
    Call.ServedBy = foreignOverload(U, Call);
    if (Call.Overload.Type != AtomicType::Other)
      Calls.push_back(std::move(Call));
  }
}

/// Whether \p Decl is `name(T *, T...)` at file scope, as the toolkit's are.
static bool hasToolkitShape(const FunctionDecl &Decl, AtomicFunction Function) {
  if (Decl.getNumParams() != Function.argumentCount() ||
      Decl.isTemplateInstantiation() ||
      !Decl.getDeclContext()->getRedeclContext()->isTranslationUnit())
    return false;
  const QualType Pointee = pointeeOf(Decl.getParamDecl(0)->getType());
  return !Pointee.isNull() &&
         llvm::all_of(Decl.parameters().drop_front(),
                      [&](const ParmVarDecl *P) {
                        return Decl.getASTContext().hasSameUnqualifiedType(
                            P->getType(), Pointee);
                      });
}

void AtomicCalls::addFallback(const FunctionDecl &Definition) {
  const auto Function = atomicNamed(Definition.getDeclName());
  // Clang takes a type that it does not know for `int`.
  if (!Function ||
      llvm::any_of(
          Definition.parameters(),
          [](const ParmVarDecl *Each) { return Each->isInvalidDecl(); }) ||
      !hasToolkitShape(Definition, *Function))
    return;
  const AtomicType Type =
      atomicTypeOf(pointeeOf(Definition.getParamDecl(0)->getType()), U);
  // The 16-byte exchanges are templates, which a plain function may overload.
  const bool IsTemplate =
      Type == AtomicType::Bits128 ||
      (Type == AtomicType::Float4 && Function->Op != AtomicOp::Add);
  if (!IsTemplate)
    Fallbacks.push_back({{*Function, Type}, &Definition});
}

/// The type in `(double *`, if it is spelled as the table spells it.
static std::optional<AtomicType> readFirstParameter(RawTokens &Tokens) {
  if (Tokens.next().isNot(tok::l_paren))
    return std::nullopt;
  SmallVector<StringRef> Words;
  for (RawToken Tok = Tokens.next(); !Tok.name().empty(); Tok = Tokens.next())
    Words.push_back(Tok.name());
  const AtomicType Type = atomicTypeNamed(llvm::join(Words, " "));
  return Type == AtomicType::Other ? std::nullopt : std::optional(Type);
}

static bool mayExpandToAtomic(Preprocessor &PP, const IdentifierInfo *Name,
                              llvm::SmallPtrSetImpl<const void *> &Seen) {
  const MacroInfo *Macro = PP.getMacroInfo(Name);
  return Macro && Seen.insert(Name).second &&
         llvm::any_of(Macro->tokens(), [&](const Token &Tok) {
           return Tok.is(tok::identifier) &&
                  (Tok.getIdentifierInfo()->getName().starts_with("atomic") ||
                   mayExpandToAtomic(PP, Tok.getIdentifierInfo(), Seen));
         });
}

void AtomicCalls::scanSkipped(SourceRange Range) {
  Preprocessor &PP = U.preprocessor();
  const bool IsInFunction = !U.code().around(Range).empty();
  RawTokens Tokens(Range, U.sources(), PP.getLangOpts());
  RawToken Before = Tokens.next();
  for (RawToken Tok = Tokens.next(); !Tok.isEnd();
       Before = Tok, Tok = Tokens.next()) {
    const StringRef Name = Tok.name();
    llvm::SmallPtrSet<const void *, 8> Seen;
    if (AtomicFunction::named(Name)) {
      const bool IsDeclared =
          IsInFunction ? Before.name() == "define" || Before.is(tok::coloncolon)
                       : Before.mayEndType();
      if (IsDeclared)
        Hidden.push_back({Range.getBegin(), Name, readFirstParameter(Tokens)});
    } else if (!IsInFunction && !Name.empty() &&
               ((Before.startsDirective() && Name == "include") ||
                mayExpandToAtomic(PP, PP.getIdentifierInfo(Name), Seen))) {
      Hidden.push_back({Range.getBegin(), "", std::nullopt});
    }
  }
}

AtomicCalls::AtomicCalls(Unit &U) : U(U) {
  for (const Function &F : U.code().functions()) {
    addFallback(F.decl());
    for (const Stmt *S : F.statementsOf<CallExpr, RecoveryExpr>())
      addCall(F, *S);
  }
  for (const FunctionDecl *Failed : U.code().failedInstantiations())
    addCallsOfFailed(*Failed);
  if (!Calls.empty())
    for (const SourceRange Range : U.conditionals().skippedForOtherPasses())
      scanSkipped(Range);
}

Varies AtomicCalls::variation(const AtomicCall &Call) const {
  // The callers of a failed instantiation are unknown, and may be guarded.
  if (!Call.In && Call.Overload.firstToolkit())
    return Varies::ByPass;
  const SourceManager &SM = U.sources();
  const SourceLocation At = SM.getExpansionLoc(Call.Whole->getBeginLoc());
  const std::string Name = Call.Overload.Function.name();
  for (const HiddenOverload &Overload : Hidden)
    // A template finds overloads that are declared after it, too.
    if ((Overload.Name.empty() || Overload.Name == Name) &&
        Overload.Type.value_or(Call.Overload.Type) == Call.Overload.Type &&
        (!Call.In || Call.In->isInstantiated() ||
         SM.isBeforeInTranslationUnit(Overload.Loc, At)))
      return Varies::ByPass;
  return Call.In ? U.dependence().of(*Call.In, *Call.Whole)
                 : U.dependence().ofNamesIn(*Call.Whole);
}

} // namespace cuda_tidy
