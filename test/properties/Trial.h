// One random case of a property test.

#ifndef CUDA_TIDY_TEST_PROPERTIES_TRIAL_H
#define CUDA_TIDY_TEST_PROPERTIES_TRIAL_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include <random>
#include <string>

namespace cuda_tidy {

/// A seed gives the same case everywhere, which the standard's distributions
/// and std::shuffle would not.
class Trial {
public:
  explicit Trial(unsigned Seed) : Seed(Seed), Engine(Seed) {}

  unsigned below(size_t Bound) { return Engine() % Bound; }
  bool oneIn(unsigned Count) { return below(Count) == 0; }

  template <class Range> auto pick(const Range &From) {
    return std::begin(From)[below(std::size(From))];
  }
  std::string pick(std::initializer_list<const char *> From) {
    return From.begin()[below(From.size())];
  }

  template <class Range> Range shuffled(Range Items) {
    llvm::shuffle(Items.begin(), Items.end(), Engine);
    return Items;
  }

  /// Ends the program, naming the seed, if the two differ.
  void expectSame(llvm::StringRef Property, llvm::StringRef Expected,
                  llvm::StringRef Found) const;

private:
  unsigned Seed;
  std::mt19937 Engine;
};

/// Replaces the file \p Name.
void replaceFile(llvm::StringRef Name, llvm::StringRef Text);

// Each may write files in the current folder.
void tryCommand(Trial &T);
void tryFacts(Trial &T);
void tryFixes(Trial &T);
void tryMerging(Trial &T);
void tryTargets(Trial &T);

} // namespace cuda_tidy

#endif
