// The input's first line names a kind of file, and the rest is its text: a
// Makefile, CMakeLists.txt, setup.py, build.ninja, a wrapper.py, or else a
// build's log.

#include "Harness.h"
#include "link/PythonPlace.h"
#include "project/BuildLog.h"
#include "project/Ninja.h"
#include "project/stated/Stated.h"

using namespace llvm;

namespace cuda_tidy {

/// Asks about each line, and each argument that it may pass.
static bool readWrapper(StringRef Text) {
  const std::vector<PythonLine> Module = parsePython(Text);
  bool Guarantees = false;
  for (size_t Line = 0; Line < Module.size(); ++Line) {
    const PythonPlace Place{Module, Line};
    Guarantees |= Place.hasDeviceSet();
    const PythonTokens Rest =
        splitAt(Place.tokens()
                    .drop_until([](auto &Each) { return Each.is("("); })
                    .drop_while([](auto &Each) { return Each.is("("); }),
                ")")
            .first;
    for (const PythonTokens Argument : commaItems(Rest)) {
      Guarantees |= Place.isDense(Argument);
      Guarantees |= Place.isGradient(Argument);
    }
  }
  return Guarantees;
}

bool parseInput(StringRef Input) {
  // A mutated path must not make a reader walk the machine's own folders.
  if (Input.contains('/') || Input.contains(".."))
    return false;
  const auto [Kind, Text] = Input.split('\n');
  if (Kind == "wrapper.py")
    return readWrapper(Text);
  const std::string File =
      scratchFile(Kind == "CMakeLists.txt" ? "CMakeLists.txt" : "input", Text);
  if (Kind == "build.ninja") {
    const auto Commands = expectedToOptional(commandsInNinjaFile(File));
    return Commands && !Commands->empty();
  }
  if (Kind != "Makefile" && Kind != "CMakeLists.txt" && Kind != "setup.py")
    return !commandsInLog(Text, "/").empty();

  const StatedBuild Build =
      Kind == "Makefile"   ? readMakefile(File)
      : Kind == "setup.py" ? readSetupPy(File)
                           : readCMakeLists(File, llvm::VersionTuple(13, 0));
  for (const Compilation &C : Build.Compilations)
    require(none_of(C.Flags.Macros, isUnknown), "no unknown text is passed on");
  return any_of(Build.Compilations, [](auto &C) { return C.IsCuda; });
}

} // namespace cuda_tidy
