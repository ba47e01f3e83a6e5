#include "analysis/builds/TypedUses.h"
#include "analysis/builds/InactiveUses.h"
#include "analysis/code/Names.h"
#include "analysis/value/MathCalls.h"
#include "fix/Scopes.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class UseReader {
public:
  UseReader(Unit &U, const Function &F);

  /// Starts on the full expression \p Root, a part of \p Parent.
  void start(const Expr &Root, const Stmt *Parent);
  void read(const Expr &E);
  TypedUse finish();

private:
  void add(QualType Type, const DeclaratorDecl *Declared = nullptr);

  Unit &U;
  const Function &F;
  SmallString<256> Types;
  TypedUse Current;
  /// How many names of double are the template's parameters.
  size_t SharedNames;
};

} // namespace

UseReader::UseReader(Unit &U, const Function &F) : U(U), F(F) {
  if (F.isInstantiated())
    for (const auto &[Name, Type] : templateParameters(F.decl())) {
      if (Type->isSpecificBuiltinType(BuiltinType::Double))
        Current.NamesOfDouble.push_back(Name);
      else if (!Type->isSpecificBuiltinType(BuiltinType::Float))
        Current.NamesOfOthers.push_back(Name);
    }
  SharedNames = Current.NamesOfDouble.size();
}

void UseReader::add(QualType Type, const DeclaratorDecl *Declared) {
  if (Type.isNull())
    return;
  Type = Type.getNonReferenceType();
  const auto *Builtin = Type->getAs<BuiltinType>();
  Types += Builtin ? Builtin->getName(U.context().getPrintingPolicy())
                   : nameOf(Type->getAsTagDecl());
  Types += ',';
  if (!Builtin || Builtin->getKind() != BuiltinType::Double)
    return;
  for (const auto *Alias = Type->getAs<TypedefType>(); Alias;
       Alias = Alias->desugar()->getAs<TypedefType>())
    Current.NamesOfDouble.push_back(Alias->getDecl()->getName());
  if (Declared && Declared->getTypeSpecStartLoc().isMacroID())
    Current.NamesOfDouble.push_back(
        U.edits().text(Declared->getTypeSpecStartLoc()));
}

void UseReader::start(const Expr &Root, const Stmt *Parent) {
  Types.clear();
  Current.NamesOfDouble.truncate(SharedNames);
  Current.Text = U.sources().getExpansionRange(Root.getSourceRange());
  if (isa_and_nonnull<ReturnStmt>(Parent))
    add(F.decl().getReturnType(), &F.decl());
  else if (const auto *Locals = dyn_cast_or_null<DeclStmt>(Parent);
           Locals && Locals->isSingleDecl())
    add(Root.getType(), dyn_cast<VarDecl>(Locals->getSingleDecl()));
  else if (Locals || !Parent)
    add(Root.getType());
}

void UseReader::read(const Expr &E) {
  if (const auto *Call = dyn_cast<CallExpr>(&E)) {
    // CUDA and plain C++ declare different overloads of the math functions.
    if (asMathCall(*Call, U.toolkit()))
      return;
    add(E.getType());
    if (const FunctionDecl *Callee = Call->getDirectCallee())
      for (const ParmVarDecl *Parameter : Callee->parameters())
        add(Parameter->getType(), Parameter);
  } else if (isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr>(E)) {
    const auto *Element = dyn_cast<ArraySubscriptExpr>(&E);
    add(E.getType(),
        dyn_cast_or_null<DeclaratorDecl>(
            (Element ? Element->getBase() : &E)->getReferencedDeclOfCallee()));
  } else if (isa<ExplicitCastExpr>(E) ||
             (isa<UnaryOperator>(E) && E.isLValue())) {
    add(E.getType());
  } else if (const auto *List = dyn_cast<InitListExpr>(&E)) {
    for (const Expr *Part : List->inits())
      add(Part ? Part->getType() : QualType());
  } else if (const auto *New = dyn_cast<CXXConstructExpr>(&E)) {
    for (const Expr *Argument : New->arguments())
      add(Argument->getType());
  }
}

TypedUse UseReader::finish() {
  Current.Types = llvm::xxh3_64bits(Types);
  return Current;
}

void forEachTypedUse(Unit &U,
                     llvm::function_ref<void(const TypedUse &)> Visit) {
  for (const SourceRange Text : templatesOfOtherBuilds(U))
    Visit(
        {U.sources().getExpansionRange(Text), TypedUse::UnknownTypes, {}, {}});
  for (const Function &F : U.code().functions()) {
    UseReader Reader(U, F);
    bool IsOpen = false;
    for (const auto [Position, S] : llvm::enumerate(F.statements())) {
      const auto *E = dyn_cast<Expr>(S);
      if (!E)
        continue;
      if (const Stmt *Parent = F.parentAt(Position);
          !isa_and_nonnull<Expr>(Parent)) {
        if (std::exchange(IsOpen, true))
          Visit(Reader.finish());
        Reader.start(*E, Parent);
      }
      Reader.read(*E);
    }
    if (IsOpen)
      Visit(Reader.finish());
  }
}

} // namespace cuda_tidy
