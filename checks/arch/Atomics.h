// Which atomic functions exist on which targets.

#ifndef CUDA_TIDY_ARCH_ATOMICS_H
#define CUDA_TIDY_ARCH_ATOMICS_H

#include "arch/Gpus.h"
#include <cstdint>
#include <vector>

namespace cuda_tidy {

enum class AtomicOp : uint8_t {
  Add,
  Sub,
  Exch,
  Min,
  Max,
  Inc,
  Dec,
  CAS,
  And,
  Or,
  Xor
};

enum class AtomicScope : uint8_t { Device, Block, System };

/// The types that people apply atomics to, whether or not an overload exists.
enum class AtomicType : uint8_t {
  Char,
  SChar,
  UChar,
  Short,
  UShort,
  Int,
  UInt,
  Long,
  ULong,
  LongLong,
  ULongLong,
  Float,
  Double,
  Half,
  Half2,
  Bfloat,
  Bfloat2,
  Float2,
  Float4,
  /// Any other trivially copyable type with a size and alignment of 16.
  Bits128,
  Other
};

/// The type as C++ spells it; a description for Bits128 and Other.
llvm::StringRef typeName(AtomicType Type);

/// The inverse of typeName; Other for anything unknown.
AtomicType atomicTypeNamed(llvm::StringRef Name);

/// A function's name, such as atomicAdd_block.
struct AtomicFunction {
  AtomicOp Op;
  AtomicScope Scope = AtomicScope::Device;

  static std::optional<AtomicFunction> named(llvm::StringRef Name);
  static std::vector<AtomicFunction> all();

  std::string name() const;
  unsigned argumentCount() const { return Op == AtomicOp::CAS ? 3 : 2; }
};

struct AtomicOverload {
  AtomicFunction Function;
  AtomicType Type;
  bool OnSharedMemory = false;

  /// The lowest capability that has it, or none if \p Toolkit lacks it.
  std::optional<Capability> lowestCapability(ToolkitVersion Toolkit) const;

  /// The first toolkit that declares it, or none if no toolkit does.
  std::optional<ToolkitVersion> firstToolkit() const;

  bool existsOn(Target T, ToolkitVersion Toolkit) const;
  TargetList lackingAmong(llvm::ArrayRef<Target> Targets,
                          ToolkitVersion Toolkit) const;
};

} // namespace cuda_tidy

#endif
