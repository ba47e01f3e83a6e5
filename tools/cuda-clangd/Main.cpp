// clangd, with the CUDA checks and nvcc's commands. Hooks.cpp joins the two.

#include "parse/Job.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace clang::clangd {

int clangdMain(int Count, char *Arguments[]);

namespace remote {

/// Replaces the remote index's client, which would need gRPC. Clangd's own
/// returns a pointer to an index, and null if it was built without.
// NOLINTNEXTLINE(misc-use-internal-linkage)
std::unique_ptr<char> getClient(StringRef Address, StringRef) {
  errs() << "cuda-clangd has no remote index; ignoring " << Address << "\n";
  return nullptr;
}

} // namespace remote
} // namespace clang::clangd

int main(int Count, char *Arguments[]) {
  // Clangd would look for clang's headers beside this program. An option that
  // the user gives comes later, and wins.
  std::string Resources =
      ("--resource-dir=" + cuda_tidy::resourceFolder()).str();
  std::vector<char *> Line(Arguments, Arguments + Count + 1);
  Line.insert(Line.begin() + 1, Resources.data());
  return clang::clangd::clangdMain(Count + 1, Line.data());
}
