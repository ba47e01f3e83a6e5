// Runs tasks in processes of their own, so that a crash costs one task.

#ifndef CUDA_TIDY_RUN_WORKERS_H
#define CUDA_TIDY_RUN_WORKERS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <chrono>

namespace cuda_tidy {

struct WorkerLimits {
  unsigned Processes = 1;
  /// Zero for no limit.
  std::chrono::duration<double> Timeout{0};
  /// How many bytes all may use together. Zero for no limit.
  uint64_t Memory = 0;

  /// How many may run at once, if one has been seen to take \p Peak bytes.
  unsigned processes(uint64_t Peak = 0) const;
};

/// The bytes that this machine and container have free; zero if not known.
uint64_t freeMemory();

/// Starts the message about a child that died.
constexpr llvm::StringLiteral CrashPrefix = "the analysis crashed (";

/// Calls \p Work for each index below \p Count in a child, and \p Done in this
/// process with what it returned, or with how the child came to its end.
void runInWorkers(
    size_t Count, WorkerLimits Limits,
    llvm::function_ref<std::string(size_t)> Work,
    llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done);

/// Lets a closed pipe or a size limit fail a write, and not end the process.
void surviveClosedStreams();

/// Holds back Ctrl-C and its like until \p Work has returned.
void runUninterrupted(llvm::function_ref<void()> Work);

} // namespace cuda_tidy

#endif
