#include "arch/Features.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include <vector>

using llvm::StringRef;

namespace cuda_tidy {

static llvm::SmallVector<StringRef> words(StringRef Text, StringRef Gaps) {
  llvm::SmallVector<StringRef> Words;
  llvm::SplitString(Text, Words, Gaps);
  return Words;
}

static Availability from(Capability Lowest) { return {Lowest, 0, "", {}, 0}; }

static Availability removed(Capability Lowest, Capability Removed) {
  return {Lowest, Removed, "", {}, 0};
}

static Availability only(StringRef Targets) { return {0, 0, Targets, {}, 0}; }

static Availability eased(Capability Before, ToolkitVersion In,
                          Capability Lowest) {
  return {Lowest, 0, "", In, Before};
}

static Availability late(Availability Where) {
  Where.IsLate = true;
  return Where;
}

namespace {

struct Table {
  std::vector<Feature> Rows;
  llvm::StringMap<llvm::SmallVector<const Feature *, 2>> ByName;

  Table() {
    using V = ToolkitVersion;
#define FEATURE(Kind, Type, Where, Names)                                      \
  add(FeatureKind::Kind, Type, Where, Names);
#include "arch/Features.def"
    for (const Feature &Row : Rows)
      ByName[Row.Name].push_back(&Row);
  }

  void add(FeatureKind Kind, StringRef Type, const Availability &Where,
           StringRef Names) {
    for (const StringRef Name : words(Names, " "))
      Rows.push_back({Kind, Name, Type, Where});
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

const Feature *findPtxFeature(StringRef Mnemonic) {
  const auto Parts = words(Mnemonic, ".");
  for (const Feature &Row : llvm::reverse(allFeatures())) {
    if (Row.Kind != FeatureKind::Ptx || Parts.empty() ||
        Row.Name.split('.').first != Parts.front())
      continue;
    const auto Has = [&](StringRef Part) {
      return llvm::is_contained(Parts, Part);
    };
    if (llvm::all_of(words(Row.Name, "."), Has) &&
        !(Row.Where.Removed && Has("sync")))
      return &Row;
  }
  return nullptr;
}

std::string Feature::displayName() const {
  if (Kind == FeatureKind::Ptx)
    return ("PTX '" + Name + (Where.Removed ? "' without '.sync'" : "'")).str();
  if (Name == "__launch_bounds__")
    return "the third argument of __launch_bounds__";
  return Type.empty() ? Name.str() : (Name + " for '" + Type + "'").str();
}

std::string Feature::requirement(ToolkitVersion Toolkit) const {
  if (!Where.Only.empty())
    return "exists only on sm_" + llvm::join(words(Where.Only, " "), ", sm_");
  if (Where.Removed)
    return "was removed in compute capability " + capabilityName(Where.Removed);
  std::string Text =
      "needs compute capability " + capabilityName(lowestCapability(Toolkit));
  if (Toolkit < Where.EasedIn)
    Text += " before CUDA " + Where.EasedIn.getAsString();
  return Text;
}

Capability Feature::lowestCapability(ToolkitVersion Toolkit) const {
  if (Capability First = 0; !Where.Only.empty()) {
    StringRef(Where.Only).consumeInteger(10, First);
    return First;
  }
  return Toolkit < Where.EasedIn ? Where.LowestBefore : Where.Lowest;
}

bool Feature::existsOn(Target T, ToolkitVersion Toolkit) const {
  // Nothing is known of what a later GPU's suffix brings.
  if (!Where.Only.empty())
    return isNewerThanTable(T)
               ? T.Suffix != 0
               : llvm::is_contained(words(Where.Only, " "),
                                    T.name().substr(strlen("sm_")));
  return T.CC >= lowestCapability(gpuOf(T).nearestToolkit(Toolkit)) &&
         (!Where.Removed || T.CC < Where.Removed);
}

TargetList Feature::lackingAmong(llvm::ArrayRef<Target> Targets,
                                 ToolkitVersion Toolkit) const {
  return TargetList(llvm::make_filter_range(
      Targets, [&](Target T) { return !existsOn(T, Toolkit); }));
}

} // namespace cuda_tidy
