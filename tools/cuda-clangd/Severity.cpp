#include "Severity.h"
#include "Category.h"

using namespace llvm;

namespace cuda_tidy {

namespace {
enum LspSeverity : uint8_t {
  LspError = 1,
  LspWarning,
  LspInformation,
  LspHint
};
} // namespace

/// Notes are related information, or else lines of the message.
static bool hasPedanticNote(const json::Object &Diagnostic) {
  if (const json::Array *Notes = Diagnostic.getArray("relatedInformation"))
    return any_of(*Notes, [](const json::Value &Note) {
      return Note.getAsObject()->getString("message")->starts_with_insensitive(
          PedanticPrefix);
    });
  return Diagnostic.getString("message")->contains(
      ("note: " + PedanticPrefix).str());
}

void rankDiagnostics(json::Value &Published) {
  constexpr LspSeverity ByCategory[] = {LspError, LspError, LspWarning,
                                        LspInformation, LspHint};
  for (json::Value &Each : *Published.getAsObject()->getArray("diagnostics")) {
    json::Object &Diagnostic = *Each.getAsObject();
    const Category Kind =
        categoryOfCheck(Diagnostic.getString("code").value_or(""));
    // What WarningsAsErrors has made an error stays one.
    if (Kind != Category::Other &&
        Diagnostic.getInteger("severity") == LspWarning)
      Diagnostic["severity"] = int(ByCategory[unsigned(
          hasPedanticNote(Diagnostic) ? Category::Pedantic : Kind)]);
  }
}

} // namespace cuda_tidy
