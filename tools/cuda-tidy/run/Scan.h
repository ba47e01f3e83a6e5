// Runs only the preprocessor, to learn what a pass will read.

#ifndef CUDA_TIDY_RUN_SCAN_H
#define CUDA_TIDY_RUN_SCAN_H

#include "precompile/Layers.h"
#include "clang/Lex/DependencyDirectivesScanner.h"

namespace cuda_tidy {

struct Scan {
  /// Hashes of tokens with their places: the user's, and those of the watched
  /// headers. The first has `__CUDA_ARCH__` for the target's number.
  llvm::hash_code UserTokens = 0, LibraryTokens = 0;
  /// How often that number is a whole argument, and how often anything else.
  unsigned NumberArguments = 0, NumberOperands = 0;
  Conditionals::Questions Asked;
  /// Whether the targets differ in nothing but that number.
  bool OnlyUsesNumber = false;
  /// Whether anything outside the toolkit looked at the target.
  bool DependsOnPass = false;
  bool HasErrors = false;
  /// Only from a scan that reads the libraries.
  std::string LanguageFlags;
  std::vector<MovableInclude> Movable;
};

class Scanner {
public:
  /// With \p WatchesAll, every library header that names the target is watched.
  Scanner(Frontend &Clang, bool WatchesAll)
      : Clang(Clang), WatchesAll(WatchesAll) {}

  /// Reads only the directives of libraries, but for the \p Watched headers.
  Scan scan(Side S, llvm::ArrayRef<std::string> Watched = {});

  /// Much quicker, as it reads the user's files alone.
  Scan scanFrom(const Start &From, Side S);

  /// A library header's directives, which are read once for all sides.
  struct Header {
    llvm::SmallVector<clang::dependency_directives_scan::Token, 0> Tokens;
    llvm::SmallVector<clang::dependency_directives_scan::Directive, 0>
        Directives;
  };

private:
  Frontend &Clang;
  bool WatchesAll;
  llvm::StringMap<Header> Headers;
};

} // namespace cuda_tidy

#endif
