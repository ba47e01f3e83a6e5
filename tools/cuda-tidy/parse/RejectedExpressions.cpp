#include "parse/RejectedExpressions.h"
#include "parse/ExpressionPatches.h"
#include "parse/NvccErrors.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ExprConcepts.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticSema.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuda_tidy {

bool isArithmeticOnVoid(const Diagnostic &Error) {
  if (Error.getID() != diag::err_typecheck_pointer_arith_void_type ||
      Error.getNumRanges() != 1)
    return false;
  const SourceManager &SM = Error.getSourceManager();
  const char *Operator = SM.getCharacterData(Error.getLocation());
  return Operator[0] != Operator[1] &&
         SM.isBeforeInTranslationUnit(Error.getRange(0).getBegin(),
                                      Error.getLocation());
}

/// Whether \p Later comes after \p Start in one statement.
static bool isInStatement(const SourceManager &SM, SourceLocation Start,
                          SourceLocation Later) {
  const auto [File, From] = SM.getDecomposedExpansionLoc(Start);
  const auto [Other, To] = SM.getDecomposedExpansionLoc(Later);
  return File == Other && From <= To &&
         !SM.getBufferData(File).slice(From, To).contains(';');
}

void RejectedExpressions::record(const Diagnostic &Info) {
  const SourceLocation Loc = Info.getLocation();
  if (!Info.hasSourceManager() || Loc.isInvalid())
    return;
  switch (Info.getID()) {
  case diag::note_constexpr_function_param_value_unknown:
  case diag::note_constexpr_var_init_non_constant:
  case diag::note_constexpr_var_init_unknown:
  case diag::note_constexpr_ltor_non_constexpr:
  case diag::note_constexpr_this:
    if (!Errors.empty() &&
        isInStatement(Info.getSourceManager(), Errors.back(), Loc))
      NotConstant.push_back(Loc);
    return;
  case diag::note_constexpr_lshift_of_negative:
    ShiftsOfNegative.push_back(Loc);
    return;
  case diag::note_ovl_candidate_bad_target:
    if (LastError == diag::err_ovl_no_viable_function_in_init ||
        LastError == diag::err_ovl_no_viable_conversion_in_cast ||
        LastError == diag::err_typecheck_nonviable_condition)
      OnWrongSide.push_back({Errors.back(), Loc});
    return;
  case diag::note_cuda_ovl_candidate_target_mismatch:
    if (LastError == diag::err_function_template_spec_no_match)
      llvm::append_values(OfTwoSides, Errors.back(), Loc);
    return;
  default:
    if (Info.getDiags()->getDiagnosticIDs()->isNote(Info.getID()))
      return;
    Errors.push_back(Loc);
    LastError = Info.getID();
    if (isArithmeticOnVoid(Info))
      OnVoid.insert(Loc);
  }
}

/// The object or pointer that a chain of members starts from.
static const Expr *rootOf(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return rootOf(Member->getBase());
  const auto *Open = dyn_cast<CXXDependentScopeMemberExpr>(E);
  return Open && !Open->isImplicitAccess() ? rootOf(Open->getBase()) : E;
}

static bool isStaticConstant(const ValueDecl &Member) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Member))
    return Method->isStatic() && Method->isConstexpr();
  return isa<EnumConstantDecl>(Member) ||
         (isa<VarDecl>(Member) &&
          Member.getType().isConstant(Member.getASTContext()));
}

namespace {

/// Walks the declarations that have an error in them, as they are written.
class Finder : public DynamicRecursiveASTVisitor {
public:
  Finder(const RejectedExpressions &Rejected, ASTContext &Context,
         Patches &Wanted)
      : Rejected(Rejected), Context(Context), SM(Context.getSourceManager()),
        Patch(Context, Wanted), OnVoid(Rejected.OnVoid) {}

  void run() {
    for (Decl *D : Context.getTranslationUnitDecl()->noload_decls())
      TraverseDecl(D);
    // Clang keeps nothing of a type or a label that it has rejected.
    for (const SourceLocation Name : Rejected.NotConstant)
      if (!Objects.contains(Name))
        Patch.nameLastMemberThroughClass(Name);
    for (const SourceLocation Operator : Rejected.ShiftsOfNegative)
      Patch.shiftAsUnsigned(Operator);
  }

private:
  bool encloses(const Decl &D, SourceLocation Loc) const {
    const SourceRange Range =
        SM.getExpansionRange(D.getSourceRange()).getAsRange();
    return Range.isValid() &&
           SM.isPointWithin(SM.getExpansionLoc(Loc), Range.getBegin(),
                            Range.getEnd());
  }

  bool hasError(const Decl &D) const {
    return llvm::any_of(Rejected.Errors,
                        [&](auto Error) { return encloses(D, Error); });
  }

  /// nvcc lets a template of the host run a `__device__` constructor.
  bool VisitFunctionDecl(FunctionDecl *F) override {
    if (F->isTemplated() && !F->hasAttr<CUDADeviceAttr>() &&
        !F->hasAttr<CUDAGlobalAttr>())
      for (const auto &[Object, Constructor] : Rejected.OnWrongSide)
        if (encloses(*F, Object))
          Patch.allowOnHost(Constructor);
    return true;
  }

