#include "Relay.h"
#include "SavedFindings.h"
#include "Severity.h"
#include "analysis/builds/Headers.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace cuda_tidy {

static cl::opt<bool> CheckOnSave(
    "check-on-save", cl::init(true),
    cl::desc(
        "After a save, run cuda-tidy for every target and the whole project"));

namespace {

struct Document {
  /// The parameters of clangd's latest `publishDiagnostics`.
  json::Object Published;
  bool AwaitsClangd = true, IsSavedEarly = false;
  SavedFindings Saved;
  /// The first save whose run reads the text as the editor has it.
  std::optional<unsigned> SameSince;
};

class Relay : public Transport, MessageHandler {
public:
  explicit Relay(std::unique_ptr<Transport> Editor)
      : Editor(std::move(Editor)) {}

private:
  void notify(StringRef Method, json::Value Params) override;
  void call(StringRef Method, json::Value Params, json::Value Id) override {
    const std::scoped_lock Guard(Lock);
    Editor->call(Method, std::move(Params), std::move(Id));
  }
  void reply(json::Value Id, Expected<json::Value> Result) override;
  Error loop(MessageHandler &Clangd) override {
    Server = &Clangd;
    return Editor->loop(*this);
  }

  bool onNotify(StringRef Method, json::Value Params) override;
  bool onCall(StringRef Method, json::Value Params, json::Value Id) override;
  bool onReply(json::Value Id, Expected<json::Value> Result) override {
    return Server->onReply(std::move(Id), std::move(Result));
  }

  void follow(StringRef Method, const json::Value &Params);
  void take(const RunResult &Run);
  void publish(Document &Open);

  std::unique_ptr<Transport> Editor;
  MessageHandler *Server = nullptr;
  /// Guards all below, and the writing to the editor.
  std::mutex Lock;
  Dialogue Terms;
  /// By path, as clangd and the editor may spell a URI differently.
  StringMap<Document> Documents;
  /// For the requests of code actions that clangd has yet to answer.
  std::vector<std::pair<json::Value, json::Array>> Fixes;
  unsigned Saves = 0;
  std::string LastFailure;
  SaveRuns Runs{[this](const RunResult &Run) { take(Run); }};
};

} // namespace

/// Null if \p Root has nothing there.
static const json::Value &at(const json::Value &Root,
                             ArrayRef<StringRef> Keys) {
  static const json::Value Null = nullptr;
  const json::Value *Next = &Root;
  for (const StringRef Key : Keys)
    Next =
        Next && Next->getAsObject() ? Next->getAsObject()->get(Key) : nullptr;
  return Next ? *Next : Null;
}

static std::string pathOf(const json::Value &Uri) {
  const auto Parsed = expectedToOptional(
      lsp::URIForFile::fromURI(Uri.getAsString().value_or("")));
  return Parsed ? Parsed->file().str() : "";
}

void Relay::publish(Document &Open) {
  json::Object Params = Open.Published;
  Params["diagnostics"] =
      Open.Saved.mergedWith(*Params.getArray("diagnostics"));
  json::Value Ranked = std::move(Params);
  rankDiagnostics(Ranked);
  Editor->notify("textDocument/publishDiagnostics", std::move(Ranked));
}

void Relay::notify(StringRef Method, json::Value Params) {
  const std::scoped_lock Guard(Lock);
  const auto Open = Documents.find(pathOf(at(Params, {"uri"})));
  if (Method != "textDocument/publishDiagnostics" || Open == Documents.end())
    return Editor->notify(Method, std::move(Params));
  // Only now is the file's command known.
  if (std::exchange(Open->second.IsSavedEarly, false))
    Runs.start(Open->first().str(), Saves);
  Open->second.Published = std::move(*Params.getAsObject());
  Open->second.AwaitsClangd = false;
  publish(Open->second);
}

