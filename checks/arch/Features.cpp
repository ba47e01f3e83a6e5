#include "arch/Features.h"
#include "arch/Ptx.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/StringSaver.h"
#include <vector>

using llvm::StringRef;

namespace cuda_tidy {

static llvm::SmallVector<StringRef> words(StringRef Text, StringRef Gaps) {
  llvm::SmallVector<StringRef> Words;
  llvm::SplitString(Text, Words, Gaps);
  return Words;
}

static Availability from(Capability Lowest) { return {Lowest, 0, {}, {}, 0}; }

static Availability removed(Capability Lowest, Capability Removed) {
  return {Lowest, Removed, {}, {}, 0};
}

static Availability only(StringRef Targets) {
  Availability Where;
  for (StringRef Name : words(Targets, " ")) {
    Target &T = Where.Only.emplace_back();
    Name.consumeInteger(10, T.CC);
    T.Suffix = Name.front();
  }
  return Where;
}

static Availability eased(Capability Before, ToolkitVersion In,
                          Capability Lowest) {
  return {Lowest, 0, {}, In, Before};
}

static Availability late(Availability Where) {
  Where.IsLate = true;
  return Where;
}

namespace {

struct Table {
  std::vector<Feature> Rows;
  llvm::StringMap<llvm::SmallVector<const Feature *, 2>> ByName;
  llvm::BumpPtrAllocator PtxNames;

  Table() {
    using V = ToolkitVersion;
#define FEATURE(Kind, Type, Where, Names)                                      \
  add(FeatureKind::Kind, Type, Where, Names);
#include "arch/Features.def"
#define PTX(Where, Instructions, Forms) addPtx(Where, Instructions, Forms);
#include "arch/Ptx.def"
    for (const Feature &Row : Rows)
      ByName[Row.Name].push_back(&Row);
  }

  void add(FeatureKind Kind, StringRef Type, const Availability &Where,
           StringRef Names) {
    for (const StringRef Name : words(Names, " "))
      Rows.push_back({Kind, Name, Type, Where});
  }

  void addPtx(const Availability &Where, StringRef Instructions,
              StringRef Forms) {
    if (Forms.empty())
      return add(FeatureKind::Ptx, "", Where, Instructions);
    for (const StringRef Instruction : words(Instructions, " "))
      for (const StringRef Form : words(Forms, " "))
        add(FeatureKind::Ptx, "", Where,
            llvm::StringSaver(PtxNames).save(Instruction + Form));
  }
};

} // namespace

static const Table &table() {
  static const Table Features;
  return Features;
}

llvm::ArrayRef<Feature> allFeatures() { return table().Rows; }

llvm::ArrayRef<const Feature *> featuresNamed(StringRef Name) {
  const auto Found = table().ByName.find(Name);
  if (Found == table().ByName.end())
    return {};
  return Found->second;
}

const Feature *findFeature(StringRef Name, StringRef Type) {
  for (const StringRef Wanted : {Type, StringRef()})
    for (const Feature *Row : featuresNamed(Name))
      if (Row->Kind != FeatureKind::Ptx && Row->Type == Wanted)
        return Row;
  return nullptr;
}

std::string Feature::displayName() const {
  if (Kind == FeatureKind::Ptx)
    return "PTX " + PtxPattern(Name).description();
  if (Name == "__launch_bounds__")
    return "the third argument of __launch_bounds__";
  return Type.empty() ? Name.str() : (Name + " for '" + Type + "'").str();
}

std::string Feature::requirement(ToolkitVersion Toolkit) const {
  if (!Where.Only.empty()) {
    TargetList Having = allTargets();
    llvm::erase_if(Having, [&](Target T) { return !existsOn(T, Toolkit); });
    return "exists only on " + targetNames(Having);
  }
  if (Where.Removed)
    return "was removed in compute capability " + capabilityName(Where.Removed);
  std::string Text =
      "needs compute capability " + capabilityName(lowestCapability(Toolkit));
  if (Toolkit < Where.EasedIn)
    Text += " before CUDA " + Where.EasedIn.getAsString();
  return Text;
}

Capability Feature::lowestCapability(ToolkitVersion Toolkit) const {
  if (!Where.Only.empty())
    return Where.Only.front().CC;
  return Toolkit < Where.EasedIn ? Where.LowestBefore : Where.Lowest;
}

bool Feature::existsOn(Target T, ToolkitVersion Toolkit) const {
  if (!Where.Only.empty()) {
    // Nothing is known of what the suffixes of a later family bring.
    const bool IsOfNewFamily = T.CC / 10 > allGpus().back().CC / 10;
    return (IsOfNewFamily && T.Suffix) ||
           llvm::any_of(Where.Only,
                        [&](Target Named) { return hasFeaturesOf(T, Named); });
  }
  return T.CC >= lowestCapability(gpuOf(T).nearestToolkit(Toolkit)) &&
         (!Where.Removed || T.CC < Where.Removed);
}

TargetList Feature::lackingAmong(llvm::ArrayRef<Target> Targets,
                                 ToolkitVersion Toolkit) const {
  return TargetList(llvm::make_filter_range(
      Targets, [&](Target T) { return !existsOn(T, Toolkit); }));
}

} // namespace cuda_tidy
