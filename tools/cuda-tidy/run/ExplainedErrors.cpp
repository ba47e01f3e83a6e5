#include "run/ExplainedErrors.h"
#include "arch/RemovedApis.h"
#include "clang-tidy/GlobList.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"
#include <map>

using namespace llvm;

namespace cuda_tidy {

constexpr StringRef AtomicCheck = "cuda-atomic-arch-support",
                    IntrinsicCheck = "cuda-intrinsic-arch-support",
                    RemovedApiCheck = "cuda-removed-api";

std::string checksThatExplainErrors(StringRef Enabled) {
  const clang::tidy::GlobList Globs(Enabled);
  std::string Checks = "-*";
  for (const StringRef Check : {AtomicCheck, IntrinsicCheck, RemovedApiCheck})
    if (Globs.contains(Check))
      Checks += "," + Check.str();
  return Checks;
}

static bool isInName(char C) { return clang::isAsciiIdentifierContinue(C); }

StringRef missingName(const Finding &Error) {
  if (!isCompileError(Error))
    return "";
  const auto [Start, Rest] = StringRef(Error.Main.Text).split('\'');
  const bool IsLookup = Start.starts_with("no ") && Start.ends_with(" named ");
  return IsLookup ||
                 is_contained({"use of undeclared identifier ",
                               "unknown type name ", "unknown template name ",
                               "call to undeclared function "},
                              Start)
             ? Rest.take_while(isInName)
             : "";
}

constexpr StringRef OldAllocator = "device_malloc_allocator";

/// A call fails, as a parameter names the allocator that `device_vector` had.
static bool isOfOldAllocator(const Finding &Error) {
  return isCompileError(Error) &&
         StringRef(Error.Main.Text).starts_with("no matching ") &&
         any_of(Error.Notes, [](const Message &M) {
           return StringRef(M.Text).contains(OldAllocator);
         });
}

StringRef missingApi(const Finding &Error) {
  if (isOfOldAllocator(Error))
    return OldAllocator;
  const StringRef Text = Error.Main.Text;
  const auto [Start, Rest] = Text.split('\'');
  if (isCompileError(Error) && Start == "no viable conversion from " &&
      Rest.split('\'').first.ends_with(oldDispatch().Name))
    return oldDispatch().Name;
  const auto SaysHostOnly = [](const Message &M) {
    return StringRef(M.Text).contains("call to __host__ function from __");
  };
  if (isCompileError(Error) && (Text.ends_with("' file not found") ||
                                Start == "reference to __host__ function " ||
                                any_of(Error.Notes, SaysHostOnly)))
    return Rest.split('\'').first;
  if (const RemovedApi *Api = findRemovedApi(Rest.split('\'').first);
      Api && Api->Kind == RemovedApi::Signature && isCompileError(Error) &&
      Start == "no matching function for call to ")
    return Api->Name;
  return missingName(Error);
}

static bool hasWord(StringRef Text, StringRef Word) {
  for (; !Text.empty(); Text = Text.drop_while(isInName).drop_until(isInName))
    if (Text.take_while(isInName) == Word)
      return true;
  return false;
}

static bool isInQualifiedName(char C) { return isInName(C) || C == ':'; }

/// Whether \p Text, which starts with a callee, ends within its arguments.
static bool endsInArguments(StringRef Text) {
  Text = Text.drop_while(isInQualifiedName).ltrim();
  int Depth = 0;
  for (const char C : Text) {
    Depth += (C == '(') - (C == ')');
    if (Depth <= 0)
      return false;
  }
  return true;
}

/// \p F is on the line of \p Error, in the file whose contents are \p Text.
static bool explains(const Finding &F, const Finding &Error, StringRef Text) {
  // The finding starts at the qualifier of `::atomicAdd`, the error after it.
  constexpr unsigned QualifierLength = 2;
  const unsigned At = F.Main.Where.Offset, ErrorAt = Error.Main.Where.Offset;
  const StringRef Said = Error.Main.Text, Subject = F.Main.Text;
  if (F.Check == AtomicCheck)
    return ErrorAt - At <= QualifierLength && Said.contains("'atomic");
  if (F.Check == IntrinsicCheck && Subject.starts_with("this "))
    return Said.starts_with("redefinition of ");
  if (F.Check != RemovedApiCheck &&
      (F.Check != IntrinsicCheck || Error.Targets.empty() ||
       !is_contained(F.Targets, Error.Targets.front())))
    return false;
  // With wmma go the variables of its types. One finding stands for the line,
  // and any other error on it shows in the host's pass.
  if (F.Check == IntrinsicCheck && Subject.starts_with("wmma"))
    return true;

  // The error for `::cudaMemAdvise(...)` starts at the qualifier.
  if (ErrorAt < At && Text.slice(ErrorAt, At) != "::")
    return false;
  const StringRef Between = Text.slice(At, ErrorAt), Name = missingName(Error);
  // In the body of a macro, every error is at the macro's name.
  if (all_of(Between, isInQualifiedName) && !Said.starts_with("expected "))
    return Name.empty() || hasWord(Subject.split(';').first, Name);
  // What a call's signature lacks shows at its arguments.
  if (Subject.starts_with("this form of"))
    return Name.empty() && endsInArguments(Between) &&
           !Said.starts_with("expected ");
  // In `cudaOutputMode *mode;` the variable is lost with its type, and clang
  // reads `texture<float, 2> t` as comparisons.
  static const Regex Declaration(
      R"(^[[:alnum:]_:]+ *(<[^;]*|( |\*|&|const)+)$)");
  return Declaration.match(Between) && !Subject.contains("cudaDeviceProp::") &&
         (Name.empty() ? Said.starts_with("expected ")
                       : !Between.contains('<') || Between.contains('>'));
}

bool isDeviceCallOnHost(const Finding &F) {
  const auto SaysSo = [](const Message &M) {
    return StringRef(M.Text).ends_with(
        "__device__ function from __host__ function");
  };
  return isCompileError(F) && any_of(F.Notes, SaysSo);
}

void dropExplainedErrors(std::vector<Finding> &Findings,
                         vfs::FileSystem &Files) {
  StringMap<std::unique_ptr<MemoryBuffer>> Texts;
  const auto TextOf = [&](const Finding &F) {
    const auto [Entry, IsNew] = Texts.try_emplace(F.Main.Where.File);
    if (IsNew)
      if (auto Text = Files.getBufferForFile(Entry->first()))
        Entry->second = std::move(*Text);
    return Entry->second ? Entry->second->getBuffer() : "";
  };
  const auto LineOf = [&](const Finding &F) {
    const Span &At = F.Main.Where;
    return std::pair(At.File, TextOf(F).rfind('\n', At.Offset));
  };
  if (none_of(Findings, isCompileError))
    return;
  std::map<std::pair<std::string, size_t>, std::vector<Finding>> Checked;
  for (const Finding &F : Findings)
    if (!isCompileError(F))
      Checked[LineOf(F)].push_back(F);
  // That finding is at the parameter, and the errors are at the calls.
  if (any_of(Findings, [](const Finding &F) {
        return F.Check == RemovedApiCheck &&
               StringRef(F.Main.Text).contains("no plain device_vector");
      }))
    erase_if(Findings, isOfOldAllocator);
  erase_if(Findings, [&](const Finding &Error) {
    return isCompileError(Error) &&
           any_of(Checked[LineOf(Error)], [&](const Finding &F) {
             return explains(F, Error, TextOf(F));
           });
  });
}

} // namespace cuda_tidy
