#include "Database.h"
#include "Translation.h"
#include "command/CompileDatabase.h"

using namespace llvm;
using clang::tooling::CompilationDatabase;
using clang::tooling::CompileCommand;

namespace cuda_tidy {
namespace {

using Commands = std::vector<CompileCommand>;

/// The files of a database that pass a test, with their compile steps.
class CompileSteps : public CompilationDatabase {
public:
  CompileSteps(std::shared_ptr<CompilationDatabase> Listed,
               bool (*IsWanted)(const CompileCommand &))
      : Listed(std::move(Listed)), IsWanted(IsWanted) {}

  Commands getCompileCommands(StringRef File) const override {
    Commands Steps;
    for (CompileCommand &C : Listed->getCompileCommands(File))
      // Clangd serves more languages than we analyse.
      if ((reduceToCompileStep(C) || !languageOfFile(File)) && IsWanted(C))
        Steps.push_back(std::move(C));
    return Steps;
  }

  Strings getAllFiles() const override {
    Strings Files = Listed->getAllFiles();
    erase_if(Files,
             [&](StringRef File) { return getCompileCommands(File).empty(); });
    return Files;
  }

private:
  std::shared_ptr<CompilationDatabase> Listed;
  bool (*IsWanted)(const CompileCommand &);
};

class Borrowing : public CompilationDatabase {
public:
  Borrowing(DatabasePtr All, DatabasePtr Cuda)
      : All(std::move(All)), Cuda(std::move(Cuda)) {}

  Commands getCompileCommands(StringRef File) const override {
    Commands Found = All->getCompileCommands(File);
    if (Found.empty() || Found[0].Heuristic.empty())
      return Found;
    const bool IsCuda = languageOfFile(File) == Command::Language::Cuda;
    if (IsCuda)
      if (Commands OfCuda = Cuda->getCompileCommands(File); !OfCuda.empty())
        Found = std::move(OfCuda);

    StringRef Lender = Found[0].Heuristic;
    Lender.consume_front("inferred from ");
    const Commands Lent = All->getCompileCommands(Lender);
    if (Lent.empty() || (!IsCuda && !needsTranslation(Lent[0])))
      return Found;
    CompileCommand Borrowed = borrowCommand(Lent[0], File);
    // FindCUDA lists host files only, and their compiler does not build this.
    if (IsCuda && !compilesCuda(Lent[0]))
      Borrowed.CommandLine.emplace(Borrowed.CommandLine.begin(), NoCompiler);
    Borrowed.Heuristic = Found[0].Heuristic;
    return {Borrowed};
  }

  Strings getAllFiles() const override { return All->getAllFiles(); }

private:
  DatabasePtr All, Cuda;
};

} // namespace

DatabasePtr
withBorrowedCommands(const std::shared_ptr<CompilationDatabase> &Listed,
                     DatabasePtr (*Infer)(DatabasePtr)) {
  return std::make_unique<Borrowing>(
      Infer(std::make_unique<CompileSteps>(
          Listed, [](const CompileCommand &) { return true; })),
      Infer(std::make_unique<CompileSteps>(Listed, compilesCuda)));
}

} // namespace cuda_tidy
