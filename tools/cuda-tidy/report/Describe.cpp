#include "report/Describe.h"
#include "arch/Atomics.h"
#include "arch/Features.h"
#include "arch/Limits.h"
#include "arch/TargetSpec.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cuda_tidy {

/// The overloads that some toolkit declares.
static SmallVector<AtomicOverload> overloadsOf(AtomicFunction Function) {
  SmallVector<AtomicOverload> Overloads;
  for (const AtomicType Type : enum_seq(AtomicType::Char, AtomicType::Other,
                                        force_iteration_on_noniterable_enum))
    if (const AtomicOverload Overload{Function, Type}; Overload.firstToolkit())
      Overloads.push_back(Overload);
  return Overloads;
}

static std::string displayName(const AtomicOverload &Overload) {
  return formatv("{0} for '{1}'", Overload.Function.name(),
                 typeName(Overload.Type));
}

static void printRow(raw_ostream &Out, const Twine &Name, const Twine &Value) {
  Out << formatv("  {0,-44} {1}\n", Name.str(), Value.str());
}

static void printLimits(Target T, ToolkitVersion Toolkit, raw_ostream &Out) {
  const Limits Most = limitsOf(T, Toolkit);
  const auto Sizes = [&](const Twine &Name, ArrayRef<Extent> Extents) {
    const std::string Text = extentNames(Extents);
    printRow(Out, Name, Text.empty() ? "unknown" : Text);
  };
  Sizes("threads in a block", Extent{Most.ThreadsPerBlock});
  Sizes("block", Most.Block);
  Sizes("grid", Most.Grid);
  Sizes("bytes of kernel parameters", Extent{Most.ParameterBytes});
  Sizes("bytes of static shared memory", Extent{Most.StaticShared});
  Sizes("bytes of shared memory with an opt-in", Extent{Most.OptInShared});
  if (oversizedShared(T) > Most.OptInShared)
    Sizes("bytes of oversized shared memory", Extent{oversizedShared(T)});
  for (const ArrayKind Kind : allArrayKinds())
    Sizes(arrayKindName(Kind) + " array", arrayEnvelopes(T, Kind));
  const int Divisor = gpuOf(T).Fp64Divisor;
  printRow(Out, "FP64 rate",
           Divisor == Gpu::NoFp64    ? "none: demoted to float"
           : Divisor == Gpu::Unknown ? "unknown"
                                     : "1/" + itostr(Divisor) + " of FP32");
}

static void printFeatures(Target T, ToolkitVersion Toolkit, bool Present,
                          raw_ostream &Out) {
  for (const AtomicFunction Function : AtomicFunction::all()) {
    SmallVector<StringRef> Types;
    for (const AtomicOverload &Overload : overloadsOf(Function))
      if (Overload.existsOn(T, Toolkit) == Present)
        Types.push_back(typeName(Overload.Type));
    if (!Types.empty())
      Out << "  " << Function.name() << " for " << join(Types, ", ") << "\n";
  }
  for (const Feature &Row : allFeatures())
    if (Row.existsOn(T, Toolkit) == Present)
      Out << "  " << Row.displayName() << "\n";
}

Error describeTargets(StringRef List, ToolkitVersion Toolkit,
                      raw_ostream &Out) {
  Expected<TargetSpec> Spec = TargetSpec::parse(List);
  if (!Spec)
    return Spec.takeError();
  if (Spec->empty())
    return createStringError("--describe-arch names no GPU architecture");
  for (const std::string &Remark : Spec->remarks(Toolkit))
    Out << Remark << "\n";
  for (const Target T : Spec->resolve(Toolkit)) {
    Out << T.name() << ": compute capability " << capabilityName(T.CC)
        << ", with CUDA " << gpuOf(T).nearestToolkit(Toolkit)
        << "\n\nLimits:\n";
    printLimits(T, Toolkit, Out);
    Out << "\nHas:\n";
    printFeatures(T, Toolkit, /*Present=*/true, Out);
    Out << "\nLacks:\n";
    printFeatures(T, Toolkit, /*Present=*/false, Out);
    Out << "\n";
  }
  return Error::success();
}

/// Asked row by row, as each is answered by the toolkit nearest to this one.
template <class Row>
static std::string lowestTarget(const Row &What, ToolkitVersion Toolkit) {
  for (const Target T : allTargets())
    if (What.existsOn(T, Toolkit))
      return T.name();
  return "none with this toolkit";
}

Error describeFeature(StringRef Name, ToolkitVersion Toolkit,
                      raw_ostream &Out) {
  const std::optional<AtomicFunction> Atomic = AtomicFunction::named(Name);
  SmallVector<const Feature *> Rows;
  // "mma" stands for "mma.m16n8k16" too.
  for (const Feature &Row : allFeatures())
    if (Row.Name == Name || Row.Name.starts_with((Name + ".").str()))
      Rows.push_back(&Row);
  if (!Atomic && Rows.empty())
    return createStringError("the capability table has no feature '" + Name +
                             "'; --describe-arch lists them");
  Out << "Lowest targets with CUDA " << Toolkit << ":\n";
  if (Atomic)
    for (const AtomicOverload &Overload : overloadsOf(*Atomic))
      printRow(Out, displayName(Overload), lowestTarget(Overload, Toolkit));
  for (const Feature *Row : Rows) {
    const bool IsPlain = Row->Where.Only.empty() && Row->Where.Removed == 0;
    printRow(Out, Row->displayName(),
             lowestTarget(*Row, Toolkit) +
                 (IsPlain ? "" : "; " + Row->requirement(Toolkit)));
  }
  return Error::success();
}

} // namespace cuda_tidy
