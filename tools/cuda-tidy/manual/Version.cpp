#include "manual/Version.h"
#include "Options.h"
#include "command/Toolkit.h"

using namespace llvm;

namespace cuda_tidy {

void printVersion(StringRef CudaPath, raw_ostream &Out) {
  Out << "cuda-tidy version " << programVersion() << "\ntoolkit: ";
  if (Expected<Toolkit> Found = ToolkitFinder(CudaPath.str()).find({}))
    Out << "CUDA " << Found->Version << " in '" << Found->Root << "', from "
        << Found->Source << "\n";
  else
    Out << toString(Found.takeError()) << "\n";
}

} // namespace cuda_tidy
