// What bounds the time and the stack of the analyses. docs/bad-input.md says
// what the user sees at each.

#ifndef CUDA_TIDY_ANALYSIS_CODE_BUDGETS_H
#define CUDA_TIDY_ANALYSIS_CODE_BUDGETS_H

#include <cstddef>

namespace cuda_tidy::budget {

/// Variables and operators that are followed, by recursion, for one value.
constexpr unsigned ValueDepth = 256;
/// Terms that are visited for one fact. The rest count as unknown.
constexpr unsigned FactSteps = 2000;
/// Terms are walked by recursion. One that is higher becomes unknown.
constexpr unsigned TermHeight = 1000;

/// Calls that are inlined into each other in a kernel.
constexpr unsigned InlineDepth = 128;
/// Terms of a kernel: past the first no call is inlined, and past the second
/// the kernel is given up.
constexpr size_t InlinedTerms = 300'000, KernelTerms = 500'000;
/// Sets of parameter values that a kernel is simulated with, beside the usual.
constexpr size_t OtherArms = 24;
/// Launches of one kernel that are replayed.
constexpr size_t WitnessedLaunches = 256;
/// Accesses by single threads that are compared for races in global memory,
/// before fewer threads are.
constexpr size_t GlobalAccesses = 100'000;
/// Numbers that one simulation computes.
constexpr size_t SimulationSteps = 200'000'000;

/// Host functions that wait for the summary of a callee.
constexpr unsigned CallDepth = 256;
/// Callers or helpers that are asked, one inside another, about one call.
constexpr unsigned CallerDepth = 3;
/// Operations on a tensor that are followed back to where it was made.
constexpr unsigned TensorDepth = 32;
/// Statements run and pointers copied for one host function.
constexpr size_t HostSteps = 20'000'000;

} // namespace cuda_tidy::budget

#endif
