#include "ArchDocs.h"
#include "arch/Atomics.h"
#include "arch/Features.h"
#include "arch/Limits.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include <map>

using namespace llvm;

namespace cuda_tidy {

static std::string fp64Rate(const Gpu &Row) {
  if (Row.Fp64Divisor == Gpu::NoFp64)
    return "none: demoted to float";
  if (Row.Fp64Divisor == Gpu::Unknown)
    return "unknown";
  return formatv("1/{0}", Row.Fp64Divisor);
}

static std::string gpuTable() {
  std::string Table = "| Capability | Targets | CUDA | FP64 rate |\n"
                      "|---|---|---|---|\n";
  for (const Gpu &Row : allGpus()) {
    TargetList Targets{Target{Row.CC}};
    for (const char Suffix : Row.Suffixes)
      Targets.push_back({Row.CC, Suffix});
    Table += formatv("| {0} | {1} | {2} {3} | {4} |\n", capabilityName(Row.CC),
                     targetNames(Targets), Row.FirstToolkit,
                     Row.LastToolkit ? "to " + Row.LastToolkit->getAsString()
                                     : "and later",
                     fp64Rate(Row));
  }
  return Table;
}

/// The cells after the type, for each toolkit that changed them.
static std::vector<std::string> history(AtomicOp Op, AtomicType Type) {
  constexpr unsigned LastMajor = 30;
  std::vector<std::string> Rows;
  std::string Previous;
  for (unsigned Release = 10; Release <= LastMajor * 10; ++Release) {
    const ToolkitVersion Toolkit(Release / 10, Release % 10);
    const auto Needs = [&](AtomicScope Scope, bool OnShared) {
      const std::optional<Capability> Lowest =
          AtomicOverload{{Op, Scope}, Type, OnShared}.lowestCapability(Toolkit);
      return Lowest ? capabilityName(*Lowest) : "none";
    };
    const std::string Global = Needs(AtomicScope::Device, false);
    const std::string Cells =
        formatv("{0} | {1} | {2}", Global, Needs(AtomicScope::Device, true),
                Needs(AtomicScope::Block, false));
    if (Global == "none" || Cells == Previous)
      continue;
    Rows.push_back(Cells + " | " +
                   (Release == 10 ? "any" : Toolkit.getAsString()));
    Previous = Cells;
  }
  return Rows;
}

static std::string atomicTable() {
  std::string Table = "| Type | Functions | Needs | On shared memory | "
                      "`_block`, `_system` | From CUDA |\n"
                      "|---|---|---|---|---|---|\n";
  for (unsigned Index = 0; Index < unsigned(AtomicType::Other); ++Index) {
    const auto Type = static_cast<AtomicType>(Index);
    std::map<std::string, std::vector<std::string>> Functions;
    for (const AtomicFunction Function : AtomicFunction::all())
      if (Function.Scope == AtomicScope::Device)
        for (const std::string &Cells : history(Function.Op, Type))
          Functions[Cells].push_back("`" + Function.name() + "`");
    const StringRef Quote = Type == AtomicType::Bits128 ? "" : "`";
    for (const auto &[Cells, Names] : Functions)
      Table += formatv("| {0}{1}{0} | {2} | {3} |\n", Quote, typeName(Type),
                       join(Names, ", "), Cells);
  }
  return Table;
}

static std::string needs(const Feature &Row) {
  const Availability &Where = Row.Where;
  if (!Where.Only.empty())
    return "only " + targetNames(Where.Only);
  std::string Text = capabilityName(Where.Lowest);
  if (Where.Removed)
    Text += ", removed in " + capabilityName(Where.Removed);
  if (!Where.EasedIn.empty())
    Text += formatv("; {0} before CUDA {1}", capabilityName(Where.LowestBefore),
                    Where.EasedIn);
  return Text;
}

static std::string featureTable() {
  std::string Table = "| Needs | Type | Names |\n|---|---|---|";
  std::string Previous;
  for (const Feature &Row : allFeatures()) {
    if (Row.Kind == FeatureKind::Ptx)
      continue;
    const std::string Cells =
        "| " + needs(Row) + " | " +
        (Row.Type.empty() ? "any | " : ("`" + Row.Type + "` | ").str());
    Table += Cells == Previous  ? ", "
             : Previous.empty() ? "\n" + Cells
                                : " |\n" + Cells;
    Table += ("`" + Row.Name + "`").str();
    Previous = Cells;
  }
  return Table + " |\n";
}

static std::string ptxTable() {
  std::map<std::tuple<bool, Capability, std::string>, std::vector<std::string>>
      ByNeed;
  for (const Feature &Row : allFeatures())
    if (Row.Kind == FeatureKind::Ptx)
      ByNeed[{!Row.Where.Only.empty(), Row.lowestCapability(newestToolkit()),
              needs(Row)}]
          .push_back(("`" + Row.Name + "`").str());
  std::string Table = "| Needs | Instructions |\n|---|---|\n";
  for (const auto &[Need, Names] : ByNeed)
    Table += formatv("| {0} | {1} |\n", std::get<std::string>(Need),
                     join(Names, ", "));
  return Table;
}

/// One row for each run of capabilities with the same cells.
static std::string rowsByCapability(function_ref<std::string(Target)> CellsOf) {
  std::string Rows;
  for (ArrayRef<Gpu> Rest = allGpus(); !Rest.empty();) {
    const std::string Cells = CellsOf({Rest.front().CC});
    const ArrayRef<Gpu> Run = Rest.take_while(
        [&](const Gpu &Row) { return CellsOf({Row.CC}) == Cells; });
    Rows += formatv(
        "| {0}{1} |{2}\n", capabilityName(Run.front().CC),
        Run.size() > 1 ? " to " + capabilityName(Run.back().CC) : "", Cells);
    Rest = Rest.drop_front(Run.size());
  }
  return Rows;
}

static std::string cell(const std::string &Text) {
  return " " + (Text.empty() || Text == "0" ? "unknown" : Text) + " |";
}

static std::string limitTable() {
  return "| Capability | Threads in a block | Block | Grid | Parameters | "
         "Static shared | Shared | Shared with opt-in | Oversized |\n"
         "|---|---|---|---|---|---|---|---|---|\n" +
         rowsByCapability([](Target T) {
           const Limits Most = limitsOf(T, newestToolkit());
           std::string Cells = cell(utostr(Most.ThreadsPerBlock)) +
                               cell(extentNames(Most.Block)) +
                               cell(extentNames(Most.Grid));
           for (const uint64_t Bytes :
                {Most.ParameterBytes, Most.StaticShared, Most.DefaultShared,
                 Most.OptInShared, oversizedShared(T)})
             Cells += cell(utostr(Bytes));
           return Cells;
         });
}

static std::string arrayTable() {
  std::string Head = "| Capability |", Rule = "|---|";
  for (const ArrayKind Kind : allArrayKinds()) {
    Head += cell(arrayKindName(Kind).str());
    Rule += "---|";
  }
  return Head + "\n" + Rule + "\n" + rowsByCapability([](Target T) {
           std::string Cells;
           for (const ArrayKind Kind : allArrayKinds())
             Cells += cell(extentNames(arrayEnvelopes(T, Kind)));
           return Cells;
         });
}

Error updateDocs(StringRef Path) {
  const auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createFileError(Path, File.getError());
  std::string Page = (*File)->getBuffer().str();
  for (const auto &[Name, Table] :
       {std::pair("gpus", gpuTable()), std::pair("atomics", atomicTable()),
        std::pair("features", featureTable()), std::pair("ptx", ptxTable()),
        std::pair("limits", limitTable()), std::pair("arrays", arrayTable())}) {
    const std::string Marker = formatv("<!-- generated: {0} -->\n", Name);
    const size_t At = Page.find(Marker);
    const size_t End = Page.find("<!-- end -->", At);
    if (End == std::string::npos)
      return createStringError(Path + " lacks the markers of '" + Name + "'");
    const size_t Begin = At + Marker.size();
    Page.replace(Begin, End - Begin, "\n" + Table + "\n");
  }
  return writeToOutput(Path, [&](raw_ostream &Out) {
    Out << Page;
    return Error::success();
  });
}

} // namespace cuda_tidy
