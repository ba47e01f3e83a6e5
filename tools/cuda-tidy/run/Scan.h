// Runs only the preprocessor, to learn what a pass will read.

#ifndef CUDA_TIDY_RUN_SCAN_H
#define CUDA_TIDY_RUN_SCAN_H

#include "parse/Frontend.h"
#include "precompile/Movable.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include <map>

namespace cuda_tidy {

struct Scan {
  /// Of every token outside the toolkit, with its place.
  llvm::hash_code Tokens = 0;
  /// Whether anything outside the toolkit looked at the target.
  bool AsksForTarget = false;
  std::string LanguageFlags;
  std::vector<MovableInclude> Movable;
};

class Scanner {
public:
  explicit Scanner(Frontend &Clang) : Clang(Clang) {}

  /// Each side is scanned once.
  const Scan &scan(Side S);

  /// A library header's directives, which are read once for all sides.
  struct Header {
    llvm::SmallVector<clang::dependency_directives_scan::Token, 0> Tokens;
    llvm::SmallVector<clang::dependency_directives_scan::Directive, 0>
        Directives;
  };

private:
  Frontend &Clang;
  llvm::StringMap<Header> Headers;
  std::map<Side, Scan> Scans;
};

} // namespace cuda_tidy

#endif