void Relay::reply(json::Value Id, Expected<json::Value> Result) {
  const std::scoped_lock Guard(Lock);
  if (Result)
    for (const json::Value *Chosen :
         {&at(*Result, {"offsetEncoding"}),
          &at(*Result, {"capabilities", "positionEncoding"})})
      Terms.Encoding = Chosen->getAsString().value_or(Terms.Encoding).str();
  if (const auto Own =
          find_if(Fixes, [&](auto &Entry) { return Entry.first == Id; });
      Own != Fixes.end()) {
    if (json::Array *Actions = Result ? Result->getAsArray() : nullptr)
      Actions->insert(Actions->begin(), Own->second.begin(), Own->second.end());
    Fixes.erase(Own);
  }
  Editor->reply(std::move(Id), std::move(Result));
}

void Relay::follow(StringRef Method, const json::Value &Params) {
  const std::string File = pathOf(at(Params, {"textDocument", "uri"}));
  const std::scoped_lock Guard(Lock);
  if (Method == "textDocument/didOpen") {
    Document &Open = Documents[File] = {};
    const auto Text = MemoryBuffer::getFile(File);
    StringRef OnDisk = Text ? (*Text)->getBuffer() : "";
    const auto Shown = at(Params, {"textDocument", "text"}).getAsString();
    if (Shown == OnDisk ||
        (OnDisk.consume_front("\xEF\xBB\xBF") && Shown == OnDisk))
      Open.SameSince = Saves;
    return;
  }
  const auto Open = Documents.find(File);
  if (Open == Documents.end())
    return;
  if (Method == "textDocument/didClose") {
    Documents.erase(Open);
  } else if (Method == "textDocument/didSave" && CheckOnSave) {
    Open->second.SameSince = ++Saves;
    Open->second.IsSavedEarly = Open->second.Published.empty();
    if (!Open->second.IsSavedEarly)
      Runs.start(File, Saves);
  } else if (Method == "textDocument/didChange") {
    Open->second.SameSince.reset();
    Open->second.AwaitsClangd = true;
    std::vector<lsp::TextDocumentContentChangeEvent> Parsed;
    if (json::Path::Root Errors;
        fromJSON(at(Params, {"contentChanges"}), Parsed, Errors))
      for (const lsp::TextDocumentContentChangeEvent &Change : Parsed)
        Open->second.Saved.follow(Change);
  }
}

bool Relay::onNotify(StringRef Method, json::Value Params) {
  follow(Method, Params);
  return Server->onNotify(Method, std::move(Params));
}

bool Relay::onCall(StringRef Method, json::Value Params, json::Value Id) {
  std::unique_lock Guard(Lock);
  if (Method == "initialize")
    Terms.HasRelatedInformation =
        at(Params, {"capabilities", "textDocument", "publishDiagnostics",
                    "relatedInformation"}) == true;
  const json::Value &Uri = at(Params, {"textDocument", "uri"});
  if (const json::Array *Asked =
          at(Params, {"context", "diagnostics"}).getAsArray())
    if (const auto Open = Documents.find(pathOf(Uri)); Open != Documents.end())
      Fixes.emplace_back(
          Id, Open->second.Saved.fixesFor(*Asked, *Uri.getAsString()));
  Guard.unlock();
  return Server->onCall(Method, std::move(Params), std::move(Id));
}

void Relay::take(const RunResult &Run) {
  const std::scoped_lock Guard(Lock);
  if (std::exchange(LastFailure, Run.Failure) != Run.Failure &&
      !Run.Failure.empty())
    Editor->notify("window/showMessage",
                   json::Object{{"type", 2}, {"message", Run.Failure}});
  for (auto &[File, Open] : Documents) {
    if (!Run.Failure.empty() || !Open.SameSince || *Open.SameSince > Run.Save ||
        !(is_contained(Run.Sources, File) ||
          (Run.IsWholeProject && isHeaderName(File))))
      continue;
    Open.Saved = SavedFindings(Run, File, Terms);
    if (!Open.AwaitsClangd)
      publish(Open);
  }
}

std::unique_ptr<Transport> relay(std::unique_ptr<Transport> Editor) {
  return std::make_unique<Relay>(std::move(Editor));
}

} // namespace cuda_tidy
