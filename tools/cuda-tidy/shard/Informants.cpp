#include "shard/Informants.h"
#include "link/LinkStep.h"
#include "clang/Lex/Lexer.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cuda_tidy {

/// Adds how often \p File spells each name, in any branch.
static void countNames(const FileSystem &Files, StringRef File,
                       StringMap<unsigned> &Counts) {
  const auto Text = Files->getBufferForFile(File);
  if (!Text)
    return;
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.LineComment = true;
  clang::Lexer Raw({}, Language, (*Text)->getBufferStart(),
                   (*Text)->getBufferStart(), (*Text)->getBufferEnd());
  clang::Token Tok;
  for (Raw.LexFromRawLexer(Tok); Tok.isNot(clang::tok::eof);
       Raw.LexFromRawLexer(Tok))
    if (Tok.is(clang::tok::raw_identifier))
      ++Counts[Tok.getRawIdentifier()];
}

std::vector<Outcome>
runInformants(Session &Run, ArrayRef<Outcome> Own,
              std::vector<CompileCommand> Others, const FileSystem &Files,
              function_ref<const StringSet<> &()> Included) {
  std::vector<Outcome> Informants;
  if (Others.empty() || openQuestions(Own, {}).empty())
    return Informants;
  StringMap<StringMap<unsigned>> InSource;
  for (const CompileCommand &C : Others)
    countNames(Files, C.Filename, InSource[identityOf(C.Filename)]);
  StringMap<unsigned> InHeaders;
  for (const StringRef File : Included().keys())
    countNames(Files, File, InHeaders);

  while (true) {
    const StringSet<> Names = openQuestions(Own, Informants);
    // Beyond its declaration, a header may use the name for any of its
    // includers.
    const bool IsInHeader = any_of(Names.keys(), [&](StringRef Name) {
      return InHeaders.lookup(Name) > 1;
    });
    std::vector<CompileCommand> Naming;
    erase_if(Others, [&](const CompileCommand &C) {
      const StringMap<unsigned> &Spelled = InSource[identityOf(C.Filename)];
      if (!IsInHeader && none_of(Names.keys(), [&](StringRef Name) {
            return Spelled.contains(Name);
          }))
        return false;
      Naming.push_back(C);
      return true;
    });
    if (Naming.empty())
      return Informants;
    append_range(Informants, Run.run(Naming));
  }
}

} // namespace cuda_tidy
