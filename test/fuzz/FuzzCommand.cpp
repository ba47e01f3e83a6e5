// The input's first line is the command for `a.cu`, and the rest is the
// response file `a.rsp`.

#include "Harness.h"
#include "command/CompileDatabase.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cuda_tidy {

/// A mutated path must not make the translator read the machine's own files.
static bool mayReadElsewhere(StringRef Input) {
  std::string Bare = Input.str();
  erase_if(Bare,
           [](char C) { return is_contained({'"', '\'', '\\', '\0'}, C); });
  const auto Has = [&](StringRef Part) {
    return StringRef(Bare).contains(Part);
  };
  return Has("/") && (Has("@") || Has("optf") || Has("options-file"));
}

bool parseInput(StringRef Input) {
  if (mayReadElsewhere(Input))
    return false;
  const auto [Line, Responses] = Input.split('\n');
  const std::string File = scratchFile("a.rsp", Responses);

  const clang::tooling::CompileCommand Given(sys::path::parent_path(File),
                                             "a.cu", splitWords(Line), "");
  if (auto Step = Given; reduceToCompileStep(Step))
    require(compilesCuda(Step) && !Step.CommandLine.empty(),
            "the step that is kept compiles the file");
  const auto Result = expectedToOptional(translateCommand(Given));
  if (!Result)
    return false;
  require(Result->Compiler.empty() ||
              is_contained(Given.CommandLine, Result->Compiler),
          "the compiler is a word of the command");
  return true;
}

} // namespace cuda_tidy
