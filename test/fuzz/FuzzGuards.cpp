// The input is a source file. Clang preprocesses it, and Variants replays its
// directives for the host and two targets.

#include "Harness.h"
#include "analysis/preprocessor/Variants.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"

using namespace clang;

namespace cuda_tidy {

static void checkChain(const Chain &C, const Variants &Source) {
  llvm::SmallBitVector Decided(C.Reached.size());
  for (const Chain::Branch &B : C.Branches) {
    require(!Decided.anyCommon(B.Chosen), "a build takes at most one branch");
    Decided |= B.Chosen;
    require(B.Begin <= B.End && B.End <= Source.code().size(),
            "a branch lies within the code");
  }
}

namespace {

struct ReplayDirectives : PreprocessOnlyAction {
  void ExecuteAction() override {
    const auto U = Unit::of(getCompilerInstance().getPreprocessor());
    PreprocessOnlyAction::ExecuteAction();
    const std::vector<Build> Builds{{{"__CUDA_ARCH__", std::nullopt}},
                                    {{"__CUDA_ARCH__", 520}},
                                    {{"__CUDA_ARCH__", 900}}};
    const Variants Source(*U, Builds);
    for (const Chain &C : Source.chains())
      checkChain(C, Source);
    for (unsigned B = 0; B < Builds.size(); ++B)
      for (const TextToken &W : Source.read(B))
        require(W.Use.isValid(), "each word enters the code somewhere");
  }
};

} // namespace

bool parseInput(StringRef Input) {
  // With no other file, an #include cannot leave the input.
  const auto Files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  Files->addFile("/a.cu", 0, llvm::MemoryBuffer::getMemBufferCopy(Input));

  DiagnosticConsumer ErrorCounter;
  CompilerInstance Clang;
  Clang.setVirtualFileSystem(Files);
  Clang.createDiagnostics(&ErrorCounter, /*ShouldOwnClient=*/false);
  // Declaring built-ins would take most of the time, and this target has none.
  CompilerInvocation::CreateFromArgs(Clang.getInvocation(),
                                     {"-xc++", "-undef", "-triple=msp430",
                                      "-fno-builtin", "-fno-caret-diagnostics",
                                      "-disable-pragma-debug-crash", "/a.cu"},
                                     Clang.getDiagnostics());
  ReplayDirectives Action;
  return Clang.ExecuteAction(Action);
}

} // namespace cuda_tidy
