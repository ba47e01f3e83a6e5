#include "analysis/host/Wrappers.h"
#include "analysis/code/FrameworkNames.h"
#include "analysis/code/Names.h"
#include "analysis/link/Link.h"

using namespace clang;

namespace cuda_tidy {

/// `gpu::Pool::take`
static std::string plainNameOf(const FunctionDecl &Callee) {
  const std::string Scope = plainScopeOf(Callee);
  return Scope + (Scope.empty() ? "" : "::") + nameOf(&Callee).str();
}

const ApiFunction *Wrappers::of(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  Link &Others = U.get<Link>();
  if (nameOf(Callee).empty() || (OfUser.empty() && Others.Given.Models.empty()))
    return nullptr;
  const auto [Entry, IsNew] = Known.try_emplace(Callee);
  if (IsNew) {
    for (const DerivedRow &Row : Others.Given.Models)
      if (Row.Function == Others.symbolOf(*Callee))
        Entry->second = &Derived.emplace_back(
            ApiFunction{Callee->getName(),
                        Row.Does,
                        Row.Memory,
                        {Row.Roles.begin(), Row.Roles.end()},
                        /*IsWrapper=*/true,
                        /*MayDoMore=*/true});
    const std::string Name = plainNameOf(*Callee);
    for (const ApiFunction &Row : OfUser)
      if (Row.Name == Name)
        Entry->second = &Row;
  }
  const ApiFunction *Row = Entry->second;
  return Row && Row->Roles.size() <= Call.getNumArgs() ? Row : nullptr;
}

} // namespace cuda_tidy
