// Prints the capability table's answers, for tests to compare.

#include "ArchDocs.h"
#include "analysis/device/InlinePtx.h"
#include "arch/Atomics.h"
#include "arch/Features.h"
#include "arch/Limits.h"
#include "arch/TargetSpec.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

using namespace cuda_tidy;
using namespace llvm;

static constexpr StringLiteral Usage = R"(usage: arch-tool COMMAND
  targets TOOLKIT LIST...  how each list is understood
  known TOOLKIT            the targets that the toolkit compiles for
  atomics TOOLKIT LIST     name, type, lowest capability, targets that have it
  features TOOLKIT LIST    name, type, targets that have it
  ptx TOOLKIT LIST         the same for PTX
  asm TOOLKIT LIST         for each line of input: PTX rows, targets that have them
  limits TOOLKIT LIST      target, static shared bytes, parameter bytes
  fp64 TOOLKIT LIST...     the target that pays most for FP64
  docs FILE                update the tables of docs/architectures.md)";

static void printTargets(ToolkitVersion Toolkit, const TargetSpec &Spec) {
  outs() << "[" << targetNames(Spec.resolve(Toolkit)) << "]\n";
  for (const std::string &Remark : Spec.remarks(Toolkit))
    outs() << "remark: " << Remark << "\n";
}

static void printKnown(ToolkitVersion Toolkit) {
  for (const Target T : allTargets())
    if (gpuOf(T).isSupportedBy(Toolkit))
      outs() << T.name() << "\n";
}

static void printAtomics(ToolkitVersion Toolkit, const TargetSpec &Spec) {
  for (const AtomicFunction Function : AtomicFunction::all()) {
    for (unsigned Type = 0; Type < unsigned(AtomicType::Other); ++Type) {
      const AtomicOverload Overload{Function, static_cast<AtomicType>(Type)};
      const auto Lowest = Overload.lowestCapability(Toolkit);
      TargetList Having = Spec.resolve(Toolkit);
      erase_if(Having,
               [&](Target T) { return !Overload.existsOn(T, Toolkit); });
      outs() << Function.name() << "|" << typeName(Overload.Type) << "|"
             << (Lowest ? capabilityName(*Lowest) : "never") << "|"
             << targetNames(Having) << "\n";
    }
  }
}

template <bool IsPtx>
static void printFeatures(ToolkitVersion Toolkit, const TargetSpec &Spec) {
  for (const Feature &Row : allFeatures()) {
    if ((Row.Kind == FeatureKind::Ptx) != IsPtx)
      continue;
    TargetList Having = Spec.resolve(Toolkit);
    erase_if(Having, [&](Target T) { return !Row.existsOn(T, Toolkit); });
    outs() << Row.Name << "|" << Row.Type << "|" << targetNames(Having) << "\n";
  }
}

static void printAsm(ToolkitVersion Toolkit, const TargetSpec &Spec) {
  const auto Input = ExitOnError()(errorOrToExpected(MemoryBuffer::getSTDIN()));
  for (const StringRef Line : split(Input->getBuffer().rtrim(), '\n')) {
    SmallVector<StringRef> Names;
    TargetList Having = Spec.resolve(Toolkit);
    for (const PtxInstruction &Instruction : ptxInstructions(Line)) {
      for (const Feature *Row : findPtxFeatures(Instruction, Toolkit)) {
        Names.push_back(Row->Name);
        erase_if(Having, [&](Target T) { return !Row->existsOn(T, Toolkit); });
      }
    }
    outs() << join(Names, " ") << "|" << targetNames(Having) << "\n";
  }
}

static void printLimits(ToolkitVersion Toolkit, const TargetSpec &Spec) {
  for (const Target T : Spec.resolve(Toolkit)) {
    const Limits Most = limitsOf(T, Toolkit);
    outs() << T.name() << "|" << Most.StaticShared << "|" << Most.ParameterBytes
           << "\n";
  }
}

static void printSlowest(ToolkitVersion Toolkit, const TargetSpec &Spec) {
  const std::optional<Target> Slowest = slowestAtFp64(Spec.resolve(Toolkit));
  outs() << (Slowest ? Slowest->name() : "unknown") << "\n";
}

static Error run(ArrayRef<StringRef> Args) {
  if (Args.size() == 2 && Args[0] == "docs")
    return updateDocs(Args[1]);
  ToolkitVersion Toolkit;
  if (Args.size() < 2 || Toolkit.tryParse(Args[1]))
    return createStringError(Usage);
  if (Args[0] == "known") {
    printKnown(Toolkit);
    return Error::success();
  }

  const auto Print = Args[0] == "targets"    ? printTargets
                     : Args[0] == "atomics"  ? printAtomics
                     : Args[0] == "features" ? printFeatures<false>
                     : Args[0] == "ptx"      ? printFeatures<true>
                     : Args[0] == "asm"      ? printAsm
                     : Args[0] == "limits"   ? printLimits
                     : Args[0] == "fp64"     ? printSlowest
                                             : nullptr;
  if (!Print)
    return createStringError(Usage);
  for (const StringRef List : Args.drop_front(2)) {
    if (Expected<TargetSpec> Spec = TargetSpec::parse(List))
      Print(Toolkit, *Spec);
    else
      outs() << "error: " << toString(Spec.takeError()) << "\n";
  }
  return Error::success();
}

int main(int Argc, char **Argv) {
  const SmallVector<StringRef> Args(Argv + 1, Argv + Argc);
  ExitOnError("arch-tool: ", 2)(run(Args));
}
