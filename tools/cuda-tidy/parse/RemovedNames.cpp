#include "parse/RemovedNames.h"
#include "analysis/code/Names.h"
#include "parse/Prelude.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace cuda_tidy {
namespace {

/// Each declaration takes the place of its neighbour in the toolkit's header.
class Declarer : public SemaConsumer {
public:
  explicit Declarer(ArrayRef<const RemovedApi *> Names) : Pending(Names) {}

private:
  void InitializeSema(Sema &S) override { State = &S; }

  void HandleTagDeclDefinition(TagDecl *Tag) override {
    if (nameOf(Tag) == "cudaDeviceProp")
      llvm::erase_if(Pending, [&](const RemovedApi *Api) {
        return Api->Kind == RemovedApi::Field && addField(*Tag, Api->Name);
      });
  }

  bool HandleTopLevelDecl(DeclGroupRef) override {
    llvm::erase_if(Pending, [&](const RemovedApi *Api) {
      return Api->Kind == RemovedApi::Plain && !Api->Replacement.empty() &&
             addOldName(*Api);
    });
    return true;
  }

  /// All that were removed are of type int.
  bool addField(TagDecl &Record, StringRef Name) {
    ASTContext &Context = State->Context;
    const SourceLocation At = Record.getLocation();
    auto *Field =
        FieldDecl::Create(Context, &Record, At, At, &Context.Idents.get(Name),
                          Context.IntTy, nullptr, nullptr, false, ICIS_NoInit);
    Field->setAccess(State->getLangOpts().CPlusPlus ? AS_public : AS_none);
    Record.addDecl(Field);
    return true;
  }

  /// False until the replacement is declared.
  bool addOldName(const RemovedApi &Api) {
    ASTContext &Context = State->Context;
    TranslationUnitDecl *File = Context.getTranslationUnitDecl();
    IdentifierInfo *Name = &Context.Idents.get(Api.Name);
    const auto Found =
        State->IdResolver.decls(&Context.Idents.get(Api.Replacement));
    if (Found.empty())
      return false;
    const SourceLocation At = (*Found.begin())->getLocation();
    NamedDecl *Old = nullptr;
    if (const auto *New = dyn_cast<FunctionDecl>(*Found.begin())) {
      auto *Function = FunctionDecl::Create(Context, File, At, At, Name,
                                            New->getType(), nullptr, SC_Extern);
      SmallVector<ParmVarDecl *> Parameters;
      for (const ParmVarDecl *Each : New->parameters()) {
        Parameters.push_back(
            State->BuildParmVarDeclForTypedef(Function, At, Each->getType()));
        Parameters.back()->setScopeInfo(0, Parameters.size() - 1);
      }
      Function->setParams(Parameters);
      if (New->hasAttr<CUDADeviceAttr>())
        Function->addAttr(CUDADeviceAttr::CreateImplicit(Context));
      Old = Function;
    } else if (auto *New = dyn_cast<EnumConstantDecl>(*Found.begin())) {
      Old = EnumConstantDecl::Create(
          Context, cast<EnumDecl>(New->getDeclContext()), At, Name,
          New->getType(), nullptr, New->getInitVal());
      Old->setAccess(New->getAccess());
    }
    if (Old) {
      Old->getDeclContext()->addDecl(Old);
      State->PushOnScopeChains(Old, State->TUScope, /*AddToContext=*/false);
    }
    return true;
  }

  Sema *State = nullptr;
  SmallVector<const RemovedApi *> Pending;
};

} // namespace

constexpr llvm::StringLiteral RemovedApisHeader =
#include "RemovedApis.inc"
    ;

static bool isInHeader(const RemovedApi &Api) {
  return RemovedApisHeader.contains(Api.suppliedMacro() + " ") ||
         RemovedApisHeader.contains(Api.suppliedMacro() + "\n");
}

SmallVector<const RemovedApi *> standInsFor(StringRef Name, StringRef Error) {
  if (Name == deviceSideWait().Name)
    return {&deviceSideWait()};
  if (Name == oldDispatch().Name)
    return {&oldDispatch()};
  return llvm::filter_to_vector(
      removedApisNamed(Name), [&](const RemovedApi *Api) {
        if (Error.starts_with("no matching ") && !Api->scope().empty())
          return Api->Kind == RemovedApi::OldDefault;
        // Any typing mistake may be a `copy` or a `Max`.
        if (!Api->scope().empty() &&
            !Error.contains(("namespace '" + Api->scope()).str()) &&
            (Api->Kind == RemovedApi::NeedsInclude || Error.contains(" in ")))
          return false;
        return Api->Kind != RemovedApi::OldDefault &&
               (Api->Kind == RemovedApi::Field ||
                Api->Kind == RemovedApi::Header || !Api->Replacement.empty() ||
                isInHeader(*Api));
      });
}

void supplyRemovedFiles(ArrayRef<const RemovedApi *> Names, Frontend &Clang,
                        CompilerInstance &Compiler) {
  // Below clang's own headers, they count as the toolkit's.
  const std::string Folder = (resourceFolder() + "/include/removed").str(),
                    Header = Folder + "/__cuda_tidy_removed.h";
  Compiler.getHeaderSearchOpts().AddPath(Folder, frontend::After, false, true);
  Clang.addFile(Header, RemovedApisHeader);
  PreprocessorOptions &Options = Compiler.getPreprocessorOpts();
  const auto Prelude = llvm::find(Options.Includes, preludePath(Clang.job()));
  auto Place = Options.Includes.insert(Prelude == Options.Includes.end()
                                           ? Options.Includes.begin()
                                           : Prelude + 1,
                                       Header);
  for (const RemovedApi *Api : Names) {
    if (Api->Kind == RemovedApi::Header) {
      Clang.addFile(Folder + "/" + Api->Name,
                    Api->Replacement.empty()
                        ? ""
                        : ("#include <" + Api->Replacement + ">\n").str());
      continue;
    }
    Options.addMacroDef(Api->suppliedMacro());
    if (Api->Kind == RemovedApi::NeedsInclude)
      Place = Options.Includes.insert(Place, Api->Replacement.str());
  }
}

std::unique_ptr<ASTConsumer>
declareRemovedNames(ArrayRef<const RemovedApi *> Names) {
  return std::make_unique<Declarer>(Names);
}

} // namespace cuda_tidy
