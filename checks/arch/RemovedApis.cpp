#include "arch/RemovedApis.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"

namespace cuda_tidy {

/// For 12, or 12.4.
static constexpr ToolkitVersion releaseOf(double Number) {
  const auto Tenths = static_cast<unsigned>((Number + 0.01) * 10);
  return Tenths % 10 == 0 ? ToolkitVersion(Tenths / 10)
                          : ToolkitVersion(Tenths / 10, Tenths % 10);
}

constexpr RemovedApi RemovedRows[] = {
#define NAME(Name, Release, Advice)                                            \
  {RemovedApi::Plain, #Name, releaseOf(Release), Advice},
#define FUNCTOR(Name, Release, Advice)                                         \
  {RemovedApi::Plain,  #Name, releaseOf(Release), Advice, "", 0, 0,            \
   RemovedApi::Always, true},
#define RENAMED(Name, Release, New)                                            \
  {RemovedApi::Plain, #Name, releaseOf(Release), "use " #New, #New},
#define TEMPLATE(Name, Release, Advice)                                        \
  {RemovedApi::Template, #Name, releaseOf(Release), Advice},
#define FIELD(Name, Release, Advice)                                           \
  {RemovedApi::Field, #Name, releaseOf(Release), Advice},
#define HEADER(Name, Release, Advice)                                          \
  {RemovedApi::Header, Name, releaseOf(Release), Advice},
#define MOVED(Name, Release, New)                                              \
  {RemovedApi::Header, Name, releaseOf(Release), "include <" New ">", New},
#define CHANGED(Name, Release, Fewest, Most, When, Advice)                     \
  {RemovedApi::Signature, #Name, releaseOf(Release), Advice, "", Fewest, Most, \
   RemovedApi::When},
#include "arch/RemovedApis.def"
#define DECLARED(Name, Header)                                                 \
  {RemovedApi::NeedsInclude, "thrust::" #Name, releaseOf(12), "",              \
   "thrust/" Header},
#include "arch/ThrustHeaders.def"
    {RemovedApi::PointerField, "memoryType", releaseOf(11),
     "use 'type', which has values of its own for managed and for pageable "
     "memory"},
    {RemovedApi::PointerField, "isManaged", releaseOf(11),
     "compare 'type' with cudaMemoryTypeManaged"},
    {RemovedApi::OldDefault, "thrust::device_malloc_allocator", releaseOf(10.1),
     "", "thrust::device_allocator"},
};

llvm::ArrayRef<RemovedApi> removedApis() { return RemovedRows; }

llvm::ArrayRef<const RemovedApi *> removedApisNamed(llvm::StringRef Name) {
  static const auto ByName = [] {
    llvm::StringMap<llvm::SmallVector<const RemovedApi *, 1>> Map;
    for (const RemovedApi &Row : RemovedRows)
      Map[Row.unqualified()].push_back(&Row);
    return Map;
  }();
  if (const auto Found = ByName.find(Name); Found != ByName.end())
    return Found->second;
  return {};
}

const RemovedApi *findRemovedApi(llvm::StringRef Name) {
  for (const RemovedApi *Row : removedApisNamed(Name))
    if (Row->scope().empty())
      return Row;
  return nullptr;
}

const RemovedApi &deviceSideWait() {
  static constexpr RemovedApi Row{
      RemovedApi::DeviceCall, "cudaDeviceSynchronize", releaseOf(12),
      "move what follows into a kernel, and launch that into "
      "cudaStreamTailLaunch"};
  return Row;
}

const RemovedApi &oldDispatch() {
  static constexpr RemovedApi Row{RemovedApi::Plain,
                                  "DeprecatedTypeProperties",
                                  {},
                                  "PyTorch no longer dispatches on a tensor's "
                                  "'type()'; use 'scalar_type()'"};
  return Row;
}

} // namespace cuda_tidy
