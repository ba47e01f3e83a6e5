#include "analysis/value/FieldFacts.h"
#include "analysis/code/Reads.h"
#include "analysis/link/Link.h"
#include "analysis/value/Facts.h"
#include <numeric>

using namespace clang;

namespace cuda_tidy {

FieldFacts::FieldFacts(Unit &U) : U(U) {
  for (const Function &F : U.code().functions()) {
    const auto Add = [&](const Decl *Member, const Expr *Value) {
      if (const auto *Field = dyn_cast_or_null<FieldDecl>(Member);
          Field && Field->getType()->isIntegerType() &&
          U.toolkit().isUserCode(Field->getLocation()))
        Stores[Field].push_back({&F, Value});
      else if (isa_and_nonnull<VarDecl>(Member))
        OfGlobals[Member->getCanonicalDecl()].push_back({&F, Value});
    };
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F.decl()))
      for (const CXXCtorInitializer *Given : Constructor->inits())
        Add(Given->getMember(), Given->getInit());
    for (const Stmt *S :
         F.statementsOf<DeclRefExpr, MemberExpr, InitListExpr>()) {
      const auto &E = *cast<Expr>(S);
      if (!isa<InitListExpr>(S)) {
        const Decl *Named = E.getReferencedDeclOfCallee();
        const auto *Variable = dyn_cast_or_null<VarDecl>(Named);
        if ((Variable && Variable->hasLocalStorage()) || !E.isGLValue() ||
            !E.getType()->isIntegerType() || isOnlyRead(F, E))
          continue;
        const auto *Store = dyn_cast_or_null<BinaryOperator>(F.parent(S));
        Add(Named, Store && Store->getOpcode() == BO_Assign ? Store->getRHS()
                                                            : nullptr);
      } else if (const RecordDecl *Record = E.getType()->getAsRecordDecl()) {
        const auto *Class = dyn_cast<CXXRecordDecl>(Record);
        const ArrayRef<Expr *> Parts = cast<InitListExpr>(E).inits();
        const size_t Bases =
            Class && Class->hasDefinition() ? Class->getNumBases() : 0;
        for (const auto [Field, Value] :
             llvm::zip(Record->fields(),
                       Parts.drop_front(std::min(Bases, Parts.size()))))
          Add(Field, Value);
      }
    }
  }
}

int64_t FieldFacts::strideOf(const FieldDecl &Field) {
  Link &Others = U.get<Link>();
  Others.Wanted.insert(&Field);
  for (const auto &[Key, Stride] : Others.Given.Fields)
    if (Key == Others.symbolOf(Field))
      return Stride;
  return strideHere(Field);
}

int64_t FieldFacts::strideHere(const ValueDecl &Field) {
  // An entry that is there early ends a recursion.
  if (const auto [Entry, IsNew] = Strides.try_emplace(&Field, 1); !IsNew)
    return Entry->second;
  const auto *Global = dyn_cast<VarDecl>(&Field);
  const auto *Member = dyn_cast<FieldDecl>(&Field);
  int64_t Common = 0;
  if (const Expr *First = Global   ? Global->getAnyInitializer()
                          : Member ? Member->getInClassInitializer()
                                   : nullptr) {
    Expr::EvalResult Start;
    Common =
        !First->isValueDependent() && First->EvaluateAsInt(Start, U.context())
            ? Start.Val.getInt().abs().getLimitedValue(INT64_MAX)
            : 1;
  }
  for (const auto [In, Value] :
       Global ? OfGlobals.lookup(Global->getCanonicalDecl())
              : Stores.lookup(Member))
    if (Common != 1)
      Common =
          std::gcd(Common, Facts(U, Facts::AsSize).of(*In, {Value, {}}).Stride);
  return Strides[&Field] = Common;
}

} // namespace cuda_tidy
