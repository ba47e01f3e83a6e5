#include "link/Includers.h"
#include "project/Sources.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cuda_tidy {

static bool mayInclude(StringRef Name) {
  return languageOfFile(Name) ||
         is_contained({".h", ".hh", ".hpp", ".hxx", ".inl", ".inc", ".ipp",
                       ".tpp", ".hip", ".mm"},
                      sys::path::extension(Name));
}

Includers::Includers(StringRef Project) {
  InstalledPackages Packages(*vfs::getRealFileSystem());
  Packages.claim(Project);
  const std::optional<Listing> All =
      expectedToOptional(sourcesIn(Project, Packages, mayInclude));
  IsComplete = All.has_value();
  for (const std::string &File : All.value_or(Listing()).Files)
    for (const IncludeLine &Line :
         includeLinesOf(textOfFile(File).value_or(""))) {
      StringRef Name = Line.Name;
      while (Name.consume_front("../") || Name.consume_front("./"))
        ;
      Directives[sys::path::filename(Name)].push_back(
          {identityOf(File), ("/" + Name).str()});
    }
}

const Strings &Includers::of(const std::string &Header) {
  const auto [Entry, IsNew] = Known.try_emplace(Header);
  Strings &Found = Entry->second;
  if (!IsNew)
    return Found;
  StringSet<> Seen{Header};
  for (size_t Next = 0; Next <= Found.size(); ++Next) {
    const std::string Included = Next == 0 ? Header : Found[Next - 1];
    for (const auto &[In, Name] : Directives[sys::path::filename(Included)])
      if (StringRef(Included).ends_with(Name) && Seen.insert(In).second)
        Found.push_back(In);
  }
  return Found;
}

} // namespace cuda_tidy
