#include "parse/NvccMacros.h"
#include "analysis/code/ToolkitHeaders.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cuda_tidy {

std::string gccFolder(const HeaderSearchOptions &Search) {
  // Clang spells it /usr/lib/gcc/TRIPLE/VERSION/../../../../include.
  for (const HeaderSearchOptions::Entry &Folder : Search.UserEntries)
    if (const size_t End =
            Folder.Path.find("/..", Folder.Path.find("/lib/gcc/"));
        End != StringRef::npos)
      return Folder.Path.substr(0, End);
  return "";
}

namespace {

/// Whose file is being read. Each sees more of nvcc than the one before.
enum class Reader : uint8_t { Toolkit, Library, User };

class NvccMacros : public PPCallbacks {
public:
  NvccMacros(const Job &J, Preprocessor &PP);

  void LexedFileChanged(FileID File, LexedFileChangeReason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override;
  void MacroDefined(const Token &Name, const MacroDirective *Macro) override;
  /// A parse that goes on from a precompiled header starts as any other.
  void EndOfMainFile() override {
    if (PP.TUKind == TU_Prefix)
      switchTo(Reader::Toolkit, PP.getSourceManager().getLocForEndOfFile(
                                    PP.getSourceManager().getMainFileID()));
  }

private:
  /// A macro with one definition below \p From and another from there on.
  struct Switched {
    IdentifierInfo *Name;
    Reader From;
    /// The definition that is not in force; null for undefined.
    MacroInfo *Other;
  };

  void add(Reader From, StringRef Name, std::optional<unsigned> Value);
  void switchTo(Reader Next, SourceLocation At);
  void showCudaVersionToAll();

  Preprocessor &PP;
  ToolkitHeaders Toolkit;
  std::vector<Switched> Macros;
  Reader Current = Reader::Toolkit;
};

} // namespace

void NvccMacros::add(Reader From, StringRef Name,
                     std::optional<unsigned> Value) {
  MacroInfo *Definition = nullptr;
  if (Value) {
    Token Number;
    Number.startToken();
    Number.setKind(tok::numeric_constant);
    PP.CreateString(std::to_string(*Value), Number);
    Definition = PP.AllocateMacroInfo(Number.getLocation());
    Definition->setDefinitionEndLoc(Number.getLocation());
    Definition->setTokens(Number, PP.getPreprocessorAllocator());
  }
  IdentifierInfo *Identifier = PP.getIdentifierInfo(Name);
  if (llvm::none_of(Macros, [&](auto &M) { return M.Name == Identifier; }))
    Macros.push_back({Identifier, From, Definition});
}

NvccMacros::NvccMacros(const Job &J, Preprocessor &PP) : PP(PP), Toolkit(PP) {
  for (const auto &[Name, Value] : macrosOfNvcc(J))
    add(Reader::Library, Name, Value);
  add(Reader::Library, "__NVCC__", 1);
  add(Reader::Library, "__NVCC_DIAG_PRAGMA_SUPPORT__", 1);
  if (J.Cuda->Version >= ToolkitVersion(12, 8))
    add(Reader::Library, "__CUDACC_DEVICE_ATOMIC_BUILTINS__", 1);

  // CCCL wants it from clang's wrapper; under nvcc it comes with cuda.h.
  if (J.isCuda())
    add(Reader::Library, "CUDA_VERSION", std::nullopt);

  // Libraries keep seeing clang, as they use its builtins in place of GCC's.
  add(Reader::User, "__CUDA__", std::nullopt);
  add(Reader::User, "__NVPTX__", std::nullopt);
  VersionTuple Gcc;
  if (J.Compile.HasClangHost ||
      Gcc.tryParse(llvm::sys::path::filename(
          gccFolder(PP.getHeaderSearchInfo().getHeaderSearchOpts()))))
    return;
  for (const StringRef Name :
       {"__clang__", "__clang_major__", "__clang_minor__"})
    add(Reader::User, Name, std::nullopt);
  add(Reader::User, "__GNUC__", Gcc.getMajor());
}

void NvccMacros::LexedFileChanged(FileID File, LexedFileChangeReason,
                                  SrcMgr::CharacteristicKind Kind, FileID,
                                  SourceLocation) {
  const SourceManager &SM = PP.getSourceManager();
  const SourceLocation Start = SM.getLocForStartOfFile(File);
  // Clang's own macros are defined in a buffer that has no file.
  const Reader Next = !SM.getFileEntryRefForID(File) || Toolkit.contains(Start)
                          ? Reader::Toolkit
                      : SrcMgr::isSystem(Kind) ? Reader::Library
                                               : Reader::User;
  // The real cuda.h may be in a precompiled header.
  if (File == SM.getMainFileID() && PP.isMacroDefined("__cuda_cuda_h__"))
    showCudaVersionToAll();
  switchTo(Next, Start);
}

void NvccMacros::showCudaVersionToAll() {
  llvm::erase_if(
      Macros, [](const Switched &M) { return M.Name->isStr("CUDA_VERSION"); });
}

void NvccMacros::switchTo(Reader Next, SourceLocation At) {
  for (Switched &Macro : Macros) {
    if ((Current >= Macro.From) == (Next >= Macro.From))
      continue;
    MacroInfo *Wanted = std::exchange(Macro.Other, PP.getMacroInfo(Macro.Name));
    if (Wanted)
      PP.appendDefMacroDirective(Macro.Name, Wanted);
    else if (Macro.Other)
      PP.appendMacroDirective(Macro.Name, new (PP.getPreprocessorAllocator())
                                              UndefMacroDirective(At));
  }
  Current = Next;
}

void NvccMacros::MacroDefined(const Token &Name, const MacroDirective *Macro) {
  const MacroInfo &Info = *Macro->getMacroInfo();
  // Defined a second time, by the real cuda.h, it is there for everybody.
  if (Name.getIdentifierInfo()->isStr("CUDA_VERSION") && Macro->getPrevious())
    showCudaVersionToAll();

  // nvcc preprocesses twice, so a macro may expand to a bare `#pragma unroll`.
  const ArrayRef<Token> Body = Info.tokens();
  if (Info.isObjectLike() && Body.size() > 1 && Body[0].is(tok::hash) &&
      Body[1].is(tok::identifier) &&
      Body[1].getIdentifierInfo()->isStr("pragma")) {
    MacroInfo *Empty = PP.AllocateMacroInfo(Info.getDefinitionLoc());
    Empty->setDefinitionEndLoc(Info.getDefinitionEndLoc());
    PP.appendDefMacroDirective(Name.getIdentifierInfo(), Empty);
  }
}

PPCallbacks &installNvccMacros(const Job &J, Preprocessor &PP) {
  auto Owned = std::make_unique<NvccMacros>(J, PP);
  PPCallbacks &Listener = *Owned;
  PP.addPPCallbacks(std::move(Owned));
  return Listener;
}

} // namespace cuda_tidy
