// Writes a compilation database that stock clang-tidy and clangd can read.

#ifndef CUDA_TIDY_STOCK_STOCKDATABASE_H
#define CUDA_TIDY_STOCK_STOCKDATABASE_H

#include "Session.h"

namespace cuda_tidy {

struct EmittedDatabase {
  std::string Path;
  size_t Entries = 0;
  /// The commands that could not be translated, and were left out.
  std::vector<Outcome> Failures;
};

/// Writes under Given.EmitFolder; nothing, if no command can be translated.
llvm::Expected<EmittedDatabase>
emitDatabase(Options Given, const Configuration &Config, const Inputs &Found);

} // namespace cuda_tidy

#endif
