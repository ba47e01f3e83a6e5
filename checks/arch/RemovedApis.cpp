#include "arch/RemovedApis.h"
#include "llvm/ADT/StringMap.h"

namespace cuda_tidy {

constexpr RemovedApi RemovedRows[] = {
#define NAME(Name, Release, Advice) {RemovedApi::Plain, #Name, Release, Advice},
#define RENAMED(Name, Release, New)                                            \
  {RemovedApi::Plain, #Name, Release, "use " #New, #New},
#define TEMPLATE(Name, Release, Advice)                                        \
  {RemovedApi::Template, #Name, Release, Advice},
#define FIELD(Name, Release, Advice)                                           \
  {RemovedApi::Field, #Name, Release, Advice},
#define HEADER(Name, Release, Advice)                                          \
  {RemovedApi::Header, Name, Release, Advice},
#define CHANGED(Name, Release, Fewest, Most, When, Advice)                     \
  {RemovedApi::Signature, #Name, Release, Advice, "", Fewest, Most,            \
   RemovedApi::When},
#include "arch/RemovedApis.def"
};

llvm::ArrayRef<RemovedApi> removedApis() { return RemovedRows; }

const RemovedApi *findRemovedApi(llvm::StringRef Name) {
  static const auto ByName = [] {
    llvm::StringMap<const RemovedApi *> Map;
    for (const RemovedApi &Row : RemovedRows)
      Map[Row.Name] = &Row;
    return Map;
  }();
  return ByName.lookup(Name);
}

} // namespace cuda_tidy
