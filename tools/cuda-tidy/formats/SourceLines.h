// Turns offsets into lines and columns, reading each file once.

#ifndef CUDA_TIDY_FORMATS_SOURCELINES_H
#define CUDA_TIDY_FORMATS_SOURCELINES_H

#include "parse/Frontend.h"
#include "run/Finding.h"
#include "llvm/ADT/StringMap.h"

namespace cuda_tidy {

/// Both count from 1. Columns count code points, and no byte-order mark.
struct Position {
  unsigned Line = 1, Column = 1;
};

class SourceLines {
public:
  explicit SourceLines(FileSystem Files) : Files(std::move(Files)) {}

  Position positionOf(const std::string &File, unsigned Offset);

  /// Each with its line end. A file that cannot be read has one empty line.
  llvm::ArrayRef<llvm::StringRef> linesOf(const std::string &File);

  /// The index of the line that holds \p Offset, and its text before that.
  std::pair<size_t, llvm::StringRef> locate(const std::string &File,
                                            unsigned Offset);

private:
  struct Source {
    std::string Text;
    std::vector<llvm::StringRef> Lines;
  };

  const Source &read(const std::string &File);

  FileSystem Files;
  llvm::StringMap<Source> Known;
};

} // namespace cuda_tidy

#endif
