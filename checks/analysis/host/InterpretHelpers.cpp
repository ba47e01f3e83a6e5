// Applies the summary of one of the user's functions at a call.

#include "analysis/host/Interpreter.h"

using namespace clang;

namespace cuda_tidy {

/// Says the helper's addresses in the caller's terms, as they are before the
/// call.
class Interpreter::Binding {
public:
  Binding(Interpreter &Caller, const Invocation &Call, const Function &Helper)
      : Caller(Caller), Call(Call), Helper(Helper),
        Inside{Caller.All, Helper.decl(), {}} {}

  Address operator()(Address Inner) {
    if (!Inner.Base)
      return Inner;
    if (!Known.contains(Inner.Base)) {
      const Address Start = startOf(*Inner.Base);
      Known[Inner.Base] = Start;
    }
    return Known[Inner.Base].plus(Inner.Offset, Inner.Is);
  }

private:
  Address givenAt(const Region &Given) {
    const Region &Place = *Given.Parent;
    if (!Inside.owns(Place))
      return Caller.load((*this)({&Place, Given.Offset}), Call.At, Given.Decl);
    const auto &Parameter = *cast<ParmVarDecl>(Place.Decl);
    const unsigned Index = Parameter.getFunctionScopeIndex();
    if (Index >= Call.Arguments.size())
      return {};
    const Address Value = Caller.valueOf(Call.Arguments[Index]);
    return holdsAddress(Parameter.getType())
               ? Value
               : Caller.load(Value.plus(Given.Offset), Call.At, Given.Decl);
  }

  Address startOf(const Region &R) {
    if (R.What == Region::Given)
      return givenAt(R);
    // A lambda's `this` is that of the function around it.
    if (R.What == Region::This && Helper.enclosing())
      return Helper.enclosing() == &Caller.F ? Address{&R} : Address();
    if (R.What == Region::This)
      return Call.This;
    if (R.What == Region::Null ||
        (R.What == Region::Tensor && Helper.enclosing()) ||
        (R.What == Region::Variable && !Inside.owns(R)))
      return {&R};

    Region Outer = R;
    if (R.What == Region::Elements && !R.Site)
      if (const Address Owner = (*this)({R.Parent, R.Offset});
          Owner.isExact()) {
        Outer.Parent = Owner.Base;
        Outer.Offset = Owner.Offset;
        return Caller.All.get(Outer);
      }
    if (Inside.owns(R))
      Outer = {Region::Temporary};
    // Each call makes its own.
    Outer.Site = &Call.At;
    Outer.Parent = &R;
    Outer.Original = &R.original();
    return Caller.All.get(Outer);
  }

  Interpreter &Caller;
  const Invocation &Call;
  const Function &Helper;
  const CallFrame Inside;
  llvm::SmallDenseMap<const Region *, Address> Known;
};

Address Interpreter::callHelper(const Invocation &Call, const Function &Helper,
                                const Summary &Does) {
  Binding Outside(*this, Call, Helper);
  for (Event E : Does.Events) {
    E.At = &Call.At;
    for (MemoryUse &Use : E.Uses)
      Use.Where = Outside(Use.Where);
    if (E.Stream)
      E.Stream = Outside(*E.Stream);
    if (E.What != Event::Access ||
        (E.Uses[0].Where.Base && !Own.owns(*E.Uses[0].Where.Base)))
      emit(std::move(E));
  }
  const Address Result = Outside(Does.Returned);
  SmallVector<std::pair<Address, Address>> Stores;
  for (const Region *R : Does.Forgotten)
    Stores.emplace_back(Outside({R, 0, Address::Somewhere}), Address());
  for (const auto &[Place, Value] : Does.Stores)
    Stores.emplace_back(Outside(Place), Outside(Value));

  if (Does.ForgetsShared) {
    callUnknown(Call, {});
    Now.forgetShared();
  }
  for (const auto &[Place, Value] : Stores)
    if (!Place.isNull())
      store(Place, Value);
  if (Result.Base || !(Call.At.isGLValue() || holdsAddress(Call.At.getType())))
    return Result;
  return All.get({Region::Opaque, &Call.At});
}

} // namespace cuda_tidy
