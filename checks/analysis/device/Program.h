// A device function with its calls inlined, reduced to its accesses to memory,
// its barriers and its warp functions, each under a condition.

#ifndef CUDA_TIDY_ANALYSIS_DEVICE_PROGRAM_H
#define CUDA_TIDY_ANALYSIS_DEVICE_PROGRAM_H

#include "analysis/code/Unit.h"
#include "analysis/value/Term.h"
#include <map>

namespace cuda_tidy {

/// One inlined call, or the function that the program starts in.
struct Frame {
  const Function *Runs;
  const Frame *Caller;
  const clang::Stmt *Call;
  unsigned Depth = Caller ? Caller->Depth + 1 : 0;
};

struct Step {
  enum Kind : uint8_t {
    Read,
    Write,
    Atomic,
    Branch,
    Barrier,
    /// Code that is not seen, and may hold a barrier or write shared memory.
    Unseen,
    /// Brings the lanes of a warp together.
    WarpCall,
    /// Repeats the steps up to End.
    Loop
  };
  /// A local counts as memory only where its index is not constant, or an
  /// element that may be unset is read.
  enum Space : uint8_t { Shared, Global, Local };

  Kind What;
  const Frame *In;
  /// For a branch, the whole `if`, loop, `switch` or `?:`.
  const clang::Stmt *At;
  /// Whether a thread that runs the loop around it gets here in this iteration.
  const Term *Guard;
  /// The address, the branch's condition, a warp call's mask if it has one, or
  /// whether a thread is in the loop's iteration.
  const Term *Subject = nullptr;
  /// What is written, or what a shuffle sends.
  const Term *Value = nullptr;
  /// The loop step around it.
  std::optional<unsigned> Around = std::nullopt;

  unsigned Bytes = 0;
  Space Memory = Shared;
  bool IsVolatile = false;
  /// Whether the type of At says nothing of the access, as in `asm`.
  bool IsUntyped = false;
  /// Whether a barrier waits for the other blocks too.
  bool IsOfGrid = false;
  /// A branch's condition as it is written.
  const clang::Expr *Condition = nullptr;

  /// For a collective of CUB's: the address of its storage, of Bytes.
  const Term *Storage = nullptr;

  unsigned End = 0;
  std::vector<const Term *> Phis = {}, Results = {};

  /// What a branch tests, behind any negations.
  const Term &test() const;

  bool isAccess() const { return What <= Atomic; }
  bool isSharedAccess() const { return isAccess() && Memory == Shared; }
  /// Whether other threads of the block can tell that it has been run.
  bool concernsOthers() const {
    return isSharedAccess() || What == Barrier || What == WarpCall;
  }
  /// The statement of \p Outer's function that leads to this step, or null.
  const clang::Stmt *siteIn(const Frame *Outer) const;
};

/// Its step has the space, the width, the guard and the loop. For `s[2 * t +
/// 1]` on floats, the address is the base `s` plus the index `(2 * t + 1) * 4`.
struct Access {
  const Step *By;
  const Term *Base;
  /// The constant part, in bytes: a field, or a pointer such as `s + 64`.
  int64_t Offset;
  /// The other parts, in bytes.
  llvm::SmallVector<const Term *, 2> Indices;
  /// How many barriers come before it in the text.
  unsigned Phase;

  /// The variable, the kernel's parameter or the field of one that the memory
  /// is reached by; or null.
  const clang::ValueDecl *holder() const {
    const bool IsPart =
        Base->Kind == Op::Part && Base->Operands[0]->Kind == Op::Uniform;
    if (!IsPart && !Base->isGlobalPointer())
      return Base->Variable;
    return Base->holder() ? Base->holder() : Base->Operands[0]->Variable;
  }
};

/// What an index past a row of a shared array is replaced by.
constexpr int64_t PastRow = 1 << 20;

struct Program {
  const Function &root() const { return *Frames.front().Runs; }

  /// The branches that decide whether, and how often, a thread runs \p S.
  llvm::SmallVector<const Step *> controlsOf(const Step &S) const;
  /// Whether a test that is alike for the whole grid, such as of a flag among
  /// the parameters, can turn \p S off.
  bool isOptional(const Step &S) const;

  Terms Pool;
  std::deque<Frame> Frames;
  std::vector<Step> Steps;
  /// What it reads and writes, in the order of the steps.
  std::vector<Access> Accesses;
  /// How many steps come before each fence for the grid, and before each wait
  /// for the kernel in front. Neither matters to a simulation of one block.
  llvm::SmallVector<size_t, 1> GridFences, KernelWaits;
  /// The value of each expression of the root function that can be reached.
  llvm::DenseMap<const clang::Expr *, const Term *> Values;
  struct WrittenProduct {
    const Term *Value;
    const clang::BinaryOperator *At;
    const Function *In;
  };
  /// Of integers, in any frame.
  std::vector<WrittenProduct> Products;
  /// The local arrays, by their addresses.
  llvm::DenseMap<const Term *, const clang::VarDecl *> Arrays;
  /// The offset and the size of each write to them at a constant index, which
  /// is no step.
  llvm::DenseMap<const clang::VarDecl *,
                 llvm::SmallVector<std::pair<int64_t, int64_t>, 2>>
      SetAtConstants;
  /// What the scalars with no initialiser start with.
  llvm::DenseMap<const Term *, const clang::VarDecl *> Unset;
  /// What the text of its functions depends on.
  Varies Variation = Varies::Never;
  /// Why steps may be missing, or one's place or condition is unknown.
  GapCause Unfinished = GapCause::None;
};

/// Asks one question of the controls of many steps. After a run of early
/// returns they share most of their controls, which are looked at once.
class ControlSearch {
public:
  ControlSearch(const Program &Code, std::function<bool(const Step *)> Matches)
      : Code(Code), Matches(std::move(Matches)) {}

  /// Whether any branch of `controlsOf(S)` matches.
  bool finds(const Step &S);

private:
  const Program &Code;
  std::function<bool(const Step *)> Matches;
  /// Whether a matching branch is under each guard, or part of one.
  llvm::DenseMap<const Term *, bool> Known;
};

class Programs {
public:
  explicit Programs(Unit &U) : U(U) {}

  /// Null, with a gap on record, if \p F cannot be lowered. A kernel's
  /// parameters are uniform, and any other function's unknown.
  const Program *of(const Function &F);

  /// Those of the kernels, and of the device functions that nothing calls, that
  /// have shared memory, a barrier or a warp function.
  std::vector<const Program *> cooperative();

  /// Those of all kernels.
  std::vector<const Program *> ofKernels();

private:
  Unit &U;
  std::map<const Function *, std::pair<std::unique_ptr<Program>, GapCause>>
      Known;
};

} // namespace cuda_tidy

#endif
