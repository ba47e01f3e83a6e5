// Statements about functions that no single file can decide, such as "each
// caller of f reads the last error". They are plain data.

#ifndef CUDA_TIDY_ANALYSIS_LINK_CLAUSES_H
#define CUDA_TIDY_ANALYSIS_LINK_CLAUSES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include <functional>
#include <string>
#include <vector>

namespace cuda_tidy {

struct Premise {
  /// Which statement, about which function.
  std::string Key;
  /// The function's name, as files spell it.
  std::string Name;
  /// What it is taken to be if no file has a clause for it.
  bool IsAssumed = false;
  /// Whether it is about the function's callers, and not about its body.
  bool IsOfCallers = false;
  /// Whether it holds, if no file has a clause for it, where programReads does.
  bool FollowsProgram = false;
};

/// That the run has a `main`, and some file of it reads the last error.
const Premise &programReads();

/// Something that is true of each call from the project's Python code. No C++
/// file has a clause for it.
struct PythonClaim {
  /// The name that the function is bound to.
  llvm::StringRef Function;
  /// How many arguments a call of it may have.
  unsigned Fewest = 0, Most = 0;
  enum Kind : uint8_t {
    SetsDevice,
    GivesDense,
    /// It is not what autograd gave a `backward`, which may have any strides.
    /// This alone holds where no call is seen.
    GivesNoGradient
  };
  Kind What = SetsDevice;
  unsigned Argument = 0;

  Premise asPremise() const;
  static std::optional<PythonClaim> of(const Premise &P);
};

/// A statement holds if each of its clauses does: there is one for each call of
/// the function, or one for its body.
struct Clause {
  std::string Key;
  /// It holds if this does, or any premise.
  bool Holds = false;
  std::vector<Premise> AnyOf = {};
};

class Solver {
public:
  /// Whether a premise without clauses may count as it is assumed.
  explicit Solver(bool Assumes) : Assumes(Assumes) {}

  /// \p More must outlive this. Answers that were given stay as they are.
  void add(const Clause &More) { ByKey[More.Key].Clauses.push_back(&More); }

  bool holds(const Clause &C);

  /// Decides the claims about Python. Without it, they count as assumed.
  std::function<bool(const PythonClaim &)> AskPython;

  /// The note for a finding that \p C might have taken back; empty if \p C
  /// rests on no body that is out of sight.
  std::string assumptionOf(const Clause &C) const;

  /// Calls \p Visit for each premise that decides \p C, once.
  void forEachPremise(const Clause &C,
                      llvm::function_ref<void(const Premise &)> Visit);

private:
  bool holds(const Premise &P);

  struct Statement {
    llvm::SmallVector<const Clause *, 1> Clauses;
    std::optional<bool> Answer;
    bool IsVisited = false;
  };
  bool Assumes;
  llvm::StringMap<Statement> ByKey;
  unsigned Depth = 0;
};

} // namespace cuda_tidy

#endif
