#include "report/Missing.h"
#include "project/Sources.h"
#include "run/ExplainedErrors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cuda_tidy {

/// The submodules of \p Project that have not been checked out.
static Strings emptySubmodulesOf(const std::string &Project) {
  Strings Empty;
  const std::string Modules = textOfFile(Project + "/.gitmodules").value_or("");
  for (const StringRef Line : split(Modules, '\n'))
    if (const auto [Key, Path] = Line.split('=');
        Key.trim() == "path" &&
        entriesOf(absolutePath(Path.trim(), Project)).empty())
      Empty.push_back(Path.trim().str());
  return Empty;
}

static std::string adviceOnHeader(StringRef Header, bool IsCuda,
                                  const std::string &Project) {
  static constexpr struct {
    StringRef Name, OnPyPi, OfDebian;
  } Packages[] = {
#define HEADER(Name, OnPyPi, OfDebian) {Name, OnPyPi, OfDebian},
#include "report/MissingHeaders.def"
  };
  // Only nvcc adds that folder by itself.
  if (Header.starts_with("thrust/") || Header.starts_with("cub/") ||
      Header.starts_with("cuda/"))
    return IsCuda
               ? "this toolkit's Thrust, CUB and libcu++ lack it; pass "
                 "--cuda-path with a toolkit that the project builds with"
               : "CUDA 13 has it in the toolkit's include/cccl, which the "
                 "build must add for host code; or pass --extra-arg=-IFOLDER";
  if (Header.starts_with("THC/"))
    return "newer versions of PyTorch lack it; run with one that the project "
           "builds with";
  Strings Ways;
  for (const auto &[Name, OnPyPi, OfDebian] : Packages) {
    if (!(Name.ends_with("/") ? Header.starts_with(Name) : Header == Name))
      continue;
    if (!OnPyPi.empty())
      Ways.push_back(("run 'pip install " + OnPyPi + "'").str());
    if (!OfDebian.empty())
      Ways.push_back(("install the package " + OfDebian).str());
  }
  const Strings Empty =
      Project.empty() ? Strings() : emptySubmodulesOf(Project);
  const bool IsOfPackage = !Ways.empty();
  if (!Empty.empty())
    Ways.push_back("run 'git submodule update --init' if " +
                   (Empty.size() == 1
                        ? "the empty submodule '" + Empty.front() + "'"
                        : "an empty submodule") +
                   " has it");
  if (!IsOfPackage)
    Ways.emplace_back("build the project if that generates it");
  return join(Ways, ", or ") + ", or pass --extra-arg=-IFOLDER";
}

/// The macro whose absence leads to \p Error, as in `#ifndef N` `#error`.
static std::string macroTestedBefore(const Finding &Error) {
  static const Regex Test("#[ \t]*(ifndef[ \t]+|if[ \t]*![ \t]*defined[ \t(]*)"
                          "([A-Za-z0-9_]+)[^\n]*[[:space:]]*#[ \t]*$");
  const std::string Text = textOfFile(Error.Main.Where.File).value_or("");
  SmallVector<StringRef> Parts;
  constexpr size_t TwoLines = 400;
  return Test.match(StringRef(Text)
                        .take_front(Error.Main.Where.Offset)
                        .take_back(TwoLines),
                    &Parts)
             ? Parts[2].str()
             : "";
}

/// The first of \p BuildFiles that has \p Name as a word, or after `-D`.
static std::string buildFileNaming(StringRef Name,
                                   ArrayRef<std::string> BuildFiles) {
  const Regex Word("(-D|[^A-Za-z0-9_])" + Regex::escape(Name) +
                   "[^A-Za-z0-9_]");
  for (const std::string &File : BuildFiles)
    if (Word.match(textOfFile(File).value_or("")))
      return File;
  return "";
}

/// Empty if \p Error has no such cause.
static std::string causeOf(const Finding &Error, bool IsCuda,
                           const Inputs &Found) {
  const StringRef Text = Error.Main.Text;
  if (const auto [Header, Rest] = Text.split("' file not found");
      Header != Text)
    return ("it does not compile: " + Header + "' file not found; " +
            adviceOnHeader(Header.substr(1), IsCuda, Found.Project))
        .str();
  if (!Found.AreFlagsInferred)
    return "";
  const std::string Tested = macroTestedBefore(Error);
  const std::string Name = Tested.empty() ? missingName(Error).str() : Tested;
  const std::string Build =
      Name.empty() ? "" : buildFileNaming(Name, Found.BuildFiles);
  // Macros are written in capitals, and other names are likelier slips.
  if (Name.empty() || (Tested.empty() && StringRef(Name).upper() != Name))
    return "";
  return "it does not compile: '" + Name + "' is not defined; " +
         (Build.empty() ? "if the build defines it,"
                        : "'" + Build + "' does not state it plainly, so") +
         " pass --extra-arg=-D" + Name + "=VALUE";
}

void explainWhatIsMissing(MutableArrayRef<Outcome> Outcomes,
                          const Inputs &Found) {
  StringSet<> Shown;
  for (Outcome &O : Outcomes) {
    std::vector<Finding> &Findings = O.Result.Findings;
    // The failure names the first error in reading order.
    const auto First = find_if(Findings, [&](const Finding &F) {
      return isCompileError(F) &&
             StringRef(O.Result.Failure).ends_with(F.Main.Text);
    });
    std::string Cause =
        First == Findings.end()
            ? ""
            : causeOf(*First, languageOfFile(O.File) == Command::Language::Cuda,
                      Found);
    if (Cause.empty())
      continue;
    // The list is about to change.
    Finding Error = *First;
    erase_if(Findings, [&](const Finding &F) {
      return isCompileError(F) && F.Main.Text == Error.Main.Text;
    });
    if (Shown.insert(Cause).second)
      Findings.push_back(std::move(Error));
    O.Result.Failure = std::move(Cause);
  }
}

} // namespace cuda_tidy
