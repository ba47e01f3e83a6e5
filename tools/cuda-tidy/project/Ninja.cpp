#include "project/Ninja.h"
#include "Log.h"
#include "project/Shell.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cuda_tidy {
namespace {

using Bindings = StringMap<std::string>;

struct NinjaScope {
  Bindings Variables;
  /// Their bindings are expanded for each build statement.
  StringMap<Bindings> Rules;
};

class NinjaReader {
public:
  explicit NinjaReader(StringRef Directory) : Directory(Directory) {}

  Error read(const std::string &Path, NinjaScope &Scope);

  std::vector<CompileCommand> Commands;

private:
  void readBuild(StringRef Statement, const Bindings &Own,
                 const NinjaScope &Scope);

  std::string Directory;
  StringSet<> Open;
};

} // namespace

/// Replaces `$name`, `${name}` and the escapes.
static std::string expandNinja(StringRef Text,
                               function_ref<std::string(StringRef)> ValueOf) {
  // Doubling a variable on each line would fill the memory.
  constexpr size_t LongestValue = 1 << 24;
  std::string Result;
  while (!Text.empty() && Result.size() < LongestValue) {
    const auto [Plain, Rest] = Text.split('$');
    Result += Plain;
    const StringRef Name = Rest.take_while(
        [](char C) { return isAlnum(C) || C == '_' || C == '-'; });
    if (Rest.starts_with("{")) {
      Result += ValueOf(Rest.drop_front().split('}').first);
      Text = Rest.split('}').second;
    } else {
      Result += Name.empty() ? Rest.take_front().str() : ValueOf(Name);
      Text = Rest.substr(std::max<size_t>(Name.size(), 1));
    }
  }
  return Result;
}

/// The paths of a build statement, with `:` and `|` as words of their own.
static SmallVector<StringRef> wordsOfStatement(StringRef Text) {
  SmallVector<StringRef> Words;
  while (!(Text = Text.ltrim(' ')).empty()) {
    size_t Length = 0;
    while (Length < Text.size() && !StringRef(" :|").contains(Text[Length]))
      Length += Text[Length] == '$' ? 2 : 1;
    Words.push_back(Text.take_front(std::max<size_t>(Length, 1)));
    Text = Text.drop_front(Words.back().size());
  }
  return Words;
}

void NinjaReader::readBuild(StringRef Statement, const Bindings &Own,
                            const NinjaScope &Scope) {
  const auto OfFile = [&](StringRef Name) {
    return Scope.Variables.lookup(Name);
  };
  const auto Quoted = [&](ArrayRef<StringRef> Words) {
    Strings Paths;
    for (const StringRef Word : Words.take_until(
             [](StringRef Each) { return Each == "|" || Each == ":"; }))
      Paths.push_back(expandNinja(Word, OfFile));
    return shellCommand(Paths);
  };
  const SmallVector<StringRef> Words = wordsOfStatement(Statement);
  const ArrayRef<StringRef> Rest =
      ArrayRef(Words).drop_until([](StringRef Word) { return Word == ":"; });
  const auto Rule = Rest.size() > 2 ? Scope.Rules.find(Rest[1]) //
                                    : Scope.Rules.end();
  if (Rule == Scope.Rules.end())
    return;
  Bindings Known{{"in", Quoted(Rest.drop_front(2))}, {"out", Quoted(Words)}};
  const std::function<std::string(StringRef)> ValueOf = [&](StringRef Name) {
    // A binding that names itself finds this empty entry.
    if (!Known.try_emplace(Name).second)
      return Known.lookup(Name);
    const std::string Value =
        Own.contains(Name) ? expandNinja(Own.lookup(Name), OfFile)
        : Rule->second.contains(Name)
            ? expandNinja(Rule->second.lookup(Name), ValueOf)
            : OfFile(Name);
    return Known[Name] = Value;
  };
  for (ShellStep &Step : stepsOf(ValueOf("command"), Directory))
    append_range(Commands, compilationsOf(std::move(Step)));
}

Error NinjaReader::read(const std::string &Path, NinjaScope &Scope) {
  if (!Open.insert(realPath(Path)).second)
    return createStringError("'" + Path + "' includes itself");
  const auto Text = MemoryBuffer::getFile(Path);
  if (!Text)
    return createFileError(Path, Text.getError());
  Strings Lines = logicalLines((*Text)->getBuffer(), '$', "");
  erase_if(Lines, [](StringRef Line) { return Line.ltrim().starts_with("#"); });
  const auto Expanded = [&](StringRef Value) {
    return expandNinja(Value.trim(), [&](StringRef Name) {
      return Scope.Variables.lookup(Name);
    });
  };
  for (size_t At = 0; At < Lines.size();) {
    const StringRef Line = Lines[At++];
    Bindings Indented;
    for (; At < Lines.size() && StringRef(Lines[At]).starts_with(" "); ++At) {
      const auto [Name, Value] = StringRef(Lines[At]).split('=');
      Indented[Name.trim()] = Value.ltrim();
    }
    const auto [Keyword, Rest] = Line.split(' ');
    if (Keyword == "rule") {
      Scope.Rules[Rest.trim()] = std::move(Indented);
    } else if (Keyword == "build") {
      readBuild(Rest, Indented, Scope);
    } else if (Keyword == "include" || Keyword == "subninja") {
      NinjaScope Inner = Scope;
      if (Error Failure = read(absolutePath(Expanded(Rest), Directory),
                               Keyword == "include" ? Scope : Inner))
        return Failure;
    } else if (const auto [Name, Value] = Line.split('='); Name != Line) {
      std::string New = Expanded(Value);
      Scope.Variables[Name.trim()] = std::move(New);
    }
  }
  Open.erase(realPath(Path));
  return Error::success();
}

Expected<std::vector<CompileCommand>>
commandsInNinjaFile(const std::string &Path) {
  NinjaReader Reader(sys::path::parent_path(Path));
  NinjaScope Top;
  if (Error Failure = Reader.read(Path, Top))
    return Failure;
  return std::move(Reader.Commands);
}

} // namespace cuda_tidy
