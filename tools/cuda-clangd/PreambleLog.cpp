#include "PreambleLog.h"
#include "analysis/code/Unit.h"
#include "analysis/preprocessor/Preamble.h"

using namespace clang;

namespace cuda_tidy {

constexpr StringRef LogMacro = "__cuda_tidy_preamble_log";

namespace {

/// Stored as the length of a token.
enum class Event : uint8_t {
  UserFile,
  IfTaken,
  IfSkipped,
  ElseTaken,
  ElseSkipped,
  Endif,
  MacroChanged,
  /// The next token holds where the use ends.
  MacroUsed,
  MacroUseEnd
};

class Recorder : public PPCallbacks {
public:
  explicit Recorder(Preprocessor &PP) : PP(PP), SM(PP.getSourceManager()) {}

  /// The unit's listeners come later, and so hear each event first.
  void start() { Shared = Unit::of(PP); }

  void store() {
    MacroInfo *Macro =
        PP.AllocateMacroInfo(SM.getLocForStartOfFile(PP.getPredefinesFileID()));
    Macro->setDefinitionEndLoc(Macro->getDefinitionLoc());
    Macro->setTokens(Log, PP.getPreprocessorAllocator());
    PP.appendDefMacroDirective(PP.getIdentifierInfo(LogMacro), Macro);
  }

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    const SourceLocation Start = SM.getLocForStartOfFile(File);
    if (Reason != LexedFileChangeReason::EnterFile ||
        !SM.getFileEntryRefForID(File) || Shared->toolkit().contains(Start))
      return;
    // Every parse must read the files in the log, so most libraries stay out.
    const bool IsUsers = Shared->toolkit().isUserCode(Start);
    if (IsUsers || SM.getBufferData(File).contains("__CUDA_ARCH"))
      Followed.insert(File);
    if (IsUsers && File != SM.getMainFileID())
      add(Event::UserFile, Start);
  }

  void If(SourceLocation Loc, SourceRange, ConditionValueKind Value) override {
    add(Value == CVK_True ? Event::IfTaken : Event::IfSkipped, Loc);
  }
  void Ifdef(SourceLocation Loc, const Token &,
             const MacroDefinition &Macro) override {
    add(Macro ? Event::IfTaken : Event::IfSkipped, Loc);
  }
  void Ifndef(SourceLocation Loc, const Token &,
              const MacroDefinition &Macro) override {
    add(Macro ? Event::IfSkipped : Event::IfTaken, Loc);
  }
  void Elif(SourceLocation Loc, SourceRange, ConditionValueKind Value,
            SourceLocation) override {
    add(Value == CVK_True ? Event::ElseTaken : Event::ElseSkipped, Loc);
  }
  void Elifdef(SourceLocation Loc, const Token &,
               const MacroDefinition &Macro) override {
    add(Macro ? Event::ElseTaken : Event::ElseSkipped, Loc);
  }
  void Elifdef(SourceLocation Loc, SourceRange, SourceLocation) override {
    add(Event::ElseSkipped, Loc);
  }
  void Elifndef(SourceLocation Loc, const Token &,
                const MacroDefinition &Macro) override {
    add(Macro ? Event::ElseSkipped : Event::ElseTaken, Loc);
  }
  void Elifndef(SourceLocation Loc, SourceRange, SourceLocation) override {
    add(Event::ElseSkipped, Loc);
  }
  void Else(SourceLocation Loc, SourceLocation) override {
    add(Event::ElseTaken, Loc);
  }
  void Endif(SourceLocation Loc, SourceLocation) override {
    add(Event::Endif, Loc);
  }
  void MacroDefined(const Token &Name, const MacroDirective *) override {
    if (any(Shared->conditionals().openBranches()))
      add(Event::MacroChanged, Name.getLocation(), Name.getIdentifierInfo());
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &,
                      const MacroDirective *) override {
    MacroDefined(Name, nullptr);
  }
  void MacroExpands(const Token &Name, const MacroDefinition &,
                    SourceRange Range, const MacroArgs *) override {
    const CharSourceRange Use = SM.getExpansionRange(Range);
    if (!Followed.contains(SM.getFileID(Use.getBegin())) ||
        PP.isParsingIfOrElifDirective() ||
        !any(Shared->conditionals().touching(Range)))
      return;
    add(Event::MacroUsed, Use.getBegin(), Name.getIdentifierInfo());
    add(Event::MacroUseEnd, Use.getEnd());
  }

private:
  void add(Event What, SourceLocation Loc, IdentifierInfo *Name = nullptr) {
    if (!Followed.contains(SM.getFileID(Loc)))
      return;
    Token &Entry = Log.emplace_back();
    Entry.startToken();
    Entry.setKind(Name ? tok::identifier : tok::unknown);
    Entry.setIdentifierInfo(Name);
    Entry.setLocation(Loc);
    Entry.setLength(static_cast<unsigned>(What));
  }

  Preprocessor &PP;
  const SourceManager &SM;
  std::shared_ptr<Unit> Shared;
  llvm::DenseSet<FileID> Followed;
  std::vector<Token> Log;
};

} // namespace

std::function<void()> recordPreamble(Preprocessor &PP) {
  auto Owned = std::make_unique<Recorder>(PP);
  Recorder &Listener = *Owned;
  PP.addPPCallbacks(std::move(Owned));
  Listener.start();
  return [&Listener] { Listener.store(); };
}

void replayPreamble(Preprocessor &PP) {
  const MacroInfo *Log = PP.getMacroInfo(PP.getIdentifierInfo(LogMacro));
  if (!Log)
    return;
  // The checks find this unit, which the preprocessor keeps alive.
  Unit::of(PP);
  PPCallbacks &Listener = *PP.getPPCallbacks();
  const SourceManager &SM = PP.getSourceManager();
  std::vector<FileID> Files;
  const Token *Previous = nullptr;
  for (const Token &Entry : Log->tokens()) {
    const SourceLocation Loc = outOfPreamble(Entry.getLocation(), SM);
    const auto What = static_cast<Event>(Entry.getLength());
    const auto Value = What == Event::IfTaken || What == Event::ElseTaken
                           ? PPCallbacks::CVK_True
                           : PPCallbacks::CVK_False;
    switch (What) {
    case Event::UserFile:
      Files.push_back(SM.getFileID(Loc));
      break;
    case Event::IfTaken:
    case Event::IfSkipped:
      Listener.If(Loc, {}, Value);
      break;
    case Event::ElseTaken:
    case Event::ElseSkipped:
      Listener.Elif(Loc, {}, Value, {});
      break;
    case Event::Endif:
      Listener.Endif(Loc, {});
      break;
    case Event::MacroChanged:
      Listener.MacroDefined(Entry, nullptr);
      break;
    case Event::MacroUsed:
      break;
    case Event::MacroUseEnd:
      Listener.MacroExpands(*Previous, {}, {Previous->getLocation(), Loc},
                            nullptr);
      break;
    }
    Previous = &Entry;
  }
  setPreambleFiles(std::move(Files));
}

} // namespace cuda_tidy
