// Runs a program for one block of a grid, all threads in step, with what
// is not known left open. What it shows has a thread and an iteration to its
// name.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_SIMULATOR_H
#define CUDA_TIDY_ANALYSIS_DEVICE_SIMULATOR_H

#include "analysis/device/Accesses.h"
#include "analysis/device/Lanes.h"
#include "analysis/device/Slice.h"

namespace cuda_tidy {

/// A kernel's parameter and the offset of a field in it, or 0 for a scalar.
using ParameterPart = std::pair<const clang::VarDecl *, int64_t>;

/// What \p T is of a parameter, if it is a variable or a field of one.
inline ParameterPart parameterPartOf(const Term &T) {
  return T.Kind == Op::Part && T.Operands[0]->Kind == Op::Uniform &&
                 llvm::isa_and_nonnull<clang::MemberExpr>(T.Origin)
             ? ParameterPart(T.Operands[0]->Variable, T.Value)
             : ParameterPart(T.Variable, 0);
}

struct BlockShape {
  std::array<unsigned, 3> Size{1, 1, 1};
  /// Whether a launch says so.
  bool IsKnown = false;

  /// The parameters that the launches agree on: a constant, or none for the
  /// block's width.
  std::map<const clang::VarDecl *, std::optional<int64_t>> Given = {};
  /// The same for the fields of structs among them.
  std::map<ParameterPart, int64_t> Fields = {};
  /// Those of the parameters that are set only to reach the other arm of a
  /// branch.
  llvm::SmallVector<const clang::VarDecl *, 2> Chosen = {};
  /// Those that decide the block or the launch too, and so cannot be chosen
  /// freely.
  llvm::SmallVector<const clang::VarDecl *, 1> Tied = {};
  /// What holds of a parameter or a field in every launch.
  std::map<const clang::ValueDecl *, Fact> Known = {};
  /// Whether every launch computes a grid that grows with the data.
  bool GridFollowsData = false;
  /// The block that is run, and the grid's size, which is 0 where not known.
  std::array<unsigned, 3> Index{}, Grid{};
  /// Two parameters that are given one pointer, or nulls.
  std::array<const clang::VarDecl *, 2> SamePointers{};

  /// The value of \p T if it is computed from what the kernel is given.
  std::optional<int64_t> numberOf(const Term &T, unsigned Depth = 0) const;

  unsigned threads() const { return Size[0] * Size[1] * Size[2]; }
  /// `threadIdx` of the thread with that rank.
  std::array<unsigned, 3> indexOf(unsigned Thread) const {
    return {Thread % Size[0], Thread / Size[0] % Size[1],
            Thread / Size[0] / Size[1]};
  }
};

/// What an analysis looks at in a simulation.
class Observer {
public:
  virtual ~Observer() = default;

  /// Only what these steps depend on is computed.
  virtual bool watches(const Step &S) const = 0;
  /// Called for those steps and the branches that they depend on, unless no
  /// thread can run them.
  virtual void visit(const Step &S, const Lanes &Active) = 0;
  /// Whether the first few iterations of a costly loop show all that it looks
  /// for.
  virtual bool needsOnlyStart() const { return false; }
  /// Called when the later iterations of \p Loop are left out.
  virtual void cut(const Step & /*Loop*/) {}
};

class Simulator {
public:
  Simulator(const Program &Code, const BlockShape &Shape);

  /// Simulation if it ran out of its budget before the end, else none.
  [[nodiscard]] GapCause run(Observer &By);

  // For the observer.
  const Lanes &valueOf(const Term &T);
  /// In bytes from its base. Unknown unless it is a number.
  Lanes offsetOf(const Access &A);
  /// The address if the summand \p Chosen, which is not known, is \p Value.
  Lanes addressWith(const Access &A, const Term &Chosen, int64_t Value = 1);
  /// Whether some open loop may have ended by now, with smaller sizes.
  bool isInAssumedIteration() const { return AssumedLoops > 0; }
  bool hasEnded() const;
  void spend(size_t Work) { Compute.Work += Work; }
  void stop() { HasStopped = true; }

  const Program &Code;
  const BlockShape &Shape;

private:
  struct Cached {
    Lanes Value;
    unsigned Iteration = 0;
  };

  void runSteps(unsigned Begin, unsigned End, const Lanes &Outer);
  void runLoop(unsigned Number, const Lanes &Entering);
  Lanes evaluate(const Term &T);
  Lanes ofOperands(const Term &T);

  Observer *Watcher = nullptr;
  std::optional<Slice> Needed;
  LaneArithmetic Compute;
  std::vector<Cached> Cache;
  /// A number for the present iteration of each open loop, that none had
  /// before.
  llvm::SmallVector<unsigned> Iterations{1};
  unsigned LastIteration = 1, AssumedLoops = 0;
  bool HasStopped = false;
};

} // namespace cuda_tidy

#endif
