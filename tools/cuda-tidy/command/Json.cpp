#include "command/Json.h"

using namespace llvm;

namespace cuda_tidy {

/// LLVM's parser recurses without a limit of its own.
constexpr int DeepestNesting = 100;

static bool isNestedTooDeeply(StringRef Text) {
  int Depth = 0;
  bool IsInString = false;
  for (size_t At = 0; At < Text.size() && Depth <= DeepestNesting; ++At) {
    const char C = Text[At];
    if (C == '"')
      IsInString = !IsInString;
    else if (IsInString)
      At += C == '\\';
    else
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
  }
  return Depth > DeepestNesting;
}

Expected<json::Value> parseJson(StringRef Utf8) {
  if (isNestedTooDeeply(Utf8))
    return createStringError("it is nested more than " + Twine(DeepestNesting) +
                             " levels deep");
  Expected<json::Value> Parsed = json::parse(Utf8);
  if (!Parsed)
    return createStringError("it is not valid JSON: " +
                             toString(Parsed.takeError()));
  return Parsed;
}

} // namespace cuda_tidy
