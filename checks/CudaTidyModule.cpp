// Registers the checks with clang-tidy.

#include "CudaCheck.h"
#include "clang-tidy/ClangTidyModule.h"

using namespace clang::tidy;

namespace cuda_tidy {
namespace {

class CudaTidyModule : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
#define CUDA_CHECK(Class, Name, Kind)                                          \
  Factories.registerCheckFactory(Name, create##Class##Check);
#include "Checks.def"
  }
};

} // namespace

static const ClangTidyModuleRegistry::Add<CudaTidyModule>
    Registration("cuda-module", "Checks CUDA code against its target GPUs.");

} // namespace cuda_tidy
