#include "threads/EmptyRows.h"
#include "analysis/device/Accesses.h"
#include "analysis/host/LastError.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cuda_tidy {
namespace {

/// An index, with its constants apart.
struct SplitIndex {
  explicit SplitIndex(const Access &A) : Bytes(A.Offset) {
    for (auto [Part, Scale] : summandsOf(A)) {
      int64_t Count = Part->constant().value_or(0);
      if (Part->Kind == Op::Subtract && Part->Operands[1]->constant()) {
        Count = *fold(Op::Subtract, 0, Part->Operands[1]->Value, PointerWidth);
        Part = &Part->Operands[0]->uncast();
      }
      Bytes =
          *fold(Op::Add, Bytes, *fold(Op::Multiply, Count, Scale, PointerWidth),
                PointerWidth);
      if (Part->constant())
        continue;
      Parts.push_back(Part);
      StepsByOne &= Scale == A.By->Bytes;
    }
  }

  int64_t Bytes;
  bool StepsByOne = true;
  SmallVector<const Term *, 2> Parts;
};

} // namespace

/// The lengths of the rows may be in another array.
static bool testsData(const Step *Branch) {
  return findIn(*Branch->Subject,
                [](const Term &T) { return T.Kind == Op::Load; });
}

std::optional<RowEnd> untestedRowEndIn(Unit &U, const Program &Code) {
  std::vector<Access> Reads = Code.Accesses;
  llvm::erase_if(Reads, [](const Access &A) {
    return A.By->What != Step::Read || A.By->Memory != Step::Global ||
           !A.holder();
  });
  llvm::DenseMap<const Stmt *, const Access *> ByPlace;
  llvm::DenseMap<const ValueDecl *, SmallVector<const Access *, 2>> ByHolder;
  for (const Access &A : Reads) {
    ByPlace.try_emplace(A.By->At, &A);
    ByHolder[A.holder()].push_back(&A);
  }
  std::optional<RowEnd> Found;
  for (const Access &Entry : Reads) {
    const SplitIndex Place(Entry);
    const bool IsLast = Place.Bytes == -int64_t(Entry.By->Bytes);
    const Access *Bound = Place.Parts.size() == 1 &&
                                  Place.Parts[0]->Kind == Op::Load &&
                                  (IsLast || Place.Bytes == 0)
                              ? ByPlace.lookup(Place.Parts[0]->Origin)
                              : nullptr;
    // A table that is read at more places, as by a search, may be anything.
    if (!Bound || ByHolder[Bound->holder()].size() != 2)
      continue;
    const auto &Both = ByHolder[Bound->holder()];
    const Access &Other = *Both[Both[0] == Bound];
    const SplitIndex Row(*Bound), Next(Other);
    if (Row.Parts.size() != 1 || Next.Parts.size() != 1 || !Row.StepsByOne ||
        !areAlike(*Row.Parts[0], *Next.Parts[0]) ||
        Next.Bytes !=
            Row.Bytes + (IsLast ? -1 : 1) * int64_t(Other.By->Bytes) ||
        llvm::any_of(Code.controlsOf(*Entry.By), testsData))
      continue;
    // The text also shows uses that are no steps, as in a call of printf.
    const auto *Locals = dyn_cast_or_null<DeclStmt>(
        Other.By->In->Runs->statementAround(Other.By->At));
    const bool IsUnused =
        Locals && llvm::any_of(Locals->decls(), [&](const Decl *D) {
          const auto *Local = dyn_cast<VarDecl>(D);
          return Local && !Local->isReferenced() &&
                 !Local->hasAttr<UnusedAttr>() &&
                 !isNamedInOtherBuilds(U, *Other.By->In->Runs,
                                       Local->getEndLoc(), Local->getName()) &&
                 Local->getInit() &&
                 Local->getInit()->IgnoreParenImpCasts() == Other.By->At;
        });
    if (!Found || IsUnused)
      Found = {Entry.By, Other.By, IsLast, IsUnused};
    if (IsUnused)
      break;
  }
  return Found;
}

} // namespace cuda_tidy
