#include "precompile/LibraryTests.h"

using namespace clang;

namespace cuda_tidy {

constexpr StringRef TestsMacro = "__cuda_tidy_library_tests";

void storeLibraryTests(Unit &U) {
  Preprocessor &PP = U.preprocessor();
  std::vector<Token> Pairs;
  const auto Add = [&](SourceLocation Loc, unsigned Value,
                       IdentifierInfo *Name) {
    Token &Entry = Pairs.emplace_back();
    Entry.startToken();
    Entry.setKind(Name ? tok::identifier : tok::unknown);
    Entry.setIdentifierInfo(Name);
    Entry.setLocation(Loc);
    Entry.setLength(Value);
  };
  for (const Conditionals::LibraryTest &Test :
       U.conditionals().libraryTests()) {
    Add(Test.Text.getBegin(), unsigned(Test.Reason), Test.Macro);
    Add(Test.Text.getEnd(), Test.IsSkipped, nullptr);
  }
  const SourceManager &SM = U.sources();
  MacroInfo *Macro =
      PP.AllocateMacroInfo(SM.getLocForStartOfFile(SM.getMainFileID()));
  Macro->setDefinitionEndLoc(Macro->getDefinitionLoc());
  Macro->setTokens(Pairs, PP.getPreprocessorAllocator());
  PP.appendDefMacroDirective(PP.getIdentifierInfo(TestsMacro), Macro);
}

void restoreLibraryTests(Unit &U) {
  Preprocessor &PP = U.preprocessor();
  if (const MacroInfo *Macro =
          PP.getMacroInfo(PP.getIdentifierInfo(TestsMacro)))
    for (ArrayRef<Token> Rest = Macro->tokens(); !Rest.empty();
         Rest = Rest.drop_front(2))
      U.conditionals().restore({{Rest[0].getLocation(), Rest[1].getLocation()},
                                Rest[0].getIdentifierInfo(),
                                Varies(Rest[0].getLength()),
                                Rest[1].getLength() != 0});
}

} // namespace cuda_tidy
