#include "link/PythonCallers.h"
#include "link/PythonPlace.h"
#include "models/Frameworks.h"
#include "project/Sources.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cuda_tidy {
namespace {

/// A place that names the function, as `_C.knn` or as an imported `knn`.
struct PythonMention {
  PythonPlace Place;
  StringRef Object;
  /// What follows the name.
  PythonTokens Rest;
  bool IsBesideWrapper = false;
};

} // namespace

std::vector<const PythonCallers::Module *>
PythonCallers::modulesNaming(StringRef Name) {
  if (!Modules) {
    InstalledPackages Packages(*vfs::getRealFileSystem());
    Packages.claim(Project);
    // The names that pytest and unittest look for.
    const auto IsPython = [](StringRef File) {
      return File.ends_with(".py") && !File.ends_with("_test.py") &&
             !sys::path::filename(File).starts_with("test_");
    };
    Modules.emplace();
    if (const auto All =
            expectedToOptional(sourcesIn(Project, Packages, IsPython)))
      for (const std::string &File : All->Files)
        Modules->push_back(
            {textOfFile(File).value_or(""),
             sys::fs::exists(sys::path::parent_path(File) + "/__init__.py")});
  }
  std::vector<const Module *> Found;
  for (Module &Each : *Modules)
    if (StringRef(Each.Text).contains(Name)) {
      if (!Each.Lines)
        Each.Lines = parsePython(Each.Text);
      Found.push_back(&Each);
    }
  return Found;
}

bool PythonCallers::givesEachItsDevice() {
  const auto Sets = [](const PythonToken &Each) {
    const auto [Scope, Name] = StringRef(Each.Text).rsplit('.');
    return !Each.IsString &&
           is_contained({Framework::SetsDevice, Framework::Replicates},
                        pythonRow(Scope, Name));
  };
  const auto SetsIn = [&](const Module *In) {
    return any_of(*In->Lines, [&](const PythonLine &Line) {
      return any_of(Line.Tokens, Sets);
    });
  };
  // Only the modules that spell such a name are parsed.
  if (!SetsDevices)
    SetsDevices = any_of(modulesNaming("set_device"), SetsIn) ||
                  any_of(modulesNaming("DataParallel"), SetsIn);
  return *SetsDevices;
}

static bool defines(ArrayRef<PythonLine> Module, StringRef Name) {
  return any_of(Module, [&](const PythonLine &Line) {
    return Line.Indent == 0 && Line.Tokens.size() > 1 &&
           Line.Tokens[0].is("def") && Line.Tokens[1].is(Name);
  });
}

/// Whether a method of that object is PyTorch's or the module's own.
static bool isNoExtension(StringRef Object) {
  return Object == "self" || Object == "torch" ||
         (Object.starts_with("torch.") && !Object.starts_with("torch.ops."));
}

static std::vector<PythonMention> mentionsIn(ArrayRef<PythonLine> Module,
                                             StringRef Name) {
  std::vector<PythonMention> Found;
  const bool HasWrapper = defines(Module, Name);
  bool IsImported = false;
  for (size_t Line = 0; Line < Module.size(); ++Line) {
    const PythonTokens Tokens = Module[Line].Tokens;
    const bool IsImport = Tokens[0].is("from") || Tokens[0].is("import");
    for (const auto [At, Each] : enumerate(Tokens)) {
      StringRef Object = Each.Text;
      // An operator's overload.
      Object.consume_back(".default");
      if (Each.IsString || !Object.consume_back(Name))
        continue;
      const PythonTokens Rest = Tokens.drop_front(At + 1);
      bool IsUse = false;
      if (!Object.empty())
        IsUse = Object.consume_back(".") && !IsImport &&
                !isNoExtension(Object) &&
                !(At > 2 && Tokens[At - 3].is("super"));
      else if (IsImport && (Rest.empty() || !Rest[0].is("as")))
        IsImported = true;
      else
        IsUse = IsImport || (IsImported && !Tokens[0].is("def"));
      if (IsUse)
        Found.push_back({{Module, Line}, Object, Rest, HasWrapper});
    }
  }
  return Found;
}

bool PythonCallers::holds(const PythonClaim &Claim) {
  const bool NeedsAllCalls = Claim.What != PythonClaim::GivesNoGradient;
  std::vector<PythonMention> Mentions;
  for (const Module *In : modulesNaming(Claim.Function))
    copy_if(mentionsIn(*In->Lines, Claim.Function),
            std::back_inserter(Mentions), [&](const PythonMention &Each) {
              return In->IsShipped || !NeedsAllCalls ||
                     Each.Place.isInAutogradFunction();
            });
  // A wrapper often has the function's name. Its module shows through which
  // object the extension's own is called.
  StringSet<> Extension;
  for (const PythonMention &Each : Mentions)
    if (Each.IsBesideWrapper)
      Extension.insert(Each.Object);
  bool IsCalled = false;
  for (const auto &[Place, Object, Rest, IsBesideWrapper] : Mentions) {
    if (!Extension.empty() && !Extension.contains(Object))
      continue;
    // It gets another name, or is handed on.
    if (Rest.empty() || !Rest[0].is("(")) {
      // What a function picks, it is taken to call itself.
      if (NeedsAllCalls &&
          !(Claim.What == PythonClaim::SetsDevice && Place.hasDeviceSet()))
        return false;
      IsCalled = true;
      continue;
    }
    SmallVector<PythonTokens> Arguments =
        commaItems(splitAt(Rest.drop_front(), ")").first);
    erase_if(Arguments, [](PythonTokens Each) { return Each.empty(); });
    const auto IsSpread = [](PythonTokens Each) { return Each[0].is("*"); };
    // With another count it is a namesake, as in `loss.backward()`.
    if (none_of(Arguments, IsSpread) &&
        (Arguments.size() < Claim.Fewest || Arguments.size() > Claim.Most))
      continue;
    const size_t InOrder = find_if(Arguments, IsSpread) - Arguments.begin();
    const PythonTokens Tensor =
        Claim.Argument < InOrder ? Arguments[Claim.Argument] : PythonTokens();
    if (Claim.What == PythonClaim::SetsDevice   ? !Place.hasDeviceSet()
        : Claim.What == PythonClaim::GivesDense ? !Place.isDense(Tensor)
                                                : Place.isGradient(Tensor))
      return false;
    IsCalled = true;
  }
  return IsCalled || !NeedsAllCalls;
}

} // namespace cuda_tidy
