#include "parse/RemovedNames.h"
#include "analysis/code/Names.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"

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
      return Api->Kind != RemovedApi::Field && addOldName(*Api);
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

bool canDeclare(const RemovedApi &Api) {
  return Api.Kind == RemovedApi::Field ||
         (Api.Kind == RemovedApi::Plain && !Api.Replacement.empty());
}

std::unique_ptr<ASTConsumer>
declareRemovedNames(ArrayRef<const RemovedApi *> Names) {
  return std::make_unique<Declarer>(Names);
}

} // namespace cuda_tidy
