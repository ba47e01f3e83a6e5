// How the analysed code uses the text that a fix would change.

#ifndef CUDA_TIDY_RUN_TEXTUSES_H
#define CUDA_TIDY_RUN_TEXTUSES_H

#include "run/Finding.h"
#include "llvm/ADT/IntervalTree.h"
#include <set>

namespace cuda_tidy {

/// A TypedUse, in a form that outlives the parse.
struct TextUse {
  unsigned Begin = 0, End = 0;
  uint64_t Types = 0;
  std::vector<std::string> NamesOfDouble, NamesOfOthers;

  bool operator<(const TextUse &Other) const {
    return std::tie(Begin, End, Types, NamesOfDouble, NamesOfOthers) <
           std::tie(Other.Begin, Other.End, Other.Types, Other.NamesOfDouble,
                    Other.NamesOfOthers);
  }
};

UsesInFile packUses(std::string File, const std::set<TextUse> &Uses);

/// Finds uses by place. Only the files that are asked about are unpacked.
class UseIndex {
public:
  /// \p User names the source file that has \p Uses. Both must outlive this.
  void add(llvm::ArrayRef<UsesInFile> Uses, llvm::StringRef User);

  struct Entry {
    TextUse Use;
    llvm::StringRef User;
  };
  llvm::SmallVector<const Entry *> around(const Edit &E);

private:
  using Tree = llvm::IntervalTree<unsigned, size_t>;
  struct InFile {
    std::map<llvm::StringRef, llvm::StringRef> UserByBytes;
    std::vector<Entry> Entries;
    std::optional<Tree> Places;
  };

  Tree::Allocator Nodes;
  std::map<std::string, InFile> Files;
};

} // namespace cuda_tidy

#endif
