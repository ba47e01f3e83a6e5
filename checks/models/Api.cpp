#include "models/Api.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace cuda_tidy {

namespace {
enum LibraryIndex {
#define CUDA_LIBRARY(Name, ...) Name,
#include "models/Api.def"
};
} // namespace

static constexpr Library Libraries[] = {
#define CUDA_LIBRARY(Name, Title, Type, Success) {Title, #Type, #Success},
#include "models/Api.def"
};

bool Library::isRuntime() const { return this == &Libraries[Runtime]; }
bool Library::isDriver() const { return this == &Libraries[Driver]; }
ArrayRef<Library> allLibraries() { return Libraries; }
const Library &runtimeLibrary() { return Libraries[Runtime]; }

static constexpr std::pair<Space, StringRef> Allocators[] = {
#define CUDA_ALLOCATOR(Name, Memory, Release) {Space::Memory, Release},
#include "models/Api.def"
};

Space spaceOf(Allocator A) { return Allocators[unsigned(A)].first; }
StringRef releaseOf(Allocator A) { return Allocators[unsigned(A)].second; }

std::optional<unsigned> ApiFunction::find(Role First, Role Last) const {
  for (const auto [Index, R] : enumerate(Roles))
    if (First <= R && R <= Last)
      return Index;
  return std::nullopt;
}

static StringMap<SmallVector<ApiFunction, 1>> readTable() {
  // C++17 has no `using enum`.
  constexpr Role Other = Role::Other, Result = Role::Result,
                 Pointer = Role::Pointer, To = Role::To, ToHost = Role::ToHost,
                 ToDevice = Role::ToDevice, ToSymbol = Role::ToSymbol,
                 ToArray = Role::ToArray, From = Role::From,
                 FromHost = Role::FromHost, FromDevice = Role::FromDevice,
                 FromSymbol = Role::FromSymbol, FromArray = Role::FromArray,
                 Bytes = Role::Bytes, RowBytes = Role::RowBytes,
                 Offset = Role::Offset, Byte = Role::Byte, Kind = Role::Kind,
                 Flags = Role::Flags, Stream = Role::Stream;
  StringMap<SmallVector<ApiFunction, 1>> ByName;
  const auto Add = [&](StringRef Name, Action Does, Allocator Memory,
                       auto... Roles) {
    ByName[Name].push_back({Name, Does, Memory, {Roles...}});
  };
#define CUDA_API(Name, Does, ...)                                              \
  Add(#Name, Action::Does, Allocator::__VA_ARGS__);
#include "models/Api.def"
  return ByName;
}

const ApiFunction *findApi(StringRef Name, std::optional<unsigned> Parameters) {
  static const auto ByName = readTable();
  if (const auto Found = ByName.find(Name); Found != ByName.end())
    for (const ApiFunction &Row : Found->second)
      if (!Parameters || Row.Roles.size() == *Parameters)
        return &Row;
  return nullptr;
}

std::optional<int64_t> mostReportedAs(StringRef Name) {
#define CUDA_REPORT(Reporter, Most)                                            \
  if (Name == #Reporter)                                                       \
    return Most;
#include "models/Api.def"
  return std::nullopt;
}

SmallVector<StringRef> callsThatCreateStreams() {
  SmallVector<StringRef> All;
#define CUDA_API(Name, Does, ...)                                              \
  if (Action::Does == Action::CreatesStream)                                   \
    All.push_back(#Name);
#include "models/Api.def"
  return All;
}

ArrayRef<StringRef> callsThatMayFail() {
  static const auto Names = [] {
    SmallVector<StringRef> All;
#define CUDA_HINT(Name) All.push_back(#Name);
#define CUDA_API(Name, Does, ...)                                              \
  if (Action::Does == Action::Probes)                                          \
    All.push_back(#Name);
#include "models/Api.def"
    return All;
  }();
  return Names;
}

} // namespace cuda_tidy