  bool TraverseDecl(Decl *D) override {
    if (!D || (!Around && !hasError(*D)))
      return true;
    const auto *Function = dyn_cast<FunctionDecl>(D);
    const auto *Variable = dyn_cast<VarDecl>(D);
    const llvm::SaveAndRestore Outer(Around, Function ? Function : Around);
    const llvm::SaveAndRestore Constant(
        MustBeConstant,
        isa<StaticAssertDecl>(D) || (Variable && Variable->isConstexpr()));
    return DynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool TraverseStmt(Stmt *S) override {
    const llvm::SaveAndRestore Constant(
        MustBeConstant,
        MustBeConstant &&
            !isa_and_present<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr,
                             RequiresExpr, LambdaExpr>(S));
    return DynamicRecursiveASTVisitor::TraverseStmt(S);
  }

  bool TraverseTypeLoc(TypeLoc Type, bool WithQualifier) override {
    // Only the host has arrays of variable length.
    const llvm::SaveAndRestore Constant(
        MustBeConstant, !Type.isNull() && Type.getAs<ArrayTypeLoc>() &&
                            Around &&
                            (Around->hasAttr<CUDADeviceAttr>() ||
                             Around->hasAttr<CUDAGlobalAttr>()));
    return DynamicRecursiveASTVisitor::TraverseTypeLoc(Type, WithQualifier);
  }

  bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc &A) override {
    const llvm::SaveAndRestore Constant(MustBeConstant, true);
    return DynamicRecursiveASTVisitor::TraverseTemplateArgumentLoc(A);
  }

  /// nvcc does not evaluate the object through which a static member is named.
  bool VisitMemberExpr(MemberExpr *E) override {
    const Expr *Object = E->getBase();
    const auto *Name = dyn_cast<DeclRefExpr>(Object->IgnoreParens());
    const bool IsPlain = Name && !Name->getDecl()->getType()->isReferenceType();
    Objects.insert(E->getBeginLoc());
    if (!IsPlain && !E->isImplicitAccess() &&
        isStaticConstant(*E->getMemberDecl()) &&
        !Object->HasSideEffects(Context) &&
        Patched.insert(E->getBeginLoc()).second)
      Patch.nameThroughClass(E->getBeginLoc(), E->getOperatorLoc());
    return true;
  }

  /// What a parameter refers to is never constant, so the member is static.
  bool
  VisitCXXDependentScopeMemberExpr(CXXDependentScopeMemberExpr *E) override {
    if (!MustBeConstant || E->isImplicitAccess())
      return true;
    const Expr *Root = rootOf(E);
    const auto *Name = dyn_cast<DeclRefExpr>(Root);
    // Since C++23, it may be any member that does not read the object.
    const bool IsUnknown =
        Name && isa<ParmVarDecl>(Name->getDecl())
            ? E->isArrow() || (Name->getDecl()->getType()->isReferenceType() &&
                               !Context.getLangOpts().CPlusPlus23)
            : isa<CXXThisExpr>(Root) && !Context.getLangOpts().CPlusPlus23;
    if (IsUnknown && Patched.insert(E->getBeginLoc()).second) {
      Objects.insert(E->getBeginLoc());
      Patch.nameThroughClass(E->getBeginLoc(), E->getOperatorLoc());
    }
    return true;
  }

  /// The outermost sum comes first, and `p + a + b` is patched as one.
  bool VisitExpr(Expr *Sum) override {
    for (const Expr *E = Sum; E && !OnVoid.empty();) {
      const Operation Op = operationOf(*E);
      if (OnVoid.erase(Op.Loc))
        Patch.countInBytes(*Op.Left, Op.Loc, *Sum);
      E = Op.IsAdditive ? Op.Left : nullptr;
    }
    return true;
  }

  struct Operation {
    const Expr *Left = nullptr;
    SourceLocation Loc;
    bool IsAdditive = false;
  };

  /// \p E is one of the first two kinds in a template, and else the last.
  Operation operationOf(const Expr &E) const {
    if (const auto *Op = dyn_cast<BinaryOperator>(&E))
      return {Op->getLHS(), Op->getOperatorLoc(), Op->isAdditiveOp()};
    if (const auto *Op = dyn_cast<CXXOperatorCallExpr>(&E);
        Op && Op->isInfixBinaryOp())
      return {Op->getArg(0), Op->getOperatorLoc(),
              Op->getOperator() == OO_Plus || Op->getOperator() == OO_Minus};
    const auto *Failed = dyn_cast<RecoveryExpr>(&E);
    if (!Failed || Failed->subExpressions().size() != 2)
      return {};
    const Expr *Left = Failed->subExpressions()[0],
               *Right = Failed->subExpressions()[1];
    for (const SourceLocation Loc : OnVoid)
      if (Left->getType()->isVoidPointerType() &&
          SM.isBeforeInTranslationUnit(Left->getEndLoc(), Loc) &&
          SM.isBeforeInTranslationUnit(Loc, Right->getBeginLoc()))
        return {Left, Loc};
    return {};
  }

  const RejectedExpressions &Rejected;
  ASTContext &Context;
  const SourceManager &SM;
  ExpressionPatches Patch;
  /// Those that are still to be found.
  llvm::DenseSet<SourceLocation> OnVoid;
  /// Where the accesses to members start: all that were judged, and those that
  /// are patched.
  llvm::DenseSet<SourceLocation> Objects, Patched;
  const FunctionDecl *Around = nullptr;
  bool MustBeConstant = false;
};

} // namespace

void RejectedExpressions::patch(ASTContext &Context, Patches &Wanted) const {
  for (const SourceLocation Name : OfTwoSides)
    patchForBothSides(Context.getSourceManager(), Name, Wanted);
  if (!Errors.empty())
    Finder(*this, Context, Wanted).run();
}

} // namespace cuda_tidy
