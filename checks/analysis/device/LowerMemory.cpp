#include "analysis/code/Names.h"
#include "analysis/code/Syntax.h"
#include "analysis/device/Lowering.h"
#include "analysis/device/SharedMemory.h"
#include "analysis/value/DoubleExpressions.h"

using namespace clang;

namespace cuda_tidy {

int64_t Lowering::sizeOf(QualType Type) const {
  return cuda_tidy::sizeOf(Type, Context).value_or(1);
}

const Term *Lowering::offset(const Term *Base, int64_t Bytes) {
  return Pool.binary(Op::Add, Base, Pool.constant(Bytes, PointerWidth));
}

const Term *Lowering::fieldOf(const Term *Object, const ValueDecl &Member) {
  const auto *Field = dyn_cast<FieldDecl>(&Member);
  if (!Field || Field->isInvalidDecl() || Field->getParent()->isInvalidDecl())
    return Pool.unknown(PointerWidth);
  // Bit-fields share their bytes.
  if (Field->isBitField())
    return Pool.binary(Op::Add, Object, Pool.unknown(PointerWidth));
  return offset(Object, Context
                            .toCharUnitsFromBits(static_cast<int64_t>(
                                Context.getFieldOffset(Field)))
                            .getQuantity());
}

const Term *Lowering::newLocal() {
  return Pool.make(Op::Local, PointerWidth, {}, LocalCount++);
}

/// The local that \p Place is in, and the offset if that is constant.
static std::pair<const Term *, std::optional<int>> inLocal(const Term *Place) {
  std::optional<int> Offset = 0;
  for (; Place->Kind == Op::Add; Place = Place->Operands[0]) {
    const std::optional<int64_t> Step = Place->Operands[1]->constant();
    Offset = Offset && Step && llvm::isUInt<20>(*Step)
                 ? std::optional<int>(*Offset + *Step)
                 : std::nullopt;
  }
  return {Place->Kind == Op::Local ? Place : nullptr, Offset};
}

const Term *Lowering::find(Slot Key) const {
  const auto At = llvm::partition_point(
      Now.Locals, [&](const auto &Entry) { return Entry.first < Key; });
  return At != Now.Locals.end() && At->first == Key ? At->second : nullptr;
}

void Lowering::set(Slot Key, const Term *Value) {
  const auto At = llvm::partition_point(
      Now.Locals, [&](const auto &Entry) { return Entry.first < Key; });
  if (At != Now.Locals.end() && At->first == Key)
    At->second = Value;
  else
    Now.Locals.emplace(At, Key, Value);
}

void Lowering::forget(const Term *Place) {
  if (!Place->MayBeLocal)
    return;
  const Term *Local = inLocal(Place).first;
  llvm::erase_if(Now.Locals, [&](const auto &Entry) {
    return Local ? Entry.first.first == Local->Value
                 : Escaped.contains(Entry.first.first);
  });
}

/// Has every part of the local that \p Place is in come from \p Contents.
void Lowering::overwrite(const Term *Place, const Term *Contents) {
  forget(Place);
  if (const Term *Local = inLocal(Place).first)
    set({Local->Value, Rest}, Contents);
}

/// Directly, or through the locals that it points to.
bool Lowering::leadsToShared(const Term *Pointer) const {
  SmallVector<const Term *> Pending{Pointer};
  llvm::SmallDenseSet<unsigned> Seen;
  while (!Pending.empty()) {
    const Term *Value = Pending.pop_back_val();
    if (Value->MayBeShared)
      return true;
    const Term *Local = inLocal(Value).first;
    if (Local && Seen.insert(Local->Value).second)
      for (const auto &[Key, Held] : Now.Locals)
        if (Key.first == Local->Value)
          Pending.push_back(Held);
  }
  return false;
}

void Lowering::escape(const Term *Pointer) {
  if (Pointer->MayBeLocal)
    findIn(*Pointer, [&](const Term &T) {
      if (T.Kind == Op::Local)
        Escaped.insert(T.Value);
      return false;
    });
}

const Term *Lowering::addressOf(const VarDecl &Variable) {
  const Term *&Place = Addresses[Variable.getCanonicalDecl()];
  if (Place)
    return Place;
  if (Variable.hasLocalStorage() && !isShared(Variable))
    return Variable.getType()->isReferenceType() ? Pool.unknown(PointerWidth)
                                                 : Place = newLocal();
  Term *Global =
      Pool.make(isShared(Variable) ? Op::Shared : Op::Uniform, PointerWidth);
  Global->Level = 0;
  Global->Variable = &Variable;
  if (isShared(Variable) && Variable.hasExternalStorage() &&
      Variable.getType()->isIncompleteArrayType())
    Global->Variable = DynamicShared =
        DynamicShared ? DynamicShared : &Variable;
  return Place = Global;
}

/// A reference, and a variable of a class, are names for an object that exists.
void Lowering::bind(const VarDecl &Variable, const Term *Value) {
  const QualType Type = Variable.getType();
  if (Type->isReferenceType() || Type->isRecordType() || Type->isArrayType()) {
    if (Type->isReferenceType() &&
        !Type.getNonReferenceType().isConstQualified())
      escape(Value);
    Addresses[&Variable] =
        Type->isReferenceType() || inLocal(Value).first ? Value : newLocal();
    return;
  }
  const Term *Place = Addresses[&Variable] = newLocal();
  escape(Value);
  set({Place->Value, 0}, Pool.cast(Value, widthOf(Type)));
}

void Lowering::initialise(const Term *Place, QualType Type, const Term *Value,
                          const Expr &At) {
  if (Type->isRecordType() || Type->isArrayType())
    copyObject(Place, Value, Type, At, At);
  else
    store(Place, Type, Value, At);
}

void Lowering::access(Step::Kind What, const Term *Place, QualType Type,
                      const Expr &At, const Term *Value) {
  if (const auto [Local, Offset] = inLocal(Place);
      Place->MayBeLocal && !Place->MayBeShared && Offset) {
    if (const VarDecl *Array = Out->Arrays.lookup(Local);
        Array && What != Step::Read)
      Out->SetAtConstants[Array].emplace_back(*Offset, sizeOf(Type));
    return;
  }
  addAccess(What, Place, Type, At, Value);
}

void Lowering::addAccess(Step::Kind What, const Term *Place, QualType Type,
                         const Expr &At, const Term *Value) {
  Step &Added = addStep(What, &At);
  Added.Memory = Place->MayBeShared  ? Step::Shared
                 : Place->MayBeLocal ? Step::Local
                                     : Step::Global;
  Added.Subject = Place;
  Added.Value = Value;
  Added.Bytes = sizeOf(Type);
  Added.IsVolatile = Type.isVolatileQualified();
}

/// The same for an operation that is told its width, in the threads for which
/// \p Runs holds. False if that is 0, or the place may be a local.
bool Lowering::accessBytes(Step::Kind What, const Term *Place, unsigned Bytes,
                           const Expr &At, const Term *Runs) {
  if (Bytes == 0 || Place->MayBeLocal)
    return false;
  Step &Added = addStep(What, &At);
  Added.Memory = Place->MayBeShared ? Step::Shared : Step::Global;
  Added.Subject = Place;
  Added.Guard = Pool.binary(Op::And, Added.Guard, Runs);
  Added.Bytes = Bytes;
  Added.IsUntyped = true;
  return true;
}

const Term *Lowering::load(const Term *From, QualType Type, const Expr &At) {
  const Width Loaded = widthOf(Type);
  if (From->MayBeLocal) {
    const auto [Local, Offset] = inLocal(From);
    if (!Local || !Offset) {
      if (!From->MayBeShared)
        access(Step::Read, From, Type, At);
      Term *Element = Pool.make(Op::Unknown, Loaded);
      Element->Origin = &At;
      return Element;
    }
    if (const Term *Known = find({Local->Value, *Offset}))
      return Known->Type.Bits == Loaded.Bits ? Pool.cast(Known, Loaded)
                                             : Pool.unknown(Loaded);
    const Term *Whole = find({Local->Value, Rest});
    if (Whole && Whole->Kind == Op::Load && !Whole->Operands[0]->MayBeShared)
      return load(offset(Whole->Operands[0], *Offset), Type, At);
    if (!Whole) {
      if (const VarDecl *Array = Out->Arrays.lookup(Local);
          Array && !Array->hasInit())
        addAccess(Step::Read, From, Type, At, nullptr);
      return Pool.unknown(Loaded);
    }
    Term *Field = Pool.make(Op::Part, Loaded, {Whole}, *Offset);
    Field->Origin = &At;
    return Field;
  }
  // The driver declares the launch indices as plain variables.
  const bool IsField = From->Kind == Op::Add && From->Operands[1]->constant();
  if (const VarDecl *Global = (IsField ? From->Operands[0] : From)->Variable;
      Global && Global->getIdentifier() && Loaded.Bits == IndexWidth.Bits &&
      !U.toolkit().isUserCode(Global->getLocation()))
    if (const Term *Builtin = launchIndex(
            Global->getName(), IsField ? From->Operands[1]->Value / 4 : 0, At))
      return Builtin;
  access(Step::Read, From, Type, At);
  Term *Value = Pool.make(Op::Load, Loaded, {From});
  Value->Origin = &At;
  return Value;
}

void Lowering::store(const Term *To, QualType Type, const Term *Value,
                     const Expr &At) {
  escape(Value);
  access(Step::Write, To, Type, At, Value);
  const auto [Local, Offset] = inLocal(To);
  if (!Local || !Offset)
    return forget(To);
  // Through a union or a cast, it may cover other slots.
  const int End = *Offset + static_cast<int>(sizeOf(Type));
  llvm::erase_if(Now.Locals, [&, Number = Local->Value,
                              Start = *Offset](const auto &Entry) {
    const auto [Owner, Begin] = Entry.first;
    return Owner == Number && Begin != Rest && Begin != Start && Begin < End &&
           Begin + Entry.second->Type.Bits / 8 > Start;
  });
  set({Local->Value, *Offset}, Pool.cast(Value, widthOf(Type)));
}

/// Holds for `__half`, `__nv_bfloat162` and their like, which are numbers in
/// all but their type.
bool Lowering::holdsHalves(QualType Type) const {
  const StringRef Name = nameOf(Type->getAsRecordDecl());
  return isHalf(Type) || Name == "__half2" || Name == "__nv_bfloat162" ||
         (standsForFloat(Type) && sizeOf(Type) == 2 &&
          !U.toolkit().isUserCode(Type->getAsRecordDecl()->getLocation()));
}

/// The number in such an object.
const Term *Lowering::halvesAt(const Term *Place, QualType Type,
                               const Expr &At) {
  const auto [Local, Offset] = inLocal(Place);
  if (!Local || Offset != 0)
    return load(Place, Type, At);
  // A store to a part has a slot of its own.
  const Term *Whole = find({Local->Value, Rest});
  return Whole && !find({Local->Value, 0}) && !find({Local->Value, 2}) &&
                 Whole->Type.Bits == 0
             ? Whole
             : Pool.unknown({});
}

void Lowering::copyObject(const Term *To, const Term *From, QualType Type,
                          const Expr &ToAt, const Expr &FromAt) {
  if (const auto *Class = Type->getAsCXXRecordDecl();
      Class && Class->hasDefinition() && Class->isEmpty())
    return;
  const auto [Source, SourceOffset] = inLocal(From);
  SmallVector<std::pair<int, const Term *>> Parts;
  if (!From->MayBeLocal)
    Parts.emplace_back(Rest, load(From, FromAt.getType(), FromAt));
  else if (Source && SourceOffset)
    for (const auto &[Key, Value] : Now.Locals) {
      const int Offset = Key.second - *SourceOffset;
      if (Key.first == Source->Value &&
          (Key.second == Rest ? *SourceOffset == 0
                              : Offset >= 0 && Offset < sizeOf(Type)))
        Parts.emplace_back(Offset, Value);
    }

  access(Step::Write, To, ToAt.getType(), ToAt,
         Parts.size() == 1 && Parts[0].first == Rest &&
                 (holdsHalves(Type) || !From->MayBeLocal)
             ? Parts[0].second
         : FromAt.IgnoreImplicit()->isPRValue() ? RealVectors.lookup(From)
                                                : nullptr);
  const auto [Target, TargetOffset] = inLocal(To);
  if (!Target || !TargetOffset)
    return forget(To);
  const int Start = *TargetOffset, End = Start + static_cast<int>(sizeOf(Type));
  const size_t Before = Now.Locals.size();
  llvm::erase_if(Now.Locals, [&, Number = Target->Value](const auto &Entry) {
    const auto [Owner, Begin] = Entry.first;
    return Owner == Number &&
           (Begin == Rest || (Begin >= Start && Begin < End));
  });
  // The rest of a larger object is not this part's.
  const bool IsFresh = Before == Now.Locals.size() && To == Target &&
                       Target->Value + 1 == LocalCount;
  for (const auto &[Offset, Value] : Parts)
    if (Offset != Rest || IsFresh)
      set({Target->Value, Offset == Rest ? Rest : Start + Offset}, Value);
}

} // namespace cuda_tidy
