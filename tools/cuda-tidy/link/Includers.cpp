#include "link/Includers.h"
#include "project/Sources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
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
  Files = All.value_or(Listing()).Files;
  for (const std::string &File : Files)
    for (const IncludeLine &Line :
         includeLinesOf(textOfFile(File).value_or(""))) {
      StringRef Name = Line.Name;
      while (Name.consume_front("../") || Name.consume_front("./"))
        ;
      Directive Each{identityOf(File), ("/" + Name).str(), ""};
      // Through a link, a file has other neighbours.
      if (const std::string Near =
              (sys::path::parent_path(File) + "/" + Line.Name).str();
          !Line.IsAngled && !is_contained(All->Aliased, Each.In) &&
          sys::fs::is_regular_file(Near)) {
        Each.Beside = identityOf(Near);
        Name = Each.Beside;
      }
      Directives[sys::path::filename(Name)].push_back(Each);
    }
}

const Strings &Includers::spelling(StringRef Text) {
  const auto [Entry, IsNew] = Spelling.try_emplace(Text);
  if (!IsNew)
    return Entry->second;
  const auto IsInName = [](char C) { return isAlnum(C) || C == '_'; };
  for (const std::string &File : Files) {
    const std::string Whole = " " + textOfFile(File).value_or("") + " ";
    for (size_t At = Whole.find(Text); At != std::string::npos;
         At = Whole.find(Text, At + 1))
      if (!IsInName(Text.front()) ||
          !(IsInName(Whole[At - 1]) || IsInName(Whole[At + Text.size()]))) {
        Entry->second.push_back(identityOf(File));
        break;
      }
  }
  return Entry->second;
}

const Strings &Includers::of(const std::string &Header) {
  const auto [Entry, IsNew] = Known.try_emplace(Header);
  Strings &Found = Entry->second;
  if (!IsNew)
    return Found;
  StringSet<> Seen{Header};
  for (size_t Next = 0; Next <= Found.size(); ++Next) {
    const std::string Included = Next == 0 ? Header : Found[Next - 1];
    for (const auto &[In, Name, Beside] :
         Directives[sys::path::filename(Included)])
      if ((Beside.empty() ? StringRef(Included).ends_with(Name)
                          : Beside == Included) &&
          Seen.insert(In).second)
        Found.push_back(In);
  }
  return Found;
}

} // namespace cuda_tidy
