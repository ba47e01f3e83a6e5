#include "arch/Ptx.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include <vector>

using llvm::StringRef;

namespace cuda_tidy {

PtxPattern::PtxPattern(StringRef Text) {
  const auto [Mnemonic, Count] = Text.split('/');
  if (Count.getAsInteger(10, ScalarOperands))
    ScalarOperands = 0;
  for (StringRef Part : llvm::split(Mnemonic, '.')) {
    if (Opcode.empty())
      Opcode = Part;
    else if (Part.consume_front("!"))
      Absent.push_back(Part);
    else
      Present.push_back(Part);
  }
}

bool PtxPattern::matches(const PtxInstruction &Instruction) const {
  const auto Count = [&](StringRef Wanted) {
    return llvm::count_if(Instruction.Qualifiers, [&](StringRef Written) {
      return Written.consume_front(Wanted) &&
             (Written.empty() || Written.starts_with("::"));
    });
  };
  return Instruction.Opcode == Opcode &&
         (!ScalarOperands || ScalarOperands == Instruction.ScalarOperands) &&
         llvm::all_of(Present,
                      [&](StringRef Wanted) {
                        return Count(Wanted) >= llvm::count(Present, Wanted);
                      }) &&
         llvm::all_of(Absent, [&](StringRef Unwanted) {
           return !Instruction.IsPartial && Count(Unwanted) == 0;
         });
}

std::string PtxPattern::description() const {
  std::string Text = "'" + Opcode.str();
  for (const StringRef Qualifier : Present)
    Text += "." + Qualifier.str();
  Text += "'";
  if (ScalarOperands)
    Text += " with " + std::to_string(ScalarOperands) + " scalar operands";
  if (!Absent.empty())
    Text += (ScalarOperands ? " and without '." : " without '.") +
            llvm::join(Absent, "' or '.") + "'";
  return Text;
}

using PatternRows = std::vector<std::pair<PtxPattern, const Feature *>>;

static const llvm::StringMap<PatternRows> &rowsByOpcode() {
  static const llvm::StringMap<PatternRows> ByOpcode = [] {
    llvm::StringMap<PatternRows> Result;
    for (const Feature &Row : allFeatures()) {
      if (Row.Kind != FeatureKind::Ptx)
        continue;
      const PtxPattern Pattern(Row.Name);
      Result[Pattern.opcode()].emplace_back(Pattern, &Row);
    }
    return Result;
  }();
  return ByOpcode;
}

static bool implies(const Feature &Strict, const Feature &Loose,
                    ToolkitVersion Toolkit) {
  static const TargetList All = allTargets();
  return llvm::all_of(All, [&](Target T) {
    return !Strict.existsOn(T, Toolkit) || Loose.existsOn(T, Toolkit);
  });
}

llvm::SmallVector<const Feature *, 2>
findPtxFeatures(const PtxInstruction &Instruction, ToolkitVersion Toolkit) {
  llvm::SmallVector<const Feature *, 2> Needed;
  const auto Candidates = rowsByOpcode().find(Instruction.Opcode);
  if (Candidates == rowsByOpcode().end())
    return Needed;
  for (const auto &Candidate : Candidates->second) {
    const Feature *Row = Candidate.second;
    if (!Candidate.first.matches(Instruction) ||
        llvm::any_of(Needed, [&](const Feature *Earlier) {
          return implies(*Earlier, *Row, Toolkit);
        }))
      continue;
    llvm::erase_if(Needed, [&](const Feature *Earlier) {
      return implies(*Row, *Earlier, Toolkit);
    });
    Needed.push_back(Row);
  }
  return Needed;
}

} // namespace cuda_tidy
