#include "precision/NarrowingFix.h"
#include "analysis/builds/SplitStatements.h"
#include "analysis/builds/TypeVariation.h"
#include "analysis/value/MathCalls.h"
#include "fix/Scopes.h"
#include "precision/FloatSafety.h"
#include "llvm/ADT/TinyPtrVector.h"
#include <cfloat>
#include <cmath>

using namespace clang;

namespace cuda_tidy {

using Node = DoubleExpression::Node;

namespace {

/// Each function's statements by where they begin, kept between findings.
struct Beginnings {
  explicit Beginnings(Unit &) {}

  using ByLocation =
      llvm::DenseMap<SourceLocation, llvm::TinyPtrVector<const Stmt *>>;
  llvm::DenseMap<const Function *, ByLocation> Known;
};

} // namespace

/// Whether \p N is cast as a whole. That holds for a macro, and for constants
/// such as `1.0 - 0.999`, which loses digits if each side is rounded first.
static bool isNarrowedAsOne(Unit &U, const Node &N, const Estimate &Value) {
  if (!N.IsFolded || N.What == Node::Widened ||
      !U.edits().isInFile(N.E->getSourceRange()))
    return false;
  const SourceManager &SM = U.sources();
  const auto *Binary = dyn_cast<BinaryOperator>(N.E);
  return SM.getFileLoc(N.E->getBeginLoc()) == SM.getFileLoc(N.E->getEndLoc()) ||
         (Binary && !U.edits().isSpelledInPlace(Binary->getOperatorLoc())) ||
         std::fabs(Value.InDouble - Value.InFloat) >
             std::fabs(Value.InDouble) * 4 * FLT_EPSILON;
}

/// The name in a call of a function that has no float overload, or null.
static const Expr *doubleOnlyName(Unit &U, const Node &N) {
  const auto *Call = dyn_cast<CallExpr>(N.E);
  return N.What == Node::MathCall &&
                 asMathCall(*Call, U.toolkit())->IsDoubleOnly
             ? Call->getCallee()->IgnoreImpCasts()
             : nullptr;
}

/// In `-2` the literal is enough.
static const Expr *withoutSign(const Expr *E) {
  const auto *Sign = dyn_cast<UnaryOperator>(E);
  return Sign && Sign->getOpcode() == UO_Minus &&
                 E->getType()->isSignedIntegerType() &&
                 Sign->getOperatorLoc().isFileID() &&
                 isa<IntegerLiteral>(Sign->getSubExpr())
             ? Sign->getSubExpr()
             : E;
}

/// Adds the parts of \p E that have to become float.
static void addParts(Unit &U, const DoubleExpression &E,
                     ArrayRef<Estimate> Values,
                     SmallVectorImpl<const Expr *> &Parts) {
  SmallVector<unsigned> Pending{0};
  while (!Pending.empty()) {
    const unsigned At = Pending.pop_back_val();
    const Node &N = E.Nodes[At];
    if (N.What == Node::Constant || isNarrowedAsOne(U, N, Values[At])) {
      Parts.push_back(N.E->IgnoreImpCasts());
      continue;
    }
    const Expr *Name = doubleOnlyName(U, N);
    if (Name)
      Parts.push_back(Name);
    for (const unsigned Index : N.Operands) {
      // An integer argument would keep the call in double.
      const Node &Operand = E.Nodes[Index];
      if (N.What == Node::MathCall && !Name && Operand.What == Node::Widened &&
          !Operand.E->getType()->isRealFloatingType())
        Parts.push_back(withoutSign(Operand.E->IgnoreImpCasts()));
      Pending.push_back(Index);
    }
  }
}

/// Leaves one part for each stretch of text, however often it is compiled.
static void keepOutermost(const SourceManager &SM,
                          SmallVectorImpl<const Expr *> &Parts) {
  const auto Begin = [&](const Expr *E) {
    return SM.getFileLoc(E->getBeginLoc());
  };
  const auto End = [&](const Expr *E) { return SM.getFileLoc(E->getEndLoc()); };
  llvm::sort(Parts, [&](const Expr *A, const Expr *B) {
    return std::pair(Begin(A), End(B)) < std::pair(Begin(B), End(A));
  });
  size_t Kept = 0;
  for (const Expr *Part : Parts)
    if (Kept == 0 || End(Parts[Kept - 1]) < End(Part))
      Parts[Kept++] = Part;
  Parts.truncate(Kept);
}

static void rename(const SourceEdits &Edits, const DeclRefExpr &Name,
                   StringRef Type, Fix &F) {
  const StringRef Old = Name.getDecl()->getName();
  if (Type != "float")
    F.decline("'" + Old + "f' would not follow '" + Type + "' to double");
  Edits.replaceInToken(F, Name.getLocation(), Old, (Old + "f").str());
}

static void narrow(const SourceEdits &Edits, const Expr &E, StringRef Type,
                   Fix &F) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(&E);
      Name && isa<FunctionDecl>(Name->getDecl()))
    return rename(Edits, *Name, Type, F);
  const SourceRange Range = E.getSourceRange();
  const StringRef Text = Edits.text(Range);
  const bool IsLiteral = isa<FloatingLiteral, IntegerLiteral>(E) &&
                         Edits.isSpelledInPlace(Range.getBegin());
  if (IsLiteral && Type != "float")
    Edits.replace(F, Range, Type + "(" + Text + ")");
  else if (IsLiteral && isa<FloatingLiteral>(E))
    Edits.replace(F, Range, Text.rtrim("lL") + "f");
  else if (IsLiteral && llvm::all_of(Text, llvm::isDigit) &&
           (Text == "0" || !Text.starts_with("0")))
    Edits.replace(F, Range, Text + ".0f");
  else
    Edits.cast(F, E, Type);
}

