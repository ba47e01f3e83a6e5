#include "arch/Atomics.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
#include <algorithm>

namespace cuda_tidy {
namespace {

struct AtomicRow {
  AtomicOp Op;
  AtomicType Type;
  ToolkitVersion Since;
  Capability Lowest;
  Capability LowestOnShared;
  bool HasScopes;

  bool describes(const AtomicOverload &Overload) const {
    return Op == Overload.Function.Op && Type == Overload.Type &&
           (HasScopes || Overload.Function.Scope == AtomicScope::Device);
  }
};

using V = ToolkitVersion;
constexpr V Always;
constexpr AtomicRow AtomicRows[] = {
#define ATOMIC(Op, Type, ...) {AtomicOp::Op, AtomicType::Type, __VA_ARGS__},
#include "arch/Atomics.def"
};

constexpr Capability LowestWithScopes = 60;

// These follow the order of their enumerations.
constexpr llvm::StringRef OpNames[] = {"Add", "Sub", "Exch", "Min",
                                       "Max", "Inc", "Dec",  "CAS",
                                       "And", "Or",  "Xor"};
constexpr llvm::StringRef ScopeNames[] = {"", "_block", "_system"};
constexpr llvm::StringRef TypeNames[] = {"char",
                                         "signed char",
                                         "unsigned char",
                                         "short",
                                         "unsigned short",
                                         "int",
                                         "unsigned int",
                                         "long",
                                         "unsigned long",
                                         "long long",
                                         "unsigned long long",
                                         "float",
                                         "double",
                                         "__half",
                                         "__half2",
                                         "__nv_bfloat16",
                                         "__nv_bfloat162",
                                         "float2",
                                         "float4",
                                         "any 16-byte type",
                                         "any other type"};
static_assert(std::size(TypeNames) == size_t(AtomicType::Other) + 1);

} // namespace

llvm::StringRef typeName(AtomicType Type) {
  return TypeNames[static_cast<size_t>(Type)];
}

AtomicType atomicTypeNamed(llvm::StringRef Name) {
  const llvm::StringRef *Found = llvm::find(TypeNames, Name);
  return Found == std::end(TypeNames)
             ? AtomicType::Other
             : static_cast<AtomicType>(Found - TypeNames);
}

std::optional<AtomicFunction> AtomicFunction::named(llvm::StringRef Name) {
  if (!Name.consume_front("atomic"))
    return std::nullopt;
  const llvm::StringRef OpName = Name.take_front(Name.find('_'));
  const llvm::StringRef *Op = llvm::find(OpNames, OpName);
  const llvm::StringRef *Scope =
      llvm::find(ScopeNames, Name.drop_front(OpName.size()));
  if (Op == std::end(OpNames) || Scope == std::end(ScopeNames))
    return std::nullopt;
  return AtomicFunction{static_cast<AtomicOp>(Op - OpNames),
                        static_cast<AtomicScope>(Scope - ScopeNames)};
}

std::vector<AtomicFunction> AtomicFunction::all() {
  std::vector<AtomicFunction> All;
  for (size_t Op = 0; Op < std::size(OpNames); ++Op)
    for (size_t Scope = 0; Scope < std::size(ScopeNames); ++Scope)
      All.push_back(
          {static_cast<AtomicOp>(Op), static_cast<AtomicScope>(Scope)});
  return All;
}

std::string AtomicFunction::name() const {
  return ("atomic" + OpNames[static_cast<size_t>(Op)] +
          ScopeNames[static_cast<size_t>(Scope)])
      .str();
}

std::optional<Capability>
AtomicOverload::lowestCapability(ToolkitVersion Toolkit) const {
  for (const AtomicRow &Row : llvm::reverse(AtomicRows)) {
    if (!Row.describes(*this) || Toolkit < Row.Since)
      continue;
    const Capability Lowest = OnSharedMemory ? Row.LowestOnShared : Row.Lowest;
    return Function.Scope == AtomicScope::Device
               ? Lowest
               : std::max(Lowest, LowestWithScopes);
  }
  return std::nullopt;
}

std::optional<ToolkitVersion> AtomicOverload::firstToolkit() const {
  for (const AtomicRow &Row : AtomicRows)
    if (Row.describes(*this))
      return Row.Since;
  return std::nullopt;
}

bool AtomicOverload::existsOn(Target T, ToolkitVersion Toolkit) const {
  const Gpu &Row = gpuOf(T);
  const std::optional<Capability> Lowest =
      lowestCapability(Row.nearestToolkit(Toolkit));
  return Lowest && Row.CC >= *Lowest;
}

TargetList AtomicOverload::lackingAmong(llvm::ArrayRef<Target> Targets,
                                        ToolkitVersion Toolkit) const {
  return TargetList(llvm::make_filter_range(
      Targets, [&](Target T) { return !existsOn(T, Toolkit); }));
}

} // namespace cuda_tidy
