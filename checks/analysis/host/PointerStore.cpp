#include "analysis/host/PointerStore.h"

using namespace clang;

namespace cuda_tidy {

bool CallFrame::owns(const Region &R) const {
  if (R.What != Region::Variable)
    return R.What == Region::Temporary;
  return cast<VarDecl>(R.Decl)->hasLocalStorage() &&
         R.Decl->getParentFunctionOrMethod() == &Decl;
}

bool PointerStore::comesFromCaller(const Region &R) const {
  if (R.What == Region::Variable)
    return isa<ParmVarDecl>(R.Decl) || !Own->owns(R);
  return R.What == Region::This || R.What == Region::Given;
}

Address PointerStore::load(Address Place, const ValueDecl *Holder) const {
  if (!Place.isExact())
    return {};
  const Region &R = *Place.Base;
  if (const auto Found = Cells.find({&R, Place.Offset}); Found != Cells.end())
    return Found->second;
  if (!comesFromCaller(R) || Forgotten.contains(&R) ||
      (HasForgottenShared && !Own->isPrivate(R)))
    return {};
  return Own->All.get({Region::Given, nullptr, Holder, &R, Place.Offset});
}

void PointerStore::store(Address Place, Address Value) {
  if (!Place.Base || Place.Is == Address::OneOfSeveral)
    forgetShared();
  else if (!Place.isExact())
    forget(*Place.Base);
  else if (Value.Base || comesFromCaller(*Place.Base))
    Cells[{Place.Base, Place.Offset}] = Value;
  else
    Cells.erase({Place.Base, Place.Offset});
}

void PointerStore::forget(const Region &R) {
  Cells.erase(Cells.lower_bound({&R, INT64_MIN}),
              Cells.upper_bound({&R, INT64_MAX}));
  if (comesFromCaller(R))
    Forgotten.insert(&R);
}

void PointerStore::forgetShared() {
  for (auto It = Cells.begin(); It != Cells.end();)
    It = Own->isPrivate(*It->first.Base) ? std::next(It) : Cells.erase(It);
  HasForgottenShared = true;
}

void PointerStore::forgetEscaped() {
  for (const Region *R : Own->Escaped)
    forget(*R);
}

bool PointerStore::join(const PointerStore &Other) {
  bool IsChanged = Other.HasForgottenShared && !HasForgottenShared;
  HasForgottenShared |= Other.HasForgottenShared;
  for (const Region *R : Other.Forgotten)
    IsChanged |= Forgotten.insert(R);
  for (auto &[Place, Value] : Cells) {
    const auto Theirs = Other.Cells.find(Place);
    const Address Both =
        Theirs == Other.Cells.end() ? Address() : Value.join(Theirs->second);
    IsChanged |= !(Both == Value);
    Value = Both;
  }
  for (const auto &[Place, Value] : Other.Cells)
    if (comesFromCaller(*Place.Base))
      IsChanged |= Cells.try_emplace(Place).second;
  return IsChanged;
}

} // namespace cuda_tidy