static const Beginnings::ByLocation &statementsByBegin(Unit &U,
                                                       const Function &F) {
  const auto [Entry, IsNew] = U.get<Beginnings>().Known.try_emplace(&F);
  if (IsNew)
    for (const Stmt *S : F.statements())
      // The start of an operator is found by a walk down its left side.
      if (!isa<BinaryOperator>(S) || !cast<Expr>(S)->getExprLoc().isFileID())
        Entry->second[U.sources().getFileLoc(S->getBeginLoc())].push_back(S);
  return Entry->second;
}

/// Whether the text of a part is also compiled outside the expressions of \p
/// Site: a macro may use its argument twice, and another instantiation may
/// group the operands differently.
static bool isSharedWithOtherCode(Unit &U, ArrayRef<const Expr *> Parts,
                                  ArrayRef<Occurrence> Site) {
  const SourceManager &SM = U.sources();
  llvm::DenseMap<SourceLocation, const Expr *> ByBegin;
  for (const Expr *Part : Parts)
    if (Part->getBeginLoc().isMacroID() || Site[0].In->isInstantiated())
      ByBegin[SM.getFileLoc(Part->getBeginLoc())] = Part;
  if (ByBegin.empty())
    return false;
  llvm::DenseSet<std::pair<const Function *, const Stmt *>> Covered;
  for (const Occurrence &O : Site)
    for (const Node &N : O.Expression.Nodes) {
      const Expr *E = N.E->IgnoreImpCasts();
      for (const Expr *Part : {E, withoutSign(E), doubleOnlyName(U, N)})
        Covered.insert({O.In, Part});
    }

  const SourceLocation Here = SM.getExpansionLoc(Parts[0]->getBeginLoc());
  for (const Function *F : U.code().around(Here)) {
    const Beginnings::ByLocation &Statements = statementsByBegin(U, *F);
    for (const auto &[Begin, Part] : ByBegin)
      for (const Stmt *S : Statements.lookup(Begin))
        if (Part->getStmtClass() == S->getStmtClass() &&
            !Covered.contains({F, S}) &&
            U.edits().text(S->getSourceRange()) ==
                U.edits().text(Part->getSourceRange()))
          return true;
  }
  return false;
}

/// Ties \p F to the types of \p O, which other builds and files may change.
static void restOnTypes(Unit &U, const Occurrence &O, const FloatSpelling &Type,
                        Fix &F) {
  const Expr &Root = *O.Expression.Nodes[0].E;
  const SourceLocation Here = O.Expression.Origin->getExprLoc();
  TypeVariation Operands(U, *O.In, Here), Precision(U, *O.In, Here);
  for (const Node &N : O.Expression.Nodes)
    if (N.Operands.empty())
      Operands.add(*N.E);
  Operands.addReceiver(Root);
  // An implicit constructor runs it too, and has no body to show that.
  for (const Stmt *S = &Root; isa_and_nonnull<Expr>(S); S = O.In->parent(S))
    if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S);
        Default && cast<CXXRecordDecl>(Default->getField()->getParent())
                       ->getTemplateInstantiationPattern())
      F.decline("other instantiations of the class may have other types");
  if (Type.Name == "float")
    return Operands.constrain(F);
  const auto *Alias = Type.Type->getAs<TypedefType>();
  Precision.addMacro(Type.Name);
  if (templateParameters(O.In->decl()).contains(Type.Name)) {
    Precision.addTemplateArguments();
  } else if (Alias) {
    Precision.add(Type.Type);
    if (!Alias->getDecl()
             ->getDeclContext()
             ->getRedeclContext()
             ->isFileContext())
      Precision.addTemplateArguments();
  }
  Operands.constrain(F, Alias ? Alias->getDecl()->getName() : Type.Name,
                     &Precision);
}

Fix narrowingFix(Unit &U, const Occurrence &Reported,
                 ArrayRef<Occurrence> Site) {
  Fix F;
  SmallVector<const Expr *> Parts;
  for (const Occurrence &O : Site) {
    if (O.Expression.isOnPurpose())
      continue;
    const std::vector<Estimate> Values = estimate(U, O.Expression);
    declineIfUnsafeInFloat(U, O, Values, F);
    addParts(U, O.Expression, Values, Parts);
  }
  const std::optional<FloatSpelling> Type = floatSpelling(U, Reported, Site);
  if (!Type)
    F.decline(Twine("another instantiation or expansion needs this ") +
              (Reported.Expression.startsAtCall() ? "call" : "constant") +
              " in double");
  // Before parts are merged, since those in a macro's body share one place.
  for (const Expr *Part : Parts)
    if (!U.edits().isInFile(Part->getSourceRange()))
      F.decline("the edit would fall inside the body of a macro");
  if (F.isDeclined())
    return F;
  keepOutermost(U.sources(), Parts);
  for (const Expr *Part : Parts) {
    narrow(U.edits(), *Part, Type->Name, F);
    if (const auto *Callee = dyn_cast<DeclRefExpr>(Part);
        Callee && isa<FunctionDecl>(Callee->getDecl()))
      requireLibraryName(U, *Reported.In, *Part,
                         (Callee->getDecl()->getName() + "f").str(), F);
  }
  for (const Occurrence &O : Site)
    if (!O.Expression.isOnPurpose())
      restOnTypes(U, O, *Type, F);
  requireWholeStatement(U, *Reported.In, *Reported.Expression.Nodes[0].E, F);
  if (isSharedWithOtherCode(U, Parts, Site))
    F.decline("another instantiation or expansion uses this text in a "
              "different expression");
  return F;
}

} // namespace cuda_tidy
