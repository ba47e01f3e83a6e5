// What a job reads of libraries on each side: its scans and its layers.

#ifndef CUDA_TIDY_RUN_LIBRARIES_H
#define CUDA_TIDY_RUN_LIBRARIES_H

#include "cache/Snapshot.h"
#include "run/Scan.h"
#include <map>

namespace cuda_tidy {

class Libraries {
public:
  /// Without \p Cache there are no layers.
  Libraries(const Job &J, const llvm::IntrusiveRefCntPtr<Snapshot> &Files,
            const Store *Cache, bool WatchesAll)
      : Clang(J, Files), Scans(Clang, WatchesAll), Files(*Files), Cache(Cache) {
  }

  /// Loads or builds them, once.
  llvm::ArrayRef<Layer> layersOf(Side S);

  /// Reads the libraries too. Each side is scanned once, unless \p Watched
  /// grows.
  const Scan &wholeScan(Side S, llvm::ArrayRef<std::string> Watched = {});

  /// Takes the libraries as the first target has them, if that saves time.
  /// Right unless the user's code uses a macro of theirs that depends on the
  /// side.
  const Scan &quickScan(Side S);

  /// The first target's layers, if every side has the same includes.
  std::optional<Start> shared();

  /// Frees the layers that are not the first target's.
  void releaseOtherSides();

private:
  std::pair<std::string, std::vector<MovableInclude>> includesOf(Side S);

  /// It has no patches, so that places in the text stay comparable.
  Frontend Clang;
  Scanner Scans;
  Snapshot &Files;
  const Store *Cache;
  std::map<Side, std::vector<Layer>> Layers;
  std::map<std::pair<Side, size_t>, Scan> Whole;
  std::map<Side, Scan> Quick;
};

} // namespace cuda_tidy

#endif
