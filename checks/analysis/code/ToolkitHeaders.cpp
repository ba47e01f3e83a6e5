#include "analysis/code/ToolkitHeaders.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cuda_tidy {

/// `/x/cuda` for the header `/cuda/std/version` at `/x/cuda/std/version`.
static StringRef topFolderOf(StringRef Header, StringRef Path) {
  for (size_t Up = std::max<size_t>(Header.count('/') - 1, 1); Up > 0; --Up)
    Path = llvm::sys::path::parent_path(Path);
  return Path;
}

ToolkitHeaders::ToolkitHeaders(Preprocessor &PP) : PP(PP) {
  const HeaderSearch &Search = PP.getHeaderSearchInfo();
  const auto AddFolder = [this](StringRef Folder) {
    if (!Folder.empty())
      Folders.push_back((Folder + llvm::sys::path::get_separator()).str());
  };
  AddFolder(realPath(Search.getHeaderSearchOpts().ResourceDir));
  // Real paths, since /usr/local/include often holds links to the toolkit's
  // headers beside other libraries' own. Many projects bring a newer CCCL,
  // which takes the place of the toolkit's.
  for (const DirectoryLookup &Folder : Search.search_dir_range())
    for (const StringRef Header :
         {"/cuda_device_runtime_api.h", "/cub/version.cuh", "/thrust/version.h",
          "/cuda/std/version", "/nv/target"})
      if (const std::string Real = realPath((Folder.getName() + Header).str());
          !Real.empty())
        AddFolder(topFolderOf(Header, Real));
}

std::string ToolkitHeaders::realPath(StringRef Path) const {
  SmallString<256> Real;
  if (Path.empty() ||
      PP.getFileManager().getVirtualFileSystem().getRealPath(Path, Real))
    return "";
  return std::string(Real);
}

bool ToolkitHeaders::contains(SourceLocation Loc) const {
  const SourceManager &SM = PP.getSourceManager();
  const FileID File = SM.getFileID(SM.getExpansionLoc(Loc));
  if (File.isInvalid() || File == SM.getMainFileID())
    return false;
  const auto [Entry, IsNew] = Known.try_emplace(File, false);
  if (const OptionalFileEntryRef Ref = SM.getFileEntryRefForID(File);
      IsNew && Ref)
    Entry->second = contains(*Ref);
  return Entry->second;
}

bool ToolkitHeaders::contains(FileEntryRef File) const {
  const StringRef Path = PP.getFileManager().getCanonicalName(File);
  return llvm::any_of(
      Folders, [&](StringRef Folder) { return Path.starts_with(Folder); });
}

bool ToolkitHeaders::isUserCode(SourceLocation Loc) const {
  return Loc.isValid() && !PP.getSourceManager().isInSystemHeader(Loc) &&
         !contains(Loc);
}

ToolkitVersion ToolkitHeaders::version() const {
  for (const StringRef Macro : {"CUDART_VERSION", "CUDA_VERSION"})
    if (const auto Value = macroIntegers(PP, Macro); Value.size() == 1)
      return toolkitNumbered(Value[0]);
  return newestToolkit();
}

SmallVector<unsigned> macroIntegers(Preprocessor &PP, StringRef Name) {
  SmallVector<unsigned> Values;
  const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Name));
  for (const Token &Tok : Macro ? Macro->tokens() : ArrayRef<Token>()) {
    if (Tok.is(tok::comma))
      continue;
    if (StringRef(PP.getSpelling(Tok)).getAsInteger(10, Values.emplace_back()))
      return {};
  }
  return Values;
}

} // namespace cuda_tidy
