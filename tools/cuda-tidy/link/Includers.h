// Who includes a header, by the text of the project's files and in any branch.

#ifndef CUDA_TIDY_LINK_INCLUDERS_H
#define CUDA_TIDY_LINK_INCLUDERS_H

#include "command/Command.h"
#include "llvm/ADT/StringMap.h"

namespace cuda_tidy {

class Includers {
public:
  /// Reads the sources and headers below \p Project.
  explicit Includers(llvm::StringRef Project);

  /// False if a folder could not be read.
  bool isComplete() const { return IsComplete; }

  /// The files that may include \p Header, directly or not. No search path is
  /// known, so an `#include` counts if its name is an end of the path, unless
  /// it is quoted and finds another file beside its includer.
  const Strings &of(const std::string &Header);

  /// The files that have \p Text, other than as a part of a longer word.
  const Strings &spelling(llvm::StringRef Text);

private:
  struct Directive {
    std::string In, Name;
    /// The file, if it is found before any search path is tried.
    std::string Beside;
  };

  /// By the last part of the file's name.
  llvm::StringMap<std::vector<Directive>> Directives;
  llvm::StringMap<Strings> Known, Spelling;
  Strings Files;
  bool IsComplete;
};

} // namespace cuda_tidy

#endif
