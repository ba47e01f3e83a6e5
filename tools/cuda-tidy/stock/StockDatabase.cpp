#include "stock/StockDatabase.h"
#include "Log.h"
#include "project/stated/Stated.h"
#include "stock/StockPrelude.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <set>

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cuda_tidy {

/// As much of nvcc's dialect as flags can give. __NVCC__ would break CCCL.
static void addDialect(Strings &Line, const Job &J) {
  for (const auto &[Name, Value] : macrosOfNvcc(J))
    Line.push_back("-D" + Name + "=" + std::to_string(Value));
  append_values(Line, "-Wno-register", "-Wno-c++11-narrowing",
                "-Wno-reserved-user-defined-literal");
}

static Strings stockArguments(Job J, const StockPrelude *Prelude) {
  if (J.Compile.IsNvcc && J.Cuda)
    addDialect(J.Compile.Flags, J);
  const Side Lowest = Prelude ? J.Targets.front() : Side();
  return argumentsOnDisk(std::move(J), Lowest, Prelude);
}

static bool isText(StringRef Word) { return json::isUTF8(Word); }

Expected<EmittedDatabase>
emitDatabase(Options Given, const Configuration &Config, const Inputs &Found) {
  const std::string Folder = absolutePath(Given.EmitFolder);
  EmittedDatabase Result;
  Result.Path = absolutePath("compile_commands.json", Folder);
  for (const std::string &Read : Found.Databases)
    if (sys::fs::equivalent(Read, Result.Path))
      return createStringError("'" + Result.Path +
                               "' is the database that was read; give "
                               "--emit-compile-commands another folder");
  for (const std::string &Remark : Found.Remarks)
    printWarning(Remark);

  // A file with no checks still needs its command.
  Given.OnlyChecks = "cuda-*";
  Session Translator(Given, Config);
  std::map<std::string, StockPrelude> Preludes;
  std::set<std::pair<std::string, Strings>> Seen;
  json::Array Entries;
  for (const CompileCommand &C :
       concat<const CompileCommand>(Found.Commands, Found.Loose)) {
    const auto LeaveOut = [&](std::string Cause) {
      Outcome &O = Result.Failures.emplace_back();
      O.File = C.Filename;
      O.Result.Failure = std::move(Cause);
    };
    Expected<Job> J = Translator.jobFor(C);
    if (!J) {
      LeaveOut(toString(J.takeError()));
      continue;
    }
    // Clang-tidy adds those of the configuration itself.
    J->FlagsBefore = Given.ExtraArgsBefore;
    J->FlagsAfter = Given.ExtraArgs;
    const StockPrelude *Prelude = nullptr;
    if (J->isCuda()) {
      const StockPrelude Wanted(*J, Folder);
      Prelude = &Preludes.emplace(Wanted.folder(), Wanted).first->second;
    }
    Strings Line = stockArguments(*J, Prelude);
    for (std::string &Word : Line)
      if (isWithin(Word, GeneratedFolder))
        Word.insert(0, Folder);
    const std::string &Directory = J->Compile.Directory;
    if (!all_of(Line, isText) || !isText(Directory))
      LeaveOut("its command is not UTF-8, which JSON needs");
    else if (Seen.emplace(Directory, Line).second)
      Entries.push_back(json::Object{{"directory", Directory},
                                     {"file", J->Compile.File},
                                     {"arguments", Line}});
  }

  Result.Entries = Entries.size();
  if (Entries.empty())
    return Result;
  for (const auto &[Path, Text] : Found.Generated)
    if (Error Failure = writeFile(Folder + Path.str(), Text))
      return Failure;
  for (const StockPrelude &Prelude : make_second_range(Preludes))
    if (Error Failure = Prelude.write())
      return Failure;
  if (Error Failure =
          writeFile(Result.Path,
                    formatv("{0:2}\n", json::Value(std::move(Entries))).str()))
    return Failure;
  return Result;
}

} // namespace cuda_tidy
