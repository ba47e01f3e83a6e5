#include "project/stated/Stated.h"
#include "arch/TargetSpec.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cuda_tidy {

static void addOnce(Strings &List, const Twine &Item) {
  if (!is_contained(List, Item.str()))
    List.push_back(Item.str());
}

bool StatedFlags::addTarget(StringRef Name) {
  const auto Spec = expectedToOptional(TargetSpec::parse(Name));
  if (Name == "all" || Name == "all-major")
    addOnce(Targets, Name);
  // `native` says nothing of the GPUs that the code is meant for.
  else if (Spec && any_of(Name, isDigit))
    for (const Target T : Spec->resolve({}))
      addOnce(Targets, T.name());
  return Spec.has_value();
}

/// The year of `c++17` or `gnu++1z`; 0 for C.
static unsigned yearOf(StringRef Standard) {
  const StringRef Number = Standard.split("++").second;
  unsigned Year = StringSwitch<unsigned>(Number)
                      .Case("0x", 11)
                      .Case("1y", 14)
                      .Case("1z", 17)
                      .Case("2a", 20)
                      .Default(0);
  return Year || !Number.getAsInteger(10, Year)
             ? (Year == 98 ? 2003 : 2000 + Year)
             : 0;
}

/// The short name of an option that takes a value; empty for any other.
static StringRef optionNamed(StringRef Name) {
  return StringSwitch<StringRef>(Name.ltrim('-'))
      .Cases({"I", "include-path", "iquote"}, "-I")
      .Cases({"isystem", "system-include"}, "-isystem")
      .Cases({"D", "define-macro"}, "-D")
      .Cases({"U", "undefine-macro"}, "-U")
      .Cases({"include", "pre-include"}, "-include")
      .Cases({"arch", "gpu-architecture"}, "-arch")
      .Cases({"gencode", "generate-code"}, "-gencode")
      .Cases({"Xcompiler", "compiler-options"}, "-Xcompiler")
      .Cases({"rdc", "relocatable-device-code"}, "-rdc")
      .Case("std", "-std")
      .Case("ftemplate-depth", "-ftemplate-depth")
      .Case("default-stream", "--default-stream")
      // Their values look like the compiler's own flags.
      .Cases({"Xptxas", "ptxas-options", "Xlinker", "Xcudafe", "Xclang"}, "-X")
      .Default("");
}

void StatedFlags::read(ArrayRef<std::string> Words, StringRef Directory) {
  static const Regex Switch(
      "^(-O[0-3]|-G|--device-debug|-dc|--device-c|--?use_fast_math|"
      "--?(expt-)?extended-lambda|--?expt-relaxed-constexpr|-fopenmp|"
      "-m(sse|ssse|avx|fma|f16c|bmi|aes|popcnt|arch=)[-_.a-z0-9]*)$");
  for (size_t At = 0; At < Words.size(); ++At) {
    const StringRef Word = Words[At];
    if (!Word.starts_with("-"))
      continue;
    auto [Name, Value] = Word.split('=');
    StringRef Option = optionNamed(Name);
    if (Option.empty()) {
      for (const StringRef Joined : {"-I", "-D", "-U", "-isystem"})
        if (Word.starts_with(Joined))
          std::tie(Option, Value) =
              std::pair(Joined, Word.drop_front(Joined.size()));
    } else if (Name == Word && At + 1 < Words.size()) {
      Value = Words[++At];
    }
    if (Option.empty() && Switch.match(Word))
      addOnce(Switches, Word);
    if (Option == "-Xcompiler") {
      // The host's -O is no optimisation of device code.
      Strings Inner = splitWords(join(split(Value, ','), " "));
      erase_if(Inner, [](StringRef Each) { return Each.starts_with("-O"); });
      read(Inner, Directory);
    }
    if (Value.empty() || isUnknown(Value))
      continue;
    if (Option == "-I" || Option == "-isystem")
      for (const StringRef Folder : split(Value, ','))
        addOnce(Option == "-I" ? Folders : SystemFolders,
                absolutePath(Folder, Directory));
    else if (Option == "-D" || Option == "-U")
      Macros.push_back((Option + Value).str());
    else if (Option == "-std" && yearOf(Value) != 0)
      Standard = yearOf(Value);
    else if (Option == "-arch")
      addTarget(Value);
    else if (Option == "-gencode")
      addTarget(Value.split("arch=").second.split(',').first.trim('"'));
    else if (is_contained({"-rdc", "--default-stream", "-ftemplate-depth"},
                          Option))
      addOnce(Switches, Option + "=" + Value);
    else if (const std::string Header = absolutePath(Value, Directory);
             Option == "-include")
      addOnce(Switches, "--pre-include=" +
                            (sys::fs::exists(Header) ? Header : Value.str()));
  }
}

} // namespace cuda_tidy
