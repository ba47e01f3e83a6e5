// Look-ups in the table of the host APIs.

#ifndef CUDA_TIDY_MODELS_API_H
#define CUDA_TIDY_MODELS_API_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace cuda_tidy {

/// An API whose functions return a status of its own.
struct Library {
  llvm::StringRef Title, StatusType, Success;

  bool isRuntime() const;
  bool isDriver() const;
};

llvm::ArrayRef<Library> allLibraries();
const Library &runtimeLibrary();

enum class Space : uint8_t { Unknown, Pageable, Pinned, Device, Managed };

enum class Allocator : uint8_t {
#define CUDA_ALLOCATOR(Name, ...) Name,
#include "models/Api.def"
};

Space spaceOf(Allocator A);

inline bool isCudas(Allocator A) { return A >= Allocator::Device; }

/// The function or operator that frees what \p A allocates.
llvm::StringRef releaseOf(Allocator A);

enum class Action : uint8_t {
  Allocates,
  Frees,
  Registers,
  Copies,
  Fills,
  CreatesStream,
  Waits,
  /// Its status is an answer, not a failure.
  Polls,
  /// Makes one stream wait for another; the host goes on.
  OrdersStreams,
  BeginsCapture,
  EndsCapture,
  TakesLastError,
  PeeksAtLastError,
  /// Fails in programs that go on to work well.
  Probes,
  /// Neither waits nor touches the user's memory.
  Returns,

  // Only for the user's own functions.
  Launches,
  /// Reads the last error, and acts on it.
  ChecksLastError,
  /// Acts on its own failure, so that its result need not be read.
  ChecksStatus
};

enum class Role : uint8_t {
  Other,
  /// Receives the new pointer or handle.
  Result,
  Pointer,
  /// On the side that Kind names, or on any.
  To,
  ToHost,
  ToDevice,
  ToSymbol,
  ToArray,
  From,
  FromHost,
  FromDevice,
  FromSymbol,
  FromArray,
  Bytes,
  RowBytes,
  /// Bytes into a symbol.
  Offset,
  /// The value that a fill repeats.
  Byte,
  Kind,
  Flags,
  Stream
};

struct ApiFunction {
  llvm::StringRef Name;
  Action Does;
  Allocator Memory;
  llvm::SmallVector<Role, 10> Roles;
  /// Whether it is the user's function, and not the toolkit's.
  bool IsWrapper = false;
  /// Whether the row tells only a part of what the function does.
  bool MayDoMore = false;

  /// The first parameter whose role is from \p First to \p Last.
  std::optional<unsigned> find(Role First, Role Last) const;
  std::optional<unsigned> find(Role R) const { return find(R, R); }

  std::optional<unsigned> destination() const {
    return find(Role::To, Role::ToArray);
  }
  std::optional<unsigned> source() const {
    return find(Role::From, Role::FromArray);
  }

  /// Whether to call it twice, or not at all, changes nothing.
  bool isQuery() const {
    return Does == Action::Polls || Does == Action::PeeksAtLastError;
  }
};

/// The row for \p Name, and for that number of \p Parameters if one is given.
const ApiFunction *findApi(llvm::StringRef Name,
                           std::optional<unsigned> Parameters = std::nullopt);

/// The most that the runtime reports in a field, an attribute or a function.
std::optional<int64_t> mostReportedAs(llvm::StringRef Name);

/// The probes and the hints: functions that fail in programs that work well.
llvm::ArrayRef<llvm::StringRef> callsThatMayFail();

llvm::SmallVector<llvm::StringRef> callsThatCreateStreams();

} // namespace cuda_tidy

#endif
