// An nvcc command means the same however it is written.

#include "command/Command.h"
#include "Trial.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"
#include <map>

using namespace llvm;

namespace cuda_tidy {
namespace {

struct Option {
  StringRef Long, Short, Kind, Means;
};

constexpr Option Options[] = {
#define NVCC_OPTION(Long, Short, Kind, Means) {Long, Short, #Kind, #Means},
#include "command/NvccOptions.def"
};

struct Setting {
  Option Of;
  /// None for a flag, and several only for a list.
  Strings Values;
};

} // namespace

static std::string randomValue(const Option &O, Trial &T) {
  if (O.Means.ends_with("Include"))
    return T.pick({"inc", "../two words", "it's", "a=b", "/opt/nvcc"});
  if (O.Means == "Define")
    return T.pick({"A", "B=2", "C=x y", "D=\"a,b\"", "E='c'", "F(x)=x"});
  if (O.Means == "HostFlags")
    return T.pick({"-fPIC", "-DH=1 -Wall", "-fopenmp", "-std=c++14", "-Ihost"});
  if (O.Means == "HostCompiler")
    return T.pick({"/usr/bin/g++", "clang++-22"});
  if (O.Means == "Standard")
    return T.pick({"c++17", "c++20"});
  if (O.Means == "Language")
    return T.pick({"cu", "c++", "c"});
  if (O.Means == "Architecture")
    return T.pick({"sm_80", "compute_90a", "lto_75", "native"});
  if (O.Means == "GenerateCode")
    return T.pick({"arch=compute_75,code=sm_75",
                   "arch=compute_90,code=[compute_90,sm_90]"});
  if (O.Means == "Relocatable")
    return T.pick({"true", "false"});
  if (O.Means == "DefaultStream")
    return T.pick({"legacy", "per-thread"});
  if (O.Means == "Undefine")
    return T.pick({"A", "B"});
  // A value that looks like a flag is still a value.
  if (O.Long.ends_with("-options"))
    return T.pick({"-v", "-DLEAKED", "-arch=sm_52"});
  return utostr(T.below(4));
}

static std::vector<Setting> randomSettings(bool AreIgnored, Trial &T) {
  std::vector<Setting> Settings;
  for (const unsigned Count = T.below(12); Settings.size() < Count;) {
    Setting S{T.pick(Options), {}};
    if ((S.Of.Means == "Ignore") != AreIgnored || S.Of.Means == "OptionsFile")
      continue;
    while (S.Values.empty() ? S.Of.Kind != "Flag"
                            : S.Of.Kind == "List" && T.oneIn(2))
      S.Values.push_back(randomValue(S.Of, T));
    Settings.push_back(S);
  }
  return Settings;
}

static Strings spellPlainly(ArrayRef<Setting> Settings) {
  Strings Line;
  for (const auto &[Of, Values] : Settings) {
    if (Values.empty())
      Line.push_back(("--" + Of.Long).str());
    for (const std::string &Value : Values)
      Line.push_back(("--" + Of.Long + "=" + Value).str());
  }
  return Line;
}

static Strings spellAnyhow(ArrayRef<Setting> Settings, Trial &T) {
  Strings Line;
  for (const auto &[Of, Values] : Settings) {
    const std::string Name =
        (T.oneIn(2) ? "--" + Of.Long : "-" + Of.Short).str();
    const std::string List = join(Values, ",");
    if (Values.empty())
      Line.push_back(Name);
    else if (T.oneIn(2))
      append_values(Line, Name, List);
    else if (Name.size() == 2 && Name != "-x" && T.oneIn(2))
      Line.push_back(Name + List);
    else
      Line.emplace_back(Name).append("=").append(List);
  }
  return Line;
}

static std::string quoted(ArrayRef<std::string> Line, bool Always = true) {
  std::string Text;
  raw_string_ostream Out(Text);
  for (const std::string &Word : Line) {
    sys::printArg(Out, Word, Always);
    Out << "\n";
  }
  return Text;
}

static Command translate(Strings Programs, ArrayRef<std::string> Flags) {
  append_range(Programs, Flags);
  return ExitOnError()(translateCommand({".", "a.cu", Programs, ""}));
}

static std::string describe(const Command &C) {
  return quoted(C.Flags) + "targets\n" + quoted(C.Architectures) + "macros\n" +
         quoted(C.NvccMacros) + "unknown\n" + quoted(C.UnknownFlags) +
         quoted({utostr(static_cast<unsigned>(C.Lang)), utostr(C.IsNvcc),
                 utostr(C.HasClangHost), utostr(C.IsRelocatable)});
}

static std::string meaning(ArrayRef<std::string> Flags) {
  return describe(translate({"nvcc"}, Flags));
}

static std::string sortedLines(StringRef Text) {
  SmallVector<StringRef> Lines(split(Text, '\n'));
  sort(Lines);
  return join(Lines, "\n");
}

static void tryIndirectly(ArrayRef<Setting> Settings, Trial &T) {
  const std::string Expected = meaning(spellPlainly(Settings));
  const size_t Cut = T.below(Settings.size() + 1);
  const Strings Front = spellAnyhow(Settings.take_front(Cut), T);
  const Strings Back = spellAnyhow(Settings.drop_front(Cut), T);

  Strings Line{T.pick({"@a.rsp", "--options-file=a.rsp", "-optf=a.rsp"})};
  // In nvcc's own files, a single quote needs no quoting.
  replaceFile("a.rsp", quoted(Front, /*Always=*/Line[0] == "@a.rsp"));
  append_range(Line, Back);
  T.expectSame("a response file stands for its flags", Expected, meaning(Line));

  setenv("NVCC_APPEND_FLAGS", quoted(Back).c_str(), /*replace=*/1);
  T.expectSame("NVCC_APPEND_FLAGS comes last", Expected, meaning(Front));
  unsetenv("NVCC_APPEND_FLAGS");
  setenv("NVCC_PREPEND_FLAGS", quoted(Front).c_str(), /*replace=*/1);
  T.expectSame("NVCC_PREPEND_FLAGS comes first", Expected, meaning(Back));
  unsetenv("NVCC_PREPEND_FLAGS");
}

void tryCommand(Trial &T) {
  const std::vector<Setting> Settings = randomSettings(/*AreIgnored=*/false, T);
  const Command Plain = translate({"nvcc"}, spellPlainly(Settings));
  const std::string Expected = describe(Plain);

  Strings Given, Passed;
  for (const auto &[Of, Values] : Settings)
    if (Of.Means == "Define" || Of.Means == "Undefine")
      for (const std::string &Value : Values)
        Given.push_back(("-" + Of.Short + Value).str());
  copy_if(Plain.Flags, std::back_inserter(Passed),
          [&](const std::string &Flag) { return is_contained(Given, Flag); });
  T.expectSame("macros arrive intact and in order", quoted(Given),
               quoted(Passed));

  const Strings Programs =
      splitWords(T.pick({"/opt/cuda/bin/nvcc", "ccache nvcc",
                         "env A=b sccache nvcc", "cmake -E env A=b nvcc"}));
  T.expectSame("spelling and launchers do not matter", Expected,
               describe(translate(Programs, spellAnyhow(Settings, T))));
  tryIndirectly(Settings, T);

  std::vector<Setting> Padded = Settings;
  for (const Setting &Ignored : randomSettings(/*AreIgnored=*/true, T))
    Padded.insert(Padded.begin() + T.below(Padded.size() + 1), Ignored);
  T.expectSame("options that steer the build change nothing", Expected,
               meaning(spellAnyhow(Padded, T)));

  std::multimap<StringRef, Setting> ByMeaning;
  for (const Setting &S : Settings)
    ByMeaning.emplace(S.Of.Means, S);
  const auto Grouped = to_vector_of<Setting, 0>(make_second_range(ByMeaning));
  T.expectSame("only options of one meaning override each other",
               sortedLines(Expected),
               sortedLines(meaning(spellAnyhow(Grouped, T))));
}

} // namespace cuda_tidy
