#include "analysis/code/Callers.h"
#include "analysis/code/Names.h"
#include "analysis/host/EventGraphs.h"
#include "analysis/link/Link.h"
#include "analysis/link/Reach.h"
#include "analysis/value/FieldFacts.h"
#include "analysis/value/LaunchFacts.h"

using namespace clang;

namespace cuda_tidy {

/// The parameter that held the pointer \p Place when the function began.
static const ParmVarDecl *parameterHolding(const Address &Place) {
  const bool IsGiven = Place.isExact() && Place.Offset == 0 &&
                       Place.Base->What == Region::Given &&
                       Place.Base->Offset == 0;
  const auto *Parameter =
      IsGiven && Place.Base->Parent->What == Region::Variable
          ? dyn_cast_or_null<ParmVarDecl>(Place.Base->Parent->Decl)
          : nullptr;
  return Parameter && holdsAddress(Parameter->getType()) ? Parameter : nullptr;
}

static Allocator allocatorOf(const Address &Value) {
  return Value.isExact() && Value.Offset == 0 &&
                 Value.Base->What == Region::Allocation
             ? Value.Base->By
             : Allocator::None;
}

/// None unless all that a caller sees of it is one allocation or one release.
static std::optional<DerivedRow> rowOf(const Summary &Does) {
  std::vector<DerivedRow> Rows;
  const auto Add = [&](Action What, Allocator Memory, const ParmVarDecl *At,
                       Role As) {
    if (Memory == Allocator::None)
      return;
    Rows.push_back({"", What, Memory, {}});
    if (!At)
      return;
    Rows.back().Roles.resize(At->getFunctionScopeIndex(), Role::Other);
    Rows.back().Roles.push_back(As);
  };
  Add(Action::Allocates, allocatorOf(Does.Returned), nullptr, Role::Result);
  for (const auto &[Place, Value] : Does.Stores)
    if (const ParmVarDecl *Out = parameterHolding(Place))
      Add(Action::Allocates, allocatorOf(Value), Out, Role::Result);
  for (const Event &E : Does.Events) {
    // Pageable memory may be pinned by it.
    if (E.does(Action::Registers))
      return std::nullopt;
    if (const ParmVarDecl *Freed =
            E.Uses.empty() ? nullptr : parameterHolding(E.Uses.front().Where))
      Add(Action::Frees, E.Releases, Freed, Role::Pointer);
  }
  // Memory of the host's own allocators may yet be registered in a third file.
  if (Rows.size() != 1 || Rows.front().Memory < Allocator::Device)
    return std::nullopt;
  return Rows.front();
}

static KernelDeclaration declarationOf(const FunctionDecl &Kernel,
                                       const SourceManager &SM) {
  const SourceLocation Loc = SM.getFileLoc(Kernel.getLocation());
  const auto File = SM.getFileEntryRefForID(SM.getFileID(Loc));
  return {nameOf(&Kernel).str(),
          File ? SM.getFileManager().getCanonicalName(*File).str() : "",
          SM.getSpellingLineNumber(Loc)};
}

static std::vector<KernelTemplate> templatesOf(Unit &U) {
  std::vector<KernelTemplate> All;
  for (const FunctionDecl *Pattern : U.code().kernelTemplates())
    if (const auto [Name, File, Line] = declarationOf(*Pattern, U.sources());
        !File.empty())
      All.push_back(
          {Name, File, Line,
           llvm::any_of(
               Pattern->getDescribedFunctionTemplate()->specializations(),
               [](const FunctionDecl *Made) {
                 return Made->isTemplateInstantiation() &&
                        (Made->isDefined() || Made->isInvalidDecl());
               })});
  return All;
}

UnitSummary summarise(Unit &U) {
  Link &Others = U.get<Link>();
  UnitSummary Result;
  for (const NamedDecl *D : Others.Wanted)
    Result.Wants.push_back({Others.symbolOf(*D), nameOf(D).str()});
  llvm::append_range(Result.Clauses, Others.Clauses);
  Result.Templates = templatesOf(U);
  for (const FunctionDecl *Kernel : U.code().kernels())
    if (isKernelUsed(*Kernel))
      Result.UsedKernels.push_back(nameOf(Kernel).str());
    else
      Result.OtherKernels.push_back(declarationOf(*Kernel, U.sources()));
  // Python finds a module's start by that prefix.
  Result.HasEntryPoint =
      llvm::any_of(U.code().functions(), [](const Function &F) {
        return F.decl().isMain() || (F.decl().isExternC() &&
                                     nameOf(&F.decl()).starts_with("PyInit_"));
      });

  for (const Launch &L : U.get<Launches>().all())
    if (L.Kernel && !L.Kernel->isDefined())
      Result.Gives.Launches.push_back(
          {Others.symbolOf(*L.Kernel), factsOf(U, L)});
  FieldFacts &Fields = U.get<FieldFacts>();
  for (const FieldDecl *Field : Fields.written())
    Result.Gives.Fields.push_back(
        {Others.symbolOf(*Field), Fields.strideHere(*Field)});
  for (const auto &[F, Own] : U.get<EventGraphs>().onHost())
    if (isCalledByDeclaration(*F))
      if (std::optional<DerivedRow> Row = rowOf(Own->summary())) {
        Row->Function = Others.symbolOf(F->decl());
        Result.Gives.Models.push_back(std::move(*Row));
      }
  return Result;
}

} // namespace cuda_tidy
