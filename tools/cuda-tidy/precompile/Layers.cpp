#include "precompile/Layers.h"
#include "parse/LibraryCode.h"
#include "precompile/DeferredErrors.h"
#include "precompile/LibraryTests.h"
#include "precompile/NamesUsed.h"
#include "run/Serialize.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/ExternalPreprocessorSource.h"
#include "clang/Serialization/ASTWriter.h"

using namespace clang;

namespace cuda_tidy {

/// Less text than this is parsed sooner than a layer is loaded.
constexpr size_t SmallestLayer = 24 << 10;
/// With more, clang merges their tables of names in each parse, and so loads
/// every declaration.
constexpr size_t MostLayers = 4;
/// A layer with others on top has this share of the text below it or more.
constexpr size_t SmallestShare = 4;

constexpr StringRef LayerFolder = "/cuda-tidy-layers/";

std::string languageFlags(const CompilerInvocation &Invocation) {
  CompilerInvocation Copy(Invocation);
  Copy.getHeaderSearchOpts().UserEntries.clear();
  Copy.getPreprocessorOpts().Includes.clear();
  Copy.getFrontendOpts().Inputs.resize(0);
  Copy.getLangOpts().CUID.clear();
  Copy.getCodeGenOpts().MainFileName.clear();
  Copy.getCodeGenOpts().DebugCompilationDir.clear();
  Copy.getCodeGenOpts().CoverageCompilationDir.clear();
  return toBytes(Copy.getCC1CommandLine());
}

/// A layer names the one below by this path, wherever the cache is.
static std::string headerPath(const Layer &L) {
  return (LayerFolder + L.Header.Digest + ".pch").str();
}

static void addFiles(ArrayRef<Layer> Layers, FileManager &Files) {
  auto Memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (const Layer &L : Layers) {
    Memory->addFileNoOwn(L.Path, 0, {L.Text, L.Path});
    if (L.Header.File)
      Memory->addFileNoOwn(headerPath(L), 0, {L.Header.Bytes, ""});
  }
  auto Both = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
      Files.getVirtualFileSystemPtr());
  Both->pushOverlay(Memory);
  Files.setVirtualFileSystem(Both);
}

void startFrom(ArrayRef<Layer> Layers, CompilerInstance &Compiler) {
  if (Layers.empty())
    return;
  addFiles(Layers, Compiler.getFileManager());
  PreprocessorOptions &Options = Compiler.getPreprocessorOpts();
  Options.ImplicitPCHInclude = headerPath(Layers.back());
  // The key covers flags and contents, where clang would compare times.
  Options.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
  // They are in the first layer, and a library may have changed them since.
  Options.Macros.clear();
}

void finishLoading(Preprocessor &PP) {
  // Names that were looked up before the header was loaded learn of their
  // macros only when the lexer meets them.
  SmallVector<IdentifierInfo *> Stale;
  for (const auto &Entry : PP.getIdentifierTable())
    if (Entry.second->isOutOfDate())
      Stale.push_back(Entry.second);
  for (IdentifierInfo *Name : Stale)
    PP.getExternalSource()->updateOutOfDateIdentifier(*Name);
  restoreLibraryTests(*Unit::of(PP));
}

void switchSide(Preprocessor &PP, const Job &J, const Start &From, Side S) {
  if (From.BuiltFor == S)
    return;
  std::string Text = PP.getPredefines();
  if (From.BuiltFor)
    for (const auto &[Name, Value] : macrosOf(*From.BuiltFor, J.Cuda->Version))
      Text += "#undef " + Name + "\n";
  if (S)
    for (const auto &[Name, Value] : macrosOf(*S, J.Cuda->Version))
      Text += "#define " + Name + " " + std::to_string(Value) + "\n";
  PP.setPredefines(std::move(Text));
}

namespace {

struct Built {
  std::shared_ptr<PCHBuffer> Header = std::make_shared<PCHBuffer>();
  std::string Names;
  bool IsBalanced = false;
};

class LayerWriter : public PCHGenerator {
public:
  using PCHGenerator::PCHGenerator;

  bool IsNvcc = false;

private:
  void InitializeSema(Sema &S) override {
    State = &S;
    PCHGenerator::InitializeSema(S);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    // Clang would tell the listeners only after the header is written, and the
    // one for nvcc's macros has to restore them first.
    State->getPreprocessor().getPPCallbacks()->EndOfMainFile();
    listDeferredErrors(*State, IsNvcc);
    storeLibraryTests(*Unit::of(State->getPreprocessor()));
    PCHGenerator::HandleTranslationUnit(Context);
  }

