#include "manual/Help.h"
#include "Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include <map>

using namespace llvm;

namespace cuda_tidy {

constexpr StringLiteral Introduction =
    R"(cuda-tidy checks CUDA code for every target GPU at once, and needs no GPU.

USAGE: cuda-tidy [OPTIONS] [FILE or FOLDER...] [-- [nvcc] FLAGS...]

Examples:
  cuda-tidy -p build                     all of build/compile_commands.json
  cuda-tidy --arch=sm_61,sm_86 kernels/  a folder, for these GPUs
  cuda-tidy sum.cu -- nvcc -Iinclude     a file, with nvcc's flags
  cuda-tidy -p build --diff              show the fixes; --fix applies them
  cuda-tidy --list-checks                the checks that are on
  cuda-tidy --explain cuda-double-math   what one of them finds, and why
  cuda-tidy -p build --warnings-as-errors='cuda-*'       fail on a finding

Silence a finding with // NOLINT(check-name). Settings go in .clang-tidy.
The exit status is 1 if a finding counts as an error, and 2 for bad usage or a
file that was not analysed.
)";

constexpr size_t NameWidth = 34, LineWidth = 80;

static void printWrapped(const cl::Option &O) {
  const bool IsShort = O.ArgStr.size() == 1;
  std::string Line = ((IsShort ? "  -" : "  --") + O.ArgStr).str();
  if (!O.ValueStr.empty())
    Line += ((IsShort ? " <" : "=<") + O.ValueStr + ">").str();
  Line.resize(std::max(Line.size(), NameWidth), ' ');
  for (const StringRef Word : split(O.HelpStr, ' ')) {
    if (Line.size() + 1 + Word.size() > LineWidth) {
      outs() << Line << "\n";
      Line.assign(NameWidth, ' ');
    }
    Line += (" " + Word).str();
  }
  outs() << Line << "\n";
}

void printHelp() {
  outs() << Introduction;
  const std::map<StringRef, const cl::Option *> ByName(
      cl::getRegisteredOptions().begin(), cl::getRegisteredOptions().end());
  const auto Groups = optionGroups();
  for (const cl::OptionCategory *Group : Groups) {
    outs() << "\n" << Group->getName() << ":\n";
    for (const cl::Option *O : make_second_range(ByName)) {
      if (!is_contained(O->Categories, Group) ||
          O->getOptionHiddenFlag() != cl::NotHidden)
        continue;
      // Clang-tidy breaks its own lines. IDEs look for its options' names here.
      if (Group == Groups.back())
        O->printOptionInfo(std::max(O->getOptionWidth(), NameWidth + 3));
      else
        printWrapped(*O);
    }
  }
  outs() << "\n--version prints the version. --help-hidden adds rarer options "
            "and the keys of\n.clang-tidy.\n";
}

} // namespace cuda_tidy
