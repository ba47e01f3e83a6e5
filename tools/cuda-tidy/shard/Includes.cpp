#include "shard/Includes.h"
#include "run/Finding.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class ListFiles : public PreprocessOnlyAction {
public:
  ListFiles(const Job &J, std::string &Paths) : J(J), Paths(Paths) {}

private:
  void EndSourceFileAction() override {
    const SourceManager &SM = getCompilerInstance().getSourceManager();
    for (const SrcMgr::ContentCache *File : filesEntered(SM))
      if (File->OrigEntry != SM.getFileEntryRefForID(SM.getMainFileID()))
        Paths += absolutePath(File->OrigEntry->getName(), J.Compile.Directory) +
                 '\0';
  }

  const Job &J;
  std::string &Paths;
};

} // namespace

/// Each path ends with a null character.
static std::string listFiles(const Job &J, const FileSystem &Files) {
  SmallVector<Side> Sides{Side()};
  if (J.isCuda())
    llvm::append_range(Sides, J.Targets);
  Frontend Clang(J, Files);
  std::string Paths;
  for (const Side &S : Sides) {
    // The shard that analyses the file reports whatever goes wrong.
    IgnoringDiagConsumer Quiet;
    Clang.run(S, std::make_unique<ListFiles>(J, Paths), Quiet);
  }
  return Paths;
}

llvm::StringSet<> filesIncludedBy(ArrayRef<Job> Jobs, const FileSystem &Files,
                                  WorkerLimits Limits) {
  llvm::StringSet<> Read;
  runInWorkers(
      Jobs.size(), Limits,
      [&](size_t Index) { return listFiles(Jobs[Index], Files); },
      [&](size_t, Expected<std::string> Result) {
        const std::string Paths =
            llvm::expectedToOptional(std::move(Result)).value_or("");
        for (const StringRef Path : llvm::split(Paths, '\0'))
          Read.insert(identityOf(Path.str()));
      });
  return Read;
}

} // namespace cuda_tidy