  Sema *State = nullptr;
};

class BuildAction : public ASTFrontendAction {
public:
  BuildAction(ArrayRef<Layer> Below, const Layer &New, bool IsNvcc,
              Built &Result)
      : Below(Below), New(New), IsNvcc(IsNvcc), Result(Result) {}

private:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  bool PrepareToExecuteAction(CompilerInstance &Compiler) override {
    FrontendInputFile &Input = Compiler.getFrontendOpts().Inputs.front();
    Input = FrontendInputFile(New.Path, Input.getKind());
    Compiler.getPreprocessorOpts().Includes.clear();
    Compiler.getPreprocessorOpts().MacroIncludes.clear();
    Compiler.getDiagnosticOpts().IgnoreWarnings = true;
    Compiler.getLangOpts().CompilingPCH = true;
    Compiler.getLangOpts().PCHInstantiateTemplates = true;
    Compiler.getFrontendOpts().SkipFunctionBodies = New.SkipsBodies;
    addFiles(New, Compiler.getFileManager());
    startFrom(Below, Compiler);
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    auto Writer = std::make_unique<LayerWriter>(
        Compiler.getPreprocessor(), Compiler.getModuleCache(),
        New.Path + ".pch", "", Result.Header, Compiler.getCodeGenOpts(),
        ArrayRef<std::shared_ptr<ModuleFileExtension>>(),
        /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false);
    Writer->IsNvcc = IsNvcc;
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    Consumers.push_back(skipLibraryCode(*Unit::of(Compiler.getPreprocessor()),
                                        [](StringRef) { return false; }));
    Consumers.push_back(std::move(Writer));
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }

  void ExecuteAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    Preprocessor &PP = Compiler.getPreprocessor();
    finishLoading(PP);
    auto Listener = std::make_unique<NamesUsed>(PP);
    const NamesUsed &Names = *Listener;
    PP.addPPCallbacks(std::move(Listener));
    ASTFrontendAction::ExecuteAction();
    Result.Names = Names.take();
    // A header such as pshpack1.h is meant for the code after it alone.
    const Sema &State = Compiler.getSema();
    Result.IsBalanced =
        !State.AlignPackStack.hasValue() && State.PragmaAttributeStack.empty();
  }

  ArrayRef<Layer> Below;
  const Layer &New;
  bool IsNvcc;
  Built &Result;
};

class Chain {
public:
  Chain(Frontend &Clang, Side S, StringRef Flags, const Store &Cache)
      : Clang(Clang), S(S), Cache(Cache) {
    Below = toBytes(Flags.str(), dialectKey(Clang.job()));
  }

  /// False if \p Includes, and so all later ones, have to be parsed in place.
  bool extend(ArrayRef<MovableInclude> Includes);

  std::vector<Layer> Layers;

private:
  Layer write(ArrayRef<MovableInclude> Includes) const;
  bool load(Layer &New, StringRef Files);
  void build(const Layer &New, const std::string &Key);

  Frontend &Clang;
  Side S;
  const Store &Cache;
  /// What the next layer is built on.
  std::string Below;
  std::vector<UserMacro> UserMacros;
  /// The names of those that a library uses.
  llvm::StringSet<> Lent;
  std::string CodeBefore;
};

} // namespace

/// Stores an empty header if it cannot be built, so that it is tried once.
void Chain::build(const Layer &New, const std::string &Key) {
  Built Result;
  IgnoringDiagConsumer Quiet;
  Clang.run(S,
            std::make_unique<BuildAction>(Layers, New,
                                          Clang.job().Compile.IsNvcc, Result),
            Quiet);
  const SmallVector<char, 0> &Data = Result.Header->Data;
  const bool IsUsable = Result.Header->IsComplete && Result.IsBalanced;
  Cache.save(Key + "names", Result.Names);
  // Another worker's copy may by now have layers on top of it.
  if (!Cache.load(Key))
    Cache.save(Key, IsUsable ? StringRef(Data.data(), Data.size()) : "");
}

