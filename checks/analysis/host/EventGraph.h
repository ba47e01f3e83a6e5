// What a function does to memory and to the GPU, and in which order.

#ifndef CUDA_TIDY_ANALYSIS_HOST_EVENTGRAPH_H
#define CUDA_TIDY_ANALYSIS_HOST_EVENTGRAPH_H

#include "analysis/host/Regions.h"
#include "llvm/ADT/BitVector.h"

namespace cuda_tidy {

struct MemoryUse {
  Address Where;
  /// The argument, or the element that is read or written.
  const clang::Expr *Written = nullptr;
  bool MayWrite = false;
  /// For a launch: the kernel's parameter, and the pointer's place in it.
  unsigned Parameter = 0;
  int64_t Offset = 0;
};

/// What a step means for the work and the errors before it.
struct Effects {
  enum LastErrorUse : uint8_t { Leaves, Clears, MayRead, Reads };
  enum CaptureUse : uint8_t { Continues, Begins, EndsUnchecked, EndsChecked };

  bool MayWait = false;
  bool OrdersStreams = false;
  LastErrorUse LastError = Leaves;
  /// The first thing that it does to a stream capture.
  CaptureUse Capture = Continues;

  static Effects ofUnknownCode() { return {true, false, MayRead}; }

  bool any() const {
    return MayWait || OrdersStreams || LastError != Leaves ||
           Capture != Continues;
  }
  void add(const Effects &Later) {
    MayWait |= Later.MayWait;
    OrdersStreams |= Later.OrdersStreams;
    LastError = std::max(LastError, Later.LastError);
    if (Capture == Continues)
      Capture = Later.Capture;
  }
};

struct Event {
  enum Kind : uint8_t {
    /// Only its effects are known.
    Step,
    ApiCall,
    Launch,
    /// A call that launches kernels and checks them, such as one of CUB's or
    /// Thrust's. One with no stream only says how much storage it needs.
    Algorithm,
    /// A load or a store by the function itself.
    Access,
    /// `free` or `delete`.
    HostRelease
  };

  Kind What = Step;
  /// In this function: the operation, or the call of the helper that does it.
  const clang::Expr *At = nullptr;
  /// The destination comes before the source.
  llvm::SmallVector<MemoryUse, 2> Uses = {};
  Effects Has = {};
  const ApiFunction *Api = nullptr;
  /// The allocator that it frees for, if it frees.
  Allocator Releases = Allocator::None;
  /// Set for work on the GPU; null for the default stream.
  std::optional<Address> Stream = std::nullopt;
  const Function *In = nullptr;
  /// The same event as the helper sees it.
  const Event *Inner = nullptr;
  const Event *Innermost = nullptr;
  /// What a launch runs; null if that is not known.
  const clang::FunctionDecl *Kernel = nullptr;

  /// The event in the function that spells it out.
  const Event &source() const { return Innermost ? *Innermost : *this; }
  const clang::CallExpr &call() const {
    return *llvm::cast<clang::CallExpr>(source().At);
  }
  const clang::FunctionDecl *kernel() const { return source().Kernel; }
  /// Whether it is a launch that the runtime's own function makes.
  bool isLaunchByFunction() const {
    return What == Launch && !Api &&
           !llvm::isa<clang::CUDAKernelCallExpr>(call());
  }
  bool does(Action A) const { return Api && Api->Does == A; }

  /// The argument of an API call that has this role, or null.
  const clang::Expr *argument(Role R) const;
};

/// What a call changes in memory that outlives it.
struct Summary {
  std::vector<std::pair<Address, Address>> Stores;
  std::vector<const Region *> Forgotten;
  bool ForgetsShared = false;
  Address Returned;
  /// The effects, and the first operations that no condition guards.
  std::vector<Event> Events;
};

class EventGraph {
public:
  using Test = llvm::function_ref<bool(const Event &)>;

  llvm::ArrayRef<Event> events() const { return Events; }
  const Summary &summary() const { return ForCallers; }

  /// The last event up to the end of \p E, which is a call or a lambda. Null
  /// if no path reaches it.
  const Event *endOf(const clang::Expr &E) const;

  struct Search {
    llvm::SmallVector<const Event *> Found;
    /// False if it grew too long, so that there may be more.
    bool IsComplete = true;
  };

  /// The wanted events that follow \p From with no barrier between on any path.
  Search following(const Event &From, Test IsWanted, Test IsBarrier) const;

  /// Whether a short path leads from \p From to \p To.
  bool leadsTo(const Event &From, const Event &To) const;

  /// Whether on some path after \p From the last error meets \p AtLeast before
  /// it is cleared.
  bool reachesLastError(const Event &From, Effects::LastErrorUse AtLeast) const;

  /// The nearest events after \p From that may read the last error before it is
  /// cleared. \p From is null for the start of the function.
  Search mayReadLastError(const Event *From, size_t Most) const;

  /// Whether on some path \p From lies in a stream capture whose end is
  /// checked.
  bool reachesCheckedCaptureEnd(const Event &From) const;

  /// Each pointer that is put in a variable or a field.
  std::vector<std::pair<const clang::ValueDecl *, Address>> Stored;
  /// The places in the code that Stored accounts for.
  llvm::DenseSet<const clang::Expr *> StoredAt;

private:
  friend class Interpreter;

  using Edges = std::vector<llvm::SmallVector<unsigned, 2>>;

  unsigned indexOf(const Event &E) const { return &E - Events.data(); }
  void link(unsigned From, unsigned To);
  /// The events that some path leads from to a wanted one, past no barrier.
  llvm::BitVector allBefore(Test IsWanted, Test IsBarrier) const;

  std::vector<Event> Events;
  Edges Next, Previous;
  llvm::DenseMap<const clang::Expr *, unsigned> Ends;
  Summary ForCallers;
  mutable std::map<Effects::LastErrorUse, llvm::BitVector> BeforeLastError;
  mutable llvm::BitVector BeforeCaptureEnd;
};

} // namespace cuda_tidy

#endif
