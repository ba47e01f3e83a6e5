// Decides which files are analysed, and with which commands.

#ifndef CUDA_TIDY_PROJECT_INPUTS_H
#define CUDA_TIDY_PROJECT_INPUTS_H

#include "command/CompileDatabase.h"
#include "llvm/ADT/StringMap.h"

namespace cuda_tidy {

struct InputRequest {
  /// Files and folders.
  Strings Paths;
  /// The value of -p, if any.
  std::string BuildPath;
  /// What follows `--`.
  std::optional<Strings> Flags;
  /// A step of a build gets a database of its own files, not of the project's.
  bool IsBuildStep = false;
  /// The values of --build-log and --cuda-path, if any.
  std::string BuildLog = {}, CudaPath = {};
};

struct Inputs {
  /// A path that does not exist gets a command too, so that it is reported.
  std::vector<clang::tooling::CompileCommand> Commands;
  /// Headers of a bare folder, and CUDA files that a database lacks. They need
  /// a parse of their own only if no other file includes them. `Heuristic`
  /// names the file whose flags one borrows.
  std::vector<clang::tooling::CompileCommand> Loose;
  /// The identities of those that a file includes in some branch.
  llvm::StringSet<> Parts;
  /// The identities of the CUDA files that the build files pass over.
  llvm::StringSet<> Unbuilt;
  /// Other files that a database lacks, which are only named.
  Strings Unlisted;
  /// What the user should know about the choice.
  Strings Remarks;
  /// The paths of the databases that were read.
  Strings Databases;
  /// The top of the project, where the other users of a header are looked for.
  /// Empty if only files were named.
  std::string Project;
  /// Whether these are all of its files.
  bool IsWholeProject = false;

  /// Whether any command comes from the project's files, and not its build.
  bool AreFlagsInferred = false;
  /// One line on where the commands come from, if the user has not said.
  std::string Origin;
  /// Those that were read to infer flags.
  Strings BuildFiles;
  /// The text of the headers that they would generate, by path.
  llvm::StringMap<std::string> Generated;
};

llvm::Expected<Inputs> findInputs(const InputRequest &Request);

} // namespace cuda_tidy

#endif