/// The library sees each macro of \p Lent as the user's code has left it. That
/// code itself starts without them.
Layer Chain::write(ArrayRef<MovableInclude> Includes) const {
  Layer New;
  std::map<StringRef, StringRef> Directives;
  const auto Take = [&](ArrayRef<UserMacro> Macros) {
    for (const UserMacro &Macro : Macros)
      if (Lent.contains(Macro.Name))
        Directives[Macro.Name] = Macro.Directive;
  };
  Take(UserMacros);
  for (const MovableInclude &Include : Includes) {
    Take(Include.MacrosBefore);
    for (const auto &[Name, Directive] : Directives)
      New.Text += ("#pragma push_macro(\"" + Name + "\")\n" + Directive).str();
    New.Ordinals.push_back(Include.Ordinal);
    New.Offsets.push_back(New.Text.size());
    New.Text += Include.Directive;
    for (const auto &[Name, Directive] : Directives)
      New.Text += ("#pragma pop_macro(\"" + Name + "\")\n").str();
  }
  New.FollowsTargetTest = Includes.back().FollowsTargetTest;
  New.SkipsBodies = Includes.front().CodeBefore == 0;
  return New;
}

/// False if the cache has no place for it.
bool Chain::load(Layer &New, StringRef Files) {
  const std::string Key =
      digestOf(toBytes(Below, New.Text, Files.str(), New.SkipsBodies));
  New.Path = (LayerFolder + Key + ".h").str();
  std::optional<Store::Entry> Header, Names;
  const auto Load = [&] {
    Header = Cache.load(Key);
    Names = Cache.load(Key + "names");
    return Header && Names;
  };
  if (!Load() && Cache.isWritable())
    Cache.runAlone(Key, [&] {
      if (Load())
        return;
      build(New, Key);
      Load();
    });
  if (!Header || !Names)
    return false;
  New.Header = std::move(*Header);
  New.Names = std::move(*Names);
  return true;
}

bool Chain::extend(ArrayRef<MovableInclude> Includes) {
  std::string Files;
  std::vector<UserMacro> AllMacros = UserMacros;
  for (const MovableInclude &Include : Includes) {
    Files += Include.Files;
    CodeBefore += toBytes(Include.CodeBefore);
    llvm::append_range(AllMacros, Include.MacrosBefore);
  }
  // Which macros a library needs shows when it has been built without them.
  constexpr unsigned MostBuilds = 3;
  for (unsigned Builds = 0; Builds < MostBuilds; ++Builds) {
    Layer New = write(Includes);
    if (!load(New, Files))
      return false;
    const size_t Before = Lent.size();
    for (const UserMacro &Macro : AllMacros)
      if (usesMacro(New.Names.Bytes, Macro.Key))
        Lent.insert(Macro.Name);
    if (Lent.size() > Before)
      continue;
    if (New.Header.Bytes.empty())
      return false;
    // A layer refers to offsets in these very bytes.
    Below = New.Header.Digest;
    New.OrderKey = "order" + toBytes(Below, CodeBefore);
    UserMacros = std::move(AllMacros);
    Layers.push_back(std::move(New));
    return true;
  }
  return false;
}

std::vector<Layer> precompile(Frontend &Clang, Side S, StringRef Flags,
                              ArrayRef<MovableInclude> Includes,
                              const Store &Cache) {
  Chain Result(Clang, S, Flags, Cache);
  size_t Start = 0, Bytes = 0, BytesBelow = 0;
  for (size_t I = 0; I < Includes.size(); ++I) {
    Bytes += Includes[I].Bytes;
    const bool IsLast = I + 1 == Includes.size();
    // Bodies are skipped up to the user's first code, so a layer must end
    // there.
    const bool MustEndLater =
        Includes[I].CodeBefore == 0 && Includes.back().CodeBefore != 0;
    const bool MustEnd = MustEndLater && Includes[I + 1].CodeBefore != 0;
    const bool MayEnd = Bytes >= BytesBelow / SmallestShare &&
                        Result.Layers.size() + 1 + MustEndLater < MostLayers;
    if (!MustEnd && (Bytes < SmallestLayer || !(IsLast || MayEnd)))
      continue;
    if (!Result.extend(Includes.slice(Start, I + 1 - Start)))
      break;
    Start = I + 1;
    BytesBelow += std::exchange(Bytes, 0);
  }
  return std::move(Result.Layers);
}

} // namespace cuda_tidy
