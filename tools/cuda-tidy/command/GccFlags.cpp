#include "command/GccFlags.h"
#include "clang/Options/Options.h"
#include "llvm/Option/ArgList.h"

using namespace llvm;
namespace options = clang::options;

namespace cuda_tidy {

void addPreInclude(StringRef Header, Command &Result) {
  append_values(Result.Flags, "-Xclang", "-include", "-Xclang", Header.str());
}

/// Flags that write files, pick a pass, load code or turn warnings into errors.
static bool isOnlyForBuilding(const opt::Arg &Flag, StringRef Text) {
  const opt::Option &Option = Flag.getOption();
  for (const options::ID Group :
       {options::OPT_INPUT, options::OPT_o, options::OPT_Action_Group,
        options::OPT_M_Group, options::OPT_Link_Group, options::OPT_g_Group,
        options::OPT_g_flags_Group, options::OPT_include_pch, options::OPT_v,
        options::OPT_H, options::OPT_C, options::OPT_CC,
        options::OPT__DASH_DASH})
    if (Option.matches(Group))
      return true;
  return Option.hasFlag(options::LinkerInput) ||
         any_of(
             std::initializer_list<StringRef>{
                 "-Werror",     "-Wfatal-errors", "-pedantic-errors",
                 "-flto",       "-fsanitize",     "-fprofile",
                 "-fplugin",    "-fpass-plugin",  "-fdiagnostics",
                 "-fcolor",     "-fmodules-ts",   "-ftime-",
                 "-save-temps", "--save-temps",   "--coverage",
                 "-Xcuda",      "-Xptxas",        "--cuda-",
                 "--offload-",  "--no-cuda-",     "-nocuda",
                 "-nogpu",      "-Wp,-M",         "-serialize-diagnostics",
                 "-MJ",         "-fopenmp",       "-fopenacc"},
             [&](StringRef Prefix) { return Text.starts_with(Prefix); });
}

static void readLanguage(StringRef Name, Command &Result) {
  // Editors call every file C++, whatever its extension.
  if (Name == "cuda" ||
      (Result.Compiler.empty() && Result.Lang == Command::Language::Cuda))
    Result.Lang = Command::Language::Cuda;
  else if (Name.starts_with("c++"))
    Result.Lang = Command::Language::Cxx;
  else if (Name == "c" || Name == "c-header")
    Result.Lang = Command::Language::C;
}

void readGccFlags(ArrayRef<std::string> Flags, Command &Result) {
  SmallVector<const char *> Line;
  for (const std::string &Flag : Flags)
    Line.push_back(Flag.c_str());
  unsigned MissingAt = 0, MissingCount = 0;
  const opt::InputArgList Parsed = clang::getDriverOptTable().ParseArgs(
      Line, MissingAt, MissingCount, opt::Visibility(options::ClangOption));
  if (MissingCount > 0)
    Result.UnknownFlags.push_back(Flags[MissingAt]);

  const opt::Arg *Standard = nullptr;
  bool NamesPch = false;
  for (const opt::Arg *Flag : Parsed) {
    const opt::Option &Option = Flag->getOption();
    const std::string Text = Flag->getAsString(Parsed);
    if (Option.matches(options::OPT_UNKNOWN) ||
        Option.hasFlag(options::Unsupported)) {
      Result.UnknownFlags.push_back(Text);
    } else if (Option.matches(options::OPT_x)) {
      readLanguage(Flag->getValue(), Result);
    } else if (Option.matches(options::OPT_std_EQ)) {
      Standard = Flag;
    } else if (Option.matches(options::OPT_Xclang) &&
               (NamesPch || Flag->containsValue("-include-pch"))) {
      // CMake's precompiled header may be unbuilt, or another clang's.
      NamesPch = !NamesPch;
    } else if (Option.matches(options::OPT_offload_arch_EQ)) {
      append_range(Result.Architectures, Flag->getValues());
    } else if (Option.matches(options::OPT_cuda_path_EQ)) {
      Result.CudaPath = absolutePath(Flag->getValue(), Result.Directory);
    } else if (Option.matches(options::OPT_fgpu_rdc)) {
      Result.IsRelocatable = true;
    } else if (Option.matches(options::OPT_include)) {
      addPreInclude(Flag->getValue(), Result);
    } else if (Option.matches(options::OPT_fopenmp) ||
               Option.matches(options::OPT_fopenmp_EQ)) {
      // Only the macro matters here, and clang's OpenMP is stricter than GCC's.
      Result.Flags.emplace_back("-D_OPENMP=201511");
    } else if (!isOnlyForBuilding(*Flag, Text)) {
      opt::ArgStringList Spelled;
      Flag->render(Parsed, Spelled);
      append_range(Result.Flags, Spelled);
    }
  }
  // GCC and nvcc pass over a standard that is the other language's.
  if (Standard && StringRef(Standard->getValue()).contains("++") ==
                      (Result.Lang != Command::Language::C))
    Result.Flags.push_back(std::string("-std=") + Standard->getValue());
}

} // namespace cuda_tidy
