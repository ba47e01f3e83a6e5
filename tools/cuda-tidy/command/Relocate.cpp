#include "command/Relocate.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cuda_tidy {

std::string moved(StringRef Word, const Relocation &Move) {
  constexpr StringRef Separators = "=,\"' ";
  std::string Result;
  for (size_t At; (At = Word.find(Move.From)) != StringRef::npos;) {
    Result += Word.take_front(At);
    Word = Word.drop_front(At + Move.From.size());
    const size_t Start = Result.find_last_of(Separators) + 1;
    const StringRef Before = StringRef(Result).substr(Start);
    const bool IsWholePath =
        (Before.empty() || Before == "@" ||
         (Before.starts_with("-") && !Before.contains('/'))) &&
        (Word.empty() || Word.front() == '/' ||
         Separators.contains(Word.front()));
    Result += IsWholePath ? Move.To : Move.From;
  }
  return Result + Word.str();
}

/// The moves that would make \p File an existing file, each with the longest
/// rest of its path that some root has.
static void addCandidates(StringRef File, ArrayRef<StringRef> Roots,
                          SetVector<std::pair<StringRef, StringRef>> &Found) {
  for (size_t At = File.find('/', 1); At != StringRef::npos;
       At = File.find('/', At + 1))
    for (const StringRef Root : Roots)
      if (Root != File.take_front(At) &&
          sys::fs::is_regular_file(Root + File.substr(At))) {
        Found.insert({File.take_front(At), Root});
        return;
      }
}

/// How many of \p Commands the move repairs. Where the old place still exists,
/// the database must have been copied along with the files.
static size_t countRepaired(ArrayRef<CompileCommand> Commands, StringRef Folder,
                            const Relocation &Move) {
  const bool IsCopy = sys::fs::exists(Move.From);
  if (IsCopy &&
      (sys::fs::equivalent(Move.From, Move.To) || !isWithin(Folder, Move.To) ||
       any_of(Commands, [&](const CompileCommand &C) {
         return isWithin(C.Filename, Move.To);
       })))
    return 0;
  const bool HasOriginal = sys::fs::exists(moved(Folder, {Move.To, Move.From}) +
                                           "/compile_commands.json");
  return count_if(Commands, [&](const CompileCommand &C) {
    return isWithin(C.Filename, Move.From) &&
           (!IsCopy || HasOriginal || isWithin(C.Directory, Move.From)) &&
           sys::fs::exists(moved(C.Filename, Move));
  });
}

std::optional<Relocation> findRelocation(ArrayRef<CompileCommand> Commands,
                                         StringRef Folder, StringRef Hint) {
  // The usual case: the database lies where it was written.
  if (any_of(Commands, [&](const CompileCommand &C) {
        return isWithin(C.Directory, Folder) && sys::fs::exists(C.Filename);
      }))
    return std::nullopt;
  SmallVector<StringRef> Roots;
  for (StringRef Root : {Folder, Hint})
    for (; sys::path::has_relative_path(Root);
         Root = sys::path::parent_path(Root))
      Roots.push_back(Root);
  SetVector<std::pair<StringRef, StringRef>> Candidates;
  constexpr size_t Samples = 64;
  for (size_t I = 0; I < Commands.size(); I += 1 + Commands.size() / Samples)
    addCandidates(Commands[I].Filename, Roots, Candidates);

  // A move must repair more than it could break, by a name such as main.cpp.
  std::optional<Relocation> Best;
  size_t Most = 0;
  for (const auto &[From, To] : Candidates) {
    const Relocation Move{From.str(), To.str()};
    const size_t Repaired = countRepaired(Commands, Folder, Move);
    const size_t Affected = count_if(Commands, [&](const CompileCommand &C) {
      return isWithin(C.Filename, Move.From) && sys::fs::exists(C.Filename);
    });
    if (Repaired > Most && 2 * Repaired > Affected) {
      Best = Move;
      Most = Repaired;
    }
  }
  return Best;
}

static void addMoved(ArrayRef<std::string> Line, const Relocation &Move,
                     CompileCommand &C, unsigned Depth = 0) {
  // A file that names itself is left to fail where the command is translated.
  constexpr unsigned MostDepth = 8;
  for (size_t At = 0; At < Line.size(); ++At) {
    const auto [Flag, Value] = StringRef(Line[At]).split('=');
    const bool IsNvccs = Flag == "--options-file" || Flag == "-optf";
    const bool TakesNext = IsNvccs && Value.empty() && At + 1 < Line.size();
    const StringRef Name = TakesNext ? StringRef(Line[At + 1])
                           : IsNvccs ? Value
                           : Flag.starts_with("@")
                               ? StringRef(Line[At]).substr(1)
                               : "";
    if (!Name.empty() && Depth < MostDepth)
      if (const auto Text = MemoryBuffer::getFile(
              absolutePath(moved(Name, Move), C.Directory))) {
        addMoved(splitWords((*Text)->getBuffer()), Move, C, Depth + 1);
        At += TakesNext;
        continue;
      }
    C.CommandLine.push_back(moved(Line[At], Move));
  }
}

void relocate(CompileCommand &C, const Relocation &Move) {
  C.Filename = moved(C.Filename, Move);
  C.Directory = moved(C.Directory, Move);
  addMoved(std::exchange(C.CommandLine, {}), Move, C);
}

} // namespace cuda_tidy
