#include "project/stated/CMakeTargets.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cuda_tidy {

static void addDefinitions(const Strings &Macros, Strings &Words) {
  for (StringRef Macro : Macros) {
    Macro.consume_front("-D");
    append_values(Words, "-D", join(split(Macro, ','), "\\,"));
  }
}

void addPropertyFlags(const BuildVariables &Properties, StringRef Directory,
                      StatedFlags &Flags) {
  Strings Words = splitWords(Properties.lookup("COMPILE_FLAGS"));
  append_range(Words, itemsOf(Properties.lookup("COMPILE_OPTIONS")));
  addDefinitions(
      itemsOf(generated(Properties.lookup("COMPILE_DEFINITIONS"), "", "")),
      Words);
  Flags.read(Words, Directory);
}

StatedFlags flagsOf(const CMakeTarget &T, StringRef Language,
                    const CMakeTargets &All) {
  const bool IsOfFindCuda = T.OfFindCuda && Language == "CUDA";
  const auto Variable = [&](const Twine &Name) {
    return (IsOfFindCuda ? T.OfFindCuda->first : T.In->Variables)
        .lookup(Name.str());
  };
  const std::string Configuration =
      StringRef(Variable("CMAKE_BUILD_TYPE")).upper();
  const auto Items = [&](const Strings &List) {
    return itemsOf(generated(join(List, ";"), Language, Configuration));
  };
  StatedFlags Flags;
  const auto Read = [&](StringRef Text) {
    Flags.read(splitWords(join(itemsOf(Text), " ")), T.In->Binary);
  };
  const auto ReadVariable = [&](const std::string &Name) {
    Read(Variable(Name));
    Read(Variable(Name + "_" + Configuration));
  };

  // FindCUDA gives nvcc the host's flags, and its own.
  if (const std::string Shares = Variable("CUDA_PROPAGATE_HOST_FLAGS");
      !IsOfFindCuda || Shares.empty() || isOn(Shares) == true)
    ReadVariable("CMAKE_" + (IsOfFindCuda ? "CXX" : Language.str()) + "_FLAGS");
  if (IsOfFindCuda) {
    ReadVariable("CUDA_NVCC_FLAGS");
    Read(T.Properties.lookup("OPTIONS"));
  }

  SetVector<const CMakeUsage *> Usages;
  if (!IsOfFindCuda)
    addPropertyFlags(T.Properties, T.In->Source, Flags);
  Usages.insert(IsOfFindCuda ? &T.OfFindCuda->second : &T.In->Usage);
  Usages.insert(&T.Own);
  for (size_t At = 0; At < Usages.size(); ++At) {
    const CMakeUsage &U = *Usages[At];
    for (const std::string &Library : Items(U.Libraries))
      if (const auto Found = All.find(Library); Found != All.end())
        Usages.insert(&Found->second.Interface);
    Strings Words;
    for (const std::string &Folder : Items(U.Folders))
      append_values(Words, "-I", Folder);
    for (const std::string &Folder : Items(U.SystemFolders))
      append_values(Words, "-isystem", Folder);
    addDefinitions(Items(U.Definitions), Words);
    for (StringRef Option : Items(U.Options))
      append_range(Words, Option.consume_front("SHELL:")
                              ? splitWords(Option)
                              : Strings{Option.str()});
    Flags.read(Words, T.In->Source);
    for (const StringRef Feature : Items(U.Features))
      if (unsigned Year = 0; to_integer(Feature.split("_std_").second, Year) &&
                             Year >= 17 && Year < 98 &&
                             !Feature.starts_with("c_"))
        Flags.Standard = std::max(Flags.Standard, 2000 + Year);
  }

  // The standard of C++ holds for CUDA too, unless that has its own.
  StatedFlags OfProperty;
  for (const StringRef Of : {"CXX", "CUDA"})
    if (Of == "CXX" || Of == Language)
      OfProperty.read(
          {"-std=c++" + T.Properties.lookup((Of + "_STANDARD").str())}, "");
  Flags.Standard = std::max(Flags.Standard, OfProperty.Standard);
  if (Language != "CUDA")
    return Flags;
  if (!IsOfFindCuda)
    for (const std::string &Name :
         itemsOf(T.Properties.lookup("CUDA_ARCHITECTURES")))
      Flags.addTarget(Name);
  if (isOn(IsOfFindCuda
               ? Variable("CUDA_SEPARABLE_COMPILATION")
               : T.Properties.lookup("CUDA_SEPARABLE_COMPILATION")) == true)
    Read("-rdc=true");
  return Flags;
}

} // namespace cuda_tidy
