// Keeps bytes on disk under a key. Whatever goes wrong is a miss.

#ifndef CUDA_TIDY_CACHE_STORE_H
#define CUDA_TIDY_CACHE_STORE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace cuda_tidy {

/// 32 hexadecimal digits that stand for \p Bytes.
std::string digestOf(llvm::StringRef Bytes);

class Store {
public:
  /// An empty \p Folder means the user's cache folder. Entries are those of
  /// these very \p Programs. Fails if others could write to the folder.
  static llvm::Expected<Store> open(std::string Folder, uint64_t MaxBytes,
                                    llvm::ArrayRef<std::string> Programs);

  struct Entry {
    std::unique_ptr<llvm::MemoryBuffer> File;
    llvm::StringRef Bytes, Digest;
  };

  std::optional<Entry> load(llvm::StringRef Key) const;

  /// A reader sees the whole entry or none of it. A failure costs only time.
  void save(llvm::StringRef Key, llvm::StringRef Bytes) const;

  /// Waits while another process does so for \p Key, so that it is done once.
  void runAlone(llvm::StringRef Key, llvm::function_ref<void()> Work) const;

  bool isWritable() const;

  /// Removes the entries that were used least recently, until the rest fit.
  void prune() const;

private:
  Store() = default;
  std::string pathOf(llvm::StringRef Key) const;

  std::string Folder, Version;
  uint64_t MaxBytes = 0;
};

} // namespace cuda_tidy

#endif
