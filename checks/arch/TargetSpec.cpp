#include "arch/TargetSpec.h"
#include "llvm/ADT/StringExtras.h"

namespace cuda_tidy {

/// Past this, a number is a slip such as the __CUDA_ARCH__ value 860.
constexpr Capability HighestPlausible = 299;

static std::optional<Target> parseTarget(llvm::StringRef Word) {
  for (const llvm::StringRef Prefix : {"sm_", "compute_", "lto_"})
    if (Word.consume_front(Prefix))
      break;
  for (const llvm::StringRef Tail : {"-real", "-virtual", "+ptx"})
    if (Word.consume_back(Tail))
      break;

  Target T;
  if (Word.ends_with("a") || Word.ends_with("f")) {
    T.Suffix = Word.back();
    Word = Word.drop_back();
  }
  std::string Digits = Word.str();
  if (Digits.size() > 2 && Digits[Digits.size() - 2] == '.')
    Digits.erase(Digits.size() - 2, 1);
  if (llvm::StringRef(Digits).getAsInteger(10, T.CC) || Digits[0] == '0')
    return std::nullopt;

  if (isNewerThanTable(T))
    return T.CC <= HighestPlausible ? std::optional(T) : std::nullopt;
  const Gpu *Row = findGpu(T.CC);
  if (!Row || (T.Suffix && !Row->Suffixes.contains(T.Suffix)))
    return std::nullopt;
  return T;
}

llvm::Expected<TargetSpec> TargetSpec::parse(llvm::StringRef Text) {
  llvm::SmallVector<llvm::StringRef> Words;
  llvm::SplitString(Text, Words, ",; \t\r\n");
  TargetSpec Spec;
  for (const llvm::StringRef Written : Words) {
    const std::string Word = Written.lower();
    if (Word == "all")
      Spec.All = true;
    else if (Word == "all-major")
      Spec.AllMajor = true;
    else if (Word == "native")
      Spec.Native = true;
    else if (const std::optional<Target> T = parseTarget(Word))
      addTargets(Spec.Named, *T);
    else
      return llvm::createStringError(
          "unknown GPU architecture '" + Written +
          "'; write targets like sm_86, 8.6, 90a, all or all-major");
  }
  return Spec;
}

TargetList TargetSpec::resolve(ToolkitVersion Toolkit) const {
  TargetList Targets = Named;
  if (Native)
    addTargets(Targets, defaultTarget(Toolkit));
  bool IsEarliest = true;
  for (const Gpu &Row : allGpus()) {
    if (!Row.isSupportedBy(Toolkit))
      continue;
    if (All || (AllMajor && (IsEarliest || Row.CC % 10 == 0)))
      addTargets(Targets, Target{Row.CC});
    IsEarliest = false;
  }
  return Targets;
}

std::vector<std::string> TargetSpec::remarks(ToolkitVersion Toolkit) const {
  std::vector<std::string> Remarks;
  if (Native)
    Remarks.push_back("architecture 'native' is taken as the toolkit's "
                      "default, " +
                      defaultTarget(Toolkit).name());
  llvm::append_range(Remarks, remarksOnNewer(Named));
  return Remarks;
}

std::vector<std::string> remarksOnNewer(llvm::ArrayRef<Target> Targets) {
  std::vector<std::string> Remarks;
  for (const Target T : Targets)
    if (isNewerThanTable(T))
      Remarks.push_back(T.name() +
                        " is newer than the capability table; it is judged "
                        "as " +
                        Target{gpuOf(T).CC, T.Suffix}.name());
  return Remarks;
}

} // namespace cuda_tidy
